/* A training job on one platform or several, and the rows that answer it. */
#ifndef COLLPLAN_API_STEP_H
#define COLLPLAN_API_STEP_H

#include "api/context.h"
#include "base/output/output.h"
#include "policy/whatif/side.h"

typedef struct {
    cp_workload workload;
    cp_side *sides; /* in the order of the option `platform` */
    size_t count;
    const char *table_name; /* of the tuner table that the job follows, or NULL */
} cp_step_study;

/* Fails if the request is bad or no side has an answer. Whatever the outcome, the caller calls
 * cp_step_study_free(). */
cp_status cp_step_study_open(cp_context *context, const cp_options *options, cp_step_study *study,
                             cp_error *err);
void cp_step_study_free(cp_step_study *study);

/* Fails with the first refusal, if any side has no answer. */
cp_status cp_step_study_check(const cp_step_study *study, cp_error *err);

/* Writes a row for each side, or if ranked is set for each layout of its ranking, to the list
 * called key. A side without an answer has one row, with the reason in its note. */
void cp_write_steps(cp_output *out, const char *key, const cp_side *sides, size_t count,
                    bool ranked);

/* Returns "yes", "only just" or "no", or NULL if the platform does not state its memory. */
const char *cp_fits_word(const cp_step_memory *memory);

#endif
