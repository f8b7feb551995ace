/* Tells the formats of traces apart, and hands each to its reader. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/phrase.h"
#include "hwdb/traces/source.h"
#include "hwdb/traces/store.h"

#define MAX_MARKS 4

/* A format is known by keys that no benchmark's JSON has. No log has the first of them either, so
 * that counts even after other text, and the reader can then point to what is not JSON. */
static const struct {
    const char *name;
    cp_status (*read)(const cp_trace_file *file, cp_traces *traces, cp_error *err);
    const char *marks[MAX_MARKS];
} formats[CP_TRACE_FORMAT_COUNT] = {
    [CP_TRACE_KINETO] = {"kineto",
                         cp_read_kineto,
                         {"traceEvents", "deviceProperties", "distributedInfo", "schemaVersion"}},
    [CP_TRACE_FLIGHT] = {"flight_recorder",
                         cp_read_flight_dump,
                         {"profiling_name", "pg_config", "pg_status", "collective_seq_id"}},
    [CP_TRACE_INSPECTOR] = {"inspector",
                            cp_read_inspector,
                            {"inspector_output_format_version", "coll_perf", "p2p_perf",
                             "dump_stats"}},
};

const char *cp_trace_format_name(cp_trace_format format)
{
    return formats[format].name;
}

static bool has_key(cp_byte_span text, const char *key)
{
    const size_t length = strlen(key);

    for (size_t i = 0; i + length + 2 <= text.left; i++)
        if (text.at[i] == '"' && text.at[i + length + 1] == '"' &&
            memcmp(text.at + i + 1, key, length) == 0)
            return true;
    return false;
}

/* A pickle starts with the opcode PROTO and a version, from 2 to 5. */
static bool is_pickle(cp_byte_span text)
{
    return text.left > 2 && text.at[0] == '\x80' && text.at[1] >= 2 && text.at[1] <= 5;
}

static cp_trace_format format_of(cp_byte_span text)
{
    while (text.left > 0 && *text.at && strchr(" \t\r\n", *text.at))
        text = (cp_byte_span){text.at + 1, text.left - 1};

    const size_t marks = text.left > 0 && *text.at == '{' ? MAX_MARKS : 1;
    for (cp_trace_format format = CP_TRACE_KINETO; format < CP_TRACE_FORMAT_COUNT; format++)
        for (size_t i = 0; i < marks; i++)
            if (has_key(text, formats[format].marks[i]))
                return format;
    return CP_TRACE_NONE;
}

static bool is_gzip(cp_byte_span text)
{
    return text.left > 1 && text.at[0] == '\x1f' && text.at[1] == '\x8b';
}

static cp_status identify(cp_trace_file *file, cp_error *err)
{
    const cp_byte_span waiting = cp_trace_source_peek(file->source);

    if (!is_gzip(waiting) && !is_pickle(waiting) && format_of(waiting) == CP_TRACE_NONE)
        return CP_OK;
    if (cp_trace_source_next(file->source, &file->start, err) != CP_OK)
        return CP_ERR_INPUT;
    if (is_pickle(file->start))
        return cp_fail(err, CP_ERR_INPUT,
                       "a Python pickle, as PyTorch's flight recorder writes on a timeout; "
                       "expected JSON. Loading a pickle can run code, so only if you trust it, "
                       "convert it with: python3 -c 'import json,pickle,sys; "
                       "json.dump(pickle.load(sys.stdin.buffer), sys.stdout)' < DUMP > DUMP.json. "
                       "A job can also save torch._C._distributed_c10d._dump_nccl_trace_json()");
    file->format = format_of(file->start);
    if (file->format == CP_TRACE_NONE)
        return cp_fail(err, CP_ERR_INPUT, "compressed with gzip, and not a trace; unpack it first");
    return CP_OK;
}

cp_status cp_trace_open(const char *path, cp_trace_file *file, cp_error *err)
{
    *file = (cp_trace_file){
        .path = path, .format = CP_TRACE_NONE, .source = cp_trace_source_open(path)};

    const cp_status status = file->source ? identify(file, err) : CP_OK;
    if (file->format == CP_TRACE_NONE)
        cp_trace_close(file);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s", cp_file_name(path));
}

void cp_trace_close(cp_trace_file *file)
{
    cp_trace_source_close(file->source);
    file->source = NULL;
}

cp_status cp_traces_read(const cp_trace_file *file, cp_traces *traces, cp_error *err)
{
    traces->files++;
    return formats[file->format].read(file, traces, err);
}

void cp_traces_caveat(const cp_traces *traces, char caveat[CP_TEXT_SIZE])
{
    const struct {
        size_t count;
        const char *what;
    } notes[] = {
        {traces->undescribed, "calls left out, as their collective, type or group is not "
                              "given"},
        {traces->unmodelled, "calls left out as not modelled"},
        {traces->dropped, "calls that the recorder did not keep, or that are older than a limit"},
        {traces->rounded, "calls counted at a nearby size, as there are too many sizes"},
        {traces->cut_short, "lines cut short"}};

    *caveat = '\0';
    for (size_t i = 0; i < CP_COUNT(notes); i++)
        if (notes[i].count > 0)
            cp_append(caveat, CP_TEXT_SIZE, "; ", "%s: %zu", notes[i].what, notes[i].count);
}
