/* A layout as the settings of the trainers that users launch. */
#ifndef COLLPLAN_POLICY_SEARCH_LAUNCH_H
#define COLLPLAN_POLICY_SEARCH_LAUNCH_H

#include "policy/search/search.h"

typedef enum {
    CP_MEGATRON,
    CP_TORCHTITAN,
    CP_TRAINER_COUNT
} cp_trainer;

/* Each name has the version whose source the settings follow. */
extern const char *const cp_trainer_names[CP_TRAINER_COUNT];

typedef struct {
    char flags[4096];     /* for a shell; empty if there is an obstacle */
    char caveats[1024];   /* whole sentences on where the run will differ from the prediction */
    const char *obstacle; /* why the trainer cannot express the layout, or NULL */
} cp_trainer_settings;

/* The recipe gives the model, the batch and the precision, and the ranked layout the rest. */
cp_trainer_settings cp_trainer_settings_of(cp_trainer trainer, const cp_recipe *recipe,
                                           const cp_ranked_layout *ranked);

/* Returns the fastest layout that the trainer can express, or NULL. */
const cp_ranked_layout *cp_fastest_for_trainer(cp_trainer trainer, const cp_recipe *recipe,
                                               const cp_ranking *ranking);

#endif
