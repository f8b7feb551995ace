#include "tests/bench/fabric/pair.h"

#include <stdio.h>
#include <stdlib.h>

void pair_insist(cp_runner *runner, cp_status status, cp_error *err)
{
    if (status == CP_OK)
        return;
    if (runner)
        (void)cp_runner_stop(runner, status, err);
    printf("failed: %s\n", err->message);
    exit(EXIT_FAILURE);
}

cp_runner *pair_start(const cp_backend *backend, bool profile)
{
    cp_runner_options options = {
        backend, {.provider = "shm", .profile = profile, .timeout_us = 60e6}, .ranks = 2};
    cp_runner *runner = NULL;
    cp_error err;

    pair_insist(NULL, cp_runner_start(&options, &runner, &err), &err);
    return runner;
}

void pair_stop(cp_runner *runner)
{
    cp_error err;

    pair_insist(NULL, cp_runner_stop(runner, CP_OK, &err), &err);
}

cp_case pair_allreduce(size_t bytes)
{
    cp_choice choice = {.algorithm = "default", .protocol = "default"};

    return cp_case_of(CP_ALLREDUCE, choice, CP_ELEMENT_FP32, bytes, 2);
}

double pair_time_us(cp_runner *runner, cp_case call, cp_method method)
{
    static cp_result result;
    cp_error err;
    cp_status status = cp_runner_measure(runner, &call, method, &result, &err);

    if (status == CP_OK && result.timing.min_us == 0)
        status = cp_fail(&err, CP_ERR_FAILED, "an all-reduce was refused or wrong");
    pair_insist(runner, status, &err);
    return result.timing.min_us;
}
