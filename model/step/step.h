/* The time and the peak memory of one training step. docs/reference/step-model.md explains the
 * model.
 *
 * Open a predictor for a platform, and ask it about any number of recipes. Memory needs no
 * collective priced. The predictor keeps the prices of
 * collectives, so the layouts of a search pay for each only once. */
#ifndef COLLPLAN_MODEL_STEP_STEP_H
#define COLLPLAN_MODEL_STEP_STEP_H

#include "model/step/pricer.h"

/* The terms add up to the step, as the stage that sets its pace spends it. Those of communication
 * are the exposed part only. */
typedef enum {
    CP_STEP_MATMULS,
    CP_STEP_ATTENTION,
    CP_STEP_MEMORY_TRAFFIC,
    CP_STEP_RECOMPUTATION,
    CP_STEP_LAUNCH, /* the accelerator waits for the host */
    CP_STEP_OPTIMIZER,
    CP_STEP_BUBBLE, /* the pipeline fills and drains */
    CP_STEP_TP,     /* this and all later terms are communication */
    CP_STEP_CP,
    CP_STEP_EP,
    CP_STEP_PP,
    CP_STEP_DP,
    CP_STEP_TERM_COUNT
} cp_step_term;

typedef enum {
    CP_MEMORY_WEIGHTS,
    CP_MEMORY_GRADIENTS,
    CP_MEMORY_OPTIMIZER,
    CP_MEMORY_ACTIVATIONS,
    CP_MEMORY_LOGITS,
    CP_MEMORY_BUFFERS, /* gathered layers, workspaces and what the allocator holds back */
    CP_MEMORY_PART_COUNT
} cp_memory_part;

extern const char *const cp_step_term_names[CP_STEP_TERM_COUNT];
extern const char *const cp_memory_part_names[CP_MEMORY_PART_COUNT];

/* The peak of the fullest accelerator. */
typedef struct {
    double bytes, low_bytes, high_bytes;
    double parts[CP_MEMORY_PART_COUNT]; /* they add up to bytes */
    int stage;                          /* of the pipeline, from 0 */
    double capacity;                    /* infinite if the platform does not state it */
    bool fits;                          /* bytes is within the capacity */
} cp_step_memory;

typedef struct {
    cp_arrangement arranged;
    double us, low_us, high_us; /* meant to hold nine real runs in ten */
    double terms[CP_STEP_TERM_COUNT];
    /* This is all the stage's communication, hidden or not, as if its calls ran one after
     * another. */
    double communication_us;
    double tokens_per_s; /* of the whole job */
    /* The model's operations leave out recomputation and the masked half of attention. The
     * utilisation is their share of the datasheet's rate at the recipe's precision. */
    double model_flops, mfu;
    cp_step_memory memory;
    cp_basis basis;
    char profile[CP_NAME_SIZE]; /* the stack whose fit was used, or "any" */
    char note[256];             /* why the basis is not calibrated, or "" */
} cp_step_prediction;

typedef struct cp_step_predictor cp_step_predictor;

/* job gives the platform, the profile of its collectives and NCCL's settings; its shape is not
 * read. library is what it was made with. The query says how each collective's candidate is chosen,
 * and its collective and size are not read. The predictor borrows all three, and serves one thread.
 */
cp_status cp_step_predictor_open(const cp_comm *job, const char *library, const cp_query *query,
                                 cp_step_predictor **predictor, cp_error *err);
void cp_step_predictor_close(cp_step_predictor *predictor);

/* Goes on with another job, as cp_call_pricer_move() does. */
cp_status cp_step_predictor_move(cp_step_predictor *predictor, const cp_comm *job,
                                 const cp_query *query, cp_error *err);

/* Returns the predictor's own pricer, for a caller that wants the same calls priced. */
cp_call_pricer *cp_step_predictor_pricer(const cp_step_predictor *predictor);

/* Fails if no layout of the recipe can be predicted: it is not for training, or the platform states
 * no rate for its precision. */
cp_status cp_step_check(const cp_step_predictor *predictor, const cp_recipe *recipe, cp_error *err);

/* The accelerators fill whole nodes or part of one. Both functions fail as cp_step_check() and
 * cp_recipe_arrange() do. A recipe that does not fit in memory is still answered. */
cp_status cp_step_predict_memory(cp_step_predictor *predictor, const cp_recipe *recipe,
                                 int accelerators, cp_step_memory *memory, cp_error *err);
cp_status cp_step_predict(cp_step_predictor *predictor, const cp_recipe *recipe, int accelerators,
                          cp_step_prediction *prediction, cp_error *err);

#endif
