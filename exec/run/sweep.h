/* Turns a request for a sweep into the list of cases to run. */
#ifndef COLLPLAN_EXEC_RUN_SWEEP_H
#define COLLPLAN_EXEC_RUN_SWEEP_H

#include "exec/backend.h"
#include "model/predict.h"

typedef enum {
    CP_SWEEP_ONE,     /* the choice as given */
    CP_SWEEP_ALL,     /* every choice of the backend that agrees with what the given one fixes */
    CP_SWEEP_PLANNED, /* at each size, what the model picks among the backend's choices */
    CP_SWEEP_TABLE    /* the library's default, and then its picks with the job's table */
} cp_sweep_kind;

typedef struct {
    const cp_backend *backend;
    const cp_run_job *job;
    unsigned collectives; /* bit per cp_collective */
    uint64_t min_bytes, max_bytes;
    int factor;
    cp_element element;
    int root;
    bool in_place; /* for the collectives that can be in place */

    cp_sweep_kind kind;
    cp_choice choice;
    cp_query query; /* for CP_SWEEP_PLANNED: the pick, protocol, channels and filter */
} cp_sweep_request;

/* Sets the kind, the choice and the query from names, any of which may be NULL. algorithm is also
 * "all", "best", "nccl" or "default", and channels may be CP_CHANNELS_UNSET. */
cp_status cp_sweep_choose(const char *algorithm, const char *protocol, int channels,
                          cp_sweep_request *request, cp_error *err);

typedef struct {
    char text[80];
} cp_choice_name;

/* Names a choice, such as "ring/ll128/16", "tree", "default", "table" or "default+symmetric". */
cp_choice_name cp_choice_name_of(const cp_choice *choice);

bool cp_can_be_in_place(cp_collective collective);

/* Adjacent cases with the same collective and series differ only in size, or in what was
 * planned. */
typedef struct {
    cp_case call;
    cp_choice_name series;
} cp_sweep_case;

typedef struct {
    cp_sweep_case *cases;
    size_t count, capacity;
} cp_sweep;

/* comm may be NULL unless the sweep is planned. A sweep without cases is an error. Whatever the
 * outcome, the caller calls cp_sweep_free(). */
cp_status cp_sweep_init(const cp_sweep_request *request, int ranks, const cp_comm *comm,
                        cp_sweep *sweep, cp_error *err);
void cp_sweep_free(cp_sweep *sweep);

#endif
