#include "policy/tune/races.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "model/candidate.h"

#define TOO_SLOW 2.0        /* a pick expected to take this many times the table's is not raced */
#define CHANNELS_GAIN 0.01  /* fewer channels are raced only if the model gives them so much */
#define LEAST_VALUE 0.0005  /* of a workload's step */
#define LEAST_OF_SWEEP 1e-4 /* one size is only about a hundredth of a sweep */
#define SIDE_STEP 0.1       /* in a sweep, a new size teaches far more than a repeat */

/* What is believed of one call. The runs that are planned change it, as if they had been made. */
typedef struct {
    cp_tune_call call;
    double octave;
    double gap;            /* the octaves to the nearest size that has been raced */
    double weight;         /* its share of the step */
    cp_time_estimate *now; /* one of the times */
    cp_time_estimate times[CP_MAX_CHALLENGERS + 1];
    size_t count;
} call_state;

typedef struct {
    cp_heat heat;
    size_t first, end; /* the calls within reach */
    double octave;
    double discount;
} race;

struct cp_races {
    const cp_study *study;
    call_state *calls;
    race *items;
    size_t count, capacity;
    race *best;
};

size_t cp_list_challengers(const cp_estimator *e, uint64_t bytes,
                           cp_candidate picks[CP_MAX_CHALLENGERS])
{
    const cp_run_settings *settings = &e->comm.settings;
    size_t count = 0;

    for (size_t i = 0; e->tunable && i < e->selector.count; i++) {
        cp_candidate pick = e->selector.pairs[i];

        if (!cp_is_allowed(&e->selector, pick, bytes) || cp_is_barred(e->study, pick))
            continue;
        picks[count++] = pick;
        /* A benchmark limits channels by a variable, which a minimum would overrule. */
        if (!cp_tries_fewer_channels(&e->comm, pick.algorithm) || settings->min_channels ||
            settings->min_ctas)
            continue;
        double best = cp_model_time(&e->comm, e->key.collective, pick, bytes) * (1 - CHANNELS_GAIN);

        picks[count] = pick;
        for (pick.channels = 1; pick.channels < pick.algorithm->channels(&e->comm);
             pick.channels *= 2) {
            const double us = cp_model_time(&e->comm, e->key.collective, pick, bytes);

            if (us < best) {
                best = us;
                picks[count] = pick;
            }
        }
        count += picks[count].channels != CP_CHANNELS_LIBRARY;
    }
    return count;
}

static cp_time_estimate *time_of(call_state *state, cp_candidate pick)
{
    for (size_t i = 0; i < state->count; i++)
        if (cp_same_candidate(state->times[i].pick, pick))
            return &state->times[i];
    return NULL;
}

static void believe(const cp_tune_setup *setup, size_t index, call_state *state)
{
    const cp_tune_call call = cp_setup_call(setup, index);
    const cp_estimator *e = &setup->estimators[call.kind];
    cp_candidate picks[CP_MAX_CHALLENGERS];
    const size_t count = call.scattered ? 0 : cp_list_challengers(e, call.bytes, picks);

    state->call = call;
    state->octave = log2((double)call.bytes);
    state->gap = INFINITY;
    state->times[state->count++] = cp_estimate_time(e, cp_tuned_pick(e, call.bytes), call.bytes);
    state->now = state->times;
    state->weight = call.count * state->now->us;
    for (size_t i = 0; i < count; i++)
        if (!time_of(state, picks[i]))
            state->times[state->count++] = cp_estimate_time(e, picks[i], call.bytes);
    for (size_t i = 0; i < e->evidence_count; i++)
        state->gap = cp_min(state->gap, fabs(log2((double)e->evidence[i].bytes) - state->octave));
}

/* Adds a race for each challenger at one size. */
static cp_status add_races(cp_races *races, const cp_tune_round *round, const cp_estimator *e,
                           size_t kind, uint64_t bytes, cp_error *err)
{
    const cp_tune_job *job = races->study->job;
    const cp_candidate now = cp_tuned_pick(e, bytes);
    const double now_us = cp_estimate_time(e, now, bytes).us;
    cp_candidate picks[CP_MAX_CHALLENGERS];
    race made = {.first = job->count, .octave = log2((double)bytes), .heat.weight = 1};

    for (size_t i = 0; i < job->count; i++) {
        if (job->calls[i].kind == kind &&
            fabs(races->calls[i].octave - made.octave) <= cp_reach(races->study)) {
            made.first = i < made.first ? i : made.first;
            made.end = i + 1;
        }
    }
    made.heat.runs[0] = cp_entrant_of(e, now, bytes);
    made.heat.runs[2] = cp_entrant_of(e, cp_default_pick(e, bytes), bytes);
    for (size_t i = made.end ? cp_list_challengers(e, bytes, picks) : 0; i-- > 0;) {
        made.heat.runs[1] = cp_entrant_of(e, picks[i], bytes);
        made.heat.ratio = log(cp_estimate_time(e, picks[i], bytes).us / now_us);
        made.discount = 1;
        for (size_t k = 0; k < CP_HEAT_RUNS && job->sweep; k++)
            if (cp_points_find(&races->study->points, &made.heat.runs[k].key))
                made.discount = SIDE_STEP;
        if (cp_same_candidate(picks[i], now) || made.heat.ratio > log(TOO_SLOW) ||
            !cp_heat_is_open(round, &made.heat))
            continue;
        if (!CP_RESERVE(races->items, races->capacity, races->count + 1))
            return cp_out_of_memory(err);
        races->items[races->count++] = made;
    }
    return CP_OK;
}

/* Races are run at the job's own sizes, or else at those that are listed. */
static cp_status list_races(cp_races *races, const cp_tune_round *round, const cp_tune_setup *setup,
                            cp_error *err)
{
    const cp_tune_job *job = races->study->job;
    const cp_points *listed = round->listed;
    cp_status status = CP_OK;

    for (size_t i = 0; !listed && i < job->count && status == CP_OK; i++)
        status = add_races(races, round, &setup->estimators[job->calls[i].kind], job->calls[i].kind,
                           job->calls[i].bytes, err);
    for (size_t kind = 0; listed && kind < job->kinds; kind++) {
        const cp_estimator *e = &setup->estimators[kind];

        for (uint64_t bytes = cp_next_listed_size(listed, e, 0); bytes && status == CP_OK;
             bytes = cp_next_listed_size(listed, e, bytes))
            status = add_races(races, round, e, kind, bytes, err);
    }
    return status;
}

cp_status cp_races_open(const cp_tune_round *round, const cp_tune_setup *setup, cp_races **races,
                        cp_error *err)
{
    const size_t count = setup->study->job->count;
    cp_races *made = calloc(1, sizeof *made);
    double total = 0;

    if (!made || !(made->calls = calloc(count, sizeof *made->calls))) {
        free(made);
        return cp_out_of_memory(err);
    }
    made->study = setup->study;
    for (size_t i = 0; i < count; i++) {
        believe(setup, i, &made->calls[i]);
        total += made->calls[i].weight;
    }
    for (size_t i = 0; i < count; i++)
        made->calls[i].weight /= total;

    const cp_status status = list_races(made, round, setup, err);

    if (status == CP_OK)
        *races = made;
    else
        cp_races_close(made);
    return status;
}

void cp_races_close(cp_races *races)
{
    if (races) {
        free(races->items);
        free(races->calls);
    }
    free(races);
}

static double variance_after(const cp_study *study, const cp_time_estimate *time, double octaves)
{
    return 1 / (1 / time->variance + 1 / cp_variance_at(study, octaves));
}

/* A table gives each size to the nearest race, so a new one is worth nothing beyond another. */
static double value_of(cp_races *races, const race *r)
{
    double value = 0;

    for (call_state *state = races->calls + r->first; state < races->calls + r->end; state++) {
        const cp_time_estimate *challenger = time_of(state, r->heat.runs[1].key.pick);
        const double apart = fabs(state->octave - r->octave);

        if (!challenger || challenger == state->now || apart > state->gap)
            continue;
        const double learnt = challenger->variance + state->now->variance -
                              variance_after(races->study, challenger, apart) -
                              variance_after(races->study, state->now, apart);

        value += state->weight * cp_expected_gain(log(state->now->us / challenger->us),
                                                  sqrt(learnt), cp_least_lead(races->study));
    }
    return value;
}

double cp_best_race(cp_races *races, const cp_tune_round *round, cp_tune_question *question)
{
    const double least = races->study->job->sweep ? LEAST_OF_SWEEP : LEAST_VALUE;
    cp_tune_question one = {.count = 1};
    double best = 0;

    for (race *r = races->items; r < races->items + races->count; r++) {
        one.value = r->discount > 0 ? r->discount * value_of(races, r) : 0;
        if (one.value < least || one.value <= best)
            continue;
        one.heats[0] = r->heat;

        const double worth = cp_worth_per_run(round, &one);

        if (worth > best) {
            best = worth;
            races->best = r;
            *question = one;
        }
    }
    return best;
}

void cp_settle_race(cp_races *races)
{
    race *r = races->best;
    const size_t kind = races->calls[r->first].call.kind;

    r->discount = 0;
    for (size_t i = 0; i < races->study->job->count; i++) {
        call_state *state = &races->calls[i];
        const double apart = fabs(state->octave - r->octave);

        for (size_t k = 0; k < state->count && state->call.kind == kind; k++) {
            cp_time_estimate *time = &state->times[k];
            bool runs = false;

            for (size_t e = 0; e < CP_HEAT_RUNS; e++)
                runs |= cp_same_candidate(time->pick, r->heat.runs[e].key.pick);
            if (!runs)
                continue;
            time->variance = cp_min(time->variance, cp_variance_at(races->study, apart));
            if (i >= r->first && i < r->end && apart <= state->gap && time->us < state->now->us)
                state->now = time;
        }
        if (state->call.kind == kind)
            state->gap = cp_min(state->gap, apart);
    }
}
