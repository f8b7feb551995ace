/* A job whose ranks wait for cases to run. The caller stays outside it, asks for one case at a
 * time, and so keeps every earlier result whatever becomes of the ranks. */
#ifndef COLLPLAN_EXEC_RUN_RUNNER_H
#define COLLPLAN_EXEC_RUN_RUNNER_H

#include "exec/backend.h"

#define CP_MAX_RUNS 100
#define CP_MAX_TRAFFIC 256
#define CP_USUAL_CALLS 20

typedef struct {
    const cp_backend *backend;
    cp_run_job job;
    int ranks;              /* 0: as many as the launcher started, or one for each GPU, or 2 */
    const char *namespaces; /* see cp_launch_plan */
    int nodes;              /* how many namespaces the ranks are spread over; 0: one each */
    const char *modules;    /* see cp_module_load() */
} cp_runner_options;

/* The job's ranks, as one supervising process sees them. */
typedef struct {
    int rank; /* the rank that this process started; only rank 0's process may run cases */
    int ranks;
    int nodes; /* the machines; but ranks that share one and talk by network count as one each */
    cp_setup setup; /* rank 0's */
} cp_world;

typedef struct {
    long pid;
    int local_rank, node;
    char host[68];
} cp_rank_location;

/* After warm-up calls, a case is timed in several runs of back-to-back calls. */
typedef struct {
    int warmup; /* after the first call, which is checked */
    int calls;  /* in a run; 0: CP_USUAL_CALLS, or as many as last from 1 to 50 ms */
    int runs;
} cp_method;

/* The time of one call, over several runs. A run counts as the mean of its calls on its slowest
 * rank. */
typedef struct {
    double min_us, median_us, max_us;
} cp_run_times;

static inline double cp_run_spread(cp_run_times timing)
{
    return (timing.max_us - timing.min_us) / timing.median_us;
}

/* How many elements were wrong, and which was the first. */
typedef struct {
    uint64_t count;
    int rank;
    cp_case_buffer buffer;
    uint64_t index;
    uint32_t got, want; /* bits */
} cp_mismatches;

typedef struct {
    cp_case call;
    cp_outcome outcome; /* rank 0's, with any rank's refusal */
    cp_mismatches mismatches;
    cp_run_times timing; /* zero if it was refused or wrong */
    int calls;           /* in each run */
    double cpu_wait;     /* the largest share of the runs for which a rank waited for a CPU */
    cp_traffic traffic[CP_MAX_TRAFFIC]; /* rank 0's */
    size_t traffic_count;
} cp_result;

/* A case has a time unless it was refused or gave wrong data. */
static inline bool cp_result_is_timed(const cp_result *result)
{
    return !*result->outcome.refusal && result->mismatches.count == 0;
}

/* Loads the backend called "fabric", "cuda" or "nccl". modules is cp_module_load()'s folder. */
cp_status cp_backend_load(const char *name, const char *modules, const cp_backend **backend,
                          cp_error *err);

/* Makes an out-of-place case with root 0. As in nccl-tests, bytes is rounded down to whole elements
 * for each rank, and the case's size is 0 if that leaves none. */
cp_case cp_case_of(cp_collective collective, cp_choice choice, cp_element element, uint64_t bytes,
                   int ranks);

typedef struct cp_runner cp_runner;

/* Starts the ranks and opens the backend on each. */
cp_status cp_runner_start(const cp_runner_options *options, cp_runner **runner, cp_error *err);
const cp_world *cp_runner_world(const cp_runner *runner);
const cp_rank_location *cp_runner_location(const cp_runner *runner, int rank);

/* Checks and times a case. A refusal or a wrong answer is a result; a failure has ended the job. */
cp_status cp_runner_measure(cp_runner *runner, const cp_case *call, cp_method method,
                            cp_result *result, cp_error *err);

/* Times a step that every rank takes at once, by itself. The backend must have time_local(). */
cp_status cp_runner_time_local(cp_runner *runner, cp_local_step step, uint64_t bytes,
                               cp_method method, cp_run_times *timing, cp_error *err);

/* Ends the ranks and frees the runner. Returns status if that is a failure, and otherwise whether
 * the job ended well. */
cp_status cp_runner_stop(cp_runner *runner, cp_status status, cp_error *err);

#endif
