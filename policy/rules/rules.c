/* Which rules fire, and what they say together. */
#include <string.h>

#include "policy/rules/condition.h"

cp_situation cp_situation_of(const cp_comm *comm, cp_collective collective, uint64_t bytes)
{
    return (cp_situation){
        .decision = CP_DECIDE_ALGORITHM,
        .hardware = &comm->platform->hardware,
        .sm = comm->platform->hardware.accelerator.sm,
        .collective = collective,
        .nodes = comm->topology.shape.nodes,
        .ranks = comm->topology.shape.ranks,
        .nccl_version = comm->nccl.version,
        .bytes = bytes,
    };
}

bool cp_pattern_has(const cp_pattern *pattern, const char *name, cp_protocol protocol)
{
    return (pattern->protocols & CP_BIT(protocol)) &&
           (!pattern->name || (name && strcmp(pattern->name, name) == 0));
}

static bool overlap(const cp_pattern *a, const cp_pattern *b)
{
    return (a->protocols & b->protocols) && (!a->name || !b->name || strcmp(a->name, b->name) == 0);
}

static bool excludes(const cp_rule *rule, const char *name, cp_protocol protocol)
{
    for (size_t i = 0; i < rule->excluded_count; i++)
        if (cp_pattern_has(&rule->excluded[i], name, protocol))
            return true;
    return false;
}

static bool excludes_all(const cp_rule *rule, const cp_pattern *pattern)
{
    for (cp_protocol p = CP_LL; p < CP_PROTOCOL_COUNT; p++)
        if ((pattern->protocols & CP_BIT(p)) && !excludes(rule, pattern->name, p))
            return false;
    return true;
}

static cp_status conflict(const cp_rule *a, const cp_rule *b, cp_error *err)
{
    return cp_fail(err, CP_ERR_INPUT,
                   "rules conflict: %s (%s:%zu) says '%s', but %s (%s:%zu) says '%s'; narrow one "
                   "with 'when' or 'unless', or give the later one 'overrides'",
                   a->name, a->file, a->line, a->action, b->name, b->file, b->line, b->action);
}

static bool applies(const cp_rule_entry *entry, const cp_policy *policy,
                    const cp_situation *situation)
{
    return entry->rule.decision == situation->decision && &entry->rule != policy->waived &&
           cp_conditions_apply(&entry->when, &entry->unless, &policy->job, situation);
}

static void withdraw(cp_ruling *ruling, const cp_rule *rule)
{
    size_t kept = 0;

    for (size_t i = 0; i < ruling->count; i++)
        if (ruling->fired[i] != rule)
            ruling->fired[kept++] = ruling->fired[i];
    ruling->count = kept;
}

cp_status cp_policy_rule(const cp_policy *policy, const cp_situation *situation, cp_ruling *ruling,
                         cp_error *err)
{
    const cp_rules *rules = policy->rules;

    ruling->count = 0;
    for (size_t i = rules ? rules->first : 0; rules && i < rules->count; i++) {
        const cp_rule_entry *entry = rules->entries[i];

        if (!applies(entry, policy, situation))
            continue;
        if (entry->overrides)
            withdraw(ruling, &entry->overrides->rule);
        ruling->fired[ruling->count++] = &entry->rule;
    }
    for (size_t i = 0; i < ruling->count; i++) {
        const cp_rule *rule = ruling->fired[i];

        for (size_t k = 0; rule->pin.protocols && k < ruling->count; k++) {
            const cp_rule *other = ruling->fired[k];

            if (excludes_all(other, &rule->pin) ||
                (other->pin.protocols && !overlap(&rule->pin, &other->pin)))
                return conflict(rule, other, err);
        }
    }
    return CP_OK;
}

const cp_rule *cp_ruling_against(const cp_ruling *ruling, const char *name, cp_protocol protocol)
{
    for (size_t i = 0; i < ruling->count; i++) {
        const cp_rule *rule = ruling->fired[i];

        if (excludes(rule, name, protocol) ||
            (rule->pin.protocols && !cp_pattern_has(&rule->pin, name, protocol)))
            return rule;
    }
    return NULL;
}

const cp_rule *cp_ruling_pin(const cp_ruling *ruling)
{
    for (size_t i = 0; i < ruling->count; i++)
        if (ruling->fired[i]->pin.protocols)
            return ruling->fired[i];
    return NULL;
}

const cp_rule *cp_ruling_forbids(const cp_ruling *ruling, cp_feature feature)
{
    for (size_t i = 0; i < ruling->count; i++)
        if (ruling->fired[i]->forbidden & CP_BIT(feature))
            return ruling->fired[i];
    return NULL;
}

cp_status cp_ruling_fallback(const cp_ruling *ruling, const cp_rule **rule, cp_error *err)
{
    const cp_rule *found = NULL;

    for (size_t i = 0; !found && i < ruling->count; i++)
        if (ruling->fired[i]->fallback.protocols)
            found = ruling->fired[i];
    for (size_t i = 0; found && i < ruling->count; i++) {
        const cp_rule *other = ruling->fired[i];
        bool sets_one = other->fallback.protocols != 0;

        /* A rule that excludes its own fallback keeps it as a last resort. */
        if (sets_one ? !overlap(&found->fallback, &other->fallback)
                     : excludes_all(other, &found->fallback))
            return conflict(found, other, err);
    }
    *rule = found;
    return CP_OK;
}

cp_status cp_rule_refuse(const cp_rule *rule, const cp_pattern *pattern, const char *obstacle,
                         cp_error *err)
{
    return cp_fail(err, CP_ERR_INPUT, "rule %s (%s:%zu) %s %s, which cannot run here: %s",
                   rule->name, rule->file, rule->line,
                   pattern == &rule->pin ? "pins" : "falls back to", pattern->text, obstacle);
}
