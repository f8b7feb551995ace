#include "tests/traces/support/writers.h"

#include <zlib.h>

#define PER_NODE 8

FILE *open_scratch(const char *name)
{
    FILE *file = fopen(test_scratch_path(name), "w");

    require(file);
    return file;
}

static void write_ranks(FILE *file, const made_group *group)
{
    for (int i = 0; i < group->ranks; i++)
        (void)fprintf(file, "%s%d", i ? ", " : "\"[", group->first + i * group->stride);
    (void)fputs("]\"", file);
}

FILE *kineto_open(const char *name, int rank, int world)
{
    FILE *file = open_scratch(name);

    (void)fprintf(
        file,
        "{\n  \"schemaVersion\": 1,\n  \"host_name\": \"node%d\",\n"
        "  \"distributedInfo\": {\"backend\": \"nccl\", \"rank\": %d, \"world_size\": %d},\n"
        "  \"traceEvents\": [\n",
        rank / PER_NODE, rank, world);
    return file;
}

static void start_event(FILE *file, const char *category, const char *name, double start, double us)
{
    (void)fprintf(
        file,
        "  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": 0, \"tid\": 7,\n"
        "    \"ts\": %.3f, \"dur\": %.3f,\n    \"args\": {\n      \"External id\": 2098, ",
        category, name, start, us);
}

void kineto_event(FILE *file, const char *category, const char *name, double start, double us)
{
    start_event(file, category, name, start, us);
    (void)fputs("\"Record function id\": 1958, \"Ev Idx\": 49\n    }\n  },\n", file);
}

void kineto_call(FILE *file, made_call call)
{
    start_event(file, "kernel",
                call.detail ? call.detail : "ncclDevKernel_AllReduce_Sum_f32_RING_LL(Args)",
                call.start, call.us);
    if (call.sequence)
        (void)fprintf(file, "\"Seq\": %lld, ", call.sequence);
    (void)fprintf(file,
                  "\"grid\": [8, 1, 1], \"Collective name\": \"%s\", \"In msg nelems\": %lld, "
                  "\"Out msg nelems\": %lld, \"Group size\": %d, \"dtype\": \"Float\", "
                  "\"Process Group Name\": \"%s\", \"Process Group Ranks\": ",
                  call.name, call.in, call.out ? call.out : call.in, call.group->ranks,
                  call.group->name);
    write_ranks(file, call.group);
    (void)fputs("\n    }\n  },\n", file);
}

void kineto_close(FILE *file)
{
    (void)fputs("  {\"name\": \"Record Window End\", \"ph\": \"i\", \"ts\": 0}\n  ]\n}\n", file);
    require(fclose(file) == 0);
}

FILE *flight_open(const char *name)
{
    FILE *file = open_scratch(name);

    (void)fputs("{\"entries\":[ ", file);
    return file;
}

void flight_entry(FILE *file, long long record, made_call call)
{
    (void)fprintf(file, "{\"collective_seq_id\":%lld,", call.sequence);
    if (call.us > 0)
        (void)fprintf(file, "\"duration_ms\":%.6f,", call.us / 1e3);
    (void)fprintf(
        file,
        "\"input_dtypes\":[\"Float\"],\"input_sizes\":[[%lld]],\"is_p2p\":false,\"op_id\":%lld,"
        "\"output_dtypes\":[\"Float\"],\"output_sizes\":[[%lld]],\"p2p_seq_id\":0,\"pg_id\":0,"
        "\"process_group\":[\"%s\",\"undefined\"],\"profiling_name\":\"nccl:%s\","
        "\"record_id\":%lld,\"retired\":true,\"state\":\"%s\","
        "\"thread_id\":\"140261897786624\",\"thread_name\":\"python\","
        "\"time_created_ns\":%.0f,\"time_discovered_completed_ns\":1798749391601487342,"
        "\"time_discovered_started_ns\":1798749391601487342,\"timeout_ms\":600000},",
        call.in, record, call.out ? call.out : call.in, call.group->name, call.name, record,
        call.detail ? call.detail : "completed", 1.7e18 + 1e3 * call.start);
}

void flight_close(FILE *file, const made_group *const *groups)
{
    require(fseek(file, -1, SEEK_CUR) == 0); /* over the last comma */
    (void)fputs("],\"pg_config\":{", file);
    for (const made_group *const *at = groups; *at; at++) {
        (void)fprintf(file, "%s\"%s\":{\"name\":\"%s\",\"ranks\":", at > groups ? "," : "",
                      (*at)->name, (*at)->name);
        write_ranks(file, *at);
        (void)fputc('}', file);
    }
    (void)fputs("},\"version\":\"2.10\"}", file);
    require(fclose(file) == 0);
}

void inspector_line(FILE *file, int rank, made_call call)
{
    const made_group *group = call.group;
    const int last = group->first + (group->ranks - 1) * group->stride;

    (void)fprintf(
        file,
        "{\"header\":{\"id\":\"%s\",\"rank\":%d,\"n_ranks\":%d,\"nnodes\":%d},"
        "\"metadata\":{\"inspector_output_format_version\":\"v4.0\",\"git_rev\":\"\","
        "\"rec_mechanism\":\"nccl_profiler_interface\",\"dump_timestamp_us\":1748030377748202,"
        "\"hostname\":\"node%d\",\"pid\":%d},\"coll_perf\":{\"coll\":\"%s\",%s\"coll_sn\":%lld,"
        "\"coll_msg_size_bytes\":%lld,\"coll_exec_time_us\":%.0f,"
        "\"coll_timing_source\":\"kernel_gpu\",\"coll_algobw_gbs\":277.210914,"
        "\"coll_busbw_gbs\":485.119099}}\n",
        group->name, (rank - group->first) / group->stride, group->ranks,
        last / PER_NODE - group->first / PER_NODE + 1, rank / PER_NODE, 100 + rank, call.name,
        call.detail ? call.detail : "", call.sequence, 4 * call.in, call.us);
}

const char *gzip_copy(const char *path)
{
    static char block[1 << 16];
    const char *packed = test_format("%s.gz", path);
    FILE *in = fopen(path, "r");
    gzFile out = gzopen(packed, "wb");

    require(in && out);
    for (size_t count = 0; (count = fread(block, 1, sizeof block, in)) > 0;)
        require(gzwrite(out, block, (unsigned)count) == (int)count);
    require(fclose(in) == 0 && gzclose(out) == Z_OK);
    return packed;
}
