#include "model/cost.h"

#include <math.h>

double cp_smooth_max(double a, double b)
{
    double a4 = (a * a) * (a * a);
    double b4 = (b * b) * (b * b);

    return sqrt(sqrt(sqrt(a4 * a4 + b4 * b4)));
}

void cp_cost_add(cp_cost *cost, const char *name, double us)
{
    size_t at = 0;

    if (us <= 0)
        return;
    while (at < cost->term_count && at < CP_MAX_TERMS - 1 && cost->terms[at].name != name)
        at++;
    if (at == cost->term_count)
        cost->terms[cost->term_count++] = (cp_term){name, 0};
    cost->terms[at].us += us;
    cost->us += us;
}

void cp_cost_add_steps(cp_cost *cost, double steps, const cp_term *limits, size_t count,
                       double contention)
{
    cp_term longest = limits[0];
    double fourths = 0;
    double eighths = 0;

    for (size_t i = 0; i < count; i++) {
        double square = limits[i].us * limits[i].us;

        longest = cp_longer(longest, limits[i]);
        fourths += square * square;
        eighths += (square * square) * (square * square);
    }
    double step = (1 - contention) * sqrt(sqrt(sqrt(eighths))) + contention * sqrt(sqrt(fourths));

    cp_cost_add(cost, longest.name, steps * longest.us);
    cp_cost_add(cost, "contention", steps * (step - longest.us));
}
