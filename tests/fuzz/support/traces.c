#include "tests/fuzz/support/traces.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/phrase.h"
#include "base/units.h"
#include "exec/diagnose/trace/report.h"

#define MAX_FILES 4

static void add_times(const cp_trace_report *report, fuzz_reading *r)
{
    const double times[] = {report->measured_us, report->waiting_us, report->expected_us,
                            report->exposed_us, report->gain_us};

    for (size_t i = 0; i < CP_COUNT(times); i++) {
        if (isinf(times[i]) || times[i] < 0 || !*report->reason)
            abort();
        r->sum += fmax(times[i], 0);
    }
}

static cp_status diagnose(cp_trace_reports *reports, cp_trace_format format, fuzz_reading *r)
{
    static cp_platform *platform;
    cp_suspects suspects = {0};

    if (!platform && cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &r->err))
        abort();

    const cp_row_context context = {.platform = platform, .unnamed = CP_PICK_DEFAULT};
    const cp_status status = cp_diagnose_traces(&context, 0, 0, reports, &suspects, &r->err);
    if (status == CP_OK)
        add_times(&reports->of[format], r);
    cp_suspects_free(&suspects);
    return status;
}

static cp_status read_rank(const char *path, cp_trace_format format, cp_traces *traces,
                           cp_error *err)
{
    cp_trace_file file;
    cp_status status = cp_trace_open(path, &file, err);

    if (file.format == format)
        status = cp_traces_read(&file, traces, err);
    else if (status == CP_OK)
        status = cp_fail(err, CP_ERR_INPUT, "%s: not a trace of this format", path);
    cp_trace_close(&file);
    return status;
}

static cp_status read_ranks(const char *path, cp_trace_format format, fuzz_reading *r)
{
    cp_trace_reports reports = {0};
    cp_phrase names[MAX_FILES];
    char *text = NULL;
    size_t length = 0, at = 0;
    cp_status status = cp_file_read(path, CP_MIB, &text, &length, &r->err);

    for (int rank = 0; status == CP_OK && rank < MAX_FILES && at <= length; rank++) {
        const char *end = memchr(text + at, '\f', length - at);
        const size_t part = end ? (size_t)(end - text) - at : length - at;

        names[rank] = cp_phrase_of("%s_rank_%d", path, rank);

        FILE *file = fopen(names[rank].text, "w");
        if (!file || fwrite(text + at, 1, part, file) != part || fclose(file) != 0)
            abort();
        status = read_rank(names[rank].text, format, &reports.of[format].traces, &r->err);
        (void)remove(names[rank].text);
        at += part + 1;
    }
    if (status == CP_OK)
        status = diagnose(&reports, format, r);
    cp_trace_reports_free(&reports);
    free(text);
    return status;
}

cp_status fuzz_kineto(const char *path, fuzz_reading *r)
{
    return read_ranks(path, CP_TRACE_KINETO, r);
}

cp_status fuzz_flight(const char *path, fuzz_reading *r)
{
    return read_ranks(path, CP_TRACE_FLIGHT, r);
}

cp_status fuzz_inspector(const char *path, fuzz_reading *r)
{
    return read_ranks(path, CP_TRACE_INSPECTOR, r);
}
