/* The line that a communicator writes to NCCL's log. Ranks that log the same line decide alike. */
#ifndef COLLPLAN_POLICY_TUNER_SUMMARY_H
#define COLLPLAN_POLICY_TUNER_SUMMARY_H

#include "base/error.h"

typedef struct {
    char text[512];
} cp_tuner_summary;

/* Appends as much as fits. */
void cp_summary_add(cp_tuner_summary *summary, const char *format, ...) CP_PRINTF(2, 3);

#endif
