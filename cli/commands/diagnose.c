/* `collplan diagnose`: whether runs were as fast as they should be, and if not, why. */
#include <stdlib.h>

#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/print/diagnosis.h"

typedef struct {
    cp_platform *platform;
    cp_logs logs;
    cp_curves curves;
    cli_diagnosed_run *runs;
    size_t count;
    cp_pair_finding *pairs;
    size_t pair_count;
} inquiry;

static cp_status add(inquiry *s, const cp_reference *reference, const cp_curve *curve,
                     const cp_log_run *run, cp_error *err)
{
    cli_diagnosed_run *added = &s->runs[s->count++];

    added->run = run;
    added->row = curve ? curve->points->row : NULL;
    return cp_diagnose(reference, curve, run, &added->diagnosis, err);
}

static cp_status diagnose_runs(const cli_args *args, inquiry *s, cp_error *err)
{
    const cp_reference reference = {s->platform, cli_text(args, "profile"),
                                    cli_text(args, "library")};
    const size_t most = s->curves.count + s->logs.run_count;
    size_t others = 0;
    cp_status status = CP_OK;

    if (s->curves.count > CP_MAX_LOG_RUNS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d runs", CP_MAX_LOG_RUNS);
    s->runs = calloc(most + 1, sizeof *s->runs);
    if (!s->runs)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (size_t i = 0; i < s->curves.count && status == CP_OK; i++) {
        const cp_curve *curve = &s->curves.curves[i];
        const cp_measurement *row = curve->points->row;

        if (cp_platform_answers_to(s->platform, row->platform))
            status = add(s, &reference, curve, cp_logs_run_of(&s->logs, row), err);
        else
            others += curve->count;
    }
    if (others)
        cli_warn("left out %zu rows of other platforms", others);
    for (size_t i = 0; i < s->logs.run_count && status == CP_OK; i++) {
        const cp_log_run *run = &s->logs.runs[i];

        if (run->state != CP_RUN_NOT_MODELLED && run->row_count == 0)
            status = add(s, &reference, NULL, run, err);
    }
    return status;
}

static cp_status check_anything_left(const inquiry *s, cp_error *err)
{
    if (s->count == 0 && s->logs.run_count > 0)
        return cli_check_runs(&s->logs, 0, false, err);
    if (s->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "there is no run of a collective on %s to diagnose",
                       s->platform->name);
    for (const cp_log_run *run = s->logs.runs; run < s->logs.runs + s->logs.run_count; run++)
        if (run->state == CP_RUN_NOT_MODELLED)
            cli_warn("%s:%zu: %s", run->file, run->line, run->problem);
    return CP_OK;
}

static cp_status compare_pairs(inquiry *s, cp_error *err)
{
    cp_pair_run *runs = calloc(s->count + 1, sizeof *runs);
    size_t count = 0;

    s->pairs = calloc(2 * s->count + 1, sizeof *s->pairs);
    if (!runs || !s->pairs) {
        free(runs);
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    }
    for (const cli_diagnosed_run *at = s->runs; at < s->runs + s->count; at++)
        if (at->run && *at->run->hosts[0] && at->diagnosis.health != CP_WRONG)
            runs[count++] = (cp_pair_run){{at->run->hosts[0], at->run->hosts[1]},
                                          at->diagnosis.health == CP_SLOW};

    const cp_status status = cp_compare_pairs(runs, count, s->pairs, &s->pair_count, err);
    free(runs);
    return status;
}

static cp_status conclude(const cli_args *args, const inquiry *s, cp_error *err)
{
    size_t counts[CP_WRONG + 1] = {0};
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    cli_print_diagnoses(out, s->runs, s->count, s->pairs, s->pair_count);
    status = cp_output_close(out, err);
    for (size_t i = 0; i < s->count; i++)
        counts[s->runs[i].diagnosis.health]++;
    if (status != CP_OK || counts[CP_HEALTHY] == s->count)
        return status;
    if (s->count == 1)
        return cp_fail(err, CP_ERR_FAILED, "the run is %s",
                       cp_health_name(s->runs->diagnosis.health));
    return cp_fail(err, CP_ERR_FAILED, "of %zu runs: %zu slow, %zu wrong", s->count,
                   counts[CP_SLOW], counts[CP_WRONG]);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    inquiry s = {0};
    cp_status status = cli_load_platform(args, NULL, &s.platform, err);

    if (status == CP_OK)
        status = cli_load_logs(args, args->operands, args->operand_count, s.platform, CLI_EVERY_RUN,
                               &s.logs, err);
    if (status == CP_OK) {
        cli_ignore_link_tests(&s.logs);
        status = cp_curves_find(&s.logs.rows, &s.curves, err);
    }
    if (status == CP_OK)
        status = diagnose_runs(args, &s, err);
    if (status == CP_OK)
        status = check_anything_left(&s, err);
    if (status == CP_OK)
        status = compare_pairs(&s, err);
    if (status == CP_OK)
        status = conclude(args, &s, err);
    free(s.pairs);
    free(s.runs);
    cp_curves_free(&s.curves);
    cp_logs_free(&s.logs);
    cp_platform_free(s.platform);
    return status;
}

const cli_command cmd_diagnose = {
    .name = "diagnose",
    .summary = "say whether logs show a healthy cluster, and if not, why",
    .usage = "-p P LOG... [OPTION...]",
    .details = "Each run is healthy, slow or wrong, against the curve expected for its hardware, "
               "shape and\n"
               "forced algorithm. Causes come from the curve and from NCCL_DEBUG=INFO lines. Runs "
               "on several\n"
               "pairs of nodes tell a bad node from a bad path. The exit status is 0 only if all "
               "are healthy.",
    .example = "collplan diagnose -p p5 all_reduce.log\ncollplan diagnose -p p5 pairs/*.log",
    .options = {cli_platform_options, cli_log_options, cli_set_options, cli_profile_options,
                cli_format_options},
    .min_operands = 1,
    .max_operands = CLI_MANY,
    .run = run,
};
