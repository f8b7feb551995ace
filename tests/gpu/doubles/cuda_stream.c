/* Streams, events and graphs. Each piece of work is a thread that first joins the one before, so
 * ThreadSanitizer sees a stream's order and no other. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tests/gpu/doubles/cuda.h"

#define MAX_NODES 256
#define ANY_DEVICE (-1)

typedef struct {
    void (*work)(void *);
    _Alignas(16) char argument[256];
} node;

struct CUgraph_st {
    int count;
    node nodes[MAX_NODES];
};

struct CUgraphExec_st {
    struct CUgraph_st graph;
};

struct CUstream_st {
    int device;
    bool busy; /* last is still to be joined */
    pthread_t last;
    atomic_int unfinished;
    cudaGraph_t capture;
};

struct CUevent_st {
    bool recorded;
};

typedef struct {
    node node;
    cudaStream_t stream;
    bool follows;
    pthread_t previous;
} task;

static void *make(size_t bytes)
{
    void *object = calloc(1, bytes);

    EXPECT(object);
    double_count(1);
    return object;
}

static cudaError_t release(void *object, const char *call)
{
    EXPECT(object);
    free(object);
    double_count(-1);
    return double_fails(call) ? cudaErrorUnknown : cudaSuccess;
}

static cudaStream_t named(cudaStream_t stream)
{
    static _Thread_local struct CUstream_st own = {.device = ANY_DEVICE};

    EXPECT(stream);
    return stream == cudaStreamPerThread ? &own : stream; /* NOLINT(performance-no-int-to-ptr) */
}

/* Real launches fail on a stream of any device but the current one. */
static cudaStream_t resolve(cudaStream_t stream)
{
    int device = 0;

    stream = named(stream);
    (void)cudaGetDevice(&device);
    EXPECT(stream->device == device || stream->device == ANY_DEVICE);
    return stream;
}

static void *perform(void *argument)
{
    task *mine = argument;

    if (mine->follows)
        EXPECT(pthread_join(mine->previous, NULL) == 0);
    mine->node.work(mine->node.argument);
    mine->stream->unfinished--;
    free(mine);
    return NULL;
}

static void submit(cudaStream_t stream, const node *next)
{
    if (stream->capture) {
        EXPECT(stream->capture->count < MAX_NODES);
        stream->capture->nodes[stream->capture->count++] = *next;
        return;
    }
    task *made = malloc(sizeof *made);

    EXPECT(made);
    *made = (task){*next, stream, stream->busy, stream->last};
    atomic_fetch_add_explicit(&stream->unfinished, 1, memory_order_relaxed);
    stream->busy = true;
    EXPECT(pthread_create(&stream->last, NULL, perform, made) == 0);
}

static void drain(cudaStream_t stream)
{
    EXPECT(!stream->capture);
    if (stream->busy)
        EXPECT(pthread_join(stream->last, NULL) == 0);
    stream->busy = false;
}

void double_enqueue(cudaStream_t stream, void (*work)(void *), const void *argument, size_t bytes)
{
    node next = {.work = work};

    EXPECT(bytes <= sizeof next.argument);
    memcpy(next.argument, argument, bytes);
    submit(resolve(stream), &next);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(flags == cudaStreamNonBlocking);
    *pStream = make(sizeof **pStream);
    return cudaGetDevice(&(*pStream)->device);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    drain(stream);
    return release(stream, __func__);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    drain(named(stream));
    FAIL_IF_DUE(cudaErrorUnknown);
    return cudaSuccess;
}

/* Only a query that finds the work done counts as a call, so that their number does not vary. */
cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    if (stream->unfinished > 0)
        return cudaErrorNotReady;
    FAIL_IF_DUE(cudaErrorUnknown);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    (void)kind;
    FAIL_IF_DUE(cudaErrorUnknown);
    drain(resolve(stream));
    memcpy(dst, src, count);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    *event = make(sizeof **event);
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return release(event, __func__);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(!resolve(stream)->capture);
    event->recorded = true;
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(start->recorded && end->recorded);
    *ms = 1;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(!stream->capture && mode == cudaStreamCaptureModeThreadLocal);
    stream->capture = make(sizeof *stream->capture);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    cudaGraph_t graph = stream->capture;

    stream->capture = NULL;
    if (double_fails(__func__)) {
        (void)release(graph, __func__);
        return cudaErrorUnknown;
    }
    *pGraph = graph;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return release(graph, __func__);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags)
{
    (void)flags;
    FAIL_IF_DUE(cudaErrorUnknown);
    *pGraphExec = make(sizeof **pGraphExec);
    (*pGraphExec)->graph = *graph;
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    EXPECT(graphExec && !resolve(stream)->capture);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    FAIL_IF_DUE(cudaErrorUnknown);
    for (int i = 0; i < graphExec->graph.count; i++)
        submit(resolve(stream), &graphExec->graph.nodes[i]);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    return release(graphExec, __func__);
}
