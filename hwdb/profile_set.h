/* The profiles of a model other than the collectives', such as one profile for each MoE kernel.
 *
 * They have a section of their own in a platform file, which only that model reads:
 *
 *     moe:
 *       fitted_on: {accelerator.sm: 90}
 *       fitted_to: moe.csv
 *       held_out_error: {median: 7%, p90: 30%}
 *       profiles:
 *         NAME: ...
 *
 * Each profile is written as those of the collectives are. A new model supplies a schema, and adds
 * its section's name to the keys in hwdb/loader/platform.c. */
#ifndef COLLPLAN_HWDB_PROFILE_SET_H
#define COLLPLAN_HWDB_PROFILE_SET_H

#include "hwdb/platform.h"

typedef struct {
    const char *section;
    cp_profile_schema profile;
    /* These are the keys of the figures that the model reads, such as "accelerator.sm". */
    const char *const *hardware_keys;
    size_t hardware_key_count;
} cp_profile_set_schema;

/* What all the profiles of a set have in common. */
typedef struct {
    cp_hardware fitted_on; /* only the schema's figures; the rest are zero */
    char fitted_to[CP_TEXT_SIZE];
    cp_accuracy held_out_error;
} cp_profile_set;

/* Returns the section of the platform's own file, or else of the nearest file that it extends. The
 * result is NULL if none has one. */
const cp_yaml *cp_platform_section(const cp_platform *platform, const char *name);

/* Receives one profile, which lasts only for the call. The reader adds the location to an error. */
typedef cp_status (*cp_profile_visitor)(void *context, const cp_profile *profile, cp_error *err);

/* Reads a section, and hands each of its profiles to visit in the order of the file. */
cp_status cp_profile_set_read(const cp_yaml *section, const cp_profile_set_schema *schema,
                              cp_profile_visitor visit, void *context, cp_profile_set *set,
                              cp_error *err);

/* Writes a platform file as cp_platform_save() does, but replaces the schema's whole section. The
 * section records the platform's own figures, so set->fitted_on is not read, and profiles that
 * were fitted on other hardware must be marked as borrowed. */
cp_status cp_platform_save_set(const cp_platform *platform, const cp_profile_set_schema *schema,
                               const cp_profile_set *set, const cp_profile *profiles, size_t count,
                               const char *path, cp_error *err);

/* Writes a file that is the section alone, for profiles that belong to no one platform. */
cp_status cp_profile_set_save(const cp_profile_set_schema *schema, const cp_profile_set *set,
                              const cp_profile *profiles, size_t count, const char *path,
                              cp_error *err);

#endif
