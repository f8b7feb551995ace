/* A benchmark runs a sweep of collectives on a backend. It starts the ranks, probes the machine if
 * it needs a platform and was given none, plans the cases, and then checks and times each of them.
 *
 *     cp_benchmark_start(), cp_benchmark_plan(), cp_benchmark_run(), cp_benchmark_end()
 *
 * Starting forks the ranks and catches signals, so a process runs one benchmark at a time. */
#ifndef COLLPLAN_EXEC_BENCHMARK_BENCHMARK_H
#define COLLPLAN_EXEC_BENCHMARK_BENCHMARK_H

#include "base/progress.h"
#include "exec/probe/probe.h"
#include "exec/run/runner.h"
#include "exec/run/sweep.h"
#include "policy/rules.h"

/* Whatever the request points to must outlive the benchmark. */
typedef struct {
    const char *backend_name; /* for the source column of measurements */
    cp_runner_options runner;
    cp_sweep_request sweep; /* the benchmark supplies its backend, job and query.filter */
    cp_method method;

    /* The model is set up if the sweep is planned, or if the caller asks for predictions. */
    bool predicts;
    const cp_platform *platform;  /* NULL: a backend that can probe the machine does so */
    cp_overrides probe_overrides; /* changes to the probed platform */
    const char *profile;          /* NULL: the platform's default */
    const char *library;          /* NULL: the version that the backend reports */
    cp_policy policy;             /* the rules that a planned sweep obeys */

    cp_progress progress;
    cp_warnings warnings;
} cp_benchmark_request;

/* Callers may read every member, and may remove cases from the sweep before they run it. */
typedef struct {
    cp_benchmark_request request;
    cp_runner *runner;
    cp_world world;
    char source[80]; /* the source column of its measurements */

    const cp_platform *platform; /* the request's or the probed one; NULL if there is neither */
    cp_probe probe;
    cp_platform *probed;
    cp_comm comm; /* zeroed unless the model was set up */
    cp_sweep sweep;

    size_t timed, wrong; /* counts of results so far */
    cp_error first_wrong, last_refusal;
} cp_benchmark;

/* Starts the ranks, and fails if they fell back to another network than the platform's. Whatever
 * the outcome, the caller calls cp_benchmark_end(). */
cp_status cp_benchmark_start(const cp_benchmark_request *request, cp_benchmark *benchmark,
                             cp_error *err);

/* Under mpirun or srun every process starts a benchmark, but only that of rank 0 directs it. The
 * others go straight to cp_benchmark_end(), which waits for the job to finish. */
static inline bool cp_benchmark_is_leader(const cp_benchmark *benchmark)
{
    return benchmark->world.rank == 0;
}

/* Measures the machine that the ranks run on, into benchmark->probe. */
cp_status cp_benchmark_probe(cp_benchmark *benchmark, cp_error *err);

/* If the platform of a planned benchmark was probed, this probes further and replaces it. */
cp_status cp_benchmark_probe_again(cp_benchmark *benchmark, cp_error *err);

/* Sets up the model if it is needed, and fills in the sweep. Call it once. */
cp_status cp_benchmark_plan(cp_benchmark *benchmark, cp_error *err);

/* The results of one case of the sweep. They last until the observer returns. */
typedef struct {
    const cp_sweep_case *planned;
    const cp_result *result;     /* in place or not, as the sweep asked */
    const cp_result *placements; /* out of place and then in place, if both ran; or NULL */
} cp_case_results;

typedef struct {
    /* Runs each case out of place and in place. As in nccl-tests, a collective that cannot be in
     * place is then timed twice out of place. */
    bool both_placements;

    /* Receives every case, even one that was refused or wrong. Returning false ends the sweep
     * early, which is not a failure. */
    bool (*on_case)(void *context, const cp_case_results *results);
    /* Is called after the last case of each series. It may be NULL. */
    void (*on_series_end)(void *context);
    void *context;
} cp_benchmark_observer;

typedef struct cp_results_file cp_results_file;

/* Runs the sweep's cases in order, and adds each timed result to file unless that is NULL. A
 * refused case gives a warning, and a wrong result is remembered for cp_benchmark_end(). */
cp_status cp_benchmark_run(cp_benchmark *benchmark, const cp_benchmark_observer *observer,
                           cp_results_file *file, cp_error *err);

/* Runs one call in the same way. Its progress is shown as that of the sweep's case at index. */
cp_status cp_benchmark_measure(cp_benchmark *benchmark, size_t index, const cp_case *call,
                               cp_result *result, cp_error *err);

/* Ends the ranks and frees the benchmark, which may also be a zeroed one. Returns status if that is
 * a failure. Otherwise it fails if the ranks ended badly, if a result was wrong, or if every case
 * was refused. */
cp_status cp_benchmark_end(cp_benchmark *benchmark, cp_status status, cp_error *err);

#endif
