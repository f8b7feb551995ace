#include "cli/batch.h"

#include "cli/options.h"

cp_status cli_run_batch(const cli_args *args, const cp_batch_kind *kind, cp_error *err)
{
    cp_batch *batch = NULL;
    cp_output *out = NULL;
    bool incomplete = false;
    cp_status status = cp_batch_open(args->context, &args->options, kind, &batch, err);

    if (status != CP_OK)
        return status;
    status = cli_output_open(args, CP_FORMAT_CSV, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, cp_batch_run(batch, out, &incomplete, err), err);
    cp_batch_close(batch);
    return status;
}
