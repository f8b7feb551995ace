/* The notes in which a table says what made it, and for which platform. */
#ifndef COLLPLAN_POLICY_TABLE_PROVENANCE_H
#define COLLPLAN_POLICY_TABLE_PROVENANCE_H

#include "policy/table/tuning.h"

/* Notes the name and version of this program. */
cp_status cp_table_note_maker(cp_table *table, cp_error *err);

/* Opens the built-in platform that the notes name, with the overrides that they record. origin is
 * as in cp_overrides. *platform is NULL if they name none, or name a file. Otherwise the caller
 * calls cp_platform_free(). */
cp_status cp_table_open_platform(const cp_table *table, const char *origin, cp_platform **platform,
                                 cp_error *err);

/* Does what cp_tuning_init() does. If the table was made for this platform, its notes supply a
 * profile or library that is NULL. The tuning borrows the table. */
cp_status cp_table_tuning(const cp_table *table, const cp_platform *platform, const char *profile,
                          const char *library, cp_tuning *tuning, cp_error *err);

#endif
