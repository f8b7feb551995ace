/* Tells the formats of traces apart, and hands each to its reader. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "hwdb/traces/source.h"
#include "hwdb/traces/store.h"

#define MAX_MARKS 4

/* A format is known by keys that no benchmark's JSON has. No log has the first of them either, so
 * that counts even after other text, and the reader can then point to what is not JSON. */
static const struct {
    const char *name;
    cp_status (*read)(const char *path, cp_traces *traces, cp_error *err);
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

static cp_trace_format inspect(const char *path, bool *pickle)
{
    cp_trace_format format = CP_TRACE_NONE;
    cp_trace_source *source = NULL;
    cp_byte_span text = {0};
    cp_error unused;

    *pickle = false;
    if (cp_trace_source_open(path, true, &source, &unused) == CP_OK &&
        cp_trace_source_next(source, &text, &unused) == CP_OK) {
        *pickle = is_pickle(text);
        format = *pickle ? CP_TRACE_FLIGHT : format_of(text);
    }
    cp_trace_source_close(source);
    return format;
}

cp_trace_format cp_trace_format_of(const char *path)
{
    bool pickle = false;

    return inspect(path, &pickle);
}

cp_status cp_traces_read(const char *path, cp_trace_format format, cp_traces *traces, cp_error *err)
{
    bool pickle = false;

    (void)inspect(path, &pickle);
    if (pickle)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: a Python pickle, as PyTorch's flight recorder writes on a timeout; "
                       "expected JSON. Loading a pickle can run code, so only if you trust it, "
                       "convert it with: python3 -c 'import json,pickle,sys; "
                       "json.dump(pickle.load(sys.stdin.buffer), sys.stdout)' < DUMP > DUMP.json. "
                       "A job can also save torch._C._distributed_c10d._dump_nccl_trace_json()",
                       cp_file_name(path));
    traces->files++;
    return formats[format].read(path, traces, err);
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
    for (size_t i = 0; i < CP_COUNT(notes); i++) {
        const size_t used = strlen(caveat);

        if (notes[i].count > 0)
            (void)snprintf(caveat + used, CP_TEXT_SIZE - used, "%s%s: %zu", used ? "; " : "",
                           notes[i].what, notes[i].count);
    }
}
