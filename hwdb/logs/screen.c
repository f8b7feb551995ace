#include "hwdb/logs/screen.h"

#include <string.h>

#include "base/phrase.h"
#include "hwdb/logs/curves.h"

#define FEWEST_IN_FLEET 3 /* runs that name their hosts */

cp_status cp_logs_check_runs(const cp_logs *logs, size_t first, bool anything,
                             const cp_warnings *warnings, cp_error *err)
{
    for (size_t i = first; i < logs->run_count; i++) {
        const cp_log_run *run = &logs->runs[i];

        if (run->state == CP_RUN_TIMED)
            continue;
        if (!anything && i + 1 == logs->run_count)
            return cp_fail(err, CP_ERR_INPUT, "%s:%zu: %s", run->file, run->line, run->problem);
        cp_warn(warnings, "%s:%zu: %s", run->file, run->line, run->problem);
    }
    return CP_OK;
}

static bool screens_runs(cp_screening screening)
{
    return screening != CP_SCREEN_NOTHING && screening != CP_SCREEN_FLEET;
}

/* Among a job's logs, a file without lines of NCCL's is of a rank that had nothing to say. */
static void drop_silent_runs(cp_logs *logs)
{
    size_t kept = 0;

    for (size_t i = 0; i < logs->run_count; i++)
        if (!logs->runs[i].silent)
            logs->runs[kept++] = logs->runs[i];
    logs->job->silent_files += logs->run_count - kept;
    logs->run_count = kept;
}

/* A benchmark that hangs at its start leaves an empty log. Outside a fleet, that is a wrong file.
 */
static cp_status check_silent_runs(cp_logs *logs, cp_error *err)
{
    size_t with_hosts = 0;

    for (size_t i = 0; i < logs->run_count; i++)
        with_hosts += logs->runs[i].hosts.count > 0;
    if (with_hosts < FEWEST_IN_FLEET && logs->job && logs->job->files > 0)
        drop_silent_runs(logs);
    for (size_t i = 0; i < logs->run_count && with_hosts < FEWEST_IN_FLEET; i++)
        if (logs->runs[i].silent)
            return cp_fail(err, CP_ERR_INPUT, "%s: %s", logs->runs[i].file, logs->runs[i].problem);
    return CP_OK;
}

cp_status cp_logs_load_files(const char *const *paths, size_t count, const cp_log_options *options,
                             cp_screening screening, cp_logs *logs, cp_error *err)
{
    cp_log_options each = *options;
    cp_status status = CP_OK;

    each.silent_runs = screening == CP_SCREEN_FLEET;
    logs->rows.untimed = screening == CP_SCREEN_TOLERATE ? &logs->untimed : NULL;
    for (size_t i = 0; i < count && status == CP_OK; i++) {
        const size_t runs = logs->run_count;
        const size_t results = logs->rows.count + logs->link_count;

        status = cp_logs_load(paths[i], &each, logs, err);
        if (status == CP_OK && screens_runs(screening))
            status = cp_logs_check_runs(logs, runs,
                                        screening == CP_SCREEN_TOLERATE ||
                                            logs->rows.count + logs->link_count > results,
                                        &options->warnings, err);
    }
    if (logs->job)
        cp_log_writers_settle(&logs->job->writers);
    return status == CP_OK ? check_silent_runs(logs, err) : status;
}

/* Warns of each stall and warm-up row. To have drop_marked() remove one, it zeroes the time. */
static cp_status mark_stalls(cp_logs *logs, bool drop, const cp_warnings *warnings, cp_error *err)
{
    cp_curves curves;
    const cp_status status = cp_curves_find(&logs->rows, &curves, err);

    if (status != CP_OK)
        return status;
    for (const cp_curve_point *at = curves.points; at < curves.points + logs->rows.count; at++) {
        if (at->flag == CP_POINT_SOUND || !cp_logs_run_of(logs, at->row))
            continue;
        cp_warn(warnings, "%s:%zu: %s at %s%s", at->row->file, at->row->line,
                cp_point_flag_name(at->flag), cp_format_size(at->row->bytes).text,
                drop ? "; left out" : "");
        if (drop)
            logs->rows.rows[at->row - logs->rows.rows].time_us = 0;
    }
    cp_curves_free(&curves);
    return CP_OK;
}

/* Moves the unmarked rows from first up to end down to *kept, which it advances. */
static void keep_unmarked(cp_measurement *rows, size_t first, size_t end, size_t *kept)
{
    for (size_t i = first; i < end; i++)
        if (rows[i].time_us > 0)
            rows[(*kept)++] = rows[i];
}

/* Rows of CSV files may lie between the runs. */
static void drop_marked(cp_logs *logs)
{
    cp_measurement_set *set = &logs->rows;
    size_t done = 0, kept = 0;

    for (cp_log_run *run = logs->runs; run < logs->runs + logs->run_count; run++) {
        const size_t first = run->first_row;

        keep_unmarked(set->rows, done, first, &kept);
        done = first + run->row_count;
        run->first_row = kept;
        keep_unmarked(set->rows, first, done, &kept);
        run->row_count = kept - run->first_row;
    }
    keep_unmarked(set->rows, done, set->count, &kept);
    set->count = kept;
}

/* Warns of a KEY=VALUE of a row if it is not modelled, where the log states it. */
static void warn_of_setting(const cp_logs *logs, const cp_measurement *row, const char *setting,
                            const cp_warnings *warnings)
{
    const cp_log_run *run = cp_logs_run_of(logs, row);
    const cp_log_excerpt *stated = run ? cp_log_facts_stated(&run->facts, setting) : NULL;
    cp_run_settings values = {0};
    cp_error unused;

    if (cp_run_settings_parse(setting, &values, &unused) == CP_OK && *values.unmodelled)
        cp_warn(warnings, "%s:%zu: %.120s is kept, but %s", row->file,
                stated ? stated->line : row->line, setting, cp_run_settings_note(&values).text);
}

/* Each setting is warned of once, and there is an end to the warnings. */
static void warn_of_settings(const cp_logs *logs, const cp_warnings *warnings)
{
    const cp_measurement *rows = logs->rows.rows;
    char seen[16384] = " ";
    cp_run_settings_text setting;

    for (size_t i = 0; i < logs->rows.count; i++) {
        if (i > 0 && rows[i].settings == rows[i - 1].settings)
            continue;
        for (const char *at = rows[i].settings; cp_next_setting(&at, &setting);) {
            const size_t used = strlen(seen);
            const cp_phrase spaced = cp_phrase_of(" %s ", setting.text);

            if (!strstr(seen, spaced.text) && used + sizeof spaced.text < sizeof seen) {
                memcpy(seen + used, spaced.text, strlen(spaced.text) + 1);
                warn_of_setting(logs, &rows[i], setting.text, warnings);
            }
        }
    }
}

void cp_logs_warn_of_passed_over(const cp_logs *logs, const cp_warnings *warnings)
{
    if (logs->rows.passed_over)
        cp_warn(warnings, "left out %s of the cuda backend's ring or default, which are not NCCL's",
                cp_counted((int)logs->rows.passed_over, "row").text);
}

/* NCCL has these kernels, so a sweep of every algorithm times them. */
static void drop_symmetric_without_model(cp_logs *logs, const cp_warnings *warnings)
{
    int count = 0;

    for (cp_measurement *row = logs->rows.rows; row < logs->rows.rows + logs->rows.count; row++) {
        if ((row->collective == CP_ALLGATHER || row->collective == CP_REDUCESCATTER) &&
            cp_name_equal(row->algorithm, "nccl_symmetric")) {
            row->time_us = 0;
            count++;
        }
    }
    if (count == 0)
        return;
    cp_warn(warnings, "left out %s of nccl_symmetric, which has a model only for allreduce",
            cp_counted(count, "row").text);
    drop_marked(logs);
}

cp_status cp_logs_screen_rows(cp_logs *logs, cp_screening screening, const cp_warnings *warnings,
                              cp_error *err)
{
    cp_logs_warn_of_passed_over(logs, warnings);
    if (screening != CP_SCREEN_WARN && logs->rows.count > 0)
        drop_symmetric_without_model(logs, warnings);
    warn_of_settings(logs, warnings);
    if (!screens_runs(screening) || logs->run_count == 0)
        return CP_OK;

    const cp_status status = mark_stalls(logs, screening >= CP_SCREEN_DROP, warnings, err);
    drop_marked(logs);
    return status;
}
