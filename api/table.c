#include "api/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "policy/table/file.h"
#include "policy/table/packed.h"

cp_status cp_option_spans(const cp_options *options, const char *name, int max, cp_spans *spans,
                          cp_error *err)
{
    const char *text = cp_option_text(options, name);

    spans->count = 0;
    return text ? cp_option_blame(options, name, cp_parse_spans(text, max, spans, err), err)
                : CP_OK;
}

cp_status cp_option_share(const cp_options *options, const char *name, double *share, cp_error *err)
{
    const char *text = cp_option_text(options, name);
    double value = 0;

    if (!text)
        return CP_OK;
    cp_phrase number = cp_phrase_of("%s", text);
    size_t length = strlen(number.text);
    bool percent = length > 0 && number.text[length - 1] == '%';

    number.text[length - percent] = '\0';
    if (cp_parse_number(number.text, &value, err) != CP_OK || value < 0 || (!percent && value >= 1))
        return cp_option_blame(
            options, name,
            cp_fail(err, CP_ERR_INPUT, "expected a share such as 5%% or 0.05, got '%s'", text),
            err);
    *share = percent ? value / 100 : value;
    return CP_OK;
}

/* Appends an option's values to the job's texts, and returns where they start. */
static const char *const *list_option(const cp_options *options, const char *name,
                                      cp_table_job *job, size_t *count)
{
    const char **list = job->texts + job->text_count;

    for (*count = 0; cp_option_text_at(options, name, *count); ++*count)
        list[*count] = cp_option_text_at(options, name, *count);
    job->text_count += *count;
    return list;
}

static cp_status read_lists(const cp_options *options, const char *const *more_files,
                            size_t more_count, cp_table_job *job, cp_error *err)
{
    cp_table_request *request = &job->request;

    job->texts = (const char **)calloc(options->count + more_count, sizeof *job->texts);
    if (!job->texts)
        return cp_out_of_memory(err);
    request->traits = list_option(options, "trait", job, &request->trait_count);
    request->measurement_files =
        list_option(options, "measurements", job, &request->measurement_file_count);
    for (size_t i = 0; i < more_count; i++)
        job->texts[job->text_count++] = more_files[i];
    request->measurement_file_count += more_count;
    return CP_OK;
}

/* A name that is neither nccl nor a shipped tuner is a file. */
static cp_status read_baseline(const char *name, const cp_tuning *tuning,
                               cp_table_reader *ask_plugin, cp_table_job *job, cp_error *err)
{
    bool is_plugin = cp_is_plugin_file(name);

    job->request.baseline = &job->baseline;
    if (cp_name_equal(name, "nccl") ||
        cp_platform_tuner(tuning->platform, name, &job->baseline.vendor, err) == CP_OK)
        return CP_OK;
    if (!is_plugin && !strchr(name, '/') && strcmp(name, "-") != 0 && access(name, F_OK) != 0) {
        cp_error unknown = *err;

        return cp_fail(err, CP_ERR_INPUT, "%s; it is not nccl or a file either", unknown.message);
    }
    if (is_plugin && !ask_plugin)
        return cp_fail(
            err, CP_ERR_INPUT,
            "the library starts no process, so only 'collplan table build' can ask a plugin");
    job->baseline.decisions = &job->decisions;
    return (is_plugin ? ask_plugin : cp_table_from_file)(name, tuning, &job->request.warnings,
                                                         &job->decisions, err);
}

static cp_status read_request(cp_context *context, const cp_options *options,
                              cp_table_reader *ask_plugin, bool needs_output, cp_table_job *job,
                              cp_error *err)
{
    const char *profile = cp_option_text(options, "profile");
    const char *library = cp_option_text(options, "library");
    const char *baseline = cp_option_text(options, "baseline");
    cp_status status = cp_lease_named(context, options, CP_PLATFORM_ALONE, &job->lease, err);
    cp_tuning tuning;
    cp_spans nodes; /* parsed only so that a fault is reported before any measurements are read */

    if (status != CP_OK)
        return status;
    if (cp_tuning_init(job->lease.platform, profile, library, &tuning, err) ||
        (needs_output && cp_option_require(options, "output", err)) ||
        cp_option_spans(options, "nodes", CP_MAX_NODES, &nodes, err) ||
        cp_option_share(options, "margin", &job->margin, err) ||
        cp_option_share(options, "noise", &job->noise, err))
        return CP_ERR_INPUT;
    status = cp_read_policy(options, &job->policy, err);
    job->request =
        (cp_table_request){.platform = job->lease.platform,
                           .platform_name = cp_option_text(options, "platform"),
                           .overrides = options->overrides,
                           .profile = profile,
                           .library = library,
                           .settings = cp_option_text(options, "settings"),
                           .nodes = cp_option_text(options, "nodes"),
                           .margin = cp_option_given(options, "margin") ? &job->margin : NULL,
                           .rules = job->policy.rules,
                           .framework = cp_option_text(options, "framework"),
                           .dtype = cp_option_text(options, "dtype"),
                           .measurements = &job->logs.rows,
                           .noise = cp_option_given(options, "noise") ? &job->noise : NULL,
                           .warnings = *cp_context_warnings(context)};
    if (status != CP_OK || !baseline || cp_name_equal(baseline, "default"))
        return status;
    return cp_option_blame(options, "baseline",
                           read_baseline(baseline, &tuning, ask_plugin, job, err), err);
}

static cp_status read_job(cp_context *context, const cp_options *options,
                          const cp_table_inputs *inputs, bool needs_output, cp_table_job *job,
                          cp_error *err)
{
    const cp_warnings *warnings = cp_context_warnings(context);

    *job = (cp_table_job){0};

    cp_status status = read_request(context, options, inputs->ask_plugin, needs_output, job, err);
    if (status == CP_OK)
        status = read_lists(options, inputs->more_files, inputs->more_count, job, err);
    if (status != CP_OK)
        return status;

    const cp_log_files files = {job->request.measurement_files, job->request.measurement_file_count,
                                job->lease.platform, CP_LOG_PREFIX, inputs->screening};
    status = cp_read_logs(options, &files, warnings, &job->logs, err);
    cp_ignore_link_tests(&job->logs, warnings);
    return status;
}

cp_status cp_read_table_job(cp_context *context, const cp_options *options,
                            const char *const *more_files, size_t more_count,
                            cp_table_reader *ask_plugin, cp_table_job *job, cp_error *err)
{
    const cp_table_inputs inputs = {more_files, more_count, ask_plugin, CP_SCREEN_DROP};

    return read_job(context, options, &inputs, true, job, err);
}

cp_status cp_read_table_inputs(cp_context *context, const cp_options *options,
                               const cp_table_inputs *inputs, cp_table_job *job, cp_error *err)
{
    return read_job(context, options, inputs, false, job, err);
}

void cp_table_job_free(cp_table_job *job)
{
    free((void *)job->texts);
    cp_table_free(&job->decisions);
    cp_logs_free(&job->logs);
    cp_loaded_policy_free(&job->policy);
    cp_lease_close(&job->lease);
}

void cp_write_table_gains(cp_output *out, const cp_table_summary *summary)
{
    static const char *const verdicts[] = {[CP_WORTH_NOTHING] = "not_worth_deploying",
                                           [CP_WORTH_RULES] = "rules_only",
                                           [CP_WORTH_SOME_CALLS] = "some_calls",
                                           [CP_WORTH_DEPLOYING] = "worth_deploying"};

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        cp_table_gain gain = summary->gains[c];
        double cases = (double)gain.cases;
        cp_text per_node = cp_span_name(gain.per_node);
        cp_text nodes = cp_span_name(gain.nodes);
        bool any = gain.overrides > 0;
        const cp_field fields[] = {
            {{"collective", "Collective"}, cp_cell_text(cp_collective_name(c))},
            {{"cases", NULL}, cp_cell_integer((int64_t)gain.cases)},
            {{"overridden_percent", "Overridden"},
             cp_cell_percent((double)gain.overridden / cases)},
            {{"channels_set_percent", "Channels set"},
             cp_cell_percent((double)gain.with_channels / cases)},
            {{"mean_gain_percent", "Mean gain"}, cp_cell_percent(gain.mean_gain)},
            {{"most_gain_percent", "Largest gain"}, cp_cell_percent(gain.most_gain)},
            {{"overrides", "Overrides"}, cp_cell_integer((int64_t)gain.overrides)},
            {{"override_per_node", "Per node"}, cp_cell_text(any ? per_node.text : NULL)},
            {{"override_nodes", "Nodes"}, cp_cell_text(any ? nodes.text : NULL)},
            {{"override_min_bytes", "From"}, any ? cp_cell_size(gain.first) : cp_cell_empty()},
            {{"override_max_bytes", "To"},
             any && gain.last < UINT64_MAX ? cp_cell_size(gain.last) : cp_cell_empty()},
            {{"override_gain_percent", "Best"},
             any ? cp_cell_percent(gain.best_gain) : cp_cell_empty()},
            {{"verdict", NULL}, cp_cell_text(verdicts[cp_table_worth(summary->gains)])},
        };

        cp_output_fields(out, "expected_gain", fields, CP_COUNT(fields));
    }
}

void cp_write_table_summary(cp_output *out, const char *path, const cp_table *table)
{
    cp_text digest = cp_digest_name(table->digest);
    cp_packed_file packed;
    cp_error unread; /* the table has just been read from this file, or written to it */

    (void)cp_packed_read(path, &packed, &unread);

    const char *next = packed.contents.next;
    const cp_field fields[] = {
        {{"file", "Table"}, cp_cell_text(path)},
        {{"platform", "Platform"}, cp_cell_text(cp_table_noted(table, "platform", 0))},
        {{"profile", "Profile"}, cp_cell_text(cp_table_noted(table, "profile", 0))},
        {{"margin", "Margin"}, cp_cell_text(cp_table_noted(table, "margin", 0))},
        {{"bands", "Bands"}, cp_cell_integer((int64_t)table->band_count)},
        {{"regions", "Regions"}, cp_cell_integer((int64_t)table->region_count)},
        {{"digest", "Digest"}, cp_cell_text(digest.text)},
        {{"baseline", "Baseline"}, cp_cell_text(cp_table_baseline(table))},
        {{"next_tuner", "Next tuner"}, cp_cell_text(next && *next ? next : NULL)},
    };

    cp_output_record(out, "table", fields, CP_COUNT(fields));
    free(packed.bytes);
}
