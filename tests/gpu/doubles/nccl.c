#include "tests/gpu/doubles/nccl.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "base/phrase.h"
#include "exec/backends/nccl/plugin_abi.h"
#include "kernels/host/reduce.h"
#include "policy/tuner/host/host.h"

#define ALGORITHMS 7
#define PROTOCOLS 3
#define MAX_WINDOWS 2

/* As NCCL numbers them. */
typedef enum {
    BROADCAST,
    REDUCE,
    ALLGATHER,
    REDUCESCATTER,
    ALLREDUCE,
    SEND,
    RECEIVE
} function;

struct ncclComm {
    int rank, ranks;
    ncclUniqueId id;
    atomic_bool aborted;
    unsigned sent[DOUBLE_MAX_GPUS], received[DOUBLE_MAX_GPUS];
    int windows;
    void *tuner_library, *tuner_context, *profiler_library, *profiler_context;
    const cp_steering_plugin *tuner;
    const cp_profiler_plugin *profiler;
};

typedef struct {
    function function;
    const char *input;
    char *output;
    size_t count;
    ncclDataType_t type;
    int peer; /* or root */
    ncclComm_t comm;
    cudaStream_t stream;
} operation;

double_library double_nccl;

static int event_mask;
static bool in_group;
static operation receives[DOUBLE_MAX_GPUS]; /* held until the group ends */
static int receive_count;

__attribute__((constructor)) void double_nccl_reset(void)
{
    const char *nodes = getenv("SLURM_STEP_NUM_NODES");

    if (double_nccl.net_plugin)
        (void)dlclose(double_nccl.net_plugin);
    double_nccl = (double_library){.version = 22809,
                                   .channels = 16,
                                   .nodes = nodes ? (int)strtol(nodes, NULL, 10) : 1,
                                   .symmetric_kernels = true,
                                   .obeys_tuner = true,
                                   .reports_to_profiler = true};
}

static bool has_value(const char *variable, const char *wanted)
{
    const char *value = getenv(variable);

    return value && strcasecmp(value, wanted) == 0;
}

/* Moving data. */

static void sleep_us(void)
{
    (void)nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

static void name_message(char path[PATH_MAX], const struct ncclComm *comm, int from, int to,
                         unsigned number)
{
    (void)snprintf(path, PATH_MAX, "%s/%s-%d-%d-%u", getenv("NCCL_DOUBLE_FOLDER"),
                   comm->id.internal, from, to, number);
}

static void post(ncclComm_t comm, int to, const void *data, size_t bytes)
{
    char draft[PATH_MAX], path[PATH_MAX];

    name_message(draft, comm, comm->rank, -1, 0);
    name_message(path, comm, comm->rank, to, comm->sent[to]++);

    FILE *file = fopen(draft, "wb");

    EXPECT(file && fwrite(data, 1, bytes, file) == bytes);
    EXPECT(fclose(file) == 0 && rename(draft, path) == 0);
}

static void collect(ncclComm_t comm, int from, void *data, size_t bytes)
{
    char path[PATH_MAX];
    FILE *file;

    name_message(path, comm, from, comm->rank, comm->received[from]++);
    while (!(file = fopen(path, "rb"))) {
        if (comm->aborted)
            return;
        sleep_us();
    }
    EXPECT(fread(data, 1, bytes, file) == bytes && fgetc(file) == EOF);
    EXPECT(fclose(file) == 0 && remove(path) == 0);
}

static cp_element element_of(ncclDataType_t type)
{
    if (type == ncclFloat16 || type == ncclBfloat16)
        return type == ncclFloat16 ? CP_ELEMENT_FP16 : CP_ELEMENT_BF16;
    EXPECT(type == ncclFloat32 || type == ncclInt32);
    return type == ncclFloat32 ? CP_ELEMENT_FP32 : CP_ELEMENT_INT32;
}

/* Every rank sends to every rank, which keeps what it needs. */
static void perform_collective(const operation *op, size_t bytes)
{
    ncclComm_t comm = op->comm;
    char *part = calloc(1, bytes);

    EXPECT(part);
    for (int to = 0; to < comm->ranks; to++)
        post(comm, to, op->input + (op->function == REDUCESCATTER ? (size_t)to * bytes : 0), bytes);
    for (int from = 0; from < comm->ranks; from++) {
        collect(comm, from, part, bytes);
        if ((op->function == REDUCE && comm->rank != op->peer) ||
            (op->function == BROADCAST && from != op->peer))
            continue;
        if (op->function == ALLGATHER)
            memcpy(op->output + (size_t)from * bytes, part, bytes);
        else if (op->function == BROADCAST || from == 0)
            memcpy(op->output, part, bytes);
        else
            cp_host_reducer_for(element_of(op->type))(op->output, op->output, part, op->count);
    }
    free(part);
}

static void perform(void *argument)
{
    const operation *op = argument;
    size_t bytes = op->count * cp_element_size(element_of(op->type));

    while (double_nccl.hangs && !op->comm->aborted)
        sleep_us();
    if (getenv("NCCL_DOUBLE_FOLDER") && !op->comm->aborted) {
        if (op->function == SEND)
            post(op->comm, op->peer, op->input, bytes);
        else if (op->function == RECEIVE)
            collect(op->comm, op->peer, op->output, bytes);
        else
            perform_collective(op, bytes);
    }
}

/* Choosing. */

static cp_plugin_call ask_tuner(const operation *op, cp_plugin_call call)
{
    bool gathers = op->function == ALLGATHER || op->function == REDUCESCATTER;
    size_t bytes = op->count * cp_element_size(element_of(op->type));

    if (op->comm->tuner)
        EXPECT(op->comm->tuner->tune(op->comm->tuner_context, (int)op->function,
                                     bytes * (gathers ? (size_t)op->comm->ranks : 1), 1,
                                     (float *)call.costs, ALGORITHMS, PROTOCOLS,
                                     &call.channels) == ncclSuccess);
    return call;
}

static cp_plugin_call empty_table(void)
{
    cp_plugin_call call = {.algorithms = ALGORITHMS};

    for (int entry = 0; entry < ALGORITHMS * PROTOCOLS; entry++)
        call.costs[entry / PROTOCOLS][entry % PROTOCOLS] = -1;
    return call;
}

/* From 2.31 the tuner is asked about these too, with or without windows, and is offered nothing. */
static void weigh_symmetric_kernels(const operation *op)
{
    if (double_nccl.version >= 23100 && op->function >= ALLGATHER)
        (void)ask_tuner(op, empty_table());
}

static void choose(const operation *op, cp_profiler_event *event)
{
    const cp_comm of_version = {.nccl.version = double_nccl.version};
    cp_plugin_call offered = empty_table();

    offered.costs[CP_NCCL_RING][CP_SIMPLE] = 10;
    offered.costs[CP_NCCL_RING][CP_LL] = 23;
    if (op->function == ALLREDUCE) {
        offered.costs[CP_NCCL_TREE][CP_LL] = 20;
        offered.costs[CP_NCCL_TREE][CP_SIMPLE] = 22;
        offered.costs[CP_NCCL_NVLS][CP_SIMPLE] = has_value("NCCL_NVLS_ENABLE", "0") ? -1 : 34;
    }

    cp_plugin_call call = ask_tuner(op, offered);
    int channels = call.channels;

    call.channels = 0; /* the host would need a whole platform to limit them */

    const cp_candidate best =
        cp_plugin_outcome(&of_version, &offered, double_nccl.obeys_tuner ? &call : &offered);

    /* NCCL does not cap the channels of NVLS between nodes. */
    EXPECT(best.algorithm->nccl != CP_NCCL_NVLS || double_nccl.nodes == 1 ||
           channels <= double_nccl.channels);
    if (channels == 0 || channels > double_nccl.channels)
        channels = double_nccl.channels;
    double_nccl.last_algorithm = event->collective.algorithm = (uint8_t)best.algorithm->nccl;
    double_nccl.last_protocol = event->collective.protocol = (uint8_t)best.protocol;
    event->collective.channels = (uint8_t)channels;
}

static bool is_reported(const operation *op)
{
    const char *merging = getenv("NCCL_ALLGATHERV_ENABLE");

    if (op->function == BROADCAST && double_nccl.version >= 22900 && (!merging || *merging != '0'))
        return false;
    return double_nccl.reports_to_profiler;
}

static ncclResult_t queue_collective(operation op, const char *call)
{
    ncclComm_t comm = op.comm;
    cp_profiler_event event = {.type = CP_PROFILE_COLLECTIVE};
    void *handle = NULL;

    if (double_fails(call))
        return ncclInternalError;
    weigh_symmetric_kernels(&op);
    if (!comm->windows || !double_nccl.symmetric_kernels ||
        (double_nccl.nodes > 1 && op.function == ALLREDUCE))
        choose(&op, &event);
    if (comm->profiler && event_mask & CP_PROFILE_COLLECTIVE && is_reported(&op)) {
        (void)comm->profiler->start_event(comm->profiler_context, &handle, &event);
        (void)comm->profiler->stop_event(handle);
        double_nccl.profiled_calls++;
    }
    double_enqueue(op.stream, perform, &op, sizeof op);
    return ncclSuccess;
}

/* Communicators. */

static const void *load_plugin(const char *variable, const char *symbol, void **library)
{
    const char *name = getenv(variable);

    *library = name ? dlopen(name, RTLD_NOW | RTLD_LOCAL) : NULL;
    return *library ? dlsym(*library, symbol) : NULL;
}

static cp_phrase net_plugin_name(void)
{
    const char *name = getenv("NCCL_NET_PLUGIN");

    return name && !strchr(name, '/') ? cp_phrase_of("libnccl-net-%s.so", name)
                                      : cp_phrase_of("%s", name ? name : "libnccl-net.so");
}

/* Gives the plugin's symbol in the versions that start and stop it for each communicator. */
static const void *counted_call(const char *symbol)
{
    return double_nccl.net_plugin && double_nccl.version >= 22803 &&
                   !has_value("NCCL_NET", "Socket")
               ? dlsym(double_nccl.net_plugin, symbol)
               : NULL;
}

/* Takes the plugin's network if it starts, and otherwise sockets, unless NCCL_NET forbids it. */
static bool start_network(void)
{
    const char *wanted = getenv("NCCL_NET"), *provider = getenv("FI_PROVIDER");

    if (!double_nccl.net_plugin && !double_nccl.lost_net_plugin)
        double_nccl.net_plugin = dlopen(net_plugin_name().text, RTLD_NOW | RTLD_LOCAL);

    const cp_network_plugin *v11 = counted_call("ncclNetPlugin_v11");
    const cp_network_plugin *counting = v11 ? v11 : counted_call("ncclNetPlugin_v10");
    bool plugged = double_nccl.net_plugin && !has_value("NCCL_NET", "Socket") &&
                   (!counting || counting->start(NULL, 0, &(int){-1}, NULL, NULL) == ncclSuccess) &&
                   !(double_nccl.net_starts_once && double_nccl.communicators_made);
    FILE *log = has_value("NCCL_DEBUG", "INFO") && getenv("NCCL_DEBUG_FILE")
                    ? fopen(getenv("NCCL_DEBUG_FILE"), "w")
                    : NULL;

    double_nccl.network = plugged ? "Libfabric" : "Socket";
    if (log && double_nccl.net_plugin)
        (void)fprintf(log, "n:1:1 [0] NCCL INFO NET/OFI Selected provider is %s, fabric is x\n",
                      provider ? provider : "efa");
    if (log) {
        (void)fprintf(log, "n:1:1 [0] NCCL INFO Using network %s\n", double_nccl.network);
        EXPECT(fclose(log) == 0);
    }
    return !wanted || has_value("NCCL_NET", double_nccl.network);
}

/* 2.28.3 to 2.29.7 forget the name of a plugin that they unload. */
static void stop_network(void)
{
    void (*const *stop)(void) = counted_call("double_network_stop");

    if (stop)
        (*stop)();
    if (!double_nccl.net_plugin || has_value("NCCL_NET_PLUGIN_REF_COUNT", "1"))
        return;
    (void)dlclose(double_nccl.net_plugin);
    double_nccl.net_plugin = NULL;
    double_nccl.lost_net_plugin = double_nccl.version >= 22803 && double_nccl.version <= 22907;
}

/* Work that is still queued refers to the communicator, so its memory is never reused. */
static ncclResult_t end(ncclComm_t comm, const char *call)
{
    EXPECT(!comm->aborted);
    comm->aborted = true;
    if (comm->tuner)
        (void)comm->tuner->stop(comm->tuner_context);
    if (comm->profiler)
        (void)comm->profiler->stop(comm->profiler_context);
    if (comm->tuner_library)
        (void)dlclose(comm->tuner_library);
    if (comm->profiler_library)
        (void)dlclose(comm->profiler_library);
    stop_network();
    double_count(-1 - comm->windows);
    return double_fails(call) ? ncclInternalError : ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank)
{
    static struct ncclComm all[4096];
    static size_t used;

    FAIL_IF_DUE(ncclSystemError);
    EXPECT(used < sizeof all / sizeof *all && *commId.internal);
    if (!start_network())
        return ncclInvalidUsage;

    ncclComm_t made = &all[used++];

    *made = (struct ncclComm){.rank = rank, .ranks = nranks, .id = commId};
    double_count(1);
    double_nccl.communicators_made++;
    made->profiler =
        load_plugin("NCCL_PROFILER_PLUGIN", "ncclProfiler_v1", &made->profiler_library);
    if (made->profiler)
        (void)made->profiler->start(&made->profiler_context, &event_mask);
    if (!double_nccl.found_no_tuner)
        made->tuner = load_plugin("NCCL_TUNER_PLUGIN", "ncclTunerPlugin_v3", &made->tuner_library);
    double_nccl.found_no_tuner = !made->tuner;
    if (made->tuner &&
        made->tuner->start((size_t)nranks, (size_t)double_nccl.nodes, NULL, &made->tuner_context)) {
        made->tuner = NULL;
        (void)end(made, __func__);
        return ncclInternalError;
    }
    *comm = made;
    return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm)
{
    EXPECT(comm->windows == 0);
    return end(comm, __func__);
}

ncclResult_t ncclCommAbort(ncclComm_t comm)
{
    return end(comm, __func__);
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *asyncError)
{
    EXPECT(!comm->aborted);
    *asyncError = double_nccl.loses_a_peer ? ncclRemoteError : ncclSuccess;
    return ncclSuccess;
}

ncclResult_t ncclGetVersion(int *version)
{
    FAIL_IF_DUE(ncclInternalError);
    *version = double_nccl.version;
    return ncclSuccess;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *uniqueId)
{
    static int count;

    FAIL_IF_DUE(ncclSystemError);
    (void)snprintf(uniqueId->internal, sizeof uniqueId->internal, "%d-%d", (int)getpid(), count++);
    return ncclSuccess;
}

const char *ncclGetErrorString(ncclResult_t result)
{
    return result == ncclRemoteError ? "a peer was lost" : "the double failed";
}

const char *ncclGetLastError(ncclComm_t comm)
{
    (void)comm;
    return "its last warning";
}

ncclResult_t ncclMemAlloc(void **ptr, size_t size)
{
    return cudaMalloc(ptr, size) == cudaSuccess ? ncclSuccess : ncclUnhandledCudaError;
}

ncclResult_t ncclMemFree(void *ptr)
{
    return cudaFree(ptr) == cudaSuccess ? ncclSuccess : ncclUnhandledCudaError;
}

/* nccl.h declares these two without prototypes. */
/* NOLINTBEGIN(readability-redundant-declaration) */
ncclResult_t ncclGroupStart(void);
ncclResult_t ncclGroupEnd(void);
/* NOLINTEND(readability-redundant-declaration) */

#if NCCL_VERSION_CODE < 22700
typedef void *ncclWindow_t;
ncclResult_t ncclCommWindowRegister(ncclComm_t, void *, size_t, ncclWindow_t *, int);
ncclResult_t ncclCommWindowDeregister(ncclComm_t, ncclWindow_t);
#endif

ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void *buff, size_t size, ncclWindow_t *win,
                                    int winFlags)
{
    FAIL_IF_DUE(ncclInternalError);
    EXPECT(size % 4096 == 0 && winFlags == 1 && comm->windows < MAX_WINDOWS);
    comm->windows++;
    double_count(1);
    *win = buff;
    return ncclSuccess;
}

ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t win)
{
    FAIL_IF_DUE(ncclInternalError);
    EXPECT(win && comm->windows > 0);
    comm->windows--;
    double_count(-1);
    return ncclSuccess;
}

/* Operations. */

ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count,
                           ncclDataType_t datatype, ncclRedOp_t op, ncclComm_t comm,
                           cudaStream_t stream)
{
    EXPECT(op == ncclSum);
    return queue_collective(
        (operation){ALLREDUCE, sendbuff, recvbuff, count, datatype, 0, comm, stream}, __func__);
}

ncclResult_t ncclAllGather(const void *sendbuff, void *recvbuff, size_t sendcount,
                           ncclDataType_t datatype, ncclComm_t comm, cudaStream_t stream)
{
    return queue_collective(
        (operation){ALLGATHER, sendbuff, recvbuff, sendcount, datatype, 0, comm, stream}, __func__);
}

ncclResult_t ncclReduceScatter(const void *sendbuff, void *recvbuff, size_t recvcount,
                               ncclDataType_t datatype, ncclRedOp_t op, ncclComm_t comm,
                               cudaStream_t stream)
{
    EXPECT(op == ncclSum);
    return queue_collective(
        (operation){REDUCESCATTER, sendbuff, recvbuff, recvcount, datatype, 0, comm, stream},
        __func__);
}

ncclResult_t ncclBroadcast(const void *sendbuff, void *recvbuff, size_t count,
                           ncclDataType_t datatype, int root, ncclComm_t comm, cudaStream_t stream)
{
    return queue_collective(
        (operation){BROADCAST, sendbuff, recvbuff, count, datatype, root, comm, stream}, __func__);
}

ncclResult_t ncclReduce(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t datatype,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream)
{
    EXPECT(op == ncclSum);
    return queue_collective(
        (operation){REDUCE, sendbuff, recvbuff, count, datatype, root, comm, stream}, __func__);
}

ncclResult_t ncclGroupStart(void)
{
    FAIL_IF_DUE(ncclInternalError);
    EXPECT(!in_group);
    in_group = true;
    return ncclSuccess;
}

ncclResult_t ncclSend(const void *sendbuff, size_t count, ncclDataType_t datatype, int peer,
                      ncclComm_t comm, cudaStream_t stream)
{
    operation op = {SEND, sendbuff, NULL, count, datatype, peer, comm, stream};

    FAIL_IF_DUE(ncclInternalError);
    EXPECT(in_group);
    double_enqueue(stream, perform, &op, sizeof op);
    return ncclSuccess;
}

ncclResult_t ncclRecv(void *recvbuff, size_t count, ncclDataType_t datatype, int peer,
                      ncclComm_t comm, cudaStream_t stream)
{
    FAIL_IF_DUE(ncclInternalError);
    EXPECT(in_group && receive_count < DOUBLE_MAX_GPUS);
    receives[receive_count++] =
        (operation){RECEIVE, NULL, recvbuff, count, datatype, peer, comm, stream};
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void)
{
    EXPECT(in_group);
    for (int i = 0; i < receive_count; i++)
        double_enqueue(receives[i].stream, perform, &receives[i], sizeof receives[i]);
    receive_count = 0;
    in_group = false;
    FAIL_IF_DUE(ncclInternalError);
    return ncclSuccess;
}
