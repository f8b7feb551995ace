/* What the steps of a report on traces share. Private to this folder. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_TRACE_ANALYSIS_H
#define COLLPLAN_EXEC_DIAGNOSE_TRACE_ANALYSIS_H

#include "base/phrase.h"
#include "exec/diagnose/trace/report.h"

/* The expectation for one call of a kind, and sums over its sampled calls. */
typedef struct {
    size_t row;
    double expected_us, limit_us; /* NaN if the model has no answer */

    size_t calls, over;           /* over counts those whose shortest duration exceeds the limit */
    size_t over_on_all;           /* and this those of them that were seen on every rank */
    double shortest_us;           /* the shortest durations */
    double mean_us, mean_wait_us; /* of calls that were seen on several ranks */
} cp_kind_analysis;

typedef struct {
    const cp_row_context *context;
    int nodes;
    double tolerance;
    cp_trace_format format;
    cp_trace_report *report;
    cp_suspects *suspects;

    cp_kind_analysis *kinds;      /* one for each of the traces' kinds */
    const cp_trace_kind **sorted; /* row by row */
    size_t matched;               /* calls that were seen on several ranks */
    int assumed_per_node;         /* ranks, if nothing tells how many share a node, or else 0 */
    size_t stragglers;
    cp_phrase
        latest; /* the worst straggler, or else the rank that was latest in all; may be empty */
} cp_trace_analysis;

void cp_trace_finding(cp_trace_report *report, const char *format, ...) CP_PRINTF(2, 3);

/* Adds a sentence to the report's reason. */
void cp_trace_reason(cp_trace_report *report, const char *format, ...) CP_PRINTF(2, 3);

/* These give "rank 2" or "process 71 on node-a", and "group 0 (default_pg)". */
cp_phrase cp_trace_process_name(const cp_trace_process *process);
cp_phrase cp_trace_group_name(const cp_trace_group *group);

/* Returns how many calls of a kind one rank makes. In a row with times, only timed calls count. */
double cp_trace_calls_per_rank(const cp_trace_row *row, const cp_trace_kind *kind);

/* Makes the report's rows, and sorts the kinds. */
cp_status cp_trace_make_rows(cp_trace_analysis *analysis, cp_error *err);

/* Sets the rows' shapes, expected times and gains, and the kinds' expectations. */
cp_status cp_trace_expect(cp_trace_analysis *analysis, cp_error *err);

/* Matches the ranks' calls with one another, fills in the kinds' sums and names the stragglers. */
cp_status cp_trace_match(cp_trace_analysis *analysis, cp_error *err);

/* Adds up the rows and puts the longest first. They get verdicts if they are comparable with the
 * model. */
cp_status cp_trace_judge_rows(cp_trace_analysis *analysis, bool comparable, cp_error *err);

/* Gives the verdict of a job whose flight recorders show it stuck, and otherwise leaves it. */
cp_status cp_trace_find_hang(cp_trace_analysis *analysis, cp_error *err);

#endif
