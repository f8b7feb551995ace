/* The platform of each row of a batch. That of the options answers the rows that name none, or that
 * name it or one that it extends. */
#ifndef COLLPLAN_API_BATCH_ROW_PLATFORM_H
#define COLLPLAN_API_BATCH_ROW_PLATFORM_H

#include "api/batch/batch.h"
#include "hwdb/platform_match.h"

typedef struct {
    const cp_options *options;
    cp_lease given, named; /* by the options, and by the last row that named another */
    cp_platform_matcher matcher;
} cp_row_platforms;

/* platforms starts zeroed. Whatever the outcome, the caller calls cp_row_platforms_close(). */
cp_status cp_row_platforms_open(const cp_batch_request *request, cp_lease_kind kind,
                                cp_row_platforms *platforms, cp_error *err);
void cp_row_platforms_close(cp_row_platforms *platforms);

/* name may be "". The lease holds its platform until the next call. */
cp_status cp_row_platform(cp_row_platforms *platforms, const char *name, const cp_lease **found,
                          cp_error *err);

#endif
