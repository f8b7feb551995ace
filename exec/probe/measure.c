#include <math.h>

#include "exec/probe/probe.h"

/* A link on which a message takes this long has shown its rate, and larger sizes are skipped. */
#define SLOW_US 25000.0

/* The fastest of several runs is the machine's speed; the others are its other work. */
static const cp_method method = {.warmup = 2, .runs = 7};

/* Every rank sends to the next while it receives from the one before. */
static cp_status time_message(cp_runner *runner, uint64_t bytes, double *us, cp_error *err)
{
    const cp_choice usual = {.algorithm = "default", .protocol = "default"};
    const cp_case call =
        cp_case_of(CP_SENDRECV, usual, CP_ELEMENT_FP32, bytes, cp_runner_roster(runner)->ranks);
    cp_result result;
    cp_status status = cp_runner_measure(runner, &call, method, &result, err);

    if (status != CP_OK)
        return status;
    if (*result.outcome.refusal)
        return cp_fail(err, CP_ERR_FAILED, "cannot probe the link: %s", result.outcome.refusal);
    if (result.errata.count)
        return cp_fail(err, CP_ERR_FAILED, "the link delivered wrong data to rank %d",
                       result.errata.rank);
    *us = result.timing.min_us;
    return CP_OK;
}

static cp_status measure_link(cp_runner *runner, cp_probe *probe, cp_error *err)
{
    double us = 0;
    cp_status status = time_message(runner, sizeof(float), &probe->latency_us, err);

    for (int i = 0; i < CP_HOST_SIZES && status == CP_OK; i++) {
        if (i > 0 && us - probe->latency_us > SLOW_US) {
            probe->link_rate[i] = probe->link_rate[i - 1];
            continue;
        }
        status = time_message(runner, cp_host_size(i), &us, err);
        /* Noise can make a small message look faster than the smallest. */
        probe->latency_us = fmin(probe->latency_us, 0.95 * us);
        probe->link_rate[i] = (double)cp_host_size(i) / (us - probe->latency_us);
    }
    return status;
}

static cp_status measure_step(cp_runner *runner, cp_local_step step, double *rates, cp_error *err)
{
    for (int i = 0; i < CP_HOST_SIZES; i++) {
        cp_run_times timing;
        cp_status status =
            cp_runner_time_local(runner, step, cp_host_size(i), method, &timing, err);

        if (status != CP_OK)
            return status;
        rates[i] = (double)cp_host_size(i) / timing.min_us;
    }
    return CP_OK;
}

cp_status cp_probe_measure(cp_runner *runner, cp_probe *probe, cp_error *err)
{
    const cp_roster *roster = cp_runner_roster(runner);

    *probe = (cp_probe){.roster = *roster};
    if (roster->ranks < 2)
        return cp_fail(err, CP_ERR_INPUT, "measuring a link takes two ranks or more");
    cp_status status = measure_step(runner, CP_LOCAL_REDUCE, probe->reduce_rate, err);

    if (status == CP_OK)
        status = measure_step(runner, CP_LOCAL_COPY, probe->copy_rate, err);
    return status == CP_OK ? measure_link(runner, probe, err) : status;
}
