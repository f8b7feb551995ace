/* The rule engine. A rule says when it applies, and then excludes candidates, pins one, sets the
 * fallback or forbids a feature. docs/rules.md has the file format.
 *
 * Only loading allocates. Threads may share loaded rules. */
#ifndef COLLPLAN_POLICY_RULES_H
#define COLLPLAN_POLICY_RULES_H

#include "model/predict.h"
#include "policy/job.h"

#define CP_MAX_RULES 256
#define CP_MAX_RULE_SETS 32
#define CP_MAX_RULE_ITEMS 16 /* in any one list of a rule */

/* What is being chosen. A rule speaks of one of these. */
typedef enum {
    CP_DECIDE_ALGORITHM, /* a collective's algorithm and protocol */
    CP_DECIDE_TACTIC,    /* an inference framework's all-reduce */
    CP_DECIDE_MOE,       /* a mixture-of-experts backend */
    CP_DECIDE_EXCHANGE   /* the dispatch and combine of expert parallelism */
} cp_decision;

/* Returns the name that a rule's `for` key uses. */
const char *cp_decision_name(cp_decision decision);

typedef enum {
    CP_FEATURE_SYMMETRIC_WINDOW /* the all-reduce's output is put in an NCCL window */
} cp_feature;

/* A set of candidates, such as "ring", "ll128" or "ring/ll128". */
typedef struct {
    const char *name;   /* NULL: any */
    unsigned protocols; /* bit per cp_protocol; 0 stands for no pattern at all */
    const char *text;   /* as the rule wrote it */
} cp_pattern;

typedef struct {
    const char *name, *reason, *source;
    const char *set;  /* the shipped name or the path that it was loaded by */
    const char *file; /* messages give the file and the line */
    size_t line;
    cp_decision decision;

    cp_pattern excluded[CP_MAX_RULE_ITEMS];
    size_t excluded_count;
    cp_pattern pin, fallback;
    unsigned forbidden; /* bit per cp_feature */

    /* These are for people, and read "sm 103", "exclude ring; fallback tree" and
     * "rule NAME: REASON". */
    char when[CP_TEXT_SIZE], action[CP_TEXT_SIZE], veto[2 * CP_TEXT_SIZE];
} cp_rule;

typedef struct cp_rules cp_rules;

/* Loads the default rules and then each item of list, which is shipped names and paths between
 * commas, or NULL. The item "none" drops the default rules. On CP_OK the caller owns *rules. */
cp_status cp_rules_load(const char *list, cp_rules **rules, cp_error *err);
void cp_rules_free(cp_rules *rules);

/* Returns the names of the loaded rule sets, between commas, for a result's provenance. */
const char *cp_rules_names(const cp_rules *rules);

/* These return the rules in force, and the shipped sets' names, in order of index and then NULL. */
const cp_rule *cp_rules_at(const cp_rules *rules, size_t index);
const char *cp_rules_shipped(size_t index);

/* A policy is a set of rules and the job that they apply to. */
typedef struct {
    const cp_rules *rules; /* borrowed; NULL: there are none */
    cp_job job;
    const cp_rule *waived; /* a rule to leave out, to see what it costs; or NULL */
} cp_policy;

/* One choice, as rules see it. A zero is unknown, and no condition holds of what is unknown. */
typedef struct {
    cp_decision decision;
    const cp_hardware *hardware;
    int sm;
    cp_collective collective; /* read only for algorithms and tactics */
    int nodes, ranks, nccl_version;
    uint64_t bytes;
    int tokens, hidden;
    int experts, topk, expert_tp, domains; /* of an exchange */
} cp_situation;

cp_situation cp_situation_of(const cp_comm *comm, cp_collective collective, uint64_t bytes);

/* The rules that fire in one situation. */
typedef struct {
    const cp_rule *fired[CP_MAX_RULES];
    size_t count;
} cp_ruling;

/* Finds the rules that fire. Fails, naming both rules, if two pins disagree or a pin is excluded.
 */
cp_status cp_policy_rule(const cp_policy *policy, const cp_situation *situation, cp_ruling *ruling,
                         cp_error *err);

/* Only algorithms have a protocol, so for the rest pass CP_SIMPLE to the next two functions.
 */
bool cp_pattern_has(const cp_pattern *pattern, const char *name, cp_protocol protocol);

/* Returns the rule that excludes a candidate or pins another, or NULL. */
const cp_rule *cp_ruling_against(const cp_ruling *ruling, const char *name, cp_protocol protocol);

/* These return the first rule that pins, or that forbids the feature, or else NULL. */
const cp_rule *cp_ruling_pin(const cp_ruling *ruling);
const cp_rule *cp_ruling_forbids(const cp_ruling *ruling, cp_feature feature);

/* *rule is the one that sets the fallback, or NULL. Fails if two disagree, or if another rule
 * excludes the fallback, so ask only when it is needed. */
cp_status cp_ruling_fallback(const cp_ruling *ruling, const cp_rule **rule, cp_error *err);

/* Makes the error for a pin, or a fallback, that cannot run because of obstacle. */
cp_status cp_rule_refuse(const cp_rule *rule, const cp_pattern *pattern, const char *obstacle,
                         cp_error *err);

/* Returns a filter for cp_query.filter, which borrows policy. Where rules conflict, or a pin cannot
 * run, it vetoes every candidate, so the choice fails with the error of cp_policy_check(). */
cp_filter cp_policy_filter(const cp_policy *policy);

/* Fails if, for this query, rules conflict, a pin cannot run, or all that can run is excluded. */
cp_status cp_policy_check(const cp_policy *policy, const cp_comm *comm, const cp_query *query,
                          cp_error *err);

#endif
