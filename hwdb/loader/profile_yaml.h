/* A profile as it stands in a platform file. Private to hwdb/. */
#ifndef COLLPLAN_HWDB_LOADER_PROFILE_YAML_H
#define COLLPLAN_HWDB_LOADER_PROFILE_YAML_H

#include <stdio.h>

#include "base/yaml/yaml.h"
#include "hwdb/profile.h"

/* Makes a profile of the schema's initial values. */
void cp_profile_start(cp_profile *profile, const char *name, const cp_profile_schema *schema);

/* Reads one entry of "profiles". */
cp_status cp_profile_read(const cp_yaml *node, const cp_profile_schema *schema, cp_profile *profile,
                          cp_error *err);

/* Writes the value of such an entry as a block, without indentation. */
void cp_profile_write(FILE *out, const cp_profile *profile, const cp_profile_schema *schema);

/* Finds the parameter called name and reads its value, with its unit and within its bounds. */
cp_status cp_parameter_parse(const cp_profile_schema *schema, const char *name, const char *text,
                             size_t *index, double *value, cp_error *err);

#endif
