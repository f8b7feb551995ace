/* The transport profiler: where one rank's time goes in a collective call.
 *
 * Every moment of a sampled call is charged to one phase, so the phases add up to the call. Calls
 * come in runs. A case's profile is that of its longest run, and among those of its fastest, so it
 * leaves out the first call's one-off costs as the reported minimum does. */
#ifndef COLLPLAN_EXEC_PROFILER_PROFILER_H
#define COLLPLAN_EXEC_PROFILER_PROFILER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

#define CP_MAX_TRACE_SPANS 2048

typedef enum {
    CP_PHASE_REGISTRATION, /* finding or making registrations */
    CP_PHASE_CONTROL,      /* telling senders where data may go, and waiting to be told */
    CP_PHASE_DATA,         /* posting data, and waiting for it to leave or arrive */
    CP_PHASE_REDUCTION,    /* adding and copying locally */
    CP_PHASE_COUNT
} cp_phase_kind;

const char *cp_phase_name(cp_phase_kind phase);

typedef enum {
    CP_SPAN_CALL,
    CP_SPAN_SEND,
    CP_SPAN_RECEIVE,
    CP_SPAN_REDUCE,
    CP_SPAN_COPY
} cp_trace_span_kind;

/* One step of a call. */
typedef struct {
    cp_trace_span_kind kind;
    int lane, peer; /* peer is -1 for a local step */
    uint64_t bytes;
    double start_us, end_us; /* from the start of the run */
} cp_trace_span;

typedef struct {
    int samples;                     /* sampled calls; 0 if there is no profile */
    double phase_us[CP_PHASE_COUNT]; /* mean of a call */
    double first_registration_us;    /* in the case's first sampled call */
    double *sent_bytes;              /* mean of a call, at [peer * rails + rail] */
    cp_trace_span *spans;            /* of the last sampled call, up to CP_MAX_TRACE_SPANS */
    size_t span_count;
} cp_rank_profile;

typedef struct cp_profiler cp_profiler;

/* Makes a profiler that samples the last call of each run, and before that one call in `every`. */
cp_status cp_profiler_create(int ranks, int rails, int every, cp_profiler **profiler,
                             cp_error *err);
void cp_profiler_free(cp_profiler *profiler);

void cp_profiler_begin_case(cp_profiler *profiler);
void cp_profiler_begin_run(cp_profiler *profiler, int calls);
/* Returns whether this call is sampled. The next four functions are only for calls that are. */
bool cp_profiler_begin_call(cp_profiler *profiler);

/* Charges the time since the last charge to the phase. */
void cp_profiler_charge(cp_profiler *profiler, cp_phase_kind phase);
void cp_profiler_count(cp_profiler *profiler, int peer, int rail, uint64_t bytes);
/* Adds a span that ends at the last charge. Its start is a time from cp_profiler_mark(). */
void cp_profiler_span(cp_profiler *profiler, cp_trace_span span);
void cp_profiler_end_call(cp_profiler *profiler);

void cp_profiler_end_run(cp_profiler *profiler);

/* Returns the time of the last charge, from the start of the run. */
double cp_profiler_mark(const cp_profiler *profiler);

/* Returns the case's profile so far. It lives until the next run or case begins. */
const cp_rank_profile *cp_profiler_result(const cp_profiler *profiler);

#endif
