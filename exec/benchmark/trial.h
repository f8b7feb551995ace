/* A trial is a benchmark whose results are kept, so that they can be compared with the model's
 * predictions, or a tuner table's picks with the library's default. */
#ifndef COLLPLAN_EXEC_BENCHMARK_TRIAL_H
#define COLLPLAN_EXEC_BENCHMARK_TRIAL_H

#include "base/phrase.h"
#include "exec/benchmark/benchmark.h"
#include "exec/profiler/terms.h"

typedef struct {
    const cp_benchmark *benchmark;
    cp_result *results; /* those that were timed, in the sweep's order */
    size_t count;
    cp_measurement_set rows; /* those that the model can predict, each at its fastest run */
    int attempts;
    bool inconclusive; /* the rows miss the tolerance, but the machine was too busy to tell */
} cp_trial;

/* Plans and runs a started benchmark whose request asks for predictions. Cases that the model
 * cannot predict are left out, unless a table is on trial. A failure keeps what was finished before
 * it. The trial borrows the benchmark, and whatever the outcome the caller frees it. */
cp_status cp_trial_run(cp_benchmark *benchmark, cp_trial *trial, cp_error *err);
void cp_trial_free(cp_trial *trial);

/* While the rows would fail a verification and the machine seems busy, this probes it and times the
 * cases that missed again, a few times at most. Each case keeps its fastest run. */
cp_status cp_trial_retry(cp_benchmark *benchmark, cp_trial *trial, double tolerance, cp_error *err);

/* Compares the profile of one of the trial's results with the model's terms. Returns false if the
 * result has no profile or no prediction. */
bool cp_trial_terms(const cp_trial *trial, const cp_result *result, cp_term_comparison *comparison);

/* Gives the likeliest reason why predictions missed the tolerance, and what to do about it. */
cp_phrase cp_trial_advice(const cp_trial *trial, double tolerance);

/* What a table's pick gains over the library's default for one collective and size. */
typedef struct {
    const cp_result *by_default, *by_table;
    double gain;       /* the default's median time / the table's - 1 */
    bool beyond_noise; /* every run of one side beat every run of the other */
} cp_trial_gain;

/* Returns false unless the result was picked by the table and the default was timed too. */
bool cp_trial_gain_of(const cp_trial *trial, const cp_result *result, cp_trial_gain *gain);

/* Fails if at any size the table loses more than the tolerance, a fraction, and the loss is beyond
 * noise. It also fails if there is nothing to compare. */
cp_status cp_trial_check_table(const cp_trial *trial, double tolerance, cp_error *err);

#endif
