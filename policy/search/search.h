/* Ranks the layouts of a model on a job's accelerators. docs/step.md says which are valid. */
#ifndef COLLPLAN_POLICY_SEARCH_SEARCH_H
#define COLLPLAN_POLICY_SEARCH_SEARCH_H

#include "model/step/step.h"
#include "policy/workload/step.h"

/* Layouts whose predicted steps are closer than this share are a tie. In published sweeps the model
 * puts such pairs in the wrong order too often; docs/accuracy.md has the figures. */
#define CP_LAYOUT_TIE 0.10

typedef enum {
    CP_ROOM_AMPLE, /* even the top of the memory's range fits */
    CP_ROOM_TIGHT, /* the prediction fits, but the top of its range does not */
    CP_ROOM_NONE,
    CP_ROOM_UNKNOWN /* the platform does not state its memory */
} cp_room;

cp_room cp_room_of(const cp_step_memory *memory);

/* Returns why no run supports the prediction of this layout, or "" if runs do. */
const char *cp_layout_doubt(const cp_step_prediction *step);

typedef struct {
    cp_step_prediction step; /* only its arrangement is set, unless the ranking is by step */
    int micro_batch;

    /* Only cp_layouts_rank() sets these. */
    cp_workload_step_time communication;
    double state_bytes;
} cp_ranked_layout;

typedef struct {
    cp_ranked_layout *items; /* fastest first; the caller frees it */
    size_t count;
    size_t too_large; /* how many other valid layouts do not fit in memory */
    size_t ties;      /* how many of the first are tied with the fastest, itself included */
    bool brief;       /* it was made by cp_layouts_rank() */
    bool by_step;     /* otherwise by the time of communication */
} cp_ranking;

/* Ranks every valid layout that fits by the time of its step, and fails if there is none. fixed is
 * NULL, or a list such as "tp=8,recompute=none" of the keys that must not vary. The other arguments
 * are those of cp_workload_step_price(). */
cp_status cp_layouts_search(const cp_workload *workload, const char *fixed, const cp_comm *job,
                            const char *library, const cp_query *query, cp_ranking *ranking,
                            cp_error *err);

/* Makes a shorter ranking, with the communication of each layout. It has one item for each tp, pp,
 * ep and sharding of none, optimizer or fsdp, at the workload's cp and at the best interleaving,
 * recomputation and micro-batch. Where the step cannot be predicted, as in decode, it ranks by
 * communication, and a layout fits if its state does. */
cp_status cp_layouts_rank(const cp_workload *workload, const cp_comm *job, const char *library,
                          const cp_query *query, cp_ranking *ranking, cp_error *err);

cp_layout_text cp_format_ranked(const cp_ranked_layout *ranked);

/* Returns the recipe with a ranked layout in place of its own. */
cp_recipe cp_recipe_laid_out(const cp_recipe *recipe, const cp_ranked_layout *ranked);

/* Returns the fastest layout with ample memory, which if covered is set must also be free of
 * cp_layout_doubt(). Returns NULL if there is none. */
const cp_ranked_layout *cp_fastest_safe_layout(const cp_ranking *ranking, bool covered);

/* Returns the bytes of memory that one accelerator has, or infinity if the platform does not state
 * it. */
double cp_accelerator_memory(const cp_hardware *hardware);

#endif
