/* Measurements against predictions. It matters nothing where the rows came from. */
#ifndef COLLPLAN_EXEC_VERIFY_VERIFY_H
#define COLLPLAN_EXEC_VERIFY_VERIFY_H

#include "hwdb/logs/curves.h"
#include "model/predict.h"
#include "model/score/score.h"

#define CP_DEFAULT_TOLERANCE 0.25
/* A size is large if latency is less than this share of its predicted time. */
#define CP_LARGE_LATENCY_SHARE 0.1

/* What rows are compared with. */
typedef struct {
    const cp_platform *platform;
    const char *profile; /* NULL: the one that a row names, if there is such, or else the default */
    const char *library; /* for rows that name none; may be NULL */
} cp_reference;

/* The communicator and the question of a row. Fails, with its file and line, if there is no
 * answer. */
cp_status cp_reference_ask(const cp_reference *reference, const cp_measurement *row, cp_comm *comm,
                           cp_query *query, cp_error *err);

typedef struct {
    const cp_measurement *row;
    cp_point_flag flag; /* a flagged row counts towards no figure */
    cp_candidate candidate;
    double predicted_us, low_us, high_us;
    cp_basis basis;
    bool large;
    double error; /* predicted / measured - 1 */

    cp_candidate best; /* by the model, measured or not */
    double best_us;
} cp_checked_row;

/* One curve of time against size. It passes if the median error is within the tolerance, both of
 * all its rows and of its large sizes alone. */
typedef struct {
    cp_checked_row *rows;
    size_t count;
    const cp_profile *profile;
    cp_accuracy error;
    double large_error; /* the median; NaN without large sizes */
    bool slower;        /* than predicted, in most of the rows that decide */
    bool passed;
} cp_checked_curve;

/* One question that was measured with several candidates. */
typedef struct {
    const cp_checked_row *predicted_winner, *measured_winner; /* among those measured */
    int candidates;
    bool agreed;
    double cost; /* the share of time that following the prediction loses */
} cp_pick_check;

typedef struct {
    cp_checked_row *rows; /* curve by curve */
    cp_checked_curve *curves;
    cp_pick_check *contests;
    size_t row_count, curve_count, contest_count;

    size_t other_rows; /* of other platforms, and left out */
    size_t flagged_rows, rows_in_range, failed_curves, agreed_contests;
    cp_accuracy error;
    double mean_cost, worst_cost;
    double tolerance;
} cp_verification;

/* The result borrows the set and the platform. On CP_OK, which does not mean that every curve
 * passed, the caller calls cp_verification_free(). */
cp_status cp_verify(const cp_reference *reference, const cp_measurement_set *set, double tolerance,
                    cp_verification *result, cp_error *err);
void cp_verification_free(cp_verification *result);

#endif
