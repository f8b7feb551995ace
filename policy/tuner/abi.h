/* The binary interface between NCCL and a tuner plugin, API v2 (NCCL 2.21) to v7 (2.32). NCCL's
 * enumerations are ints here. */
#ifndef COLLPLAN_POLICY_TUNER_ABI_H
#define COLLPLAN_POLICY_TUNER_ABI_H

#include <stddef.h>
#include <stdint.h>

#define CP_ABI_OLDEST 2
#define CP_ABI_NEWEST 7

enum {
    CP_ABI_SUCCESS = 0,
    CP_ABI_SYSTEM_ERROR = 2,
    CP_ABI_INVALID_USAGE = 5
};

enum {
    CP_ABI_BROADCAST,
    CP_ABI_REDUCE,
    CP_ABI_ALLGATHER,
    CP_ABI_REDUCESCATTER,
    CP_ABI_ALLREDUCE,
    CP_ABI_COLLECTIVES
};

enum {
    CP_ABI_LOG_WARN = 2,
    CP_ABI_LOG_INFO = 3
};

/* These are bits of NCCL_DEBUG_SUBSYS. */
#define CP_ABI_LOG_INIT 0x1UL
#define CP_ABI_LOG_TUNING 0x40UL

typedef void (*cp_abi_logger)(int level, unsigned long subsystems, const char *file, int line,
                              const char *format, ...);

typedef struct {
    int count, least_ranks, most_ranks;
} cp_abi_domains;

/* The constants of NCCL's own model, which a tuner may change. Ours does not. */
typedef struct {
    double latencies[4][7][3];
    double ceilings[5][4][3];
} cp_abi_constants;

/* All that v7 changes is that each ceiling has a fifth generation of GPUs. */
typedef struct {
    double latencies[4][7][3];
    double ceilings[5][5][3];
} cp_abi_constants_v7;

typedef int cp_abi_init_v2(size_t ranks, size_t nodes, cp_abi_logger log, void **context);
typedef int cp_abi_init_v5(void **context, uint64_t id, size_t ranks, size_t nodes,
                           cp_abi_logger log, cp_abi_domains *domains, cp_abi_constants *constants);
typedef int cp_abi_init_v7(void **context, uint64_t id, size_t ranks, size_t nodes,
                           cp_abi_logger log, cp_abi_domains *domains,
                           cp_abi_constants_v7 *constants);
typedef int cp_abi_finish(void *context);

typedef int cp_abi_ask_v2(void *context, int collective, size_t bytes, int has_collnet,
                          int has_nvls, int pipelined, int *algorithm, int *protocol,
                          int *channels);

/* Despite its type, costs is one flat float[algorithms][protocols]. */
typedef int cp_abi_ask_v3(void *context, int collective, size_t bytes, int pipelined, float **costs,
                          int algorithms, int protocols, int *channels);
typedef int cp_abi_ask_v4(void *context, int collective, size_t bytes, int pipelined, float **costs,
                          int algorithms, int protocols, int registered, int *channels);
typedef int cp_abi_ask_chunk(void *context, int collective, size_t bytes, int algorithm,
                             int protocol, int channels, size_t *chunk);

typedef struct {
    const char *name;
    cp_abi_init_v2 *init;
    cp_abi_ask_v2 *ask;
    cp_abi_finish *finish;
} cp_abi_v2;

typedef struct {
    const char *name;
    cp_abi_init_v2 *init;
    cp_abi_ask_v3 *ask;
    cp_abi_finish *finish;
} cp_abi_v3;

typedef struct {
    const char *name;
    cp_abi_init_v2 *init;
    cp_abi_ask_v4 *ask;
    cp_abi_finish *finish;
} cp_abi_v4;

typedef struct {
    const char *name;
    cp_abi_init_v5 *init;
    cp_abi_ask_v4 *ask;
    cp_abi_finish *finish;
} cp_abi_v5;

typedef struct {
    cp_abi_v5 v5;
    cp_abi_ask_chunk *ask_chunk; /* or NULL */
} cp_abi_v6;

typedef struct {
    const char *name;
    cp_abi_init_v7 *init;
    cp_abi_ask_v4 *ask;
    cp_abi_finish *finish;
    cp_abi_ask_chunk *ask_chunk; /* or NULL */
} cp_abi_v7;

#endif
