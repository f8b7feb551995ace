/* Loading a text as a log, and keeping what was said about it. */
#ifndef COLLPLAN_TESTS_LOGS_READING_H
#define COLLPLAN_TESTS_LOGS_READING_H

#include "hwdb/logs/load.h"
#include "tests/logs/fixture.h"

/* One at a time: each reading frees the last. */
typedef struct {
    cp_status status;
    cp_error err;
    cp_logs logs;
    const cp_measurement *rows;
    size_t count;
    const char *warnings;
} reading;

static inline void keep_warning(void *context, const char *message)
{
    reading *r = context;

    r->warnings = test_format("%s%s\n", r->warnings, message);
}

static inline const reading *try_reading(const char *text, cp_log_options options)
{
    static reading r;

    cp_logs_free(&r.logs);
    r.warnings = "";
    options.warnings = (cp_warnings){keep_warning, &r};
    options.names = (cp_log_option_names){"-p",       "--collective", "--nodes",    "--ranks",
                                          "--groups", "--algorithm",  "--protocol", "--settings"};
    r.status = cp_logs_load(test_write_file("run.log", text), &options, &r.logs, &r.err);
    r.rows = r.logs.rows.rows;
    r.count = r.logs.rows.count;
    return &r;
}

static inline const reading *read_with(const char *text, cp_log_options options)
{
    const reading *r = try_reading(text, options);

    assert_ok(r->status, &r->err);
    return r;
}

static inline const reading *read_log(const char *text)
{
    return read_with(text, (cp_log_options){0});
}

static inline const reading *read_on_two_nodes(const char *text)
{
    return read_with(text, (cp_log_options){.nodes = 2});
}

static inline const char *refusal(const char *text, cp_log_options options)
{
    const reading *r = try_reading(text, options);

    assert_int_equal(r->status, CP_ERR_INPUT);
    return r->err.message;
}

#endif
