/* Gathers the profiles of a whole job on rank 0, and writes them as JSON and as a Perfetto
 * trace. */
#ifndef COLLPLAN_EXEC_PROFILER_WRITER_H
#define COLLPLAN_EXEC_PROFILER_WRITER_H

#include "exec/backend.h"
#include "exec/profiler/profiler.h"

typedef struct cp_profile_writer cp_profile_writer;

/* Every rank calls each function in this file. Rank 0's paths decide what is written, and "" stands
 * for no file; if both are "", *writer is NULL. The files are written at once, so that a bad path
 * fails early. The writer borrows team and the paths. */
cp_status cp_profile_writer_open(const cp_team *team, const cp_setup *setup, const char *json_path,
                                 const char *trace_path, cp_profile_writer **writer, cp_error *err);

/* Adds a case, and from time to time writes the files again. */
cp_status cp_profile_writer_add(cp_profile_writer *writer, const cp_case *call,
                                const cp_choice *ran, const cp_rank_profile *profile,
                                cp_error *err);

/* Writes what is left to write, without waiting for other ranks, and frees the writer, which may be
 * NULL. */
cp_status cp_profile_writer_close(cp_profile_writer *writer, cp_error *err);

#endif
