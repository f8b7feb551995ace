/* Our all-reduce kernels beside NCCL, on every GPU of this machine, in bf16 from a CUDA graph. */
#include <stdio.h>
#include <stdlib.h>

#include "exec/run/runner.h"
#include "exec/run/sweep.h"

#define SIZES 5

static const uint64_t sizes[SIZES] = {4 << 10, 64 << 10, 512 << 10, 4 << 20, 64 << 20};

static cp_status print_row(cp_runner *runner, const char *backend, cp_choice choice, cp_error *err)
{
    const cp_method method = {.warmup = 5, .runs = 9};
    static cp_result result;

    printf("%-5s %-20s", backend, cp_choice_name_of(&choice).text);
    for (int i = 0; i < SIZES; i++) {
        cp_case call = cp_case_of(CP_ALLREDUCE, choice, CP_ELEMENT_BF16, sizes[i],
                                  cp_runner_world(runner)->ranks);
        cp_status status = cp_runner_measure(runner, &call, method, &result, err);

        if (status != CP_OK)
            return status;
        if (result.mismatches.count)
            return cp_fail(err, CP_ERR_FAILED, "wrong results");
        if (*result.outcome.refusal)
            printf(" %9s", "refused");
        else
            printf(" %9.1f", result.timing.median_us);
    }
    putchar('\n');
    return CP_OK;
}

/* Of NCCL's many choices, only those that are its own: with and without windows. */
static cp_status print_rows(const char *name, bool only_default, cp_error *err)
{
    cp_runner_options options = {.job = {.graph = true, .timeout_us = 60e6}, .modules = MODULES};
    cp_choice choices[CP_MAX_CHOICES];
    cp_runner *runner = NULL;
    cp_status status = cp_backend_load(name, MODULES, &options.backend, err);

    (void)fflush(stdout);
    if (status == CP_OK)
        status = cp_runner_start(&options, &runner, err);
    if (status != CP_OK)
        return status;

    const cp_world *world = cp_runner_world(runner);
    size_t count = options.backend->choices(&options.job, CP_ALLREDUCE, choices);

    if (world->ranks < 2)
        status = cp_fail(err, CP_ERR_UNAVAILABLE, "it needs two GPUs or more");
    else
        printf("%d x %s; %s\n%-26s %9s %9s %9s %9s %9s\n", world->ranks, world->setup.device,
               world->setup.transport, "median, us", "4 KiB", "64 KiB", "512 KiB", "4 MiB",
               "64 MiB");
    for (size_t i = 0; i < count && status == CP_OK; i++) {
        if (!only_default || cp_name_equal(choices[i].algorithm, "default"))
            status = print_row(runner, name, choices[i], err);
    }
    return cp_runner_stop(runner, status, err);
}

int main(void)
{
    cp_error err;
    cp_status status = print_rows("cuda", false, &err);

    if (status == CP_OK)
        status = print_rows("nccl", true, &err);
    if (status != CP_OK)
        printf("%s: %s\n", status == CP_ERR_UNAVAILABLE ? "skipped" : "failed", err.message);
    return status == CP_OK || status == CP_ERR_UNAVAILABLE ? EXIT_SUCCESS : EXIT_FAILURE;
}
