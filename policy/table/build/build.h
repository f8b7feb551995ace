/* Builds the whole table of a platform: its bands, and the notes that say how it was made. The same
 * request always gives the same bytes. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_BUILD_H
#define COLLPLAN_POLICY_TABLE_BUILD_BUILD_H

#include "policy/table/build/gain.h"

/* Only the first two members are required, and the others may be left zero. All are borrowed. */
typedef struct {
    const cp_platform *platform;
    const char *platform_name; /* the name, alias or path that cp_platform_open() was given */
    cp_overrides overrides;    /* the overrides that cp_platform_open() was given */
    const char *profile, *library;
    const char *settings; /* with NULL, any that all the measurements share */

    const cp_baseline *baseline; /* NULL is what the platform runs out of the box */
    const char *nodes;    /* where to override, such as "2,4,16-32"; NULL is up to 4,096 hosts */
    const double *margin; /* as in cp_tuning_set_margin(); NULL is the model's error */
    bool measured_only;   /* no margin is enough, so only the measurements below override */

    /* With NULL, no rules apply. cp_rules_load(NULL, ...) gives the default ones. The job that they
     * test is spelt as policy/job.h describes. */
    const cp_rules *rules;
    const char *framework, *dtype;
    const char *const *traits;
    size_t trait_count;

    /* Winners among these rows override the model. The table's notes name the rows' files. */
    const cp_measurement_set *measurements;
    const char *const *measurement_files;
    size_t measurement_file_count;
    const double *noise; /* the lead that a measured winner needs; NULL is 2% */

    cp_warnings warnings;
} cp_table_request;

typedef struct {
    cp_table_gain gains[CP_TUNED_COLLECTIVES];
    size_t overruled; /* the number of sizes at which measurements overruled the model */
} cp_table_summary;

/* On CP_OK the caller calls cp_table_free(). summary may be NULL. */
cp_status cp_table_build(const cp_table_request *request, cp_table *table,
                         cp_table_summary *summary, cp_error *err);

#endif
