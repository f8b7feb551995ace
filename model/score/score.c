#include "model/score/score.h"

#include <math.h>
#include <stdlib.h>

static int rising(const void *a, const void *b)
{
    return CP_ORDER(*(const double *)a, *(const double *)b);
}

/* GSL has this too, but libcollplan must not link it. */
double cp_quantile(double *numbers, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    qsort(numbers, count, sizeof *numbers, rising);

    const double place = fraction * (double)(count - 1);
    const size_t below = (size_t)place;
    const double along = place - (double)below;

    return below + 1 < count ? (1 - along) * numbers[below] + along * numbers[below + 1]
                             : numbers[below];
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
