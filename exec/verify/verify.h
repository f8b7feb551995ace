/* Compares measurements with the model's predictions, and passes or fails them. The rows may come
 * from files or from a run. */
#ifndef COLLPLAN_EXEC_VERIFY_VERIFY_H
#define COLLPLAN_EXEC_VERIFY_VERIFY_H

#include "hwdb/logs/curves.h"
#include "hwdb/logs/load.h"
#include "model/row.h"
#include "model/score/score.h"

#define CP_DEFAULT_TOLERANCE 0.25
/* A size is large if latency is less than this share of its predicted time. */
#define CP_LARGE_LATENCY_SHARE 0.1

typedef struct {
    cp_row_context context;
    const cp_measurement_set *rows;
    double tolerance;  /* the largest median error that passes, as a fraction */
    size_t wrong_runs; /* runs that went wrong; any of them fails the verification */
} cp_verify_request;

/* Counts the runs of logs that went wrong. A run of a collective that has no model did not. */
size_t cp_count_wrong_runs(const cp_logs *logs);

/* One measurement beside its prediction. */
typedef struct {
    const cp_measurement *row;
    cp_point_flag flag; /* a flagged row counts towards no figure */
    cp_candidate candidate;
    double predicted_us, low_us, high_us;
    cp_basis basis;
    bool large;   /* by CP_LARGE_LATENCY_SHARE */
    double error; /* predicted / measured - 1 */

    cp_candidate best; /* the model's fastest candidate, whether it was measured or not */
    double best_gain;  /* predicted_us / the predicted time of best - 1 */
    bool beaten;       /* best is another algorithm or protocol, and gains more than a tie */
} cp_checked_row;

/* One curve of time against size. It passes if the median error is within the tolerance, both of
 * all its rows and of its large sizes alone. */
typedef struct {
    cp_checked_row *rows;
    size_t count;
    cp_comm comm; /* what the rows were predicted on, with its profile */
    cp_accuracy error;
    double large_error; /* the median error of the large sizes; NaN if there are none */
    bool slower;        /* most of the rows that decide took longer than predicted */
    bool passed;
} cp_checked_curve;

/* One question that was measured with several candidates. Both winners are among those. */
typedef struct {
    const cp_checked_row *predicted_winner, *measured_winner;
    int candidates;
    bool agreed;
    double cost; /* the share of time that following the prediction loses */
} cp_pick_check;

typedef struct {
    cp_checked_row *rows; /* those of the first curve, then of the second, and so on */
    cp_checked_curve *curves;
    cp_pick_check *picks; /* regret.picks of them */
    size_t row_count, curve_count;

    size_t flagged_rows, failed_curves;
    cp_accuracy error;
    double share_in_range; /* of the rows that count, between their low_us and high_us */
    cp_regret regret;

    double tolerance;  /* as requested */
    size_t wrong_runs; /* as requested */
    bool passed;       /* no curve failed and no run went wrong */
    bool inconclusive; /* set by a caller who timed the rows on a machine too busy to tell */
} cp_verification;

/* Rows of other platforms are left out, with a warning. A row that the model cannot answer, or that
 * names an unknown profile, is an error with its file and line.
 *
 * The result borrows the rows and the platform. On CP_OK, which does not mean that it passed, the
 * caller calls cp_verification_free(). */
cp_status cp_verify(const cp_verify_request *request, const cp_warnings *warnings,
                    cp_verification *result, cp_error *err);
void cp_verification_free(cp_verification *result);

#endif
