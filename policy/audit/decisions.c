#include "policy/audit/decisions.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "hwdb/platform_match.h"
#include "policy/table/packed.h"
#include "policy/table/provenance.h"
#include "policy/table/rows.h"

#define MOST_DECISIONS 1000000

bool cp_is_plugin_file(const char *path)
{
    const char *name = cp_base_name(path);
    const char *dot = strrchr(name, '.');

    return strstr(name, ".so.") || (dot ? strcmp(dot, ".so") == 0 : cp_is_elf_file(path));
}

cp_status cp_decisions_add(cp_plugin_decisions *decisions, cp_plugin_decision decision,
                           cp_error *err)
{
    if (decisions->count == MOST_DECISIONS)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d decisions", MOST_DECISIONS);
    if (!CP_RESERVE(decisions->items, decisions->capacity, decisions->count + 1))
        return cp_out_of_memory(err);
    decisions->items[decisions->count++] = decision;
    return CP_OK;
}

/* One audit has one profile. */
typedef struct {
    cp_tuning *tuning;
    bool settled;  /* the caller or an earlier row has named the profile */
    size_t others; /* rows that name another */
} profile_choice;

static cp_status follow_profile(profile_choice *choice, const cp_measurement *row, cp_error *err)
{
    cp_tuning *tuning = choice->tuning;
    cp_tuning named;

    if (!*row->profile)
        return CP_OK;
    if (cp_tuning_init(tuning->platform, row->profile, tuning->library, &named, err) != CP_OK)
        return CP_ERR_INPUT;
    named.policy = tuning->policy;
    if (!choice->settled)
        *tuning = named;
    choice->settled = true;
    choice->others += named.profile != tuning->profile;
    return CP_OK;
}

static cp_status add_row(const cp_tuning *tuning, const cp_measurement *row,
                         cp_plugin_decisions *decisions, cp_error *err)
{
    cp_question question;
    const cp_query *query = &question.query;
    const cp_topology *topology = &question.comm.topology;
    cp_tuner_comm assumed;

    if (cp_tuning_resolve_row(tuning, row, CP_PICK_BEST, &question, err) != CP_OK ||
        cp_tuner_comm_init(tuning, topology->domains, topology->ranks_per_domain, &assumed, err) !=
            CP_OK)
        return CP_ERR_INPUT;
    if (row->collective >= CP_TUNED_COLLECTIVES || row->bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "NCCL never asks a tuner about %s of %s",
                       cp_collective_name(row->collective), cp_format_size(row->bytes).text);
    if (query->pick != CP_PICK_NCCL && (!query->algorithm || !query->protocol_forced))
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a decision: an algorithm and a protocol, or the algorithm nccl");

    int channels = row->channels > 0 ? row->channels : CP_CHANNELS_LIBRARY;
    const cp_plugin_decision decision = {.nodes = topology->domains,
                                         .per_node = topology->ranks_per_domain,
                                         .collective = row->collective,
                                         .bytes = row->bytes,
                                         .pick = {query->algorithm, query->protocol, channels}};

    return cp_decisions_add(decisions, decision, err);
}

cp_status cp_decisions_read(const char *path, cp_tuning *tuning, bool keep_profile,
                            const cp_warnings *warnings, cp_plugin_decisions *decisions,
                            cp_error *err)
{
    cp_measurement_reader *reader = NULL;
    cp_measurement row;
    cp_row_status got = CP_ROW_OK;
    cp_platform_matcher matcher = {.platform = tuning->platform};
    profile_choice choice = {.tuning = tuning, .settled = keep_profile};
    size_t others = 0;
    cp_status status = cp_measurement_open(path, CP_READ_QUESTIONS, &reader, err);

    if (status != CP_OK)
        return status;
    while (status == CP_OK && (got = cp_measurement_next(reader, &row, err)) == CP_ROW_OK) {
        if (!cp_platform_matches(&matcher, row.platform))
            others++;
        else if ((status = follow_profile(&choice, &row, err)) != CP_OK ||
                 (status = add_row(tuning, &row, decisions, err)) != CP_OK)
            cp_error_locate(err, "%s:%zu", row.file, row.line);
    }
    cp_measurement_close(reader);
    if (status != CP_OK)
        return status;
    if (got != CP_ROW_END)
        return CP_ERR_INPUT;
    if (decisions->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: no row is for %s", path, tuning->platform->name);
    if (others > 0)
        cp_warn(warnings, "%zu of %zu rows are for other platforms, and are left out", others,
                others + decisions->count);
    if (choice.others > 0)
        cp_warn(warnings, "%zu of %zu rows name another profile, but all are priced with '%s'",
                choice.others, decisions->count, tuning->profile->name);
    return CP_OK;
}
