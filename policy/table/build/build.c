#include "policy/table/build/build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/phrase.h"
#include "hwdb/loader/builtin.h"
#include "model/nccl/version.h"
#include "policy/table/build/bands.h"
#include "policy/table/provenance.h"

#define USUAL_HOSTS 4096

/* A request with its text parsed and its defaults filled in. */
typedef struct {
    const cp_table_request *request;
    cp_policy policy;
    cp_tuning tuning;
    cp_run_settings_text settings;
    cp_text usual_nodes;
    const char *nodes_text;
    cp_spans nodes;
    cp_timings timings;
} inputs;

static cp_status read_job(const cp_table_request *request, cp_job *job, cp_error *err)
{
    cp_status status = cp_job_set_framework(job, request->framework, err);

    if (status == CP_OK)
        status = cp_job_set_dtype(job, request->dtype, err);
    for (size_t i = 0; i < request->trait_count && status == CP_OK; i++)
        status = cp_job_add_traits(job, request->traits[i], err);
    return status;
}

/* Gives the settings that every row has, or else none. */
static cp_run_settings_text shared_settings(const cp_measurement_set *rows)
{
    cp_run_settings_text shared = {""};

    for (size_t i = 0; rows && i < rows->count; i++) {
        const cp_run_settings_text own = cp_settings_beside_channels(&rows->rows[i]);

        if (!*own.text || (i > 0 && strcmp(own.text, shared.text) != 0))
            return (cp_run_settings_text){""};
        shared = own;
    }
    return shared;
}

static cp_status read_settings(inputs *in, cp_error *err)
{
    const cp_table_request *request = in->request;

    in->settings = shared_settings(request->settings ? NULL : request->measurements);
    if (*in->settings.text)
        cp_warn(&request->warnings,
                "every measurement ran with %s, so the table is for those settings",
                in->settings.text);
    if (cp_run_settings_merge(request->settings, in->settings.text, &in->settings, err) != CP_OK ||
        cp_run_settings_parse(in->settings.text, &in->tuning.settings, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "settings");
    if (request->settings && *in->tuning.settings.unmodelled)
        cp_warn(&request->warnings, "%s", cp_run_settings_note(&in->tuning.settings).text);
    return CP_OK;
}

static cp_status gather_timings(inputs *in, cp_error *err)
{
    const cp_table_request *request = in->request;
    const cp_measurement_set none = {0};
    const cp_measurement_set *rows = request->measurements ? request->measurements : &none;
    cp_status status = cp_timings_gather(&in->tuning, rows, &in->timings, err);

    if (status != CP_OK)
        return status;
    if (rows->count > 0 && in->timings.own == 0)
        return cp_fail(err, CP_ERR_INPUT, "no measurement can be used; the first: %s",
                       in->timings.why_not.message);
    if (in->timings.used < rows->count)
        cp_warn(&request->warnings, "%zu of %zu measurements are not used; the first: %s",
                rows->count - in->timings.used, rows->count, in->timings.why_not.message);
    if (request->noise)
        in->timings.noise = *request->noise;
    return CP_OK;
}

static cp_status require_share(const double *share, const char *name, cp_error *err)
{
    if (share && !(isfinite(*share) && *share >= 0))
        return cp_fail(err, CP_ERR_INPUT, "%s: expected a share of 0 or more, got %g", name,
                       *share);
    return CP_OK;
}

static cp_status read_request(const cp_table_request *request, inputs *in, cp_error *err)
{
    const cp_platform *platform = request->platform;
    cp_status status =
        cp_tuning_init(platform, request->profile, request->library, &in->tuning, err);

    if (status != CP_OK)
        return status;
    in->request = request;
    in->usual_nodes =
        cp_span_name((cp_span){1, (USUAL_HOSTS - 1) / platform->hardware.scale_up.nodes + 1});
    in->nodes_text = request->nodes ? request->nodes : in->usual_nodes.text;
    if (cp_parse_spans(in->nodes_text, CP_MAX_NODES, &in->nodes, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "nodes");
    if (require_share(request->margin, "margin", err) != CP_OK ||
        require_share(request->noise, "noise", err) != CP_OK || read_settings(in, err) != CP_OK ||
        read_job(request, &in->policy.job, err) != CP_OK)
        return CP_ERR_INPUT;
    if (request->margin)
        cp_tuning_set_margin(&in->tuning, *request->margin);
    if (request->measured_only)
        in->tuning.margin = INFINITY;
    if (request->baseline)
        in->tuning.baseline = *request->baseline;
    in->policy.rules = request->rules;
    in->tuning.policy = &in->policy;
    return gather_timings(in, err);
}

static cp_phrase percent_of(double share)
{
    return cp_phrase_of("%s%%", cp_format_number(100 * share, 4).text);
}

/* A file may take a built-in platform's name, so what counts is the name that it was opened by. */
static bool is_built_in(const cp_table_request *request)
{
    const cp_embedded_file *builtin = NULL;
    cp_error unused;

    return !strchr(request->platform_name, '/') &&
           cp_builtin_find(request->platform_name, &builtin, &unused) == CP_OK;
}

static cp_status note_job(cp_table *table, const char *key, const char *value, cp_error *err)
{
    return value ? cp_table_note(table, "job", cp_phrase_of("%s %s", key, value).text, err) : CP_OK;
}

static cp_status note_lists(const cp_table_request *request, cp_table *table, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < request->overrides.count && status == CP_OK; i++)
        status = cp_table_note(table, "set", request->overrides.items[i], err);
    if (status == CP_OK)
        status = note_job(table, "framework", request->framework, err);
    if (status == CP_OK)
        status = note_job(table, "dtype", request->dtype, err);
    for (size_t i = 0; i < request->trait_count && status == CP_OK; i++)
        status = note_job(table, "trait", request->traits[i], err);
    return status;
}

static cp_phrase describe_measurements(const inputs *in)
{
    size_t files = in->request->measurement_file_count;

    if (files == 0)
        return (cp_phrase){""};
    return cp_phrase_of("%zu rows of %s%s", in->timings.used,
                        cp_base_name(in->request->measurement_files[0]),
                        files > 1 ? cp_phrase_of(" and %zu more", files - 1).text : "");
}

static cp_status note_provenance(const inputs *in, cp_table *table, cp_error *err)
{
    const cp_table_request *request = in->request;
    const cp_tuning *tuning = &in->tuning;
    cp_tuner_comm assumed;
    cp_status status = cp_tuner_comm_init(tuning, 1, 1, &assumed, err);

    if (status != CP_OK)
        return status;
    cp_text library = cp_nccl_version_name(assumed.comm.nccl.version);
    cp_text per_node = cp_span_name((cp_span){1, cp_most_per_node(tuning->platform)});
    cp_phrase margin = isinf(tuning->margin) ? (cp_phrase){""} : percent_of(tuning->margin);
    cp_phrase noise = percent_of(in->timings.noise);
    cp_phrase measurements = describe_measurements(in);
    const char *const notes[][2] = {
        {"platform", tuning->platform->name},
        {"platform_file", is_built_in(request) ? "" : cp_base_name(request->platform_name)},
        {"profile", tuning->profile->name},
        {"fitted_to", tuning->profile->borrowed ? "" : tuning->profile->fitted_to},
        {"library", library.text},
        {"baseline", cp_baseline_name(&tuning->baseline)},
        {"rules", request->rules ? cp_rules_names(request->rules) : ""},
        {"margin", margin.text},
        {"measurements", measurements.text},
        {"noise", *measurements.text ? noise.text : ""},
        {"nodes", in->nodes_text},
        {"per_node", per_node.text},
    };

    status = cp_table_note_maker(table, err);
    for (size_t i = 0; i < CP_COUNT(notes) && status == CP_OK; i++)
        if (*notes[i][1])
            status = cp_table_note(table, notes[i][0], notes[i][1], err);

    cp_run_settings_text setting;

    for (const char *at = in->settings.text; status == CP_OK && cp_next_setting(&at, &setting);)
        status = note_job(table, "settings", setting.text, err);
    return status == CP_OK ? note_lists(request, table, err) : status;
}

static void warn_of_risks(const inputs *in)
{
    const cp_table_request *request = in->request;
    const cp_platform *platform = request->platform;
    const cp_profile *profile = in->tuning.profile;

    if ((profile->rows == 0 || profile->borrowed) && request->margin)
        cp_warn(&request->warnings,
                "nothing was measured on %s, so the table rests on its datasheet; try it with "
                "nccl-tests before a real job",
                platform->name);
    if (*platform->hardware.vendor_tuner.name && !in->tuning.baseline.vendor && !request->baseline)
        cp_warn(&request->warnings,
                "collplan does not have the rules of %s's tuner for %s, so the baseline is stock "
                "NCCL and the table may lose to that tuner; name its plugin as the baseline",
                platform->hardware.vendor_tuner.name, platform->name);
}

cp_status cp_table_build(const cp_table_request *request, cp_table *table,
                         cp_table_summary *summary, cp_error *err)
{
    inputs in = {0};
    cp_table built = {0};
    size_t overruled = 0;
    cp_status status = read_request(request, &in, err);

    if (status == CP_OK)
        status = note_provenance(&in, &built, err);
    if (status == CP_OK)
        status = cp_table_add_bands(&in.tuning, &in.nodes, &in.timings, &built, &overruled, err);
    free(in.timings.items);
    if (status != CP_OK) {
        cp_table_free(&built);
        return status;
    }
    warn_of_risks(&in);
    if (summary) {
        summary->overruled = overruled;
        for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++)
            summary->gains[c] = cp_table_expect(&built, &in.tuning, &in.nodes, c);
    }
    *table = built;
    return CP_OK;
}
