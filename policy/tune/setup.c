#include "policy/tune/setup.h"

#include <math.h>
#include <stdlib.h>

#include "model/candidate.h"

#define UNMEASURED_LOSS 0.5
#define LARGEST_BUCKET (4 * CP_GIB)

cp_status cp_setup_open(const cp_study *study, const cp_variant *variant, cp_tune_setup **setup,
                        cp_error *err)
{
    const cp_tune_job *job = study->job;
    cp_tune_setup *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    *made =
        (cp_tune_setup){*variant, study->tuning, study, calloc(job->kinds, sizeof(cp_estimator))};
    made->tuning.settings = (cp_run_settings){0};

    const char *settings = made->variant.settings.text;
    cp_status status = cp_run_settings_parse(settings, &made->tuning.settings, err);

    if (!made->estimators)
        status = cp_out_of_memory(err);
    for (size_t i = 0; status == CP_OK && i < job->count; i++)
        if (i == 0 || job->calls[i].kind != job->calls[i - 1].kind)
            status = cp_estimator_init(study, &made->tuning, settings, &job->calls[i],
                                       &made->estimators[job->calls[i].kind], err);
    if (status == CP_OK)
        *setup = made;
    else
        cp_setup_close(made);
    return status;
}

void cp_setup_close(cp_tune_setup *setup)
{
    if (!setup)
        return;
    for (size_t i = 0; setup->estimators && i < setup->study->job->kinds; i++)
        cp_estimator_free(&setup->estimators[i]);
    free(setup->estimators);
    free(setup);
}

cp_tune_call cp_setup_call(const cp_tune_setup *setup, size_t index)
{
    cp_tune_call call = setup->study->job->calls[index];
    const int bucket = setup->variant.bucket;

    if (call.bucketed && call.count >= bucket && call.bytes <= LARGEST_BUCKET / (uint64_t)bucket) {
        call.bytes *= (uint64_t)bucket;
        call.count /= bucket;
    }
    return call;
}

cp_time_estimate cp_contender_time(cp_contender contender, size_t index)
{
    const cp_tune_call call = cp_setup_call(contender.setup, index);
    const cp_estimator *e = &contender.setup->estimators[call.kind];
    cp_time_estimate time = cp_estimate_time(e, contender.pick(e, call.bytes), call.bytes);

    if (call.scattered)
        time.nearest = NULL;
    return time;
}

/* Neighbouring calls that rest on one timing share its error, and the others' are independent. */
cp_gain cp_gain_between(cp_contender before, cp_contender after)
{
    const cp_tune_job *job = before.setup->study->job;
    const cp_point *last = NULL;
    cp_gain sum = {0};
    double total = 0;
    double shared = 0;
    double squares = 0;

    for (size_t i = 0; i < job->count; i++) {
        const cp_tune_call was = cp_setup_call(before.setup, i);
        const cp_tune_call is = cp_setup_call(after.setup, i);
        const cp_time_estimate a = cp_contender_time(before, i);
        const cp_time_estimate b = cp_contender_time(after, i);
        const bool same_run =
            was.bytes == is.bytes && before.setup->estimators[was.kind].key.settings ==
                                         after.setup->estimators[is.kind].key.settings;

        total += was.count * a.us;
        if (same_run && cp_same_candidate(a.pick, b.pick))
            continue;
        if (!a.nearest || !a.nearest->confirmed || !b.nearest ||
            (!same_run && !b.nearest->confirmed)) {
            sum.unmeasured += was.count * a.us;
            continue;
        }
        if (b.nearest != last) {
            squares += shared * shared;
            shared = 0;
            last = b.nearest;
        }
        shared += was.count * a.us * sqrt(a.variance + b.variance);
        sum.gain += was.count * a.us - is.count * b.us;
    }
    return (cp_gain){sum.gain / total, sqrt(squares + shared * shared) / total,
                     sum.unmeasured / total};
}

double cp_sure_gain(cp_gain gain)
{
    return gain.gain - CP_STANDARD_ERRORS * gain.error - UNMEASURED_LOSS * gain.unmeasured;
}

bool cp_setup_wins(const cp_tune_setup *before, const cp_tune_setup *after, cp_gain *gain)
{
    *gain = cp_gain_between((cp_contender){before, cp_tuned_pick},
                            (cp_contender){after, cp_tuned_pick});
    return gain->gain >= CP_LEAST_SETTING_GAIN && cp_sure_gain(*gain) > 0;
}
