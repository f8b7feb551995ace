/* One fit of the collectives' model to the published runs of every platform.
 *
 * A parameter has a value for any hardware, one for each class of its owner, and, if software
 * changes it, one for each profile. A prior pulls each towards the value above it, so a platform
 * departs from its class only as far as its own runs demand. */
#ifndef COLLPLAN_MODEL_CALIBRATE_JOINT_JOINT_H
#define COLLPLAN_MODEL_CALIBRATE_JOINT_JOINT_H

#include "model/calibrate/assess.h"

#define CP_MAX_JOINT_PROFILES 48
#define CP_MAX_JOINT_CLASSES 8
#define CP_MAX_JOINT_FOLDS 128

typedef struct {
    cp_observation observation;
    size_t profile; /* which of the problem's profiles it is fitted into */
    size_t fold;    /* rows of one fold are left out together */
    double weight;  /* of its loss */
} cp_joint_row;

typedef struct {
    const cp_joint_row *rows;
    size_t row_count;
    size_t fold_count; /* if it is 1, no row is left out */
    /* These give each profile's name and software, and the hardware whose classes it departs from.
     * Their values are not read. */
    const cp_profile *profiles[CP_MAX_JOINT_PROFILES];
    const cp_hardware *hardware[CP_MAX_JOINT_PROFILES];
    size_t profile_count;
} cp_joint_problem;

/* In a class or a profile, `fitted` marks the values that it holds. It shares the others. A
 * profile also has its errors, its spreads and its coverage. */
typedef struct {
    cp_profile classes[CP_MAX_JOINT_CLASSES]; /* named as cp_hardware_class() names them */
    size_t class_count;
    cp_profile profiles[CP_MAX_JOINT_PROFILES];

    /* The caller supplies this, with an item for each row. A row is predicted by the fit that saw
     * nothing of its fold, or by the only fit if there is one fold. */
    cp_prediction *predictions;
} cp_joint_result;

/* Every fit starts from the parameters' initial values, so the result depends on the rows alone. */
cp_status cp_fit_jointly(const cp_joint_problem *problem, cp_joint_result *result, cp_error *err);

#endif
