/* The step model's profiles, one for each stack.
 *
 * The shipped ones, in hwdb/profiles/step/, form a tree: "any", then a library that stacks share,
 * a stack, and its versions. Each states only what was fitted for it, and takes the rest from its
 * parent. A platform file's own, in its "step" section, state every value. */
#ifndef COLLPLAN_MODEL_STEP_PROFILES_H
#define COLLPLAN_MODEL_STEP_PROFILES_H

#include "model/step/demand.h"

#define CP_STEP_SECTION "step"
#define CP_MAX_STEP_PROFILES 64

/* The quantities whose extents a profile records. */
enum {
    CP_STEP_SM,
    CP_STEP_BITS, /* of the matmuls */
    CP_STEP_ACCELERATORS,
    CP_STEP_HIDDEN,
    CP_STEP_SEQUENCE,
    CP_STEP_TP_DEGREE,
    CP_STEP_PP_DEGREE,
    CP_STEP_EP_DEGREE,
    CP_STEP_DIMENSION_COUNT
};

extern const char *const cp_step_dimensions[CP_STEP_DIMENSION_COUNT];

void cp_step_coordinates(const cp_recipe *recipe, const cp_step_demand *demand,
                         double coordinates[CP_STEP_DIMENSION_COUNT]);

typedef struct {
    char name[CP_NAME_SIZE], parent[CP_NAME_SIZE];
    char platforms[CP_TEXT_SIZE]; /* where a shipped one's runs were made, divided by ", " */
    bool own;                     /* it is the platform's, not a shipped one */
    bool borrowed;                /* it is the platform's, but the hardware has changed since */
    int rows;                     /* the timed runs behind it */
    double values[CP_STEP_PARAMETER_COUNT];
    bool fitted[CP_STEP_PARAMETER_COUNT];
    cp_accuracy error, held_out_error; /* of times; the latter is 0 if unknown */
    cp_interval extents[CP_STEP_DIMENSION_COUNT];
} cp_step_profile;

/* Shipped profiles come first, each after its parent. The platform's own are in the order of their
 * calibration. */
typedef struct {
    cp_step_profile items[CP_MAX_STEP_PROFILES];
    size_t count;
    char fitted_to[CP_TEXT_SIZE]; /* the files behind the platform's own */
} cp_step_profiles;

cp_status cp_step_profiles_load(const cp_platform *platform, cp_step_profiles *profiles,
                                cp_error *err);

/* Replaces the own profiles among loaded ones with those of a platform. */
cp_status cp_step_profiles_load_own(const cp_platform *platform, cp_step_profiles *profiles,
                                    cp_error *err);

/* Fails if the platform has a "step" section that cannot be read. Opening a platform does not check
 * that. */
cp_status cp_step_check_section(const cp_platform *platform, cp_error *err);

/* Returns the profile of a name among the platform's own or the shipped ones, or NULL. */
const cp_step_profile *cp_step_profile_named(const cp_step_profiles *profiles, const char *name,
                                             bool own);

/* Returns the stack's profile or that of its nearest version, with the platform's own before the
 * shipped ones. Without a version it takes the newest, and for an unknown stack "any". */
const cp_step_profile *cp_step_profile_for(const cp_step_profiles *profiles, const cp_stack *stack);
const cp_step_profile *cp_step_shipped_profile_for(const cp_step_profiles *profiles,
                                                   const cp_stack *stack);

/* Writes a platform file that is platform plus the own profiles, which replace any that it had.
 * path may be the platform's own file. */
cp_status cp_step_profiles_save(const cp_platform *platform, const cp_step_profiles *profiles,
                                const char *path, cp_error *err);

/* Writes profiles that are not own as the file that is shipped. */
cp_status cp_step_profiles_save_shipped(const cp_step_profiles *profiles, const char *path,
                                        cp_error *err);

#endif
