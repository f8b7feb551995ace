/* The values of parameters that platforms share, because they belong to a generation of GPU or to a
 * kind of network. One fit to all published runs writes them to hwdb/profiles/shared/.
 *
 * A profile takes a value that it does not state from its hardware's class, or else from the class
 * "any", or else from the parameter's initial value. */
#ifndef COLLPLAN_HWDB_SHARED_VALUES_H
#define COLLPLAN_HWDB_SHARED_VALUES_H

#include "hwdb/platform.h"

/* Returns the class, such as "hopper" or "efa", whose values an owner's parameters have on this
 * hardware. The result is NULL if there is none. */
const char *cp_hardware_class(const cp_hardware *hardware, cp_owner owner);

/* Writes the value of each of the schema's parameters on this hardware. */
cp_status cp_shared_values(const cp_hardware *hardware, const cp_profile_schema *schema,
                           double *values, cp_error *err);

/* Writes a class's file, with the values that the profile marks as fitted. */
cp_status cp_shared_values_save(const cp_profile *profile, const cp_profile_schema *schema,
                                const char *path, cp_error *err);

#endif
