#include "tests/bench/fabric/pair.h"

#include <stdio.h>
#include <stdlib.h>

static void insist(cp_status status, const cp_error *err)
{
    if (status == CP_OK)
        return;
    printf("%s: %s\n", status == CP_ERR_UNAVAILABLE ? "skipped" : "failed", err->message);
    exit(status == CP_ERR_UNAVAILABLE ? EXIT_SUCCESS : EXIT_FAILURE);
}

cp_runner *pair_start(bool profile)
{
    cp_runner_options options = {.job = {.provider = "shm", .profile = profile, .timeout_us = 60e6},
                                 .ranks = 2};
    cp_runner *runner = NULL;
    cp_error err;

    insist(cp_backend_load("fabric", MODULES, &options.backend, &err), &err);
    insist(cp_runner_start(&options, &runner, &err), &err);
    return runner;
}

void pair_stop(cp_runner *runner)
{
    cp_error err;

    insist(cp_runner_stop(runner, CP_OK, &err), &err);
}

double pair_allreduce_us(cp_runner *runner, size_t bytes, bool in_place, cp_method method)
{
    static cp_result result;
    cp_choice choice = {.algorithm = "default", .protocol = "default"};
    cp_case call = cp_case_of(CP_ALLREDUCE, choice, CP_ELEMENT_FP32, bytes, 2);
    cp_error err;

    call.in_place = in_place;
    cp_status status = cp_runner_measure(runner, &call, method, &result, &err);

    if (status == CP_OK && result.timing.min_us == 0)
        status = cp_fail(&err, CP_ERR_FAILED, "%zu bytes were refused or wrong", bytes);
    if (status != CP_OK)
        insist(cp_runner_stop(runner, status, &err), &err);
    return result.timing.min_us;
}
