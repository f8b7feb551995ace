/* The figures of the file that is being written, each with its source. Private to this folder. */
#ifndef COLLPLAN_HWDB_IMPORT_DRAFT_H
#define COLLPLAN_HWDB_IMPORT_DRAFT_H

#include "hwdb/import/survey.h"
#include "hwdb/loader/keys.h"

typedef struct {
    cp_hardware hardware; /* of the figures so far */
    struct {
        char value[CP_VALUE_SIZE]; /* empty: left to its default */
        char source[CP_VALUE_SIZE];
    } figures[CP_KEY_COUNT];
} cp_platform_draft;

/* States a figure, in place of any earlier one. */
cp_status cp_platform_draft_state(cp_platform_draft *draft, const char *key, const char *value,
                                  const char *source, cp_error *err);

/* Adds what the survey says, and an assumption for each further figure that a platform needs.
 * Figures that the draft already has are kept, and built on. */
void cp_platform_draft_complete(cp_platform_draft *draft, const cp_survey *survey);

#endif
