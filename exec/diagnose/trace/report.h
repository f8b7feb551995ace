/* What the traces of a job show: measured against expected time, stragglers and hangs.
 *
 * A call's duration on one rank includes waiting for the last rank to arrive. That rank waits for
 * nobody, so the shortest duration of a call is its transfer. Only durations are compared, since
 * the clocks of different hosts do not agree. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_TRACE_REPORT_H
#define COLLPLAN_EXEC_DIAGNOSE_TRACE_REPORT_H

#include "exec/diagnose/suspects.h"
#include "hwdb/traces/trace.h"
#include "model/row.h"

#define CP_MAX_TRACE_FINDINGS 12

typedef enum {
    CP_TRACE_UNJUDGED, /* no fault shows, but the speed could not be checked */
    CP_TRACE_HEALTHY,
    CP_TRACE_SLOW,
    CP_TRACE_HUNG
} cp_trace_verdict;

const char *cp_trace_verdict_name(cp_trace_verdict verdict);

/* One collective on one communicator. Times are totals for its mean rank, or NaN if unknown. */
typedef struct {
    const cp_trace_group *group;
    cp_collective collective;
    cp_shape shape; /* its nodes are 0 if the model cannot place the group */
    double calls;
    uint64_t least_bytes, most_bytes;
    const char *algorithm, *protocol; /* empty unless the trace names the same for every call */

    double measured_us;
    double waiting_us; /* the part of that spent waiting for other traced ranks */
    double expected_us;
    cp_basis basis;
    double gain_us; /* what a table would save, by the evidence that a table needs */

    cp_trace_verdict verdict; /* of the transfers alone */
    bool by_network;          /* it is slow even on the last rank to arrive */
    double slowdown;          /* the shortest durations over the expected times */
} cp_trace_row;

/* One rank's part in the calls that were matched with other ranks'. */
typedef struct {
    double waiting_us; /* for the last rank */
    double late_us;    /* behind the median rank */
    bool straggler;
} cp_trace_rank;

/* The report on the traces of one format. */
typedef struct {
    cp_traces traces;
    cp_trace_verdict verdict;
    const char *cause; /* a word for scripts, or NULL */
    char reason[2 * CP_TEXT_SIZE];

    cp_trace_row *rows; /* the one that takes longest comes first */
    size_t row_count;
    cp_trace_rank *ranks; /* one for each of the traces' processes */

    /* These are means over the traced ranks, or NaN. */
    double span_us, measured_us, waiting_us, expected_us, exposed_us, gain_us;

    char findings[CP_MAX_TRACE_FINDINGS][CP_TEXT_SIZE];
    size_t finding_count;
} cp_trace_report;

/* It starts zeroed. A format without files has no report. */
typedef struct {
    cp_trace_report of[CP_TRACE_FORMAT_COUNT];
} cp_trace_reports;

/* Reads those of the files that are traces, and moves the others to the front of the list. *count
 * becomes their number. Whatever the outcome, the caller calls cp_trace_reports_free(). */
cp_status cp_trace_reports_read(const char **paths, size_t *count, cp_trace_reports *reports,
                                cp_error *err);
void cp_trace_reports_free(cp_trace_reports *reports);

/* Judges what was read. nodes is the job's, or 0 if it is not known. tolerance is the share by
 * which a call may exceed its expected time, or 0 for the usual limit. */
cp_status cp_diagnose_traces(const cp_row_context *context, int nodes, double tolerance,
                             cp_trace_reports *reports, cp_suspects *suspects, cp_error *err);

/* Fails with CP_ERR_FAILED, and says why, if a job is slow or hung. */
cp_status cp_trace_reports_check(const cp_trace_reports *reports, cp_error *err);

#endif
