/* How the readers add to a job's traces. Each finds an item, or adds it, and gives its index.
 * Private to this folder. */
#ifndef COLLPLAN_HWDB_TRACES_STORE_H
#define COLLPLAN_HWDB_TRACES_STORE_H

#include "hwdb/traces/trace.h"

#define CP_MAX_TRACE_GROUPS 65536
#define CP_MAX_TRACE_SEQUENCE (INT64_C(1) << 53)
#define CP_MAX_TRACE_US 1e12

/* A process is known by a host, which may be empty, and two numbers of the reader's choosing. */
cp_status cp_traces_process(cp_traces *traces, const char *path, const char *host, int number,
                            int other, int *index, cp_error *err);

/* A group is known by its name and its first rank, as the parts of a split group may share a name.
 * Fails if another trace gave it another size. */
cp_status cp_traces_group(cp_traces *traces, const cp_trace_group *group, int *index,
                          cp_error *err);

cp_status cp_traces_member(cp_traces *traces, int process, int group, int *index, cp_error *err);

/* Counts one rank's call, of the kind that like describes. us is NaN if it was not timed. */
cp_status cp_traces_count(cp_traces *traces, const cp_trace_kind *like, double us, int *kind,
                          cp_error *err);

/* Keeps a call if it falls in the sample, which the low 32 bits of its sequence decide. */
cp_status cp_traces_sample(cp_traces *traces, cp_trace_call call, cp_error *err);

/* Returns the series of a group's calls. A trace may number each collective apart from the others,
 * or pass CP_COLLECTIVE_COUNT to number them together. */
static inline int cp_trace_series(int group, cp_collective collective)
{
    return group * (CP_COLLECTIVE_COUNT + 1) + (int)collective;
}

/* Each format's reader. */
cp_status cp_read_kineto(const cp_trace_file *file, cp_traces *traces, cp_error *err);
cp_status cp_read_flight_dump(const cp_trace_file *file, cp_traces *traces, cp_error *err);
cp_status cp_read_inspector(const cp_trace_file *file, cp_traces *traces, cp_error *err);

#endif
