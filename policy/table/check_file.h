/* Runs every check on a table's file: its text, its digest, its bands and its picks. */
#ifndef COLLPLAN_POLICY_TABLE_CHECK_FILE_H
#define COLLPLAN_POLICY_TABLE_CHECK_FILE_H

#include "policy/table/findings.h"
#include "policy/table/table.h"

/* Only the path is required, and the other members may be left zero. */
typedef struct {
    const char *path;
    bool reseal; /* accept any digest, and write the right one if nothing else is wrong */

    /* Picks must be able to run here. What is NULL is taken from the table's notes. */
    const cp_platform *platform;
    const char *profile, *library;

    /* Messages use these for the caller's ways of giving a platform and overrides. */
    const char *platform_label, *override_origin;
    cp_warnings warnings;
} cp_table_check_request;

/* Faults in the table go into findings, which starts zeroed, and are no failure. It fails if the
 * file is no table at all, or if the request is wrong. On CP_OK *table has the sound parts, and the
 * caller calls cp_table_free(). */
cp_status cp_table_check_file(const cp_table_check_request *request, cp_table *table,
                              cp_findings *findings, cp_error *err);

#endif
