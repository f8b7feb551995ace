/* A workload: the collectives that one accelerator takes part in during one step of a job.
 * docs/reference/workloads.md has the file format and the formulas. */
#ifndef COLLPLAN_POLICY_WORKLOAD_WORKLOAD_H
#define COLLPLAN_POLICY_WORKLOAD_WORKLOAD_H

#include "model/step/calls.h"

#define CP_MAX_WORKLOAD_CALLS 4096

typedef struct {
    char name[CP_NAME_SIZE];
    char description[CP_TEXT_SIZE];
    char caveat[CP_TEXT_SIZE]; /* what the reader had to assume or leave out; may be empty */
    cp_workload_call *calls;   /* NULL if they are derived from the recipe */
    size_t count;
    bool logged; /* the counts are those of a whole log or trace */
    int steps;   /* that those cover, if a trace marks them; else 0 */
    cp_recipe recipe;
} cp_workload;

/* Loads a workload. name is a shipped workload, a YAML file or an NCCL debug log. model_set is
 * NULL, or has values such as "experts=256,topk=8" in place of the model's. What the model's file
 * leaves in doubt is in the workload's caveat. On CP_OK the caller calls cp_workload_free(), which
 * also accepts a zeroed workload. */
cp_status cp_workload_read(const char *name, const char *model_set, cp_workload *workload,
                           cp_error *err);
void cp_workload_free(cp_workload *workload);

/* This is the type of cp_workload_read(), and of the reader in trace/trace.h that adds traces. */
typedef cp_status cp_workload_reader(const char *name, const char *model_set, cp_workload *workload,
                                     cp_error *err);

/* Reads an NCCL debug log for cp_workload_read(). The workload must have room for
 * CP_MAX_WORKLOAD_CALLS calls. */
cp_status cp_workload_read_log(const char *path, cp_workload *workload, cp_error *err);

/* Adds "what: count" to the caveat, unless count is 0. */
void cp_workload_note_count(cp_workload *workload, size_t count, const char *what);

/* Sets the strides of a logged workload, given the accelerators in a node of the machine that it
 * ran on, and makes its counts those of one step. */
void cp_workload_settle_log(cp_workload *workload, int node_size, int steps);

#endif
