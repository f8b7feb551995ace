/* Rules applied to the choice of a collective's algorithm and protocol. */
#include "policy/rules/condition.h"

/* The candidates for a query, before any rule is applied. */
typedef struct {
    cp_rival items[CP_MAX_RIVALS];
    size_t count;
} candidate_list;

static void list_candidates(const cp_comm *comm, const cp_query *query, candidate_list *all)
{
    cp_query open = *query;
    size_t count = 0;

    open.filter = NULL;
    open.channels = CP_CHANNELS_LIBRARY;
    count = cp_rivals(comm, &open, all->items);
    all->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!query->protocol_forced || all->items[i].candidate.protocol == query->protocol)
            all->items[all->count++] = all->items[i];
}

static const cp_rule *against(const cp_ruling *ruling, cp_candidate candidate)
{
    return cp_ruling_against(ruling, candidate.algorithm->name, candidate.protocol);
}

static bool any_allowed(const cp_ruling *ruling, const candidate_list *all)
{
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i].obstacle && !against(ruling, all->items[i].candidate))
            return true;
    return false;
}

/* Returns the rule against a candidate when the fallback is in use. Rules that set a fallback do
 * not count then. */
static const cp_rule *against_fallback(const cp_ruling *ruling, cp_candidate candidate)
{
    cp_ruling rest = {.count = 0};

    for (size_t i = 0; i < ruling->count; i++) {
        const cp_rule *rule = ruling->fired[i];

        if (rule->pin.protocols ||
            !cp_pattern_has(&rule->fallback, candidate.algorithm->name, candidate.protocol))
            rest.fired[rest.count++] = rule;
    }
    return against(&rest, candidate);
}

static const char *veto(const void *context, const cp_comm *comm, const cp_query *query,
                        const cp_algorithm *algorithm, cp_protocol protocol)
{
    const cp_situation situation = cp_situation_of(comm, query->collective, query->bytes);
    const cp_candidate candidate = {algorithm, protocol, 0};
    const cp_rule *fallback = NULL;
    cp_ruling ruling;
    cp_error err;
    candidate_list all;

    if (cp_policy_rule(context, &situation, &ruling, &err) != CP_OK)
        return "rules conflict";

    const cp_rule *rule = against(&ruling, candidate);
    if (!rule)
        return NULL;
    if (cp_ruling_fallback(&ruling, &fallback, &err) != CP_OK || !fallback ||
        !cp_pattern_has(&fallback->fallback, algorithm->name, protocol) ||
        against_fallback(&ruling, candidate))
        return rule->veto;
    list_candidates(comm, query, &all);
    return any_allowed(&ruling, &all) ? rule->veto : NULL;
}

static cp_status check(const void *context, const cp_comm *comm, const cp_query *query,
                       cp_error *err)
{
    return cp_policy_check(context, comm, query, err);
}

static uint64_t steady_until(const void *context, uint64_t bytes)
{
    const cp_rules *rules = ((const cp_policy *)context)->rules;
    uint64_t last = UINT64_MAX;

    for (size_t i = 0; rules && i < rules->count; i++) {
        last = cp_conditions_steady(&rules->entries[i]->when, bytes, last);
        last = cp_conditions_steady(&rules->entries[i]->unless, bytes, last);
    }
    return last;
}

cp_filter cp_policy_filter(const cp_policy *policy)
{
    return (cp_filter){veto, policy, check, steady_until, NULL};
}

/* Returns why no candidate in the pattern can be chosen. */
static const char *obstacle_to(const cp_pattern *pattern, const cp_ruling *ruling,
                               const cp_query *query, const candidate_list *all)
{
    const char *obstacle = NULL;

    for (size_t i = 0; i < all->count; i++) {
        const cp_rival *rival = &all->items[i];
        const cp_rule *rule = against(ruling, rival->candidate);

        if (!cp_pattern_has(pattern, rival->candidate.algorithm->name, rival->candidate.protocol))
            continue;
        if (!rival->obstacle && rule)
            return rule->veto;
        obstacle = rival->obstacle;
    }
    if (obstacle)
        return obstacle;
    return query->protocol_forced
               ? "it does not implement this collective with the protocol that was asked for"
               : "it does not implement this collective; limit the rule with 'when: {collective: "
                 "...}'";
}

cp_status cp_policy_check(const cp_policy *policy, const cp_comm *comm, const cp_query *query,
                          cp_error *err)
{
    const cp_situation situation = cp_situation_of(comm, query->collective, query->bytes);
    const cp_rule *fallback = NULL, *last = NULL;
    cp_ruling ruling;
    candidate_list all;

    if (query->pick != CP_PICK_BEST)
        return CP_OK;
    if (cp_policy_rule(policy, &situation, &ruling, err) != CP_OK)
        return CP_ERR_INPUT;
    if (ruling.count == 0)
        return CP_OK;
    list_candidates(comm, query, &all);
    for (size_t i = all.count; i-- > 0;) {
        const cp_candidate c = all.items[i].candidate;

        if (all.items[i].obstacle)
            continue;
        if (!veto(policy, comm, query, c.algorithm, c.protocol))
            return CP_OK;
        last = against(&ruling, c);
    }

    const cp_rule *pin = cp_ruling_pin(&ruling);
    if (pin)
        return cp_rule_refuse(pin, &pin->pin, obstacle_to(&pin->pin, &ruling, query, &all), err);
    if (!last) /* nothing can run, whatever the rules say */
        return CP_OK;
    if (cp_ruling_fallback(&ruling, &fallback, err) != CP_OK)
        return CP_ERR_INPUT;
    if (fallback)
        return cp_rule_refuse(fallback, &fallback->fallback,
                              obstacle_to(&fallback->fallback, &ruling, query, &all), err);
    return cp_fail(err, CP_ERR_INPUT,
                   "rules exclude all that can run this %s, the fastest by rule %s (%s:%zu): %s",
                   cp_collective_name(query->collective), last->name, last->file, last->line,
                   last->reason);
}
