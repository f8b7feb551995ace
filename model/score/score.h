/* The one scorer: how far predictions lie from measurements, and what following them loses. */
#ifndef COLLPLAN_MODEL_SCORE_SCORE_H
#define COLLPLAN_MODEL_SCORE_SCORE_H

#include "hwdb/profile.h"

/* Sorts the numbers and interpolates between the two nearest. It gives NaN if there are none. */
double cp_quantile(double *numbers, size_t count, double fraction);

/* The signed error of one prediction, as a fraction of the measured time. */
static inline double cp_relative_error(double predicted_us, double measured_us)
{
    return predicted_us / measured_us - 1;
}

/* The figures are NaN if there are no rows. */
typedef struct {
    size_t rows;
    size_t slower; /* rows that took longer than predicted */
    double bias;   /* the median of the signed errors */
    cp_accuracy error;
} cp_score;

/* Scores the errors that cp_relative_error() gave, and overwrites them. */
cp_score cp_score_of(double *errors, size_t count);

/* What following the predicted winner loses against the measured one, over several questions. It
 * starts zeroed. */
typedef struct {
    size_t picks, agreed;
    double mean, worst; /* as fractions of the measured winner's time */
} cp_regret;

/* Counts one question, from the measured times of both winners, and returns its loss. */
double cp_regret_add(cp_regret *regret, double picked_us, double best_us);

#endif
