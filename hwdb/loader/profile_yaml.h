/* Reads and writes the profiles of every model as YAML. It is private to hwdb/. */
#ifndef COLLPLAN_HWDB_LOADER_PROFILE_YAML_H
#define COLLPLAN_HWDB_LOADER_PROFILE_YAML_H

#include <stdio.h>

#include "base/yaml/yaml.h"
#include "hwdb/profile_set.h"

/* Makes a profile of the schema's initial values. */
void cp_profile_start(cp_profile *profile, const char *name, const cp_profile_schema *schema);

/* Reads one entry of a "profiles" map. */
cp_status cp_profile_read(const cp_yaml *node, const cp_profile_schema *schema, cp_profile *profile,
                          cp_error *err);

/* Writes the value of an entry of a "profiles" map as a block, with indent before each line. */
void cp_profile_write(FILE *out, const char *indent, const cp_profile *profile,
                      const cp_profile_schema *schema);

/* Reads the "fitted" and "inherited" maps of a node over a profile's values. */
cp_status cp_profile_read_values(const cp_yaml *node, const cp_profile_schema *schema,
                                 cp_profile *profile, cp_error *err);

/* Writes the "fitted" map, or else the "inherited" one. */
void cp_profile_write_values(FILE *out, const char *indent, const cp_profile *profile,
                             const cp_profile_schema *schema, bool fitted);

/* Writes the section that cp_platform_save_set() saves, as a block without indentation. */
void cp_profile_set_write(FILE *out, const cp_platform *platform,
                          const cp_profile_set_schema *schema, const cp_profile_set *set,
                          const cp_profile *profiles, size_t count);

/* These read and write a value such as {median: 3%, p90: 9%}. One of zeros is not written. */
cp_status cp_accuracy_read(const cp_yaml *node, cp_accuracy *accuracy, cp_error *err);
void cp_accuracy_write(FILE *out, const char *indent, const char *key, cp_accuracy accuracy);

/* Finds the parameter called name and reads its value, with its unit and within its bounds. */
cp_status cp_parameter_parse(const cp_profile_schema *schema, const char *name, const char *text,
                             size_t *index, double *value, cp_error *err);

#endif
