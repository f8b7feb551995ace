#include "exec/run/runner.h"

#include <stdlib.h>

#include "exec/launch/launch.h"
#include "exec/launch/module.h"
#include "exec/run/serve.h"

#define USUAL_RANKS 2

struct cp_runner {
    const cp_backend *backend;
    cp_launch *launch;
    cp_world world;
    cp_rank_location locations[];
};

cp_status cp_backend_load(const char *name, const char *modules, const cp_backend **backend,
                          cp_error *err)
{
    static const char *const names[] = {"fabric", "cuda", "nccl"};
    static const char *const needs[] = {"libfabric (libfabric-dev or libfabric-devel)",
                                        "the CUDA toolkit", "the CUDA toolkit and NCCL"};
    const void *symbol = NULL;
    size_t index = 0;
    cp_status status = cp_parse_name(name, "backend", names, CP_COUNT(names), &index, err);

    if (status != CP_OK)
        return status;
    const cp_module module = {names[index], needs[index], "cp_backend_module", CP_BACKEND_VERSION};

    status = cp_module_load(&module, modules, &symbol, err);
    *backend = symbol;
    return status;
}

cp_case cp_case_of(cp_collective collective, cp_choice choice, cp_element element, uint64_t bytes,
                   int ranks)
{
    bool blocks =
        collective == CP_ALLGATHER || collective == CP_REDUCESCATTER || collective == CP_ALLTOALL;
    uint64_t whole = bytes - bytes % (cp_element_size(element) * (blocks ? (size_t)ranks : 1));
    uint64_t block = whole / (uint64_t)ranks;

    return (cp_case){.collective = collective,
                     .choice = choice,
                     .element = element,
                     .bytes = whole,
                     .input_bytes = collective == CP_ALLGATHER ? block : whole,
                     .output_bytes = collective == CP_REDUCESCATTER ? block : whole};
}

static cp_status end(cp_launch *launch, cp_status status, cp_error *err)
{
    cp_error unreported;
    cp_status ended = cp_launch_end(launch, status == CP_OK ? err : &unreported);

    return status == CP_OK ? ended : status;
}

/* Discovery runs in a process of its own, because one that has used CUDA cannot fork ranks that
 * do. */
static cp_status count_devices(const cp_runner_options *options, int *devices, cp_error *err)
{
    const cp_launch_plan plan = {.ranks = 1,
                                 .timeout_us = options->job.timeout_us,
                                 .main = cp_serve_discovery,
                                 .context = options};
    cp_launch *launch = NULL;
    cp_setup setup = {0};
    cp_status status = cp_launch_start(&plan, &launch, err);

    if (status == CP_OK)
        status = end(launch, cp_launch_receive(launch, &setup, sizeof setup, err), err);
    *devices = setup.devices;
    return status;
}

static cp_status plan_launch(const cp_runner_options *options, cp_launch_plan *plan, cp_error *err)
{
    static const cp_module pmix = {"pmix", "PMIx (libpmix-dev or pmix-devel)", "cp_launcher_module",
                                   CP_LAUNCHER_VERSION};
    const void *launcher = NULL;
    bool launched = false;
    int devices = 0;
    cp_status status = cp_launch_detect(&launched, err);

    *plan = (cp_launch_plan){
        .ranks = 1, .timeout_us = options->job.timeout_us, .main = cp_serve, .context = options};
    if (status == CP_OK && launched && options->namespaces)
        return cp_fail(err, CP_ERR_INPUT, "namespaces are for local ranks, not for a launcher's");
    if (status == CP_OK && launched) {
        status = cp_module_load(&pmix, options->modules, &launcher, err);
        plan->launcher = launcher;
        return status;
    }
    if (status == CP_OK && options->backend->discover)
        status = count_devices(options, &devices, err);
    plan->ranks = options->ranks ? options->ranks : devices ? devices : USUAL_RANKS;
    plan->threads = options->backend->threads;
    plan->namespaces = options->namespaces;
    plan->ranks_per_namespace = options->nodes ? plan->ranks / options->nodes : 1;
    if (status == CP_OK && plan->namespaces && options->nodes && plan->ranks % options->nodes != 0)
        return cp_fail(err, CP_ERR_INPUT, "%d ranks cannot be spread evenly over %d namespaces",
                       plan->ranks, options->nodes);
    return status;
}

static cp_status receive_world(const cp_backend *backend, cp_launch *launch, cp_runner **runner,
                               cp_error *err)
{
    cp_world world;
    cp_status status = cp_launch_receive(launch, &world, sizeof world, err);

    if (status != CP_OK)
        return status;
    cp_runner *made = calloc(1, sizeof *made + (size_t)world.ranks * sizeof(cp_rank_location));

    if (!made)
        return cp_out_of_memory(err);
    made->backend = backend;
    made->launch = launch;
    made->world = world;
    for (int rank = 0; world.rank == 0 && rank < world.ranks && status == CP_OK; rank++)
        status = cp_launch_receive(launch, &made->locations[rank], sizeof(cp_rank_location), err);
    if (status == CP_OK)
        *runner = made;
    else
        free(made);
    return status;
}

cp_status cp_runner_start(const cp_runner_options *options, cp_runner **runner, cp_error *err)
{
    cp_launch_plan plan;
    cp_launch *launch = NULL;
    cp_status status = plan_launch(options, &plan, err);

    if (status == CP_OK)
        status = cp_launch_start(&plan, &launch, err);
    if (status != CP_OK)
        return status;
    status = receive_world(options->backend, launch, runner, err);
    return status == CP_OK ? CP_OK : end(launch, status, err);
}

const cp_rank_location *cp_runner_location(const cp_runner *runner, int rank)
{
    return &runner->locations[rank];
}

const cp_world *cp_runner_world(const cp_runner *runner)
{
    return &runner->world;
}

static cp_status ask(cp_runner *runner, const cp_request *request, cp_result *result, cp_error *err)
{
    cp_method method = request->method;

    if (request->call.bytes == 0 || method.warmup < 0 || method.calls < 0 || method.runs < 1 ||
        method.runs > CP_MAX_RUNS)
        return cp_fail(err, CP_ERR_INPUT, "expected at least one element, and 1 to %d runs",
                       CP_MAX_RUNS);
    cp_status status = cp_launch_send(runner->launch, request, sizeof *request, err);

    return status == CP_OK ? cp_launch_receive(runner->launch, result, sizeof *result, err)
                           : status;
}

cp_status cp_runner_measure(cp_runner *runner, const cp_case *call, cp_method method,
                            cp_result *result, cp_error *err)
{
    const cp_request request = {.kind = CP_REQUEST_CASE, .call = *call, .method = method};

    return ask(runner, &request, result, err);
}

cp_status cp_runner_time_local(cp_runner *runner, cp_local_step step, uint64_t bytes,
                               cp_method method, cp_run_times *timing, cp_error *err)
{
    const cp_request request = {
        .kind = CP_REQUEST_LOCAL, .call.bytes = bytes, .step = step, .method = method};
    cp_result result;

    if (!runner->backend->time_local)
        return cp_fail(err, CP_ERR_INPUT, "this backend cannot time its copies and sums");
    cp_status status = ask(runner, &request, &result, err);

    if (status == CP_OK)
        *timing = result.timing;
    return status;
}

cp_status cp_runner_stop(cp_runner *runner, cp_status status, cp_error *err)
{
    status = end(runner->launch, status, err);
    free(runner);
    return status;
}
