/* The two forms in which a case's profile is written. */
#ifndef COLLPLAN_EXEC_PROFILER_DOCUMENTS_H
#define COLLPLAN_EXEC_PROFILER_DOCUMENTS_H

#include <jansson.h>

#include "exec/backend.h"
#include "exec/profiler/profiler.h"

/* One rank's profile, as it is sent to rank 0. */
typedef struct {
    int samples;
    double phase_us[CP_PHASE_COUNT], first_registration_us;
    size_t traffic_count, span_count;
    bool cut_short; /* there was more traffic than is listed */
} cp_profile_summary;

typedef struct {
    const cp_case *call;
    const cp_choice *ran;
    int ranks;
    const cp_profile_summary *summaries; /* by rank */
    const cp_traffic *traffic;           /* a row of traffic_stride for each rank */
    const cp_trace_span *spans;          /* a row of span_stride for each rank */
    size_t traffic_stride, span_stride;
} cp_job_profile;

/* Makes the JSON object of one case. It returns NULL if memory runs out. */
json_t *cp_profile_json(const cp_job_profile *profile);

/* These append events in Chrome's trace format, and return false if memory runs out. The case
 * starts at *clock_us, which moves past it. */
bool cp_profile_trace(const cp_job_profile *profile, double *clock_us, json_t *events);
bool cp_profile_name_tracks(int ranks, json_t *events);

#endif
