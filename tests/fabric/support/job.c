#include "tests/fabric/support/job.h"

#include <stdio.h>
#include <sys/mman.h>

#include "exec/backends/fabric/session.h"

static const test_job *current;

static cp_status open_rank(const cp_run_job *job, const cp_team *team, cp_session **session,
                           cp_setup *setup, cp_error *err)
{
    if (current->before_open)
        current->before_open(team);
    return cp_fabric_open_on(current->device, current->settings, job, team, session, setup, err);
}

/* That takes a third of a second, which ranks forked afterwards need not each spend. */
static void start_libfabric(void)
{
    struct fi_param *parameters = NULL;
    int count = 0;

    if (fi_getparams(&parameters, &count) == 0)
        fi_freeparams(parameters);
}

cp_status job_try_start(const test_job *job, cp_runner **runner, cp_error *err)
{
    static cp_backend backend;
    cp_runner_options options = {.backend = &backend, .job = job->job, .ranks = job->ranks};

    start_libfabric();
    current = job;
    backend = cp_backend_module;
    backend.open = open_rank;
    if (options.job.timeout_us == 0)
        options.job.timeout_us = 60e6;
    return cp_runner_start(&options, runner, err);
}

cp_runner *job_start(const test_job *job)
{
    cp_runner *runner = NULL;
    cp_error err;

    assert_ok(job_try_start(job, &runner, &err), &err);
    return runner;
}

void job_stop(cp_runner *runner)
{
    cp_error err;

    assert_ok(cp_runner_stop(runner, CP_OK, &err), &err);
}

cp_case job_case(cp_runner *runner, cp_collective collective, const char *algorithm, uint64_t bytes)
{
    cp_choice choice = {.protocol = "default"};

    snprintf(choice.algorithm, sizeof choice.algorithm, "%s", algorithm);
    return cp_case_of(collective, choice, CP_ELEMENT_FP32, bytes, cp_runner_world(runner)->ranks);
}

static _Noreturn void fail_case(cp_runner *runner, const cp_case *call, const char *why)
{
    cp_error ignored;

    (void)cp_runner_stop(runner, CP_ERR_FAILED, &ignored);
    test_fail("%s %s, %llu bytes of type %d, %d channels%s: %s", call->choice.algorithm,
              cp_collective_name(call->collective), (unsigned long long)call->bytes, call->element,
              call->choice.channels, call->in_place ? ", in place" : "", why);
}

const cp_result *job_try(cp_runner *runner, cp_case call, int calls)
{
    static cp_result result;
    cp_error err;

    if (cp_runner_measure(runner, &call, (cp_method){.calls = calls, .runs = 1}, &result, &err))
        fail_case(runner, &call, err.message);
    if (result.mismatches.count > 0)
        fail_case(runner, &call, "wrong elements");
    return &result;
}

const cp_result *job_run(cp_runner *runner, cp_case call, int calls)
{
    const cp_result *result = job_try(runner, call, calls);

    if (*result->outcome.refusal)
        fail_case(runner, &call, result->outcome.refusal);
    return result;
}

int job_sweep(cp_runner *runner, uint64_t bytes)
{
    static cp_choice choices[CP_MAX_CHOICES];
    static test_rng rng = {6};
    int ranks = cp_runner_world(runner)->ranks, cases = 0;

    for (cp_collective collective = 0; collective < CP_COLLECTIVE_COUNT; collective++) {
        size_t count = cp_backend_module.choices(NULL, collective, choices);
        bool is_exchange = collective == CP_ALLTOALL || collective == CP_SENDRECV;

        for (size_t i = 0; i < count; i++, cases++) {
            cp_element element = (cp_element)test_random_int(&rng, 0, CP_ELEMENT_COUNT - 1);
            cp_case call = cp_case_of(collective, choices[i], element, bytes, ranks);

            call.choice.channels = test_random_int(&rng, 1, 3);
            call.in_place = !is_exchange && test_random_int(&rng, 0, 1);
            call.root = test_random_int(&rng, 0, ranks - 1);
            job_run(runner, call, 2);
        }
    }
    return cases;
}

void *job_shared_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    require(memory != MAP_FAILED);
    return memory;
}
