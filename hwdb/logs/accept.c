/* Turns a raw run into measurements. It works out what was forced, which rows count, and what the
 * user should know. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/bus_factor.h"
#include "base/file.h"
#include "hwdb/logs/log_file.h"

#define LOPSIDED 1.5 /* between a row's two times */

typedef struct {
    size_t count, line; /* line is that of the first such row */
} tally;

typedef struct {
    tally empty, broken, wrong, lopsided, inconsistent;
    bool checked;
} row_counts;

static void count(tally *t, const cp_log_row *row)
{
    if (t->count++ == 0)
        t->line = row->line;
}

static const char *plural(size_t number)
{
    return number == 1 ? "" : "s";
}

/* Returns the part of a value such as "ring;allreduce:tree,nvls" that applies to a collective. */
static cp_word choices_for(const char *value, cp_collective collective)
{
    cp_word found = {"", 0};

    while (*value) {
        const size_t length = strcspn(value, ";");
        const size_t prefix = strcspn(value, ":;");
        char name[24];

        cp_word_copy((cp_word){value, prefix}, name, sizeof name);
        if (prefix == length)
            found = (cp_word){value, length};
        else if (cp_name_equal(name, cp_collective_name(collective)))
            found = (cp_word){value + prefix + 1, length - prefix - 1};
        value += length + (value[length] != '\0');
    }
    return found;
}

/* Returns our spelling of one of NCCL's algorithms or protocols, or NULL. */
static const char *known_name(const char *text)
{
    for (int i = 0; cp_nccl_choice_name(true, i); i++)
        if (cp_name_equal(text, cp_nccl_choice_name(true, i)))
            return cp_nccl_choice_name(true, i);
    for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT; p++)
        if (cp_name_equal(text, cp_protocol_name(p)))
            return cp_protocol_name(p);
    return NULL;
}

/* NCCL tunes no sends, and has some algorithms for all-reduce alone. */
static bool bears_on(const char *choice, cp_collective collective)
{
    return collective == CP_ALLREDUCE ||
           (collective != CP_ALLTOALL && collective != CP_SENDRECV &&
            !cp_name_equal(choice, "tree") && !cp_name_equal(choice, "nvls_tree") &&
            !cp_name_equal(choice, "collnet_chain"));
}

static const char *find_forced(const cp_log_file *file, const cp_log_facts *facts,
                               cp_log_fact variable, cp_collective collective)
{
    const bool algorithm = variable == CP_SET_ALGO;
    const char *given = algorithm ? file->options->algorithm : file->options->protocol;
    const char *option = algorithm ? file->option_names.algorithm : file->option_names.protocol;
    const char *value = cp_log_facts_setting(facts, variable);
    const cp_log_excerpt *excerpt = &facts->excerpts[variable];
    char choices[sizeof excerpt->text];

    cp_word_copy(choices_for(value ? value : "", collective), choices, sizeof choices);
    if (given && *choices && !cp_name_equal(given, choices))
        cp_log_file_warn(file, excerpt->line, "the log has %s; taking %s %s", excerpt->text, option,
                         given);
    if (given)
        return known_name(given) ? known_name(given) : given;
    if (*choices && !bears_on(choices, collective)) {
        cp_log_file_warn(file, excerpt->line, "%s has no bearing on %s; taking the default",
                         excerpt->text, cp_collective_name(collective));
        return "";
    }
    if (*choices && !known_name(choices))
        cp_log_file_warn(file, excerpt->line,
                         "%s does not force one choice; taking the default; if you know what ran, "
                         "pass %s",
                         excerpt->text, option);
    return known_name(choices) ? known_name(choices) : "";
}

/* Rows with different counts would not be one curve, so a column counts only if it never varies. */
static int listed_channels(const cp_raw_run *raw)
{
    for (size_t i = 1; i < raw->row_count; i++)
        if (raw->rows[i].channels != raw->rows->channels)
            return CP_CHANNELS_LIBRARY;
    return raw->row_count ? raw->rows->channels : CP_CHANNELS_LIBRARY;
}

static int find_channels(const cp_log_file *file, const cp_raw_run *raw)
{
    const cp_log_facts *facts = &raw->facts;
    const int channels = cp_count_after(facts->excerpts[CP_SET_MAX_NCHANNELS].text, "=");
    const int blocks = cp_count_after(facts->excerpts[CP_SET_MAX_CTAS].text, "=");
    const int limit = channels > 0 && (blocks <= 0 || channels < blocks) ? channels : blocks;

    if (file->options->channels)
        return file->options->channels;
    return limit > 0 && limit <= CP_MAX_CHANNELS ? limit : listed_channels(raw);
}

/* Returns the settings that a log states, each of which is valid. */
static cp_run_settings_text stated_settings(const cp_log_file *file, const cp_log_facts *facts,
                                            cp_run_settings *values)
{
    cp_run_settings_text all = {""};
    cp_error why;

    for (const cp_log_excerpt *at = facts->settings; at < facts->settings + facts->setting_count;
         at++) {
        const size_t used = strlen(all.text);

        if (cp_run_setting_is_harmless(at->text))
            continue;
        if (used + 1 + strlen(at->text) >= sizeof all.text)
            cp_log_file_warn(file, at->line, "too many settings; leaving out %s", at->text);
        else if (cp_run_settings_parse(at->text, values, &why) != CP_OK)
            cp_log_file_warn(file, at->line, "%s; leaving that setting out", why.message);
        else
            (void)snprintf(all.text + used, sizeof all.text - used, " %s", at->text);
    }
    if (facts->overflow_line)
        cp_log_file_warn(file, facts->overflow_line, "more than %d settings; leaving the rest out",
                         CP_MAX_LOGGED_SETTINGS);
    return all;
}

/* NCCL_ALGO and NCCL_PROTO stay only where they limit the choice without forcing one. */
static cp_status find_settings(const cp_log_file *file, const cp_log_run *run,
                               cp_collective collective, cp_run_settings_text *settings,
                               cp_error *err)
{
    cp_run_settings values = {0};
    cp_status status = cp_run_settings_parse(file->options->settings, &values, err);

    *settings = stated_settings(file, &run->facts, &values);
    if (status == CP_OK)
        status = cp_run_settings_merge(file->options->settings, settings->text, settings, err);
    if (*run->algorithm || !values.algorithms_off[collective])
        cp_run_settings_drop(settings, "NCCL_ALGO=*");
    if (*run->protocol || !values.protocols_off[collective])
        cp_run_settings_drop(settings, "NCCL_PROTO=*");
    return status;
}

/* Returns a name such as "nccl-2.28.3", or "" if the log gives no version. */
static cp_text find_library(const cp_raw_run *raw)
{
    const char *said = raw->facts.excerpts[CP_LOGGED_VERSION].text;
    const char *digits = said + strcspn(said, "0123456789");
    const int code = raw->version;
    cp_text name = {""};

    /* The benchmark's first line has the library's own code. Before 2.9 it had a digit less. */
    if (code >= 10000)
        (void)snprintf(name.text, sizeof name.text, "nccl-%d.%d.%d", code / 10000, code / 100 % 100,
                       code % 100);
    else if (code >= 2000)
        (void)snprintf(name.text, sizeof name.text, "nccl-%d.%d.%d", code / 1000, code / 100 % 10,
                       code % 100);
    else if (strchr(digits, '.'))
        (void)snprintf(name.text, sizeof name.text, "nccl-%.*s",
                       (int)fmin((double)strspn(digits, "0123456789."), 16), digits);
    return name;
}

/* Returns an instance type such as "p5.48xlarge", or "" if the log gives none. */
static cp_text find_instance(const cp_log_facts *facts)
{
    const char *said = strstr(facts->excerpts[CP_LOGGED_INSTANCE].text, " on ");
    cp_text name = {""};

    if (said)
        cp_word_copy((cp_word){said + 4, strcspn(said + 4, " ")}, name.text, sizeof name.text);
    return name;
}

/* Returns the platform that a script of `collplan tune` was written for, or NULL. */
static const char *find_planned(const cp_log_facts *facts)
{
    const char *name = facts->excerpts[CP_LOGGED_PLANNED].text;

    return *name && strcmp(name, CP_UNKNOWN_PLATFORM) != 0 ? name : NULL;
}

static void check_hardware(const cp_log_file *file, const cp_raw_run *raw)
{
    const cp_platform *platform = file->options->platform;
    const cp_text instance = find_instance(&raw->facts);
    const char *device = raw->rank_list.device, *planned = find_planned(&raw->facts);
    char model[CP_NAME_SIZE];
    char family[CP_NAME_SIZE];

    if (!platform)
        return;

    /* The model of "H100 SXM" is "H100", and the family of "p5.48xlarge" is "p5". */
    const char *full = platform->hardware.accelerator.model;
    cp_word_copy((cp_word){full, strcspn(full, " ")}, model, sizeof model);
    cp_word_copy((cp_word){instance.text, strcspn(instance.text, ".")}, family, sizeof family);
    if (*device && strpbrk(model, "0123456789") && !strstr(device, model))
        cp_log_file_warn(file, raw->line, "the log's accelerator is %s, but %s has %s; check %s",
                         device, platform->name, full, file->option_names.platform);
    else if (planned && !cp_platform_answers_to(platform, planned))
        cp_log_file_warn(file, raw->line, "the run was planned for %s, but %s is %s", planned,
                         file->option_names.platform, platform->name);
    else if (*instance.text && !cp_platform_answers_to(platform, instance.text) &&
             !cp_platform_answers_to(platform, family))
        cp_log_file_warn(file, raw->line, "the log is from %s, but %s is %s", instance.text,
                         file->option_names.platform, platform->name);
}

static bool lacks_times(const cp_log_columns *columns)
{
    return columns->cpu_time || columns->rates_only;
}

/* With -C 1 the time column is the host's, and only a bandwidth gives the device's. bus_factor is
 * busbw over algbw. */
static double time_of(const cp_raw_run *raw, const cp_log_row *row, int side, double bus_factor)
{
    const cp_log_timing *timing = &row->timings[side];
    const bool by_bus = isinf(timing->algbw.slack);
    const cp_printed rate = by_bus ? timing->busbw : timing->algbw;

    if (!lacks_times(&raw->columns))
        return timing->time.value;
    return rate.value > 50 * rate.slack
               ? (double)row->bytes * (by_bus ? bus_factor : 1) / (rate.value * CP_GB_PER_S)
               : 0;
}

/* Old versions print the largest error, which below 1 is rounding unless the footer objects. */
static bool shows_wrong_values(const cp_log_row *row)
{
    for (int i = 0; i < row->timing_count; i++)
        if (row->timings[i].wrong >= 1)
            return true;
    return false;
}

/* Returns the row's time, or 0 if it does not count. */
static double judge_row(const cp_raw_run *raw, const cp_log_row *row, double bus_factor,
                        bool all_wrong, row_counts *counts)
{
    const double first = row->timing_count ? time_of(raw, row, 0, bus_factor) : 0;
    const double last =
        row->timing_count ? time_of(raw, row, row->timing_count - 1, bus_factor) : 0;
    const double us = fmin(first, last);

    if (row->bytes == 0) {
        count(&counts->empty, row);
    } else if (shows_wrong_values(row) || all_wrong) {
        count(&counts->wrong, row);
    } else if (!(us > 0) || row->bytes > CP_MAX_SIZE) {
        count(&counts->broken, row);
    } else {
        counts->checked |= !isnan(row->timings[0].wrong);
        if (fmax(first, last) > LOPSIDED * us)
            count(&counts->lopsided, row);
        if (!lacks_times(&raw->columns) && !raw->columns.own_algbw &&
            !cp_timing_adds_up(&row->timings[0], row->bytes))
            count(&counts->inconsistent, row);
        return us;
    }
    return 0;
}

static void name_choice(const cp_log_run *run, const cp_log_row *row, cp_measurement *made)
{
    const cp_logged_pick *pick =
        cp_log_facts_pick(&run->facts, made->collective, made->ranks, row->bytes);

    if (*row->algorithm) {
        made->algorithm = row->algorithm;
        made->protocol = row->protocol ? row->protocol : made->protocol;
    } else if (pick && pick->ran.algorithm >= 0 && pick->ran.protocol >= 0) {
        made->algorithm = cp_nccl_choice_name(true, pick->ran.algorithm);
        made->protocol = cp_protocol_name((cp_protocol)pick->ran.protocol);
    }
}

static cp_status add_rows(const cp_log_file *file, const cp_raw_run *raw,
                          const cp_measurement *common, cp_log_run *run, row_counts *counts,
                          cp_error *err)
{
    bool all_wrong = raw->failed_check; /* if no row shows them, none can be trusted */
    cp_status status = CP_OK;

    for (size_t i = 0; i < raw->row_count; i++)
        all_wrong &= !shows_wrong_values(&raw->rows[i]);
    for (size_t i = 0; i < raw->row_count && status == CP_OK; i++) {
        const cp_log_row *row = &raw->rows[i];
        cp_measurement made = *common;

        made.time_us =
            judge_row(raw, row, cp_bus_factor(made.collective, made.ranks), all_wrong, counts);
        if (made.time_us == 0)
            continue;
        made.bytes = row->bytes;
        made.line = row->line;
        name_choice(run, row, &made);
        status = cp_measurement_add(&file->logs->rows, &made, err);
        run->row_count += status == CP_OK;
    }
    return status;
}

static void report(const cp_log_file *file, const cp_raw_run *raw, const row_counts *counts)
{
    const struct {
        tally rows;
        const char *before, *after;
    } notes[] = {
        {counts->empty, "skipped ", "of size 0"},
        {counts->broken, "skipped ",
         lacks_times(&raw->columns) ? "whose bandwidth is too coarse to give the device's time"
                                    : "cut short or unreadable"},
        {counts->lopsided, "",
         "with a warm-up or stall in one of the two times; the faster is used"},
        {counts->inconsistent, "", "whose algbw is not the size over the time; the time is used"},
    };

    for (size_t i = 0; i < CP_COUNT(notes); i++)
        if (notes[i].rows.count)
            cp_log_file_warn(file, notes[i].rows.line, "%s%zu row%s %s", notes[i].before,
                             notes[i].rows.count, plural(notes[i].rows.count), notes[i].after);
    if (raw->columns.cpu_time)
        cp_log_file_warn(file, raw->line, "the times are the host's (-C 1); using size / algbw");
    if (!counts->checked && !counts->wrong.count && !raw->columns.unchecked)
        cp_log_file_warn(file, raw->line, "validation was off, so wrong values would not show");
    if (raw->jobs > 1 || raw->rank_list.jobs > 1)
        cp_log_file_warn(
            file, raw->line,
            "not one run but %d separate jobs, each with its own rank 0; taking them as "
            "repeats",
            raw->rank_list.jobs > 1 ? raw->rank_list.jobs : raw->jobs);
    if (raw->facts.excerpts[CP_LOGGED_OWN_TUNER].line && !raw->facts.pick_count &&
        !file->options->algorithm)
        cp_log_file_warn(file, raw->facts.excerpts[CP_LOGGED_OWN_TUNER].line,
                         "collplan's tuner was loaded, but what ran is not logged; taking the "
                         "default; add TUNING to NCCL_DEBUG_SUBSYS, or pass %s best",
                         file->option_names.algorithm);
    if (raw->jobs > 0 && raw->footers == 0)
        cp_log_file_warn(file, raw->line, "the run is cut short: it has no closing lines");
}

/* Returns a variable that a log states, other than those that force a choice, or NULL. */
static const char *first_variable(const cp_log_facts *facts)
{
    for (size_t i = 0; i < facts->setting_count; i++) {
        const char *text = facts->settings[i].text;

        if (strncmp(text, "NCCL_", 5) == 0 && !strstr(text, "NCCL_ALGO=") &&
            !strstr(text, "NCCL_PROTO=") && !cp_run_setting_is_harmless(text))
            return text;
    }
    return NULL;
}

/* Variables that a script sets once are printed once, though they hold for every run. */
static void check_carry_over(const cp_log_file *file, const cp_log_run *run)
{
    if (file->logs->run_count < file->first_run + 2 ||
        run->facts.excerpts[CP_LOGGED_NETWORK].line || run->facts.excerpts[CP_LOGGED_PLANNED].line)
        return;

    const cp_log_run *before = run - 1;
    if ((*before->algorithm && !*run->algorithm) || (*before->protocol && !*run->protocol))
        cp_log_file_warn(
            file, run->line,
            "the run before was forced, and this one does not say; taking the default; "
            "if it was forced too, pass %s or %s",
            file->option_names.algorithm, file->option_names.protocol);
    if (first_variable(&before->facts) && !first_variable(&run->facts) && !file->options->settings)
        cp_log_file_warn(file, run->line,
                         "the run before had %s, and this one does not say; if it had too, pass %s",
                         first_variable(&before->facts), file->option_names.settings);
}

static cp_status measure(const cp_log_file *file, const cp_raw_run *raw, cp_measurement common,
                         cp_log_run *run, cp_error *err)
{
    const cp_log_options *options = file->options;
    const cp_text library = find_library(raw);
    const cp_text instance = find_instance(&raw->facts);
    char source[CP_TEXT_SIZE];
    cp_run_settings_text settings;
    row_counts counts = {0};

    (void)snprintf(run->algorithm, sizeof run->algorithm, "%s",
                   find_forced(file, &raw->facts, CP_SET_ALGO, common.collective));
    (void)snprintf(run->protocol, sizeof run->protocol, "%s",
                   find_forced(file, &raw->facts, CP_SET_PROTO, common.collective));
    (void)snprintf(source, sizeof source, "%s:%zu", cp_base_name(file->name), run->line);
    run->channels = options->channels;
    common.platform = *instance.text ? instance.text : CP_UNKNOWN_PLATFORM;
    if (options->platform)
        common.platform = options->platform->name;
    else if (find_planned(&raw->facts))
        common.platform = find_planned(&raw->facts);
    common.algorithm = *run->algorithm ? run->algorithm : "default";
    common.protocol = *run->protocol ? run->protocol : "default";
    common.channels = find_channels(file, raw);
    common.library = *library.text ? library.text : options->library;
    common.source = source;
    common.file = file->name;
    common.settings = settings.text;

    cp_status status = find_settings(file, run, common.collective, &settings, err);
    if (status == CP_OK)
        status = add_rows(file, raw, &common, run, &counts, err);
    check_hardware(file, raw);
    check_carry_over(file, run);
    report(file, raw, &counts);
    if (counts.wrong.count) {
        run->state = CP_RUN_WRONG_VALUES;
        (void)snprintf(run->problem, sizeof run->problem,
                       "wrong values in %zu row%s, first on line %zu; such rows are left out",
                       counts.wrong.count, plural(counts.wrong.count), counts.wrong.line);
    } else if (run->row_count == 0) {
        run->state = CP_RUN_NO_RESULTS;
    }
    return status;
}

static void explain_no_results(const cp_raw_run *raw, cp_log_run *run)
{
    const cp_log_excerpt *excerpt = &run->facts.excerpts[CP_LOGGED_WARNING];

    if (!excerpt->line)
        excerpt = &run->facts.excerpts[CP_LOGGED_FAILURE];
    if (excerpt->line)
        (void)snprintf(run->problem, sizeof run->problem, "the run has no results; line %zu: %s",
                       excerpt->line, excerpt->text);
    else if (raw->row_count)
        (void)snprintf(run->problem, sizeof run->problem,
                       "the run has no results: its %zu row%s of size 0, cut short or unreadable%s",
                       raw->row_count, raw->row_count == 1 ? " is" : "s are",
                       raw->line == raw->rows[0].line ? "; nccom-test's rows need their header"
                                                      : "");
    else if (raw->no_benchmark)
        (void)snprintf(run->problem, sizeof run->problem,
                       "the run has no results: NCCL's lines are there, but no benchmark's; "
                       "'collplan diagnose' reads a job's log");
    else
        (void)snprintf(run->problem, sizeof run->problem,
                       "the run has no results: it stopped, or the log does, before the first row");
}

static cp_status add_run(const cp_log_file *file, const cp_raw_run *raw, cp_log_run **run,
                         cp_error *err)
{
    cp_logs *logs = file->logs;

    if (logs->run_count == CP_MAX_LOG_RUNS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d runs", CP_MAX_LOG_RUNS);

    if (!CP_RESERVE(logs->runs, logs->run_capacity, logs->run_count + 1))
        return cp_out_of_memory(err);
    *run = &logs->runs[logs->run_count++];
    **run = (cp_log_run){.line = raw->line, .first_row = logs->rows.count, .facts = raw->facts};
    (void)snprintf((*run)->file, sizeof(*run)->file, "%s", file->name);
    return CP_OK;
}

/* A script's names are the scheduler's, so they come before the benchmark's own. */
static cp_status identify(cp_raw_run *raw, const cp_measurement *common, cp_log_run *run,
                          cp_error *err)
{
    cp_status status = CP_OK;
    cp_error unused;

    run->hosts = raw->launched_on;
    raw->launched_on = (cp_host_list){0};
    if (run->hosts.count == 0)
        status = cp_rank_list_hosts(&raw->rank_list, &run->hosts, err);
    cp_host_list_sort(&run->hosts);
    if (run->hosts.count < (size_t)common->nodes)
        cp_host_list_free(&run->hosts);
    run->failed_host = raw->failed_host;
    run->cut_short = raw->jobs > 0 && raw->footers == 0;
    run->collective = common->collective;
    run->collective_known =
        common->ranks > 0 || cp_parse_collective(raw->program, &run->collective, &unused) == CP_OK;
    return status;
}

cp_status cp_accept_run(const cp_log_file *file, cp_raw_run *raw, cp_error *err)
{
    cp_measurement common = {0};
    cp_log_run *run = NULL;
    cp_status status = add_run(file, raw, &run, err);

    /* Its rows look like NCCL's own picks on real GPUs, whatever ran. */
    if (status == CP_OK && raw->facts.excerpts[CP_LOGGED_OWN_TABLE].line) {
        run->state = CP_RUN_NOT_MODELLED;
        (void)snprintf(run->problem, sizeof run->problem,
                       "a table of 'collplan run', whose rows do not say what ran; give the CSV "
                       "that 'collplan run --format csv' writes");
        return CP_OK;
    }
    if (status == CP_OK && raw->facts.excerpts[CP_LOGGED_PLANNED].line &&
        raw->facts.excerpts[CP_LOGGED_OWN_TUNER].line) {
        run->state = CP_RUN_NOT_MODELLED;
        (void)snprintf(run->problem, sizeof run->problem,
                       "collplan's tuner was loaded, so this is not the run that was planned; take "
                       "it out of nccl.conf, or off the library path as libnccl-tuner.so");
        return CP_OK;
    }
    if (status == CP_OK)
        status = cp_infer_shape(file, raw, run, &common, err);
    if (status == CP_OK && run->state == CP_RUN_TIMED)
        status = measure(file, raw, common, run, err);
    if (status == CP_OK)
        status = identify(raw, &common, run, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s:%zu", file->name, raw->line);
    if (run->state == CP_RUN_NO_RESULTS)
        explain_no_results(raw, run);
    return CP_OK;
}

cp_status cp_accept_silent_run(const cp_log_file *file, const char *problem, cp_error *err)
{
    const cp_raw_run raw = {.line = 1};
    cp_log_run *run = NULL;

    if (!file->options->silent_runs)
        return cp_fail(err, CP_ERR_INPUT, "%s: %s", file->name, problem);

    const cp_status status = add_run(file, &raw, &run, err);
    if (status == CP_OK) {
        run->state = CP_RUN_NO_RESULTS;
        run->silent = true;
        (void)snprintf(run->problem, sizeof run->problem, "%s", problem);
    }
    return status;
}

cp_status cp_accept_link_test(cp_logs *logs, const cp_link_test *test, cp_error *err)
{
    if (logs->link_count == CP_MAX_LOG_RUNS)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: more than the limit of %d link tests",
                       test->file, test->line, CP_MAX_LOG_RUNS);

    if (!CP_RESERVE(logs->links, logs->link_capacity, logs->link_count + 1))
        return cp_out_of_memory(err);
    logs->links[logs->link_count++] = *test;
    return CP_OK;
}
