#include "hwdb/logs/raw_run.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

cp_status cp_raw_run_add_row(cp_raw_run *raw, const cp_log_row *row, cp_error *err)
{
    if (raw->row_count == CP_MAX_RUN_ROWS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d rows in one run",
                       CP_MAX_RUN_ROWS);
    if (!CP_RESERVE(raw->rows, raw->row_capacity, raw->row_count + 1))
        return cp_out_of_memory(err);
    raw->rows[raw->row_count++] = *row;
    return CP_OK;
}

void cp_raw_run_clear(cp_raw_run *raw)
{
    free(raw->rows);
    cp_rank_list_free(&raw->rank_list);
    cp_host_list_free(&raw->launched_on);
    memset(raw, 0, sizeof *raw);
}
