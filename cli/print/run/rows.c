#include "cli/print/run/rows.h"

typedef struct {
    cp_output *out;
    const cp_benchmark *benchmark;
} printer;

static bool print_case(void *context, const cp_case_results *results)
{
    const printer *p = context;

    cp_write_result_row(p->out, p->benchmark, results->result);
    cp_output_flush(p->out);
    return !cp_output_failed(p->out);
}

cp_status cli_run_rows(cp_output *out, cp_benchmark *benchmark, cp_results_file *file,
                       cp_error *err)
{
    printer p = {out, benchmark};
    const cp_benchmark_observer observer = {.on_case = print_case, .context = &p};

    cp_begin_result_rows(out);
    return cp_benchmark_run(benchmark, &observer, file, err);
}
