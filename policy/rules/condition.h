/* The conditions of a rule: the facts that it may test, and how. Private to this folder. */
#ifndef COLLPLAN_POLICY_RULES_CONDITION_H
#define COLLPLAN_POLICY_RULES_CONDITION_H

#include "base/yaml/yaml.h"
#include "policy/rules.h"

#define CP_MAX_CONDITIONS 25

typedef struct {
    int64_t low, high; /* inclusive */
} cp_rule_span;

/* A condition holds if its fact lies in any span. A name counts as its index in the fact's list. */
typedef struct {
    size_t fact;
    cp_rule_span spans[CP_MAX_RULE_ITEMS];
    size_t span_count;
} cp_condition;

typedef struct {
    cp_condition items[CP_MAX_CONDITIONS];
    size_t count;
} cp_conditions;

/* Reads a `when` or `unless` map, which may be NULL, into conditions that start empty. */
cp_status cp_conditions_read(const cp_yaml *map, cp_decision decision, cp_conditions *conditions,
                             cp_error *err);

/* Whether all of when hold, and unless is empty or has one that does not. */
bool cp_conditions_apply(const cp_conditions *when, const cp_conditions *unless, const cp_job *job,
                         const cp_situation *situation);

/* Returns the largest size, up to last, at which the conditions give the same answer as at bytes.
 */
uint64_t cp_conditions_steady(const cp_conditions *conditions, uint64_t bytes, uint64_t last);

/* Lists a node's values, taking a scalar as a list of one. Fails on an empty or overlong list, and
 * on nesting. */
cp_status cp_rule_items(const cp_yaml *node, const cp_yaml *items[CP_MAX_RULE_ITEMS], size_t *count,
                        cp_error *err);

typedef struct cp_rule_entry cp_rule_entry;
struct cp_rule_entry {
    cp_rule rule;
    cp_conditions when, unless;
    const cp_rule_entry *overrides; /* an earlier rule that gives way where this one applies */
};

struct cp_rules {
    cp_rule_entry *entries[CP_MAX_RULES];
    size_t first, count; /* those before first are default rules that "none" dropped */
    cp_yaml_document *documents[CP_MAX_RULE_SETS];
    size_t document_count;
    char *list, *names;
};

/* Adds a document's rules. They borrow the document and set. */
cp_status cp_rules_read(const cp_yaml *root, const char *set, cp_rules *rules, cp_error *err);

#endif
