#include "api/compare.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/logs.h"
#include "api/table.h"

typedef struct {
    const cp_options *options;
    const cp_platform *platform;
    const cp_warnings *warnings;
} reader;

static bool is_folder(const char *path)
{
    struct stat found;

    return strcmp(path, "-") != 0 && stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static cp_status read_files(const reader *r, const char *const *paths, size_t count, cp_logs *logs,
                            cp_error *err)
{
    const cp_log_files files = {paths, count, r->platform, "", CP_SCREEN_NOTHING};

    return cp_read_compared_logs(r->options, &files, r->warnings, logs, err);
}

/* Every file must be read, since the log of a job that died looks like any other stray file. */
static cp_status read_folder(const reader *r, const char *folder, cp_logs *logs, cp_error *err)
{
    struct dirent **entries = NULL;
    const int found = scandir(folder, &entries, is_visible, alphasort);

    if (found < 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: cannot open: %s", folder, strerror(errno));

    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char(*texts)[PATH_MAX + NAME_MAX + 1] = calloc((size_t)found + 1, sizeof *texts);
    const char **paths = (const char **)calloc((size_t)found + 1, sizeof *paths);
    cp_status status = CP_OK;
    size_t count = 0;

    for (int i = 0; texts && paths && i < found; i++) {
        (void)snprintf(texts[i], sizeof texts[i], "%s%s%s", folder, slash, entries[i]->d_name);
        if (is_folder(texts[i]))
            cp_warn(r->warnings, "%s: left out a folder", texts[i]);
        else
            paths[count++] = texts[i];
    }
    if (!texts || !paths)
        status = cp_out_of_memory(err);
    else if (count == 0)
        status = cp_fail(err, CP_ERR_INPUT, "%s: the folder has no files", folder);
    else
        status = read_files(r, paths, count, logs, err);
    for (int i = 0; i < found; i++)
        free(entries[i]);
    free((void *)entries);
    free((void *)paths);
    free(texts);
    return status;
}

/* The second side's failed runs are part of the answer, so they get no warning. */
static cp_status read_side(const reader *r, const char *path, bool second, cp_logs *logs,
                           cp_error *err)
{
    const cp_status status =
        is_folder(path) ? read_folder(r, path, logs, err) : read_files(r, &path, 1, logs, err);

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i < logs->run_count; i++) {
        const cp_log_run *run = &logs->runs[i];
        const char *failure = cp_run_failure(run);

        if (failure ? !second : run->state != CP_RUN_TIMED)
            cp_warn(r->warnings, "%s:%zu: %s", run->file, run->line,
                    failure ? failure : run->problem);
    }
    cp_ignore_link_tests(logs, r->warnings);
    return CP_OK;
}

static cp_status find_effect(const reader *r, cp_workload_reader *read_workload,
                             cp_compare_job *job, cp_error *err)
{
    const cp_options *options = r->options;
    const int per_node = r->platform ? r->platform->hardware.accelerator.count : 0;
    int nodes = 0, steps = 1;

    if (cp_option_int(options, "job-nodes", 1, CP_MAX_NODES, &nodes, err) ||
        cp_option_int(options, "steps", 1, INT_MAX, &steps, err))
        return CP_ERR_INPUT;

    cp_status status = read_workload(cp_option_text(options, "workload"),
                                     cp_option_text(options, "model-set"), &job->workload, err);
    if (status != CP_OK)
        return status;
    if (cp_option_given(options, "steps") && !job->workload.logged)
        return cp_fail(err, CP_ERR_INPUT, "%s needs a workload from a log",
                       cp_option_name(options, "steps").text);
    if (!cp_option_given(options, "steps") && job->workload.steps > 0)
        steps = job->workload.steps;
    if (*job->workload.caveat)
        cp_warn(r->warnings, "%s", job->workload.caveat);
    status = cp_workload_effect_find(&job->runs, &job->workload, nodes, per_node, steps,
                                     &job->effect, err);
    if (status != CP_ERR_INPUT)
        return status;

    const cp_error why = *err;
    return cp_fail(err, status, "%s: %.600s; check %s", job->workload.name, why.message,
                   cp_option_name(options, job->effect.nodes ? "job-nodes" : "nodes").text);
}

static cp_status check_request(const cp_options *options, const char *before, const char *after,
                               cp_error *err)
{
    static const char *const of_workload[] = {"job-nodes", "steps", "model-set"};
    const char *workload = cp_option_text(options, "workload");

    if (!strcmp(before, "-") + !strcmp(after, "-") + (workload && !strcmp(workload, "-")) > 1)
        return cp_fail(err, CP_ERR_INPUT, "only one file can be standard input");
    for (size_t i = 0; i < CP_COUNT(of_workload); i++)
        if (!workload && cp_option_given(options, of_workload[i]))
            return cp_fail(err, CP_ERR_INPUT, "%s needs %s",
                           cp_option_name(options, of_workload[i]).text,
                           cp_option_name(options, "workload").text);
    return CP_OK;
}

cp_status cp_compare_job_run(cp_context *context, const cp_options *options, const char *before,
                             const char *after, cp_workload_reader *read_workload,
                             cp_compare_job *job, cp_error *err)
{
    double tolerance = CP_COMPARE_TOLERANCE;

    *job = (cp_compare_job){0};

    cp_status status = check_request(options, before, after, err);
    if (status == CP_OK)
        status = cp_option_share(options, "tolerance", &tolerance, err);
    if (status == CP_OK && cp_option_given(options, "platform"))
        status = cp_lease_named(context, options, CP_PLATFORM_ALONE, &job->lease, err);

    const reader r = {options, job->lease.platform, cp_context_warnings(context)};
    if (status == CP_OK)
        status = read_side(&r, before, false, &job->before, err);
    if (status == CP_OK)
        status = read_side(&r, after, true, &job->after, err);
    if (status == CP_OK && job->before.run_count + job->after.run_count == 0)
        status = cp_refuse_log_options(options, "", false, err);
    if (status == CP_OK)
        status = cp_compare_runs(&job->before, &job->after, tolerance, &job->runs, err);
    if (status == CP_OK && cp_option_given(options, "workload"))
        status = find_effect(&r, read_workload, job, err);
    job->verdict =
        cp_runs_verdict_of(&job->runs, &job->effect, cp_option_given(options, "allow-missing"));
    return status;
}

void cp_compare_job_free(cp_compare_job *job)
{
    free(job->effect.calls);
    cp_run_comparison_free(&job->runs);
    cp_workload_free(&job->workload);
    cp_logs_free(&job->after);
    cp_logs_free(&job->before);
    cp_lease_close(&job->lease);
}
