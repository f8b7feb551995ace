#include "cli/print/run/table.h"

#include <errno.h>
#include <inttypes.h>

#include "base/dtype.h"

#define MAX_SIZES 64 /* they at least double, and a size has 64 bits */

typedef struct {
    const char *program, *operation;
    bool rooted;
} collective_style;

static const collective_style styles[] = {
    [CP_ALLREDUCE] = {"all_reduce", "sum", false},
    [CP_ALLGATHER] = {"all_gather", "none", false},
    [CP_REDUCESCATTER] = {"reduce_scatter", "sum", false},
    [CP_BROADCAST] = {"broadcast", "none", true},
    [CP_REDUCE] = {"reduce", "sum", true},
    [CP_ALLTOALL] = {"alltoall", "none", false},
    [CP_SENDRECV] = {"sendrecv", "sum", false},
};

typedef struct {
    uint64_t bytes;
    cp_run_times timing;
    int calls;
    cp_choice_name ran;
} detail;

typedef struct {
    detail details[MAX_SIZES];
    size_t rows;
    uint64_t wrong;
    double bus_sum;
    int bus_count;
} table;

static void print_header(const cp_benchmark *benchmark, const cp_sweep_case *first)
{
    const cp_benchmark_request *request = &benchmark->request;
    const cp_world *world = &benchmark->world;
    int calls = request->method.calls ? request->method.calls : CP_USUAL_CALLS;

    printf("# %s, algorithm %s%s: %s\n", benchmark->source, first->series.text,
           first->call.hidden ? cp_phrase_of(" with RMSNorm of %d", first->call.hidden).text : "",
           world->setup.transport);
    printf("# Collective test starting: %s_perf\n", styles[first->call.collective].program);
    printf("# nThread 1 nGpus 1 minBytes %" PRIu64 " maxBytes %" PRIu64 " step: %d(factor) warmup "
           "iters: %d iters: %d agg iters: 1 validation: 1 graph: %d\n#\n# Using devices\n",
           request->sweep.min_bytes, request->sweep.max_bytes, request->sweep.factor,
           request->method.warmup, calls, request->runner.job.graph);
    for (int rank = 0; rank < world->ranks; rank++) {
        const cp_rank_location *at = cp_runner_location(benchmark->runner, rank);

        printf("#  Rank %2d Group  0 Pid %6ld on %10s device %2d [0x00] %s\n", rank, at->pid,
               at->host, at->local_rank, *world->setup.device ? world->setup.device : "CPU");
    }
    fputs("#\n"
          "#                                                              out-of-place"
          "                       in-place\n"
          "#       size         count      type   redop    root     time   algbw   busbw  #wrong"
          "     time   algbw   busbw  #wrong\n"
          "#        (B)    (elements)                               (us)  (GB/s)  (GB/s)        "
          "     (us)  (GB/s)  (GB/s)\n",
          stdout);
}

static void print_placement(const cp_benchmark *benchmark, const cp_result *result, table *t)
{
    const cp_case *call = &result->call;
    double us = result->timing.median_us;

    t->wrong += result->mismatches.count;
    if (cp_result_is_timed(result)) {
        double bus = cp_bus_bandwidth(call->collective, benchmark->world.ranks, call->bytes, us);

        printf("  %7.*f  %6.2f  %6.2f", us < 100 ? 2 : us < 10000, us,
               (double)call->bytes / us / CP_GB_PER_S, bus / CP_GB_PER_S);
        t->bus_sum += bus / CP_GB_PER_S;
        t->bus_count++;
    } else {
        printf("  %7s  %6s  %6s", "N/A", "N/A", "N/A");
    }
    if (*result->outcome.refusal)
        printf("  %6s", "N/A");
    else
        printf("  %6" PRIu64, result->mismatches.count);
}

static void print_row(const cp_benchmark *benchmark, const cp_case_results *results, table *t)
{
    const cp_result *shown = results->result;
    const cp_case *call = &shown->call;
    const collective_style *style = &styles[call->collective];
    uint64_t block =
        call->input_bytes < call->output_bytes ? call->input_bytes : call->output_bytes;

    if (call->collective == CP_ALLTOALL)
        block /= (uint64_t)benchmark->world.ranks;
    printf("%12" PRIu64 "  %12" PRIu64 "  %8s  %6s  %6d", call->bytes,
           block / cp_element_size(call->element),
           cp_dtypes[cp_element_dtype(call->element)].spellings[0], style->operation,
           style->rooted ? call->root : -1);
    print_placement(benchmark, &results->placements[0], t);
    print_placement(benchmark, &results->placements[1], t);
    putchar('\n');
    t->details[t->rows++] =
        (detail){call->bytes, shown->timing, shown->calls, cp_choice_name_of(&shown->outcome.ran)};
}

static void print_footer(const cp_benchmark *benchmark, const table *t, bool complete)
{
    if (complete) {
        printf("# Out of bounds values : %" PRIu64 " %s\n", t->wrong, t->wrong ? "FAILED" : "OK");
        printf("# Avg bus bandwidth    : %g\n", t->bus_count ? t->bus_sum / t->bus_count : 0);
    }
    printf("#\n# %s place, over %d runs:\n# %10s  %10s  %10s  %7s  %5s  %s\n",
           benchmark->request.sweep.in_place ? "In" : "Out of", benchmark->request.method.runs,
           "bytes", "minimum", "median", "spread", "calls", "ran");
    for (const detail *d = t->details; d < t->details + t->rows; d++)
        if (d->timing.median_us > 0)
            printf("# %10s  %10s  %10s  %6.1f%%  %5d  %s\n", cp_format_size(d->bytes).text,
                   cp_format_time(d->timing.min_us).text, cp_format_time(d->timing.median_us).text,
                   100 * cp_run_spread(d->timing), d->calls, d->ran.text);
    puts("#");
}

typedef struct {
    const cp_benchmark *benchmark;
    table table;
    int write_error; /* an errno value, or 0 */
} printer;

static void end_table(void *context)
{
    printer *p = context;

    if (p->table.rows > 0)
        print_footer(p->benchmark, &p->table, true);
    p->table = (table){0};
}

static bool print_case(void *context, const cp_case_results *results)
{
    printer *p = context;

    if (*results->placements[0].outcome.refusal && *results->placements[1].outcome.refusal)
        return true;
    if (p->table.rows == MAX_SIZES)
        end_table(p);
    if (p->table.rows == 0)
        print_header(p->benchmark, results->planned);
    print_row(p->benchmark, results, &p->table);
    if (fflush(stdout) != 0)
        p->write_error = errno;
    return p->write_error == 0;
}

cp_status cli_run_tables(cp_benchmark *benchmark, cp_results_file *file, cp_error *err)
{
    printer p = {.benchmark = benchmark};
    const cp_benchmark_observer observer = {
        .both_placements = true, .on_case = print_case, .on_series_end = end_table, .context = &p};
    cp_status status = cp_benchmark_run(benchmark, &observer, file, err);

    /* A table is still open only if the sweep was cut short. */
    if (p.table.rows > 0)
        print_footer(benchmark, &p.table, false);
    if (status == CP_OK && p.write_error)
        return cp_fail(err, CP_ERR_FAILED, "cannot write the results: %s",
                       cp_errno_reason(p.write_error).text);
    return status;
}
