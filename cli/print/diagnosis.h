/* How diagnoses are printed. */
#ifndef COLLPLAN_CLI_PRINT_DIAGNOSIS_H
#define COLLPLAN_CLI_PRINT_DIAGNOSIS_H

#include "base/output/output.h"
#include "exec/diagnose/diagnose.h"
#include "exec/diagnose/pairs.h"

typedef struct {
    const cp_log_run *run;     /* NULL for rows of CSV */
    const cp_measurement *row; /* its first; NULL if it has none */
    cp_diagnosis diagnosis;
} cli_diagnosed_run;

/* A table is prose, run by run. The parts of JSON are "runs", "causes", "findings" and "pairs"; CSV
 * has only the first. */
void cli_print_diagnoses(cp_output *out, const cli_diagnosed_run *runs, size_t count,
                         const cp_pair_finding *pairs, size_t pair_count);

#endif
