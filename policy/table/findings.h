/* The faults that a check has found so far. */
#ifndef COLLPLAN_POLICY_TABLE_FINDINGS_H
#define COLLPLAN_POLICY_TABLE_FINDINGS_H

#include "base/error.h"

#define CP_KEPT_FINDINGS 40

/* The findings start zeroed. Only the first are kept. */
typedef struct {
    size_t count; /* the number found, kept or not */
    cp_error kept[CP_KEPT_FINDINGS];
} cp_findings;

/* Records the fault in err and returns CP_OK, so that the check goes on. If findings is NULL, the
 * first fault ends it: this returns CP_ERR_INPUT. */
static inline cp_status cp_found(cp_findings *findings, const cp_error *err)
{
    if (!findings)
        return CP_ERR_INPUT;
    if (findings->count < CP_KEPT_FINDINGS)
        findings->kept[findings->count] = *err;
    findings->count++;
    return CP_OK;
}

#endif
