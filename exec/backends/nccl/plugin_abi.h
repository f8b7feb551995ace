/* The layouts of NCCL's tuner v3, profiler v1 and network v11 interfaces, which nccl.h does not
 * declare. They follow the headers of those names under src/include/plugin/ in NCCL's source. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_PLUGIN_ABI_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_PLUGIN_ABI_H

#include <nccl.h>
#include <stdint.h>

typedef struct {
    const char *name;
    ncclResult_t (*start)(size_t ranks, size_t nodes, void *logger, void **context);
    /* costs is one flat array, with a row for each algorithm. */
    ncclResult_t (*tune)(void *context, int collective, size_t bytes, int pipelined, float *costs,
                         int algorithms, int protocols, int *channels);
    ncclResult_t (*stop)(void *context);
} cp_steering_plugin;

enum {
    CP_PROFILE_GROUP = 1,
    CP_PROFILE_COLLECTIVE = 2
};

/* NCCL's event is longer. This declares it only as far as it is read. */
typedef struct {
    uint8_t type;
    void *parent;
    int rank;
    struct {
        const char *communicator;
        uint64_t hash, sequence;
        uint8_t function;
        const void *input;
        void *output;
        size_t count;
        int root;
        uint8_t element;
        uint32_t operation;
        size_t traffic_bytes;
        uint8_t channels; /* those used; before 2.27, the limit */
        uint8_t warps, algorithm, protocol;
    } collective;
} cp_profiler_event;

typedef struct {
    const char *name;
    ncclResult_t (*start)(void **context, int *events);
    ncclResult_t (*start_event)(void *context, void **handle, const cp_profiler_event *event);
    ncclResult_t (*stop_event)(void *handle);
    ncclResult_t (*note_state)(void *handle, int state, void *details);
    ncclResult_t (*stop)(void *context);
} cp_profiler_plugin;

/* This too is declared only as far as it is read. Interfaces v9 and v10 begin alike, but their
 * start() has fewer arguments. */
typedef struct {
    const char *name;
    ncclResult_t (*start)(void **context, uint64_t communicator, const int *traffic_class,
                          void *logger, void *profiler);
} cp_network_plugin;

#endif
