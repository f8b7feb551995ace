/* The rule engine. A rule says when it applies, and then excludes candidates, pins one, sets the
 * fallback or forbids a feature. docs/rules.md has the file format.
 *
 * Only loading allocates. Threads may share loaded rules. */
#ifndef COLLPLAN_POLICY_RULES_H
#define COLLPLAN_POLICY_RULES_H

#include "model/predict.h"

#define CP_MAX_RULES 256

typedef struct cp_rules cp_rules;

/* Loads the default rules and then each item of list, which is shipped names and paths between
 * commas, or NULL. The item "none" drops the default rules. On CP_OK the caller owns *rules. */
cp_status cp_rules_load(const char *list, cp_rules **rules, cp_error *err);
void cp_rules_free(cp_rules *rules);

/* The names of the rule sets that were loaded, between commas, for a result's provenance. */
const char *cp_rules_names(const cp_rules *rules);

/* What is known of the job beyond its collective. All zeros says that nothing is. */
typedef struct {
    const char *framework; /* "vllm"; or NULL */
    int framework_version; /* as CP_NCCL() packs it; 0: unknown */
    const char *dtype;     /* "bf16"; or NULL */
    unsigned traits;       /* bit per cp_trait */
} cp_job;

/* Rules at work on one job. Both are borrowed. */
typedef struct {
    const cp_rules *rules;
    cp_job job;
} cp_policy;

/* For cp_query.filter; it borrows policy. Where rules conflict, or a pin cannot run, it vetoes
 * every candidate, so the choice fails; cp_policy_check() then says why. */
cp_filter cp_policy_filter(const cp_policy *policy);

/* Fails if, for this query, rules conflict, a pin cannot run, or all that can run is excluded. */
cp_status cp_policy_check(const cp_policy *policy, const cp_comm *comm, const cp_query *query,
                          cp_error *err);

#endif
