/* The charts of `--format html`. Each of these does nothing unless out is a page, and ends with a
 * heading for the command's tables. */
#ifndef COLLPLAN_CLI_REPORT_REPORT_H
#define COLLPLAN_CLI_REPORT_REPORT_H

#include "base/output/output.h"
#include "exec/verify/verify.h"
#include "policy/tune/verdict.h"
#include "policy/whatif/compare.h"
#include "policy/whatif/question.h"

/* The best choice for one collective over a range of sizes. */
typedef struct {
    const cp_comm *comm;
    cp_query query; /* its size is not read */
    uint64_t min_bytes, max_bytes;
} cli_subject;

void cli_report_plan(cp_output *out, const cli_subject *subjects, size_t count);

/* Draws the bus bandwidth of every candidate, as an SVG file. */
void cli_draw_plan(FILE *stream, const cli_subject *subject);

void cli_report_verification(cp_output *out, const cp_verification *result);

void cli_report_comparison(cp_output *out, const cp_scenario scenarios[CP_SCENARIO_COUNT],
                           const cp_comparison *comparison);

/* Draws each side's step as stacked bars, and any ranking of its layouts as time against memory. */
void cli_report_sides(cp_output *out, const cp_side *sides, size_t count);

/* Draws the communication of a workload by group. */
void cli_report_calls(cp_output *out, const cp_whatif *question, const cp_whatif_job *job);

/* Draws the sweep for each subject, from all its points in the order of cp_whatif_sweep(). */
void cli_report_sweep(cp_output *out, const cp_whatif *w, const cp_sweep_point *points);

void cli_report_tuning(cp_output *out, const cp_tune_verdict *verdict);

#endif
