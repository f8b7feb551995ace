#include "cli/commands/run/options.h"

#include <string.h>

#include "base/dtype.h"

#define MAX_CALLS 1000000
#define MAX_FACTOR 1024
#define MAX_HIDDEN (1 << 20)
#define MIN_TIMEOUT_US 1e5

const cli_option cli_run_subject_options[] = {
    {"ranks", "RANKS", "to start here (default: the launcher's, or one a GPU, or 2)", 'r', false},
    {"nodes", "NODES", "fail unless the ranks are on this many", 'n', false},
    {"collective", "NAME", "allreduce (the default), another collective, or all", 'c', false},
    {"algorithm", "NAME", "best, nccl, default, all, or one to force, such as ring", 0, false},
    {"protocol", "NAME", "force ll, ll128 or simple", 0, false},
    {"channels", "N", "chunks that move in parallel; 0 is the backend's count", 0, false},
    {0}};

const cli_option cli_run_options[] = {
    {"backend", "NAME", "fabric, cuda or nccl", 0, false},
    {"minbytes", "SIZE", "the first size (default: 8)", 'b', false},
    {"maxbytes", "SIZE", "the last size (default: 16M)", 'e', false},
    {"stepfactor", "N", "from one size to the next (default: 2, or 8 in verify)", 'f', false},
    {"size", "SIZE", "just this size", 's', false},
    {"warmup_iters", "N", "calls before timing starts (default: 2)", 'w', false},
    {"iters", "N", "calls in a timed run (default: 20, or as many as last 1 to 50 ms)", 0, false},
    {"runs", "N", "timed runs of each case (default: 5)", 0, false},
    {"datatype", "TYPE", "fp32 (the default), fp16, bf16 or int32", 'd', false},
    {"root", "RANK", "of broadcast and reduce (default: 0)", 0, false},
    {"in-place", NULL, "let input and output overlap, as NCCL does", 0, false},
    {"timeout", "TIME", "the deadline of every wait (default: 60s)", 0, false},
    {"provider", "NAME", "fabric: efa, shm, tcp... (default: the best present)", 0, false},
    {"rails", "N", "fabric: the most that a rank may use", 0, false},
    {"memory", "KIND", "fabric: where buffers are, host (the default) or cuda", 0, false},
    {"netns", "PREFIX",
     "make node N the network namespace PREFIX + N, with one rank unless -n is given", 0, false},
    {"graph", NULL, "cuda, nccl: replay the calls from a CUDA graph", 0, false},
    {"fusion", "F", "cuda: none, or rmsnorm to add a residual and normalise each token", 0, false},
    {"hidden", "H", "cuda: the elements of a token, for --fusion rmsnorm", 0, false},
    {"symmetric", NULL, "nccl: use symmetric-memory windows", 0, false},
    {"table", "TABLE", "nccl: let this tuner table choose", 0, false},
    {0}};

static const cp_option_names option_names = {.platform = "-p",
                                             .tolerance = "--tolerance",
                                             .nccl_backend = "--backend nccl",
                                             .default_algorithm = "--algorithm default",
                                             .results_writer = "'run -o'"};

/* Leaves *index as it is if the option was not given. */
static cp_status read_name(const cli_args *args, const char *option, const char *const *names,
                           size_t count, size_t *index, cp_error *err)
{
    const char *text = cli_text(args, option);

    return text ? cli_blame(cp_parse_name(text, option, names, count, index, err), option, err)
                : CP_OK;
}

static cp_status read_timeout(const cli_args *args, double *us, cp_error *err)
{
    const char *text = cli_has(args, "timeout") ? cli_text(args, "timeout") : "60s";
    cp_status status = cp_parse_time(text, us, err);

    if (status == CP_OK && *us < MIN_TIMEOUT_US)
        status = cp_fail(err, CP_ERR_INPUT, "expected at least %s, got '%s'",
                         cp_format_time(MIN_TIMEOUT_US).text, text);
    return cli_blame(status, "timeout", err);
}

static cp_status read_fusion(const cli_args *args, int *hidden, cp_error *err)
{
    static const char *const fusions[] = {"none", "rmsnorm"};
    size_t fusion = 0;
    cp_status status = read_name(args, "fusion", fusions, CP_COUNT(fusions), &fusion, err);

    if (status == CP_OK && (fusion == 1) != cli_has(args, "hidden"))
        return cp_fail(err, CP_ERR_INPUT, "--fusion rmsnorm and --hidden go together; give both");
    return status == CP_OK ? cli_int(args, "hidden", 1, MAX_HIDDEN, hidden, err) : status;
}

static cp_status read_job(const cli_args *args, cli_run_request *request, cp_error *err)
{
    static const char *const memories[] = {"host", "cuda"};
    cp_runner_options *runner = &request->benchmark.runner;
    size_t memory = 0;
    cp_status status = read_name(args, "memory", memories, CP_COUNT(memories), &memory, err);

    runner->namespaces = cli_text(args, "netns");
    runner->job = (cp_run_job){.provider = cli_text(args, "provider"),
                               .table = cli_text(args, "table"),
                               .cuda_memory = memory == 1,
                               .graph = cli_has(args, "graph"),
                               .profile = request->benchmark.predicts,
                               .names = option_names};
    if (status == CP_OK)
        status = read_timeout(args, &runner->job.timeout_us, err);
    if (status == CP_OK)
        status = read_fusion(args, &runner->job.hidden, err);
    if (status == CP_OK)
        status = cli_int(args, "rails", 1, CP_MAX_CHANNELS, &runner->job.rails, err);
    if (status == CP_OK)
        status = cli_int(args, "ranks", 1, INT_MAX, &runner->ranks, err);
    if (status == CP_OK)
        status = cli_int(args, "nodes", 1, CP_MAX_NODES, &request->nodes, err);
    runner->nodes = request->nodes;
    return status;
}

static cp_status read_method(const cli_args *args, cp_method *method, cp_error *err)
{
    *method = (cp_method){.warmup = 2, .runs = 5};
    cp_status status = cli_int(args, "warmup_iters", 0, MAX_CALLS, &method->warmup, err);

    if (status == CP_OK)
        status = cli_int(args, "iters", 1, MAX_CALLS, &method->calls, err);
    return status == CP_OK ? cli_int(args, "runs", 1, CP_MAX_RUNS, &method->runs, err) : status;
}

static cp_status read_sizes(const cli_args *args, cp_sweep_request *sweep, cp_error *err)
{
    bool single = cli_has(args, "size");

    if (single && (cli_has(args, "minbytes") || cli_has(args, "maxbytes")))
        return cp_fail(err, CP_ERR_INPUT, "--size is one size, so it cannot go with -b or -e");
    sweep->min_bytes = 8;
    cp_status status = cli_size(args, single ? "size" : "minbytes", &sweep->min_bytes, err);

    sweep->max_bytes = single || sweep->min_bytes > 16 * CP_MIB ? sweep->min_bytes : 16 * CP_MIB;
    if (status == CP_OK)
        status = cli_size(args, "maxbytes", &sweep->max_bytes, err);
    if (status == CP_OK)
        status = cli_int(args, "stepfactor", 2, MAX_FACTOR, &sweep->factor, err);
    if (status == CP_OK && (sweep->min_bytes == 0 || sweep->min_bytes > sweep->max_bytes))
        return cp_fail(err, CP_ERR_INPUT, "expected sizes that rise from 1 B or more, got %s to %s",
                       cp_format_size(sweep->min_bytes).text,
                       cp_format_size(sweep->max_bytes).text);
    return status;
}

static cp_status read_data(const cli_args *args, cp_sweep_request *sweep, cp_error *err)
{
    const char *name = cli_text(args, "collective");
    bool all = name && cp_name_equal(name, "all");
    cp_collective collective = CP_ALLREDUCE;
    const char *type = cli_text(args, "datatype");
    cp_status status =
        type ? cli_blame(cp_parse_element(type, &sweep->element, err), "datatype", err) : CP_OK;

    if (status == CP_OK && name && !all)
        status = cli_blame(cp_parse_collective(name, &collective, err), "collective", err);
    sweep->collectives = all ? CP_BIT(CP_COLLECTIVE_COUNT) - 1 : CP_BIT(collective);
    sweep->in_place = cli_has(args, "in-place");
    return status == CP_OK ? cli_int(args, "root", 0, INT_MAX, &sweep->root, err) : status;
}

/* Only the fabric backend can probe for a platform to plan on. Without one, others run their own
 * default. */
static cp_status read_choice(const cli_args *args, cp_benchmark_request *request, cp_error *err)
{
    cp_sweep_request *sweep = &request->sweep;
    const char *algorithm = cli_text(args, "algorithm");
    bool verifying = request->predicts;
    bool can_plan = cli_has(args, "platform") || cp_backend_is_on_host(sweep->backend);
    bool table = cli_has(args, "table");
    int channels = CP_CHANNELS_UNSET;
    cp_status status = cli_int(args, "channels", 0, CP_MAX_CHANNELS, &channels, err);

    if (table && (algorithm || cli_has(args, "protocol") || cli_has(args, "channels")))
        return cp_fail(err, CP_ERR_INPUT,
                       "--table chooses the algorithm, protocol and channels; force none of them");
    if (!algorithm)
        algorithm = table ? "default" : verifying ? "all" : can_plan ? "best" : "default";
    if (status == CP_OK)
        status = cp_sweep_choose(algorithm, cli_text(args, "protocol"), channels, sweep, err);
    if (status == CP_OK && cp_backend_is_on_host(sweep->backend) && sweep->query.protocol_forced &&
        sweep->query.protocol != CP_SIMPLE)
        return cp_fail(err, CP_ERR_INPUT,
                       "--protocol: LL and LL128 are GPU protocols; the %s backend has only simple",
                       request->backend_name);
    if (status == CP_OK && !can_plan && !table && (verifying || sweep->kind == CP_SWEEP_PLANNED))
        return cp_fail(err, CP_ERR_INPUT, "predictions for the %s backend need a platform: give -p",
                       request->backend_name);
    sweep->choice.symmetric = cli_has(args, "symmetric");
    sweep->choice.table = table;
    if (table && verifying)
        sweep->kind = CP_SWEEP_TABLE;
    return status;
}

static cp_status load_backend(const cli_args *args, cli_run_request *request, cp_error *err)
{
    cp_benchmark_request *benchmark = &request->benchmark;
    cp_settings *vars = NULL;
    cp_status status = cp_read_settings(&args->options, &vars, err);

    if (status != CP_OK)
        return status;
    (void)snprintf(request->modules, sizeof request->modules, "%s",
                   cp_settings_text(vars, CP_SETTING_MODULES));
    cp_settings_free(vars);
    status =
        cp_backend_load(benchmark->backend_name, request->modules, &benchmark->runner.backend, err);
    benchmark->sweep.backend = benchmark->runner.backend;
    return status;
}

cp_status cli_read_run_request(const cli_args *args, cli_run_purpose purpose,
                               cli_run_request *request, cp_error *err)
{
    cp_benchmark_request *benchmark = &request->benchmark;
    cp_status status = cli_has(args, "probe") ? CP_OK : cli_require(args, "backend", err);

    request->nodes = 0;
    *benchmark = (cp_benchmark_request){
        .backend_name = cli_has(args, "backend") ? cli_text(args, "backend") : "fabric",
        .runner.modules = request->modules,
        .sweep = {.job = &benchmark->runner.job, .factor = purpose == CLI_TO_VERIFY ? 8 : 2},
        .predicts = purpose == CLI_TO_VERIFY};
    if (status == CP_OK)
        status = read_job(args, request, err);
    if (status == CP_OK)
        status = read_method(args, &benchmark->method, err);
    if (status == CP_OK)
        status = read_sizes(args, &benchmark->sweep, err);
    if (status == CP_OK)
        status = read_data(args, &benchmark->sweep, err);
    if (status == CP_OK)
        status = load_backend(args, request, err);
    return status == CP_OK ? read_choice(args, benchmark, err) : status;
}
