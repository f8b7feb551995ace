#include "model/score/score.h"

#include <math.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

double cp_quantile(double *numbers, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    gsl_sort(numbers, 1, count);
    return gsl_stats_quantile_from_sorted_data(numbers, 1, count, fraction);
}

cp_score cp_score_of(double *errors, size_t count)
{
    cp_score score = {.rows = count, .bias = cp_quantile(errors, count, 0.5)};

    for (size_t i = 0; i < count; i++) {
        score.slower += errors[i] < 0;
        errors[i] = fabs(errors[i]);
    }
    score.error.median = cp_quantile(errors, count, 0.5);
    score.error.p90 = cp_quantile(errors, count, 0.9);
    return score;
}

double cp_regret_add(cp_regret *regret, double picked_us, double best_us)
{
    const double loss = picked_us / best_us - 1;

    regret->picks++;
    regret->agreed += loss == 0;
    regret->mean += (loss - regret->mean) / (double)regret->picks;
    regret->worst = fmax(regret->worst, loss);
    return loss;
}
