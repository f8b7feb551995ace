/* `predict --explain`: where a prediction's time goes, and why no other candidate was chosen. */
#ifndef COLLPLAN_CLI_PRINT_EXPLAIN_H
#define COLLPLAN_CLI_PRINT_EXPLAIN_H

#include "base/output/output.h"
#include "model/predict.h"

/* Adds the parts "terms", "limits", "candidates" and, where NCCL runs, "nccl". */
void cli_explain(cp_output *out, const cp_comm *comm, const cp_query *query,
                 const cp_prediction *prediction);

#endif
