#include "policy/tune/question.h"

#include <math.h>

#include "model/candidate.h"

/* Rounds leave no record but their timings. A run that failed is missing from those, but the others
 * of its heat are made again with it, so their repeats count the attempts. */
#define MOST_ATTEMPTS 6

/* A job in at least so many domains is first tried on a quarter of them or fewer, if the model's
 * ratio of the two times is this close there. */
#define LARGE_JOB 32
#define FEWEST_DOMAINS 4
#define TRANSFERS 0.1

#define CUT_SHORT 0.01 /* what is left of a question's worth if the round ends within it */

#define ROOT_TWO_PI 2.5066282746310002

double cp_expected_gain(double mean, double deviation, double lead)
{
    if (!(deviation > 0))
        return mean > lead ? mean : 0;

    const double z = (mean - lead) / deviation;

    return mean * erfc(-z / sqrt(2)) / 2 + deviation * exp(-z * z / 2) / ROOT_TWO_PI;
}

cp_entrant cp_entrant_of(const cp_estimator *estimator, cp_candidate pick, uint64_t bytes)
{
    cp_entrant made = {estimator->key, estimator};

    made.key.pick = pick;
    made.key.bytes = bytes;
    return made;
}

uint64_t cp_next_listed_size(const cp_points *listed, const cp_estimator *e, uint64_t bytes)
{
    uint64_t next = 0;

    for (const cp_point *run = listed->items; run < listed->items + listed->count; run++)
        if (run->key.bytes > bytes && (!next || run->key.bytes < next) &&
            run->key.settings == e->key.settings &&
            !cp_kind_order(run->key.collective, run->key.shape, e->key.collective, e->key.shape))
            next = run->key.bytes;
    return next;
}

static int attempts_at(const cp_tune_round *round, const cp_entrant *run)
{
    const cp_point *point = cp_points_find(&round->study->points, &run->key);

    return point ? (int)cp_max(point->forced_runs / (double)round->study->points.repeats, 1) : 0;
}

static bool may_ask(const cp_tune_round *round, const cp_entrant *run)
{
    const int attempts = attempts_at(round, run);

    if (attempts >= MOST_ATTEMPTS || (attempts == 0 && cp_points_find(round->tried, &run->key)))
        return false;
    return (!round->listed || cp_points_find(round->listed, &run->key)) &&
           !cp_is_barred(round->study, run->key.pick);
}

bool cp_heat_is_open(const cp_tune_round *round, const cp_heat *heat)
{
    bool any = false;
    bool untimed = false;
    bool worn_out = false;

    for (const cp_entrant *run = heat->runs; run < heat->runs + CP_HEAT_RUNS; run++) {
        const int attempts = attempts_at(round, run);
        const bool askable = may_ask(round, run);

        if (attempts == 0 && !askable)
            return false;
        any |= askable;
        untimed |= attempts == 0;
        worn_out |= attempts >= MOST_ATTEMPTS;
    }
    return any && !(untimed && worn_out);
}

/* Returns false unless the heat can run on so many nodes, and the model says that it transfers. A
 * buffer that is divided among the ranks shrinks with them, so that each has the same share. */
static bool move_heat(const cp_heat *heat, int nodes, cp_heat *moved, double *shift)
{
    *moved = *heat;
    *shift = 0;
    for (size_t i = 0; i < 2; i++) {
        const cp_estimator *e = heat->runs[i].estimator;
        cp_run_key *key = &moved->runs[i].key;
        const double here = cp_model_time(&e->comm, key->collective, key->pick, key->bytes);
        cp_prediction there;
        cp_comm comm;
        cp_error unused;

        if (!cp_comm_resize(&e->comm, nodes, &comm))
            return false;
        key->bytes = key->bytes / cp_size_unit(key->collective, key->shape.ranks) *
                     cp_size_unit(key->collective, comm.topology.shape.ranks);
        key->shape = comm.topology.shape;
        key->settings = cp_settings_key(&comm, e->settings);
        if (cp_pick_outcome(&comm, key->collective, key->bytes, key->pick, &there, &unused))
            return false;
        *shift += (i ? 1 : -1) * log(here / there.cost.us);
    }
    moved->runs[2] = moved->runs[1];
    return fabs(*shift) <= TRANSFERS &&
           cp_run_key_order(&moved->runs[0].key, &moved->runs[1].key) != 0;
}

static bool find_smaller(const cp_heat *heat, cp_heat *small, double *shift)
{
    const cp_topology *job = &heat->runs[0].estimator->comm.topology;

    for (int domains = FEWEST_DOMAINS; job->domains >= LARGE_JOB && 4 * domains <= job->domains;
         domains *= 2)
        if (move_heat(heat, domains * job->nodes_per_domain, small, shift))
            return true;
    return false;
}

bool cp_try_on_fewer_nodes(const cp_tune_round *round, cp_tune_question *question)
{
    const cp_points *points = &round->study->points;
    cp_tune_question first = {.value = question->value};
    double loss = 0;
    bool screened = false;

    for (const cp_heat *heat = question->heats; heat < question->heats + question->count; heat++) {
        const cp_entrant *challenger = &heat->runs[1];
        const cp_time_estimate known =
            cp_estimate_time(challenger->estimator, challenger->key.pick, challenger->key.bytes);
        double ratio = heat->ratio;
        double shift = 0;
        cp_heat small;

        if (!known.nearest && find_smaller(heat, &small, &shift)) {
            const cp_point *now = cp_points_find(points, &small.runs[0].key);
            const cp_point *other = cp_points_find(points, &small.runs[1].key);

            if (now && other && !other->suspect) {
                ratio = log(other->us / now->us) + shift;
                screened = true;
            } else if (!known.tried && cp_heat_is_open(round, &small)) {
                first.heats[first.count++] = small;
            }
        }
        loss += heat->weight * (ratio + heat->calls - points->noise);
    }
    if (first.count > 0)
        *question = first;
    return first.count > 0 || !screened || loss < 0;
}

static bool holds(const cp_entrant *runs, size_t count, const cp_entrant *run)
{
    for (size_t i = 0; i < count; i++)
        if (cp_run_key_order(&runs[i].key, &run->key) == 0)
            return true;
    return false;
}

static size_t list_runs(const cp_tune_round *round, const cp_tune_question *question,
                        cp_entrant *runs)
{
    size_t count = 0;

    for (const cp_heat *heat = question->heats; heat < question->heats + question->count; heat++)
        for (const cp_entrant *run = heat->runs; run < heat->runs + CP_HEAT_RUNS; run++)
            if (may_ask(round, run) && !holds(runs, count, run) &&
                !holds(round->runs, round->count, run))
                runs[count++] = *run;
    return count;
}

double cp_worth_per_run(const cp_tune_round *round, const cp_tune_question *question)
{
    cp_entrant runs[CP_MAX_HEATS * CP_HEAT_RUNS];
    const size_t count = list_runs(round, question, runs);
    const bool cut = count > round->most - round->count && round->count > 0;

    return count ? question->value / (double)count * (cut ? CUT_SHORT : 1) : 0;
}

/* If not all fit, those that have been made least go first, so that short rounds get on. */
void cp_round_add(cp_tune_round *round, const cp_tune_question *question)
{
    cp_entrant runs[CP_MAX_HEATS * CP_HEAT_RUNS];
    const size_t count = list_runs(round, question, runs);

    for (int attempts = 0; attempts < MOST_ATTEMPTS; attempts++)
        for (size_t i = 0; i < count && round->count < round->most; i++)
            if (attempts_at(round, &runs[i]) == attempts)
                round->runs[round->count++] = runs[i];
}
