/* The interface of a backend: a module, loaded on demand, that runs collectives for real.
 *
 * A backend moves data and times it. Its caller starts the ranks, chooses the cases, makes the
 * data, checks the results and reports. Each rank makes the same calls in the same order:
 *
 *     open, { prepare, { write | run | read }..., finish }..., close
 *
 * After any failure only close follows, and it must not wait for other ranks. Ranks may be threads,
 * so a backend keeps its state in the session. It prints nothing. */
#ifndef COLLPLAN_EXEC_BACKEND_H
#define COLLPLAN_EXEC_BACKEND_H

#include <stdint.h>

#include "base/element.h"
#include "base/names.h"
#include "exec/option_names.h"
#include "exec/team.h"
#include "hwdb/run_settings.h"

#define CP_BACKEND_VERSION 3 /* covers this file, option_names.h and team.h */
#define CP_MAX_CHOICES 256
#define CP_MAX_PHASES 8
#define CP_FABRIC_LABEL ", fabric " /* starts the last part of a transport, if it has that part */
#define CP_NORM_EPSILON 1e-5F

/* The options of a whole job. A backend refuses what it cannot honour. */
typedef struct {
    const char *provider; /* libfabric's, or NULL for the best present */
    const char *table;    /* the tuner table for choices that ask for one, or NULL */
    int rails;            /* the most that a rank may use; 0: all */
    int hidden;           /* that of every case */
    bool cuda_memory;     /* the fabric backend's buffers are on the GPU */
    bool graph;           /* calls are replayed from a CUDA graph */
    bool profile;         /* the profiler's default; its own setting wins */
    double timeout_us;    /* the longest that any wait may last without progress */
    cp_option_names names;
} cp_run_job;

/* A way to run a collective. Names are in lower case. */
typedef struct {
    char algorithm[32]; /* "default": the backend's, or its library's, own pick */
    char protocol[16];  /* "default": the backend's or the library's pick */
    int channels;       /* 0: the backend's or the library's count */
    bool symmetric;     /* the buffers are symmetric-memory windows */
    bool table;         /* the library picks, with the job's table loaded */
} cp_choice;

/* One collective call, which sums if it reduces. Buffers are laid out as NCCL's are, and sendrecv
 * sends to the next rank. In place, the smaller buffer is this rank's block of the larger, or they
 * are the same; alltoall and sendrecv are never in place. */
typedef struct {
    cp_collective collective;
    cp_choice choice;
    cp_element element;
    uint64_t bytes; /* nccl-tests' size, in whole elements, and whole blocks if it has blocks */
    uint64_t input_bytes, output_bytes; /* bytes, or bytes / ranks */
    int root;
    bool in_place;
    int hidden; /* if not 0, the all-reduce is fused, over whole tokens of this many elements */
} cp_case;

/* Only a fused case has the last three. It sets residual_out = sum + residual, and output =
 * RMSNorm(residual_out) x weight. The weight is one token long. */
typedef enum {
    CP_CASE_INPUT,
    CP_CASE_OUTPUT,
    CP_CASE_RESIDUAL,
    CP_CASE_RESIDUAL_OUT,
    CP_CASE_WEIGHT,
    CP_CASE_BUFFER_COUNT
} cp_case_buffer;

/* Returns 0 for a buffer that the case does not have. */
static inline uint64_t cp_case_buffer_bytes(const cp_case *call, cp_case_buffer buffer)
{
    if (buffer == CP_CASE_WEIGHT)
        return (uint64_t)call->hidden * cp_element_size(call->element);
    if (buffer >= CP_CASE_RESIDUAL)
        return call->hidden ? call->bytes : 0;
    return buffer == CP_CASE_INPUT ? call->input_bytes : call->output_bytes;
}

/* The time that one call spent in one phase on this rank. The phases are "registration", "control",
 * "data" and "reduction". */
typedef struct {
    char name[24];
    double us;
} cp_phase_time;

/* What became of a case. The caller zeroes it, and sets ran to the case's choice. */
typedef struct {
    char refusal[256]; /* why it cannot run, or did not run as asked; then no time is reported */
    cp_choice ran;     /* with each "default" filled in where it is known */
    cp_phase_time phases[CP_MAX_PHASES]; /* none if the profiler is off */
    size_t phase_count;
} cp_outcome;

/* The bytes that this rank sent to one peer over one rail, in one call. */
typedef struct {
    int peer, rail;
    double bytes;
} cp_traffic;

/* The hardware and software that a job runs on. The caller zeroes it first. */
typedef struct {
    char library[48];    /* for the measurement column, if the model knows it: "nccl-2.28.9" */
    char transport[128]; /* for people: "libfabric 1.17, provider shm" */
    char device[64];     /* "NVIDIA H100 80GB HBM3", or "" on the host */
    int devices;         /* GPUs on this machine */
    int sm;              /* the GPUs' compute capability */
    int rails;           /* how many each rank uses */
    bool networked;      /* ranks talk through a network interface, not through memory */
    char network[64];    /* if so, libfabric's provider, or else NCCL's name: "efa", "Socket" */
    bool shared_device;  /* some ranks share a GPU, so times say nothing of the hardware */
    cp_run_settings_text settings; /* those that NCCL runs with */
    char warning[256];             /* something that the user should know, or "" */
} cp_setup;

typedef enum {
    CP_LOCAL_COPY,
    CP_LOCAL_REDUCE,
    /* In these, each rank of a group sends to the next while it receives from the one before. */
    CP_LOCAL_SEND_WITHIN,    /* each machine's ranks are a group */
    CP_LOCAL_SEND_ACROSS,    /* the machines' first ranks are the group, and the others rest */
    CP_LOCAL_SEND_ALL_ACROSS /* the ranks with one local rank are a group */
} cp_local_step;

typedef struct cp_session cp_session; /* each backend defines its own */

typedef struct {
    int version;  /* CP_BACKEND_VERSION */
    bool threads; /* local ranks are to be threads of one process, not processes */
    bool fuses;   /* it runs fused cases; no other backend is given one */

    /* Fills in what is known before any rank starts: device, devices, sm and library. It runs in a
     * process of its own, and gives CP_ERR_UNAVAILABLE if the hardware is missing. It may be
     * NULL. */
    cp_status (*discover)(const cp_run_job *job, cp_setup *setup, cp_error *err);

    /* Lists what a full sweep tries, and returns how many. It must not touch the hardware. */
    size_t (*choices)(const cp_run_job *job, cp_collective collective,
                      cp_choice choices[CP_MAX_CHOICES]);

    /* The session borrows job and team. A failure leaves nothing to close. */
    cp_status (*open)(const cp_run_job *job, const cp_team *team, cp_session **session,
                      cp_setup *setup, cp_error *err);
    void (*close)(cp_session *session);

    /* Makes the buffers, and whatever else the case needs. Refusing it is not a failure. If any
     * rank refuses, all go straight to finish. The case lives until then. */
    cp_status (*prepare)(cp_session *session, const cp_case *call, cp_outcome *outcome,
                         cp_error *err);
    /* write() and read() copy from and to host memory, and involve no other rank. */
    cp_status (*write)(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                       const void *data, size_t bytes, cp_error *err);
    cp_status (*read)(cp_session *session, cp_case_buffer buffer, uint64_t offset, void *data,
                      size_t bytes, cp_error *err);
    /* Synchronises the ranks, then makes the call that many times, back to back. *us is the time
     * from then until the last call is complete on this rank. */
    cp_status (*run)(cp_session *session, int calls, double *us, cp_error *err);
    /* Completes the outcome and releases the case. */
    cp_status (*finish)(cp_session *session, cp_outcome *outcome, cp_error *err);

    /* Gives one entry of the profiled traffic of the case just finished, and returns false once
     * index passes the last. It may be NULL. */
    bool (*traffic)(const cp_session *session, size_t index, cp_traffic *traffic);

    /* Times that many of the backend's own steps on fp32, between cases. It may be NULL. */
    cp_status (*time_local)(cp_session *session, cp_local_step step, uint64_t bytes, int calls,
                            double *us, cp_error *err);

    /* Returns how long this rank has so far been ready to run without a CPU. It is NULL if the
     * backend's times do not depend on that. */
    double (*cpu_wait_us)(const cp_session *session);
} cp_backend;

/* A backend that can time its own local steps runs the model's host runtime, and can be probed. */
static inline bool cp_backend_is_on_host(const cp_backend *backend)
{
    return backend->time_local != NULL;
}

/* The one symbol that a module defines. */
__attribute__((visibility("default"))) extern const cp_backend cp_backend_module;

#endif
