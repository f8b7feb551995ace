/* The settings that are worth a trial, and what each costs. */
#ifndef COLLPLAN_POLICY_TUNE_VARIANTS_H
#define COLLPLAN_POLICY_TUNE_VARIANTS_H

#include "policy/tune/setup.h"

typedef struct {
    cp_variant items[CP_MAX_VARIANTS];
    size_t count;
} cp_variants;

/* Adds each variant that changes one thing in a setup. */
void cp_add_neighbours(const cp_tune_setup *setup, cp_variants *variants);

/* Adds the settings of some rows, where they are a change that could be recommended for the job. */
void cp_add_variants_of(const cp_tune_setup *setup, const cp_points *rows, cp_variants *variants);

/* Whether a KEY=VALUE is an environment variable, which a shell can export. */
bool cp_setting_is_variable(const char *setting);

/* What a change takes from each GPU. Both may be negative. */
typedef struct {
    int sms;      /* while a collective runs */
    double bytes; /* an estimate, over all the job's communicators */
} cp_setup_cost;

cp_setup_cost cp_cost_between(const cp_tune_setup *before, const cp_tune_setup *after);

#endif
