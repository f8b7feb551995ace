/* libcollplan's predictions on a prepared communicator, a million calls of mixed sizes at a time.
 */
#include <stdlib.h>
#include <time.h>

#include <collplan.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define CALLS 1000000
#define REPEATS 5
#define SIZES 4096
#define TARGET_US 1.0

typedef struct {
    const char *collective, *algorithm, *protocol;
} call;

static double seconds(void)
{
    struct timespec now;

    require(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double us_per_call(const collplan_comm *comm, call c, int calls)
{
    static uint64_t sizes[SIZES];
    test_rng rng = {5};
    double times[REPEATS];
    collplan_prediction prediction;
    collplan_error error;

    for (size_t i = 0; i < SIZES; i++)
        sizes[i] = 1 + test_random(&rng) % ((uint64_t)1 << test_random_int(&rng, 3, 34));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double start = seconds();

        for (int i = 0; i < calls; i++)
            if (collplan_comm_predict(comm, c.collective, sizes[i % SIZES], c.algorithm, c.protocol,
                                      COLLPLAN_ANY_CHANNELS, &prediction, &error) != COLLPLAN_OK)
                test_fail("%s", error.message);
        times[repeat] = 1e6 * (seconds() - start) / calls;
    }
    return bench_median(times, REPEATS);
}

int main(void)
{
    static const call forced[] = {{"allreduce", "ring", "simple"},
                                  {"allreduce", "tree", "ll128"},
                                  {"allreduce", "nvls_tree", "simple"},
                                  {"allgather", "ring", "ll128"},
                                  {"reducescatter", "ring", "ll"},
                                  {"broadcast", "ring", "simple"},
                                  {"alltoall", "p2p", NULL}};
    collplan_context *context = NULL;
    collplan_comm *comm = NULL;
    bool met = true;

    require(collplan_open(NULL, NULL, &context, NULL) == COLLPLAN_OK);
    require(collplan_comm_open(context, (const char *[]){"platform=p5en", "nodes=16", NULL}, &comm,
                               NULL) == COLLPLAN_OK);
    for (const call *c = forced; c < forced + CP_COUNT(forced); c++)
        met &= bench_at_most(test_format("forced %s %s/%s", c->collective, c->algorithm,
                                         c->protocol ? c->protocol : "default"),
                             us_per_call(comm, *c, CALLS), TARGET_US, "us");
    bench_note("best allreduce", us_per_call(comm, (call){"allreduce", NULL, NULL}, CALLS / 10),
               "us");
    collplan_comm_close(comm);
    collplan_close(context);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
