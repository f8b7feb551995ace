#include "exec/benchmark/benchmark.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/dtype.h"
#include "base/phrase.h"
#include "exec/benchmark/results.h"

/* The names are NCCL's and libfabric's. An unknown one is that of some other vendor's plugin. */
static bool is_network_of(const char *name, cp_network_kind kind)
{
    static const struct {
        const char *prefix;
        unsigned kinds;
    } known[] = {{"efa", CP_BIT(CP_NETWORK_EFA)},
                 {"IB", CP_BIT(CP_NETWORK_INFINIBAND) | CP_BIT(CP_NETWORK_ROCE)},
                 {"Socket", CP_BIT(CP_NETWORK_TCP)},
                 {"tcp", CP_BIT(CP_NETWORK_TCP)},
                 {"net", CP_BIT(CP_NETWORK_TCP)},
                 {"udp", CP_BIT(CP_NETWORK_TCP)}};

    for (size_t i = 0; i < CP_COUNT(known); i++)
        if (strncasecmp(name, known[i].prefix, strlen(known[i].prefix)) == 0)
            return known[i].kinds & CP_BIT(kind);
    return kind != CP_NETWORK_EFA;
}

/* Rows carry the platform's name, so they must be of its network. A provider that was asked for is
 * no fallback, and inside one scale-up domain NCCL sends nothing over the network. */
static cp_status check_network(const cp_benchmark *benchmark, cp_error *err)
{
    const cp_runner_options *runner = &benchmark->request.runner;
    const cp_platform *platform = benchmark->platform;
    const cp_world *world = &benchmark->world;

    if (!platform || !world->setup.networked || runner->job.provider ||
        (!cp_backend_is_on_host(runner->backend) &&
         world->nodes <= platform->hardware.scale_up.nodes) ||
        is_network_of(world->setup.network, platform->hardware.network.kind))
        return CP_OK;
    return cp_fail(err, CP_ERR_UNAVAILABLE,
                   "the ranks talk over %s, which is not the network of %s; put the network's "
                   "libraries on LD_LIBRARY_PATH, or change the platform's network.kind",
                   world->setup.network, platform->name);
}

cp_status cp_benchmark_start(const cp_benchmark_request *request, cp_benchmark *benchmark,
                             cp_error *err)
{
    const cp_setup *setup = &benchmark->world.setup;

    *benchmark = (cp_benchmark){.request = *request, .platform = request->platform};
    cp_status status = cp_runner_start(&request->runner, &benchmark->runner, err);

    if (status != CP_OK)
        return status;
    benchmark->world = *cp_runner_world(benchmark->runner);
    if (!cp_benchmark_is_leader(benchmark))
        return CP_OK;
    (void)snprintf(benchmark->source, sizeof benchmark->source, "collplan run on %s%s%s",
                   request->backend_name, request->runner.job.graph ? " in a graph" : "",
                   setup->shared_device ? ": " CP_SHARED_GPU_LABEL : "");
    if (*setup->warning)
        cp_warn(&request->warnings, "%s", setup->warning);
    if (setup->shared_device)
        cp_warn(&request->warnings,
                CP_SHARED_GPU_LABEL ", so results are checked but times say nothing of hardware");
    return check_network(benchmark, err);
}

cp_status cp_benchmark_probe(cp_benchmark *benchmark, cp_error *err)
{
    cp_progress_report(&benchmark->request.progress, "probing the machine");
    cp_status status = cp_probe_measure(benchmark->runner, &benchmark->probe, err);

    cp_progress_end(&benchmark->request.progress);
    return status;
}

static cp_status probe_platform(cp_benchmark *benchmark, cp_error *err)
{
    cp_platform *probed = NULL;
    cp_status status = cp_benchmark_probe(benchmark, err);

    if (status == CP_OK)
        status =
            cp_probe_platform(&benchmark->probe, benchmark->request.probe_overrides, &probed, err);
    if (status != CP_OK)
        return status;
    cp_platform_free(benchmark->probed);
    benchmark->platform = benchmark->probed = probed;
    return CP_OK;
}

static cp_status place_on_platform(cp_benchmark *benchmark, cp_error *err)
{
    const cp_benchmark_request *request = &benchmark->request;
    const cp_platform *platform = benchmark->platform;
    const cp_world *world = &benchmark->world;
    const cp_profile *profile = NULL;
    cp_run_settings settings = {0};
    bool on_host = cp_backend_is_on_host(request->runner.backend);
    cp_status status = cp_platform_profile(platform, request->profile, &profile, err);

    if (status == CP_OK)
        status = cp_comm_init(platform, profile, (cp_shape){world->nodes, world->ranks, 1},
                              request->library ? request->library : world->setup.library,
                              &benchmark->comm, err);
    if (status == CP_OK)
        status = cp_run_settings_parse(world->setup.settings.text, &settings, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", platform->name);
    cp_comm_configure(&benchmark->comm, &settings);
    if (on_host != (platform->hardware.runtime.kind == CP_RUNTIME_HOST)) {
        const cp_phrase advice =
            cp_phrase_of("; without %s, the machine is probed",
                         cp_name_or(request->runner.job.names.platform, "a platform"));

        cp_warn(&request->warnings, "the model of %s is of another runtime than this backend's%s",
                platform->name, on_host ? advice.text : "");
    }
    return CP_OK;
}

cp_status cp_benchmark_probe_again(cp_benchmark *benchmark, cp_error *err)
{
    if (!benchmark->probed)
        return CP_OK;
    cp_status status = probe_platform(benchmark, err);

    return status == CP_OK ? place_on_platform(benchmark, err) : status;
}

/* Adds to the request's policy what rules can learn from the run itself. */
static cp_policy policy_of(const cp_benchmark *benchmark)
{
    const cp_benchmark_request *request = &benchmark->request;
    cp_policy policy = request->policy;

    policy.job.dtype = cp_dtype_names[cp_element_dtype(request->sweep.element)];
    policy.job.traits |= request->runner.job.graph ? CP_BIT(CP_TRAIT_GRAPH) : 0;
    policy.job.traits |= request->runner.job.hidden ? CP_BIT(CP_TRAIT_FUSED) : 0;
    policy.job.sm = benchmark->world.setup.sm;
    return policy;
}

cp_status cp_benchmark_plan(cp_benchmark *benchmark, cp_error *err)
{
    const cp_benchmark_request *request = &benchmark->request;
    const cp_policy policy = policy_of(benchmark);
    const cp_filter filter = cp_policy_filter(&policy);
    cp_sweep_request sweep = request->sweep;
    cp_status status = CP_OK;

    sweep.backend = request->runner.backend;
    sweep.job = &request->runner.job;
    sweep.query.filter = &filter;
    /* One rank has no link to probe, and no choice to make. */
    if (sweep.kind == CP_SWEEP_PLANNED && !benchmark->platform && benchmark->world.ranks == 1)
        sweep.kind = CP_SWEEP_ONE;
    bool predicts = sweep.kind == CP_SWEEP_PLANNED || request->predicts;

    if (predicts && !benchmark->platform && cp_backend_is_on_host(sweep.backend))
        status = probe_platform(benchmark, err);
    if (status == CP_OK && predicts && benchmark->platform)
        status = place_on_platform(benchmark, err);
    else if (status == CP_OK && sweep.kind == CP_SWEEP_PLANNED)
        status = cp_fail(err, CP_ERR_INPUT, "predictions for the %s backend need a platform",
                         request->backend_name);
    if (status != CP_OK)
        return status;
    return cp_sweep_init(&sweep, benchmark->world.ranks, &benchmark->comm, &benchmark->sweep, err);
}

static void note_wrong(cp_benchmark *benchmark, const cp_result *result, const char *what)
{
    static const char *const buffers[CP_CASE_BUFFER_COUNT] = {"input", "output", "residual",
                                                              "new residual", "weight"};
    const cp_mismatches *mismatches = &result->mismatches;
    int digits = 2 * (int)cp_element_size(result->call.element);
    bool poison = mismatches->got == UINT32_MAX >> (32U - 4U * (unsigned)digits);

    if (benchmark->wrong++ == 0)
        cp_error_set(&benchmark->first_wrong,
                     "%s%s has %" PRIu64 " wrong; on rank %d, %s element %" PRIu64
                     " is 0x%0*" PRIx32 "%s, expected 0x%0*" PRIx32,
                     what, result->call.in_place ? ", in place," : "", mismatches->count,
                     mismatches->rank, buffers[mismatches->buffer], mismatches->index, digits,
                     mismatches->got, poison ? " (the poison)" : "", digits, mismatches->want);
}

/* A series is usually refused at every size for one reason, which is said once. */
static void note_refusal(cp_benchmark *benchmark, const cp_result *result)
{
    cp_error refusal;

    cp_error_set(&refusal, "%s with %s was refused: %s",
                 cp_collective_name(result->call.collective),
                 cp_choice_name_of(&result->call.choice).text, result->outcome.refusal);
    if (strcmp(refusal.message, benchmark->last_refusal.message) != 0)
        cp_warn(&benchmark->request.warnings, "%s", refusal.message);
    benchmark->last_refusal = refusal;
}

cp_status cp_benchmark_measure(cp_benchmark *benchmark, size_t index, const cp_case *call,
                               cp_result *result, cp_error *err)
{
    const cp_phrase what =
        cp_phrase_of("%s of %s with %s", cp_collective_name(call->collective),
                     cp_format_size(call->bytes).text, cp_choice_name_of(&call->choice).text);

    cp_progress_report(&benchmark->request.progress, "%zu of %zu: %s", index + 1,
                       benchmark->sweep.count, what.text);
    cp_status status =
        cp_runner_measure(benchmark->runner, call, benchmark->request.method, result, err);

    cp_progress_end(&benchmark->request.progress);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", what.text);
    if (*result->outcome.refusal)
        note_refusal(benchmark, result);
    else if (result->mismatches.count)
        note_wrong(benchmark, result, what.text);
    else
        benchmark->timed++;
    return CP_OK;
}

static cp_status measure_both_placements(cp_benchmark *benchmark, size_t index,
                                         cp_result results[2], cp_error *err)
{
    cp_case call = benchmark->sweep.cases[index].call;

    call.in_place = false;
    cp_status status = cp_benchmark_measure(benchmark, index, &call, &results[0], err);

    call.in_place = cp_can_be_in_place(call.collective);
    return status == CP_OK ? cp_benchmark_measure(benchmark, index, &call, &results[1], err)
                           : status;
}

static bool ends_series(const cp_sweep *sweep, size_t index)
{
    const cp_sweep_case *at = &sweep->cases[index];

    return index + 1 == sweep->count || at[0].call.collective != at[1].call.collective ||
           strcmp(at[0].series.text, at[1].series.text) != 0;
}

cp_status cp_benchmark_run(cp_benchmark *benchmark, const cp_benchmark_observer *observer,
                           cp_results_file *file, cp_error *err)
{
    const cp_sweep *sweep = &benchmark->sweep;
    const bool both = observer->both_placements;

    for (size_t i = 0; i < sweep->count; i++) {
        cp_result measured[2];
        const cp_case_results results = {.planned = &sweep->cases[i],
                                         .result =
                                             &measured[both && benchmark->request.sweep.in_place],
                                         .placements = both ? measured : NULL};
        cp_status status =
            both ? measure_both_placements(benchmark, i, measured, err)
                 : cp_benchmark_measure(benchmark, i, &sweep->cases[i].call, measured, err);

        if (status != CP_OK)
            return status;
        bool goes_on = observer->on_case(observer->context, &results);

        if (file)
            status = cp_results_file_add(file, benchmark, results.result, err);
        if (status != CP_OK || !goes_on)
            return status;
        if (observer->on_series_end && ends_series(sweep, i))
            observer->on_series_end(observer->context);
    }
    return CP_OK;
}

cp_status cp_benchmark_end(cp_benchmark *benchmark, cp_status status, cp_error *err)
{
    if (benchmark->runner)
        status = cp_runner_stop(benchmark->runner, status, err);
    if (status == CP_OK && benchmark->wrong)
        status = cp_fail(err, CP_ERR_FAILED, "wrong results in %zu case%s: %s", benchmark->wrong,
                         benchmark->wrong > 1 ? "s" : "", benchmark->first_wrong.message);
    if (status == CP_OK && !benchmark->timed && *benchmark->last_refusal.message)
        status = cp_fail(err, CP_ERR_INPUT, "every case was refused");
    cp_sweep_free(&benchmark->sweep);
    cp_platform_free(benchmark->probed);
    *benchmark = (cp_benchmark){0};
    return status;
}
