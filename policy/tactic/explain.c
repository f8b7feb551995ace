#include "policy/tactic/explain.h"

#include <math.h>

double cp_tactic_time_under(const cp_tactic_query *query, cp_policy policy, const char **name)
{
    cp_tactic_query other = *query;
    cp_tactic_choice choice;
    cp_error unused;

    other.policy = policy;
    *name = "no choice";
    if (cp_tactic_choose(&other, &choice, &unused) != CP_OK)
        return NAN;
    *name = cp_tactic_name(choice.chosen);
    return cp_tactic_time(&choice.options[choice.chosen]);
}

const char *cp_tactic_tied_with(const cp_tactic_query *query, const cp_tactic_choice *choice)
{
    double margin = cp_max(query->comm->tactics->tie_margin, CP_DEFAULT_TIE_MARGIN);
    double limit = cp_tactic_time(&choice->options[choice->chosen]) * (1 + margin);
    const char *name = NULL;

    for (cp_tactic t = 0; choice->by == CP_BY_MODEL && t < CP_TACTIC_COUNT; t++) {
        const cp_tactic_option *option = &choice->options[t];

        if (t != choice->chosen && !option->obstacle && !option->against &&
            cp_tactic_time(option) < limit) {
            limit = cp_tactic_time(option);
            name = cp_tactic_name(t);
        }
    }
    return name;
}

void cp_tactic_note_rules(const cp_tactic_choice *choice, cp_ruling *seen)
{
    for (size_t i = 0; choice->by != CP_BY_USER && i < choice->ruling.count; i++) {
        const cp_rule *rule = choice->ruling.fired[i];
        bool idle = choice->by != CP_BY_FALLBACK && !rule->excluded_count && !rule->pin.protocols &&
                    !rule->forbidden;
        size_t at = 0;

        while (at < seen->count && seen->fired[at] != rule)
            at++;
        if (at == seen->count && !idle)
            seen->fired[seen->count++] = rule;
    }
}
