#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "model/candidate.h"
#include "policy/table/foreign/foreign.h"

/* A file says what ran. NCCL itself uses few channels for a small size, so a count is the tuner's
 * only if it is below NCCL's. Returns whether NCCL would have made the same decision. */
static bool compare_with_nccl(const cp_comm *comm, cp_plugin_decision *decision)
{
    cp_candidate *pick = &decision->pick;
    int channels = pick->channels;
    cp_prediction ran;
    cp_prediction stock;
    cp_error unused;

    pick->channels = CP_CHANNELS_LIBRARY;
    if (cp_pick_outcome(comm, decision->collective, decision->bytes, *pick, &ran, &unused) !=
            CP_OK ||
        cp_pick_outcome(comm, decision->collective, decision->bytes, (cp_candidate){0}, &stock,
                        &unused) != CP_OK) {
        decision->defers = true; /* NCCL does not offer the pair */
        return true;
    }
    if (pick->algorithm && channels < ran.cost.channels_used - 1)
        pick->channels = channels;
    return cp_same_pair(ran.candidate, stock.candidate) && pick->channels == CP_CHANNELS_LIBRARY;
}

static uint64_t half_way(double below, double above)
{
    return (uint64_t)ceil(sqrt(below * above));
}

static cp_status refuse_conflict(const cp_plugin_decision *at, cp_error *err)
{
    return cp_fail(err, CP_ERR_INPUT, "%s of %s on %d x %d ranks is listed as both %s and %s",
                   cp_collective_name(at->collective), cp_format_size(at->bytes).text, at->nodes,
                   at->per_node, cp_pick_name(at[-1].pick).text, cp_pick_name(at->pick).text);
}

/* Takes the decisions of one collective and shape. If all are NCCL's own, so are those between. The
 * first and the last reach as far out as if the next size were a factor of two away. */
static cp_status add_starts(const cp_tuning *tuning, cp_plugin_decision *first,
                            const cp_plugin_decision *end, cp_plugin_decisions *starts,
                            cp_error *err)
{
    cp_plugin_decision outside = *first;
    bool stock = true;
    cp_tuner_comm assumed;
    cp_status status = cp_tuner_comm_init(tuning, first->nodes, first->per_node, &assumed, err);

    for (cp_plugin_decision *at = first; at < end && status == CP_OK; at++)
        stock &= compare_with_nccl(&assumed.comm, at);
    outside.defers = true;
    outside.bytes = 0;
    if (status == CP_OK)
        status = cp_decisions_add(starts, outside, err);
    for (const cp_plugin_decision *at = first; at < end && !stock && status == CP_OK; at++) {
        cp_plugin_decision start = *at;
        double bytes = (double)at->bytes;

        if (at > first && at[-1].bytes == at->bytes) {
            status = cp_same_candidate(at[-1].pick, at->pick) ? CP_OK : refuse_conflict(at, err);
            continue;
        }
        start.bytes = half_way(at > first ? (double)at[-1].bytes : bytes / 2, bytes);
        status = cp_decisions_add(starts, start, err);
    }
    outside.bytes = half_way((double)end[-1].bytes, 2 * (double)end[-1].bytes);
    return status == CP_OK && outside.bytes < CP_MAX_SIZE ? cp_decisions_add(starts, outside, err)
                                                          : status;
}

cp_status cp_table_from_file(const char *path, const cp_tuning *tuning, const cp_warnings *warnings,
                             cp_table *table, cp_error *err)
{
    cp_tuning kept = *tuning;
    cp_plugin_decisions listed = {0};
    cp_plugin_decisions starts = {0};
    cp_table made = {0};
    cp_status status = cp_decisions_read(path, &kept, true, warnings, &listed, err);

    cp_decisions_sort(&listed);
    for (size_t first = 0, end = 0; first < listed.count && status == CP_OK; first = end) {
        while (end < listed.count && cp_same_call_shape(&listed.items[first], &listed.items[end]))
            end++;
        status = add_starts(tuning, listed.items + first, listed.items + end, &starts, err);
        if (status != CP_OK)
            cp_error_locate(err, "%s", cp_file_name(path));
    }
    if (status == CP_OK)
        status = cp_table_note(&made, "baseline",
                               cp_phrase_of("file %s", cp_base_name(cp_file_name(path))).text, err);
    if (status == CP_OK)
        status = cp_table_add_decisions(&made, &starts, err);
    free(listed.items);
    free(starts.items);
    if (status != CP_OK) {
        cp_table_free(&made);
        return status;
    }
    cp_warn(warnings,
            "between the sizes and node counts that %s lists, the table takes the nearest "
            "decision, and beyond them NCCL chooses",
            cp_base_name(cp_file_name(path)));
    *table = made;
    return CP_OK;
}
