/* The unknowns of a joint fit, and which of them each row reads. It is private to this folder. */
#ifndef COLLPLAN_MODEL_CALIBRATE_JOINT_LEVELS_H
#define COLLPLAN_MODEL_CALIBRATE_JOINT_LEVELS_H

#include "model/calibrate/joint/joint.h"

/* A level is a class or a profile. The classes come first, and the first class is "any". */
#define CP_MAX_LEVELS (CP_MAX_JOINT_CLASSES + CP_MAX_JOINT_PROFILES)
#define CP_MAX_VIEWS (2 * CP_MAX_JOINT_PROFILES)

/* A profile on one combination of classes. A platform that extends another and changes its
 * accelerator has a view of its own. */
typedef struct {
    size_t profile;
    size_t accelerator, network; /* their classes, or 0 for none */
} cp_view;

typedef struct {
    const cp_joint_problem *problem;
    const char *class_names[CP_MAX_JOINT_CLASSES];
    size_t class_count;
    cp_view homes[CP_MAX_JOINT_PROFILES]; /* each profile on its own hardware */
    cp_view views[CP_MAX_VIEWS];
    size_t view_count;

    /* Each of these has an item for each row. */
    size_t *view_of;
    bool (*reads)[CP_MAX_PARAMETERS]; /* the parameters that its time can depend on */
} cp_joint_levels;

/* The values at every level. One that is not held follows the level above. */
typedef struct {
    double values[CP_MAX_LEVELS][CP_MAX_PARAMETERS];
    bool held[CP_MAX_LEVELS][CP_MAX_PARAMETERS];
} cp_level_values;

/* Whatever the outcome, the caller calls cp_levels_free(). */
cp_status cp_levels_init(const cp_joint_problem *problem, cp_joint_levels *levels, cp_error *err);
void cp_levels_free(cp_joint_levels *levels);

static inline size_t cp_level_of_profile(size_t profile)
{
    return CP_MAX_JOINT_CLASSES + profile;
}

/* Returns the class whose value of a parameter a view has, unless its profile holds one. */
size_t cp_class_of(const cp_view *view, size_t parameter);

/* Returns the nearest level above a view's profile that holds a parameter. */
size_t cp_shared_level(const cp_level_values *at, const cp_view *view, size_t parameter);

/* Returns the level from which a view takes a parameter. */
size_t cp_level_for(const cp_level_values *at, const cp_view *view, size_t parameter);

/* Gives a profile the values that a view's rows are predicted with. */
void cp_view_values(const cp_level_values *at, const cp_view *view, cp_profile *profile);

/* Sets every level to the initial values, and holds none. */
void cp_level_values_start(cp_level_values *at);

#endif
