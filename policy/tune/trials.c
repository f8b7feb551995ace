#include "policy/tune/trials.h"

#include <math.h>

#include "policy/tune/races.h"

#define UNTRIED 0.04       /* the standard error of the model's gain from a setting */
#define LEAST_VALUE 0.004  /* of the step */
#define LEAST_WEIGHT 0.002 /* a lighter call is not run */

static cp_time_estimate fastest(const cp_tune_setup *setup, size_t index)
{
    const cp_tune_call call = cp_setup_call(setup, index);
    const cp_estimator *e = &setup->estimators[call.kind];
    cp_time_estimate best = cp_contender_time((cp_contender){setup, cp_tuned_pick}, index);
    cp_candidate picks[CP_MAX_CHALLENGERS];

    for (size_t i = cp_list_challengers(e, call.bytes, picks); i-- > 0;) {
        const cp_time_estimate other = cp_estimate_time(e, picks[i], call.bytes);

        if (other.us * (1 + CP_LEAST_SETTING_GAIN) < best.us)
            best = other;
    }
    return best;
}

/* Returns the size at which a call is run: its own, or else the nearest listed within reach, or 0.
 */
static uint64_t size_to_run(const cp_tune_round *round, const cp_estimator *e, uint64_t bytes)
{
    double nearest = cp_reach(round->study);
    uint64_t best = round->listed ? 0 : bytes;

    for (uint64_t size = round->listed ? cp_next_listed_size(round->listed, e, bytes / 2) : 0;
         size && size / 2 <= bytes; size = cp_next_listed_size(round->listed, e, size)) {
        const double apart = fabs(log2((double)size / (double)bytes));

        if (apart <= nearest) {
            nearest = apart;
            best = size;
        }
    }
    return best;
}

static bool make_heat(const cp_tune_round *round, const cp_tune_setup *now,
                      const cp_tune_setup *variant, size_t index, cp_candidate challenger,
                      cp_heat *heat)
{
    const cp_tune_call was = cp_setup_call(now, index);
    const cp_tune_call is = cp_setup_call(variant, index);
    const cp_estimator *before = &now->estimators[was.kind];
    const cp_estimator *after = &variant->estimators[is.kind];
    const uint64_t bytes = size_to_run(round, after, is.bytes);
    const uint64_t own = was.bytes == is.bytes ? bytes : size_to_run(round, before, was.bytes);

    if (!bytes || !own || was.scattered)
        return false;
    heat->runs[0] = cp_entrant_of(before, cp_tuned_pick(before, own), own);
    heat->runs[1] = cp_entrant_of(after, challenger, bytes);
    heat->runs[2] = cp_entrant_of(after, cp_default_pick(after, bytes), bytes);
    return cp_heat_is_open(round, heat);
}

/* Keeps the heaviest heats, heaviest first. */
static void insert_heat(cp_tune_question *question, const cp_heat *heat)
{
    size_t at = question->count;

    question->count += question->count < CP_MAX_HEATS;
    for (; at > 0 && question->heats[at - 1].weight < heat->weight; at--)
        if (at < CP_MAX_HEATS)
            question->heats[at] = question->heats[at - 1];
    if (at < CP_MAX_HEATS)
        question->heats[at] = *heat;
}

/* Whether the model gives the challenger another time under the variant. It knows too little of
 * registration to rule that out. */
static bool has_effect(const cp_heat *heat)
{
    const cp_comm *before = &heat->runs[0].estimator->comm;
    const cp_comm *after = &heat->runs[1].estimator->comm;
    const cp_run_key *run = &heat->runs[1].key;
    cp_prediction was;
    cp_error unused;

    return before->settings.registration != after->settings.registration ||
           *after->settings.unmodelled ||
           !after->nccl.nvls_channels != !before->nccl.nvls_channels ||
           cp_pick_outcome(before, run->collective, heat->runs[0].key.bytes, run->pick, &was,
                           &unused) != CP_OK ||
           was.cost.us != cp_model_time(after, run->collective, run->pick, run->bytes);
}

void cp_plan_trial(const cp_tune_round *round, const cp_tune_setup *now,
                   const cp_tune_setup *variant, cp_tune_question *question)
{
    const cp_tune_job *job = round->study->job;
    const cp_contender present = {now, cp_tuned_pick};
    double total = 0;
    double gain = 0;
    double untried = 0;  /* the model errs alike at every call */
    double variance = 0; /* noise does not */
    cp_gain shown;

    *question = (cp_tune_question){0};
    if (cp_setup_wins(now, variant, &shown))
        return;
    for (size_t i = 0; i < job->count; i++)
        if (job->calls[i].sampled)
            total += cp_setup_call(now, i).count * cp_contender_time(present, i).us;
    for (size_t i = 0; i < job->count; i++) {
        if (!job->calls[i].sampled)
            continue;
        const double was = cp_setup_call(now, i).count;
        const cp_time_estimate before = fastest(now, i);
        const cp_time_estimate after = fastest(variant, i);
        cp_heat heat = {.weight = was * before.us / total,
                        .ratio = log(after.us / before.us),
                        .calls = log(cp_setup_call(variant, i).count / was)};
        const double saved = heat.weight - heat.weight * exp(heat.ratio + heat.calls);

        if (heat.weight < LEAST_WEIGHT || !make_heat(round, now, variant, i, after.pick, &heat)) {
            gain += cp_min(saved, 0);
            continue;
        }
        if (heat.runs[0].key.settings == heat.runs[1].key.settings &&
            heat.runs[0].key.bytes == heat.runs[1].key.bytes)
            continue;
        insert_heat(question, &heat);
        if (after.nearest && before.nearest) {
            gain += saved;
            variance += heat.weight * heat.weight * (before.variance + after.variance) /
                        (after.nearest->sound_runs + 1);
        } else if (has_effect(&heat)) {
            gain += saved;
            untried += heat.weight * UNTRIED;
        }
    }
    question->value =
        cp_expected_gain(gain, sqrt(untried * untried + variance), CP_LEAST_SETTING_GAIN);
    if (question->value < LEAST_VALUE)
        question->value = 0;
}
