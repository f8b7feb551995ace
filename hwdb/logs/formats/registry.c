#include <string.h>

#include "hwdb/logs/formats/format.h"

extern const cp_log_format cp_fabtests_format, cp_osu_format, cp_nccom_test_format,
    cp_nccl_tests_format, cp_rccl_tests_json_format, cp_nccl_tests_json_format,
    cp_measurement_csv_format;

/* A format comes before any whose test would also accept its lines. */
const cp_log_format *const cp_log_formats[] = {
    &cp_fabtests_format,        /* fi_rdm_pingpong and its like */
    &cp_osu_format,             /* osu_latency, osu_bw and osu_bibw */
    &cp_nccom_test_format,      /* AWS Neuron's benchmark */
    &cp_rccl_tests_json_format, /* what AMD's fork of nccl-tests writes with -Z json */
    &cp_nccl_tests_format,      /* what all_reduce_perf and its like print */
    &cp_nccl_tests_json_format, /* what they write with -J */
    &cp_measurement_csv_format, /* collplan's own */
    NULL,
};

_Static_assert(CP_COUNT(cp_log_formats) <= CP_MAX_LOG_FORMATS, "readers keep state by format");

const cp_log_format *cp_format_of_rows(const cp_log_columns *columns)
{
    return columns->format ? columns->format : &cp_nccl_tests_format;
}

/* The list runs from the last row to the first, so that it starts with the most general format. */
cp_phrase cp_log_format_names(void)
{
    const size_t last = CP_COUNT(cp_log_formats) - 2;
    cp_phrase list = cp_phrase_of("%s, or the output of %s", cp_log_formats[last]->name,
                                  cp_log_formats[last - 1]->name);

    for (size_t i = last - 1; i-- > 0;)
        if (strcmp(cp_log_formats[i]->name, cp_log_formats[i + 1]->name) != 0)
            list = cp_phrase_of("%s%s%s", list.text, i ? ", " : " or ", cp_log_formats[i]->name);
    return list;
}
