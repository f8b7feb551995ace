/* PyTorch's profiler, as Kineto writes it for one rank (libkineto/src/output_json.cpp):
 *
 *   {"distributedInfo": {"rank": 0, "world_size": 2}, "traceEvents": [
 *     {"cat": "kernel", "name": "ncclDevKernel_AllReduce_Sum_f32_RING_LL(...)", "ts": 1, "dur": 2,
 *      "args": {"Collective name": "allreduce", "In msg nelems": 1024, "dtype": "Float", ...}}]}
 *
 * Events are not in order of time. Older versions give a call no sequence number, so its place
 * among its group's calls stands in for one. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "base/units.h"
#include "hwdb/traces/store.h"
#include "hwdb/traces/timeline.h"
#include "hwdb/traces/torch.h"

#define MAX_UNNUMBERED (1 << 17) /* calls that wait to be put in order */
#define MAX_TIMESTAMP_US 1e17
#define THIS_FILE (-1) /* stands for the process, whose rank may come last in the file */
#define AMD_WARP "64"  /* an MI250 gives the compute capability of an H100 */
#define STEP_MARK "ProfilerStep#"

enum {
    INFO = 1,
    RANK,
    WORLD,
    GROUP_COUNT,
    LIBRARY,
    HOST,
    DEVICES,
    DEVICE,
    WARP,
    MAJOR,
    MINOR,
    EVENTS,
    EVENT,
    CATEGORY,
    NAME,
    PID,
    START,
    DURATION,
    ARGS,
    COLLECTIVE,
    IN_VALUES,
    OUT_VALUES,
    TYPE,
    GROUP_SIZE,
    GROUP_NAME,
    GROUP_DESCRIPTION,
    GROUP_RANKS,
    SEQUENCE,
    SHAPES,
    SHAPE,
    EXTENT,
    TYPES,
    SHAPE_TYPE,
    PLACES
};

static const cp_json_place places[PLACES] = {
    [INFO] = {"distributedInfo", CP_JSON_ROOT, true},
    [RANK] = {"rank", INFO, false},
    [WORLD] = {"world_size", INFO, false},
    [GROUP_COUNT] = {"pg_count", INFO, false},
    [LIBRARY] = {"nccl_version", INFO, false},
    [HOST] = {"host_name", CP_JSON_ROOT, false},
    [DEVICES] = {"deviceProperties", CP_JSON_ROOT, false},
    [DEVICE] = {NULL, DEVICES, false},
    [WARP] = {"warpSize", DEVICE, true},
    [MAJOR] = {"computeMajor", DEVICE, false},
    [MINOR] = {"computeMinor", DEVICE, false},
    [EVENTS] = {"traceEvents", CP_JSON_ROOT, false},
    [EVENT] = {NULL, EVENTS, true},
    [CATEGORY] = {"cat", EVENT, false},
    [NAME] = {"name", EVENT, false},
    [PID] = {"pid", EVENT, false},
    [START] = {"ts", EVENT, false},
    [DURATION] = {"dur", EVENT, false},
    [ARGS] = {"args", EVENT, false},
    [COLLECTIVE] = {"Collective name", ARGS, false},
    [IN_VALUES] = {"In msg nelems", ARGS, false},
    [OUT_VALUES] = {"Out msg nelems", ARGS, false},
    [TYPE] = {"dtype", ARGS, false},
    [GROUP_SIZE] = {"Group size", ARGS, false},
    [GROUP_NAME] = {"Process Group Name", ARGS, false},
    [GROUP_DESCRIPTION] = {"Process Group Description", ARGS, false},
    [GROUP_RANKS] = {"Process Group Ranks", ARGS, false},
    [SEQUENCE] = {"Seq", ARGS, false},
    [SHAPES] = {"Input Dims", ARGS, false},
    [SHAPE] = {NULL, SHAPES, true},
    [EXTENT] = {NULL, SHAPE, true},
    [TYPES] = {"Input type", ARGS, false},
    [SHAPE_TYPE] = {NULL, TYPES, false},
};

typedef struct {
    double start;
    float us;
    int kind;
} unnumbered_call;

/* What this file shows of one group. */
typedef struct {
    bool used;
    bool disordered; /* a call came too late in the file to take its place */
    uint32_t numbered;
    double last_start;
} group_state;

typedef struct {
    cp_traces *traces;
    cp_json_values values;
    int rank, world, group_count;
    int steps, first_step;
    char device[CP_NAME_SIZE];

    cp_torch_shapes shapes;
    bool odd_shapes;
    cp_busy_timeline compute, collectives;
    double first_us, last_us;

    unnumbered_call *waiting;
    size_t waiting_count, waiting_room;
    group_state *groups; /* CP_MAX_TRACE_GROUPS of them */
} reader;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static int by_start(const void *left, const void *right)
{
    return CP_ORDER(((const unnumbered_call *)left)->start,
                    ((const unnumbered_call *)right)->start);
}

/* Numbers the earliest of the waiting calls, and leaves so many. */
static cp_status number_calls(reader *r, size_t left, cp_error *err)
{
    const size_t count = r->waiting_count - left;
    cp_status status = CP_OK;

    if (count == 0)
        return CP_OK;
    qsort(r->waiting, r->waiting_count, sizeof *r->waiting, by_start);
    for (size_t i = 0; i < count && status == CP_OK; i++) {
        const unnumbered_call *call = &r->waiting[i];
        const int group = r->traces->kinds[call->kind].group;
        group_state *state = &r->groups[group];

        state->disordered |= state->numbered > 0 && call->start < state->last_start;
        state->last_start = call->start;
        status = cp_traces_sample(r->traces,
                                  (cp_trace_call){state->numbered++,
                                                  cp_trace_series(group, CP_COLLECTIVE_COUNT),
                                                  call->kind, THIS_FILE, call->us},
                                  err);
    }
    memmove(r->waiting, r->waiting + count, left * sizeof *r->waiting);
    r->waiting_count = left;
    return status;
}

static cp_status add_call(reader *r, const cp_trace_kind *like, double start, double us,
                          cp_error *err)
{
    int64_t sequence = 0;
    int kind = 0;
    cp_status status = cp_traces_count(r->traces, like, us, &kind, err);

    r->groups[like->group].used = true;
    if (status != CP_OK || like->collective == CP_SENDRECV)
        return status;
    if (cp_json_has(&r->values, SEQUENCE)) {
        if (cp_json_whole(&r->values, SEQUENCE, 0, CP_MAX_TRACE_SEQUENCE, &sequence, err))
            return CP_ERR_INPUT;
        return cp_traces_sample(r->traces,
                                (cp_trace_call){(uint64_t)sequence,
                                                cp_trace_series(like->group, like->collective),
                                                kind, THIS_FILE, (float)us},
                                err);
    }
    if (r->waiting_count == MAX_UNNUMBERED)
        status = number_calls(r, MAX_UNNUMBERED / 2, err);
    if (!CP_RESERVE(r->waiting, r->waiting_room, r->waiting_count + 1))
        return cp_out_of_memory(err);
    r->waiting[r->waiting_count++] = (unnumbered_call){start, (float)us, kind};
    return status;
}

/* NCCL builds few kernels and names each after the LL protocol, whatever runs in it, so a name
 * never tells the protocol. Since 2.19 the ring's kernel also runs every algorithm but the tree. */
static const char *algorithm_of(const char *kernel)
{
    static const char *const named[][2] = {{"_COLLNET_DIRECT_", "collnet_direct"},
                                           {"_COLLNET_CHAIN_", "collnet_chain"},
                                           {"_NVLS_TREE_", "nvls_tree"},
                                           {"_NVLS_", "nvls"},
                                           {"_TREE_", "tree"}};

    if (starts_with(kernel, "ncclSym"))
        return "symmetric";
    for (size_t i = 0; i < CP_COUNT(named); i++)
        if (strstr(kernel, named[i][0]))
            return named[i][1];
    return starts_with(kernel, "ncclKernel_") && strstr(kernel, "_RING_LL_") ? "ring" : "";
}

static cp_status read_group(reader *r, int ranks, int *index, cp_error *err)
{
    const char *listed = cp_json_text(&r->values, GROUP_RANKS);
    cp_trace_group group = {.ranks = ranks};

    (void)cp_torch_read_ranks(listed, strlen(listed), &group);
    if (ranks == r->world)
        group.stride = 1;
    cp_json_copy(&r->values, GROUP_NAME, group.name, sizeof group.name);
    cp_json_copy(&r->values, GROUP_DESCRIPTION, group.description, sizeof group.description);
    if (!*group.name)
        memcpy(group.name, cp_format_number(ranks, 7).text, sizeof(cp_text));
    return cp_traces_group(r->traces, &group, index, err);
}

static cp_status read_nccl_kernel(reader *r, double start, double us, cp_error *err)
{
    const cp_json_values *v = &r->values;
    const cp_torch_operation operation = cp_torch_operation_named(cp_json_text(v, COLLECTIVE));
    const double width = cp_torch_type_bytes(cp_json_text(v, TYPE));
    int64_t in = 0, out = 0, ranks = 0;
    cp_trace_kind like = {0};

    if (!cp_json_has(v, COLLECTIVE) || !cp_json_has(v, GROUP_SIZE) || width == 0) {
        r->traces->undescribed++;
        return CP_OK;
    }
    r->traces->unmodelled += operation.collective == CP_COLLECTIVE_COUNT;
    if (operation.collective == CP_COLLECTIVE_COUNT || operation.receives)
        return CP_OK;
    if (cp_json_whole(v, IN_VALUES, 0, (int64_t)CP_MAX_SIZE, &in, err) ||
        cp_json_whole(v, OUT_VALUES, 0, (int64_t)CP_MAX_SIZE, &out, err) ||
        cp_json_whole(v, GROUP_SIZE, 1, CP_MAX_TRACE_RANKS, &ranks, err) ||
        cp_torch_set_size(operation, (double)in * width, (double)out * width, &like, err))
        return CP_ERR_INPUT;
    if (ranks == 1)
        return CP_OK;

    const char *algorithm = algorithm_of(cp_json_text(v, NAME));
    memcpy(like.algorithm, algorithm, strlen(algorithm));

    const cp_status status = read_group(r, (int)ranks, &like.group, err);
    return status == CP_OK ? add_call(r, &like, start, us, err) : status;
}

/* Gloo runs on the CPU. Its events name no group, and have shapes only with record_shapes=True. */
static cp_status read_gloo_call(reader *r, double start, double us, cp_error *err)
{
    const cp_torch_operation operation = cp_torch_operation_named(cp_json_text(&r->values, NAME));
    const cp_trace_group group = {.name = "0", .ranks = r->world, .stride = 1, .foreign = true};
    const int width = r->odd_shapes ? 0 : cp_torch_type_bytes(cp_json_text(&r->values, SHAPE_TYPE));
    const double in = width > 0 ? r->shapes.total * width : 0;
    cp_trace_kind like = {0};

    if (r->world < 2 || r->group_count > 1) {
        r->traces->undescribed++;
        return CP_OK;
    }
    r->traces->unmodelled += operation.collective == CP_COLLECTIVE_COUNT;
    if (operation.collective == CP_COLLECTIVE_COUNT || operation.receives)
        return CP_OK;

    cp_status status = cp_torch_set_size(
        operation, in, operation.collective == CP_ALLGATHER ? in * r->world : in, &like, err);
    if (status == CP_OK)
        status = cp_traces_group(r->traces, &group, &like.group, err);
    return status == CP_OK ? add_call(r, &like, start, us, err) : status;
}

static cp_status check_device(reader *r, cp_error *err)
{
    char device[CP_NAME_SIZE];

    cp_json_copy(&r->values, PID, device, sizeof device);
    if (*r->device && strcmp(device, r->device) != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "NCCL ran on devices %s and %s; expected a file for each rank, not one "
                       "that merges them",
                       r->device, device);
    memcpy(r->device, device, sizeof device);
    return CP_OK;
}

static void read_step(reader *r, const char *number)
{
    cp_error unused;
    int step = 0;

    if (r->steps == INT_MAX || cp_parse_int(number, 0, INT_MAX, &step, &unused) != CP_OK)
        return;
    if (r->steps++ == 0 || step < r->first_step)
        r->first_step = step;
}

static cp_status read_event(reader *r, cp_error *err)
{
    const char *category = cp_json_text(&r->values, CATEGORY);
    const char *name = cp_json_text(&r->values, NAME);
    const bool kernel = strcmp(category, "kernel") == 0 || strcmp(category, "Kernel") == 0;
    double start = 0, us = 0;

    /* An annotation is repeated on the GPU's row. */
    if (!cp_json_has(&r->values, DURATION) || starts_with(category, "gpu_"))
        return CP_OK;
    if (starts_with(name, STEP_MARK))
        read_step(r, name + strlen(STEP_MARK));
    if (!kernel && !starts_with(name, "gloo:"))
        return CP_OK;
    if (cp_json_number(&r->values, START, -MAX_TIMESTAMP_US, MAX_TIMESTAMP_US, &start, err) ||
        cp_json_number(&r->values, DURATION, 0, CP_MAX_TRACE_US, &us, err))
        return CP_ERR_INPUT;
    r->first_us = fmin(r->first_us, start);
    r->last_us = fmax(r->last_us, start + us);
    if (!kernel)
        return read_gloo_call(r, start, us, err);
    if (!starts_with(name, "nccl"))
        return cp_busy_add(&r->compute, start, us, err);

    cp_status status = check_device(r, err);
    if (status == CP_OK)
        status = cp_busy_add(&r->collectives, start, us, err);
    return status == CP_OK ? read_nccl_kernel(r, start, us, err) : status;
}

static cp_status read_info(reader *r, cp_error *err)
{
    cp_torch_note_library(&r->values, LIBRARY, r->traces);
    if (cp_json_optional_int(&r->values, WORLD, 1, CP_MAX_TRACE_RANKS, &r->world, err) ||
        cp_json_optional_int(&r->values, RANK, 0, CP_MAX_TRACE_RANKS - 1, &r->rank, err) ||
        cp_json_optional_int(&r->values, GROUP_COUNT, 0, INT_MAX, &r->group_count, err))
        return CP_ERR_INPUT;
    if (r->world > r->traces->world)
        r->traces->world = r->world;
    return CP_OK;
}

static cp_status take(void *context, int place, const char *text, size_t length, cp_error *err)
{
    reader *r = context;
    cp_status status = CP_OK;

    (void)length;
    if (place == EVENT) {
        status = read_event(r, err);
        cp_json_forget(&r->values, CATEGORY, PLACES - 1);
        r->shapes = (cp_torch_shapes){0};
        r->odd_shapes = false;
    } else if (place == EXTENT) {
        /* Every operator may have shapes, and those of a list of tensors are nested. */
        r->odd_shapes |= !text || *text == '-' ||
                         cp_torch_add_dimension(&r->shapes, &r->values, EXTENT, err) != CP_OK;
    } else if (place == SHAPE) {
        cp_torch_end_shape(&r->shapes);
    } else if (place == WARP && strcmp(cp_json_text(&r->values, WARP), AMD_WARP) == 0) {
        status = cp_fail(err, CP_ERR_INPUT, "the trace is from AMD's GPUs, which are not modelled");
    } else if (place == INFO) {
        status = read_info(r, err);
    }
    return status;
}

static double sum_of_known(double earlier, double more)
{
    return isnan(earlier) ? more : earlier + more;
}

static void add_times(reader *r, cp_trace_process *process)
{
    const double busy = cp_busy_settle(&r->collectives);

    (void)cp_busy_settle(&r->compute);
    if (r->last_us >= r->first_us)
        process->span_us = sum_of_known(process->span_us, r->last_us - r->first_us);
    if (r->collectives.count == 0)
        return;
    process->busy_us = sum_of_known(process->busy_us, busy);
    process->exposed_us = sum_of_known(
        process->exposed_us, fmax(0, busy - cp_busy_overlap(&r->collectives, &r->compute)));
    r->traces->coarse |= r->compute.bridged_us > 0 || r->collectives.bridged_us > 0;
}

/* Places in order mean the same on two ranks only if both profiled the same steps and as many
 * calls. Those two facts become the high half of the sequence, so that other calls never match. */
static void claim_calls(const reader *r, int process)
{
    cp_traces *t = r->traces;

    for (size_t i = t->call_count; i-- > 0 && t->calls[i].process == THIS_FILE;) {
        cp_trace_call *call = &t->calls[i];
        const int group = t->kinds[call->kind].group;
        const group_state *state = &r->groups[group];
        const uint32_t window =
            state->disordered ? ~(uint32_t)t->files
                              : (uint32_t)r->first_step * UINT32_C(2654435761) + state->numbered;

        call->process = process;
        if (call->series == cp_trace_series(group, CP_COLLECTIVE_COUNT))
            call->sequence |= (uint64_t)window << 32U;
    }
}

/* A rank may have a file for each of the profiler's cycles. */
static cp_status finish(reader *r, const char *path, cp_error *err)
{
    cp_traces *t = r->traces;
    int index = 0, member = 0, major = 0, minor = 0;
    cp_status status = number_calls(r, 0, err);

    if (status == CP_OK && (cp_json_optional_int(&r->values, MAJOR, 0, 99, &major, err) ||
                            cp_json_optional_int(&r->values, MINOR, 0, 9, &minor, err)))
        return CP_ERR_INPUT;
    if (status == CP_OK)
        status =
            cp_traces_process(t, path, "", r->rank, r->rank < 0 ? (int)t->files : 0, &index, err);
    if (status != CP_OK)
        return status;

    cp_trace_process *process = &t->processes[index];
    if (process->rank >= 0 && process->first_step == r->first_step)
        return cp_fail(
            err, CP_ERR_INPUT,
            "%s has the same steps of rank %d; expected the traces of one job, once each",
            process->file, r->rank);
    process->rank = r->rank;
    process->first_step = r->first_step;
    process->steps += r->steps < INT_MAX - process->steps ? r->steps : 0;
    cp_json_copy(&r->values, HOST, process->host, sizeof process->host);
    t->sm = 10 * major + minor;
    add_times(r, process);
    claim_calls(r, index);
    for (size_t group = 0; group < t->group_count && status == CP_OK; group++)
        if (r->groups[group].used)
            status = cp_traces_member(t, index, (int)group, &member, err);
    return status;
}

cp_status cp_read_kineto(const cp_trace_file *file, cp_traces *traces, cp_error *err)
{
    static const cp_json_schema schema = {places, PLACES, take, NULL};
    reader r = {.traces = traces,
                .rank = -1,
                .first_step = -1,
                .first_us = INFINITY,
                .last_us = -INFINITY,
                .groups = calloc(CP_MAX_TRACE_GROUPS, sizeof *r.groups)};

    if (!r.groups)
        return cp_out_of_memory(err);

    cp_status status = cp_json_stream(file, &schema, &r.values, &r, err);
    if (status == CP_OK && (status = finish(&r, file->path, err)) != CP_OK)
        cp_error_locate(err, "%s", cp_file_name(file->path));
    free(r.groups);
    free(r.waiting);
    free(r.compute.spans);
    free(r.collectives.spans);
    return status;
}
