/* Reading one file of rules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/exchange_backend.h"
#include "model/tactic.h"
#include "policy/rules/condition.h"

#define FORMAT 1
#define MAX_NAMES 64

static const char *const decisions[] = {"algorithm", "tactic", "moe", "exchange"};
static const char *const features[] = {"symmetric_window"};
static const char *const backends[] = {"triton",
                                       "triton_oai",
                                       "flashinfer_cutlass",
                                       "flashinfer_trtllm",
                                       "flashinfer_cutedsl",
                                       "deepgemm",
                                       "trtllm_cutlass",
                                       "trtllm_gen",
                                       "deepgemm_contiguous",
                                       "deepgemm_masked",
                                       "trtllm_cutlass_wideep"};

const char *cp_decision_name(cp_decision decision)
{
    return decisions[decision];
}

/* Lists what a rule may name, and returns how many. */
static size_t list_candidates(cp_decision decision, const char *names[MAX_NAMES])
{
    const cp_algorithm *algorithm = NULL;
    size_t count = 0;

    if (decision == CP_DECIDE_MOE) {
        memcpy((void *)names, (const void *)backends, sizeof backends);
        return CP_COUNT(backends);
    }
    if (decision == CP_DECIDE_EXCHANGE) {
        memcpy((void *)names, (const void *)cp_exchange_backends, sizeof cp_exchange_backends);
        return CP_EXCHANGE_BACKEND_COUNT;
    }
    if (decision == CP_DECIDE_TACTIC) {
        for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++)
            names[t] = cp_tactic_name(t);
        return CP_TACTIC_COUNT;
    }
    for (size_t i = 0; count < MAX_NAMES && (algorithm = cp_algorithm_at(i)); i++) {
        size_t at = 0;

        while (at < count && strcmp(names[at], algorithm->name) != 0)
            at++;
        if (at == count)
            names[count++] = algorithm->name;
    }
    return count;
}

static cp_status parse_pattern(const char *text, cp_decision decision, cp_pattern *pattern,
                               cp_error *err)
{
    static const char *const kinds[] = {"algorithm", "tactic", "MoE backend", "exchange backend"};
    const char *names[MAX_NAMES];
    const char *slash = decision == CP_DECIDE_ALGORITHM ? strchr(text, '/') : NULL;
    cp_protocol protocol = CP_SIMPLE;
    char name[CP_NAME_SIZE];
    size_t index = 0;

    if (decision == CP_DECIDE_ALGORITHM && cp_parse_protocol(text, &protocol, err) == CP_OK) {
        *pattern = (cp_pattern){NULL, CP_BIT(protocol), text};
        return CP_OK;
    }
    (void)snprintf(name, sizeof name, "%.*s", (int)(slash ? (size_t)(slash - text) : strlen(text)),
                   text);
    if (cp_parse_name(name, kinds[decision], names, list_candidates(decision, names), &index,
                      err) != CP_OK ||
        (slash && cp_parse_protocol(slash + 1, &protocol, err) != CP_OK))
        return CP_ERR_INPUT;
    *pattern = (cp_pattern){names[index], slash ? CP_BIT(protocol) : CP_ALL_PROTOCOLS, text};
    return CP_OK;
}

static cp_status read_pattern(const cp_yaml *node, cp_decision decision, cp_pattern *pattern,
                              cp_error *err)
{
    if (cp_yaml_expect(node, CP_YAML_SCALAR, err) != CP_OK)
        return CP_ERR_INPUT;
    if (node && parse_pattern(node->text, decision, pattern, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    return CP_OK;
}

static cp_status read_actions(const cp_yaml *node, cp_rule *rule, cp_error *err)
{
    const cp_yaml *items[CP_MAX_RULE_ITEMS];
    size_t count = 0, index = 0;

    if (cp_rule_items(cp_yaml_find(node, "exclude"), items, &rule->excluded_count, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < rule->excluded_count; i++)
        if (read_pattern(items[i], rule->decision, &rule->excluded[i], err) != CP_OK)
            return CP_ERR_INPUT;
    if (read_pattern(cp_yaml_find(node, "pin"), rule->decision, &rule->pin, err) != CP_OK ||
        read_pattern(cp_yaml_find(node, "fallback"), rule->decision, &rule->fallback, err) !=
            CP_OK ||
        cp_rule_items(cp_yaml_find(node, "forbid"), items, &count, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < count; i++) {
        if (cp_yaml_name(items[i], "feature", features, CP_COUNT(features), &index, err) != CP_OK)
            return CP_ERR_INPUT;
        if (rule->decision != CP_DECIDE_TACTIC)
            return cp_yaml_fail(items[i], err, "only tactics have this feature; add 'for: tactic'");
        rule->forbidden |= CP_BIT(index);
    }
    return CP_OK;
}

/* Appends to a description, and cuts off what does not fit. */
static void append(char text[CP_TEXT_SIZE], const char *separator, const char *more)
{
    size_t used = strlen(text);

    (void)snprintf(text + used, CP_TEXT_SIZE - used, "%s%s", used ? separator : "", more);
}

/* Appends "key a, b". */
static void describe(const cp_yaml *node, const char *separator, char text[CP_TEXT_SIZE])
{
    if (!node)
        return;
    append(text, separator, node->key);
    if (node->kind == CP_YAML_SCALAR)
        append(text, " ", node->text);
    for (const cp_yaml *item = node->first; item; item = item->next) {
        if (item->key)
            describe(item, item == node->first ? " " : " and ", text);
        else
            append(text, item == node->first ? " " : ", ", item->text);
    }
}

static void describe_rule(const cp_yaml *node, cp_rule *rule)
{
    static const char *const actions[] = {"exclude", "pin", "fallback", "forbid", "overrides"};
    const cp_yaml *when = cp_yaml_find(node, "when");

    for (const cp_yaml *item = when ? when->first : NULL; item; item = item->next)
        describe(item, "; ", rule->when);
    if (!when)
        append(rule->when, "", "always");
    describe(cp_yaml_find(node, "unless"), "; ", rule->when);
    for (size_t i = 0; i < CP_COUNT(actions); i++)
        describe(cp_yaml_find(node, actions[i]), "; ", rule->action);
    (void)snprintf(rule->veto, sizeof rule->veto, "rule %s: %s", rule->name, rule->reason);
}

static cp_status read_text(const cp_yaml *map, const char *key, const char **text, cp_error *err)
{
    const cp_yaml *node = NULL;

    if (cp_yaml_require(map, key, &node, err) != CP_OK ||
        cp_yaml_expect(node, CP_YAML_SCALAR, err) != CP_OK)
        return CP_ERR_INPUT;
    if (!*node->text)
        return cp_yaml_fail(node, err, "expected some text");
    *text = node->text;
    return CP_OK;
}

/* Checks the rule's name against the earlier ones, and finds the one that it overrides. */
static cp_status relate(const cp_yaml *node, const cp_rules *rules, cp_rule_entry *entry,
                        cp_error *err)
{
    const cp_yaml *overrides = cp_yaml_find(node, "overrides");
    const char *names[CP_MAX_RULES] = {NULL};
    size_t index = 0;

    for (size_t i = 0; i < rules->count; i++) {
        const cp_rule *earlier = &rules->entries[i]->rule;

        names[i] = earlier->name;
        if (i >= rules->first && cp_name_equal(earlier->name, entry->rule.name))
            return cp_yaml_fail(cp_yaml_find(node, "name"), err, "%s:%zu has a rule '%s' already",
                                earlier->file, earlier->line, earlier->name);
    }
    if (!overrides)
        return CP_OK;
    if (cp_yaml_name(overrides, "earlier rule", names, rules->count, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    entry->overrides = rules->entries[index];
    if (entry->overrides->rule.decision != entry->rule.decision)
        return cp_yaml_fail(overrides, err, "that rule has 'for: %s', so this one needs it too",
                            decisions[entry->overrides->rule.decision]);
    return CP_OK;
}

static cp_status read_rule(const cp_yaml *node, const cp_rules *rules, cp_rule_entry *entry,
                           cp_error *err)
{
    static const char *const keys[] = {"name",      "for",    "when",     "unless",
                                       "exclude",   "pin",    "fallback", "forbid",
                                       "overrides", "reason", "source"};
    cp_rule *rule = &entry->rule;
    size_t decision = CP_DECIDE_ALGORITHM;

    if (cp_yaml_keys(node, keys, CP_COUNT(keys), err) != CP_OK ||
        read_text(node, "name", &rule->name, err) != CP_OK ||
        read_text(node, "reason", &rule->reason, err) != CP_OK ||
        read_text(node, "source", &rule->source, err) != CP_OK ||
        cp_yaml_name(cp_yaml_find(node, "for"), "kind of choice", decisions, CP_COUNT(decisions),
                     &decision, err) != CP_OK)
        return CP_ERR_INPUT;
    rule->decision = (cp_decision)decision;
    rule->file = node->file;
    rule->line = node->line;
    if (cp_conditions_read(cp_yaml_find(node, "when"), rule->decision, &entry->when, err) !=
            CP_OK ||
        cp_conditions_read(cp_yaml_find(node, "unless"), rule->decision, &entry->unless, err) !=
            CP_OK ||
        read_actions(node, rule, err) != CP_OK || relate(node, rules, entry, err) != CP_OK)
        return CP_ERR_INPUT;
    describe_rule(node, rule);
    if (!*rule->action)
        return cp_yaml_fail(node, err, "expected exclude, pin, fallback, forbid or overrides");
    return CP_OK;
}

cp_status cp_rules_read(const cp_yaml *root, const char *set, cp_rules *rules, cp_error *err)
{
    static const char *const keys[] = {"format", "rules"};
    const cp_yaml *format = NULL, *list = NULL;
    int version = 0;

    if (cp_yaml_version(cp_yaml_find(root, "format"), FORMAT, &version, err) != CP_OK ||
        cp_yaml_keys(root, keys, CP_COUNT(keys), err) != CP_OK ||
        cp_yaml_require(root, "format", &format, err) != CP_OK ||
        cp_yaml_require(root, "rules", &list, err) != CP_OK ||
        cp_yaml_expect(list, CP_YAML_LIST, err) != CP_OK)
        return CP_ERR_INPUT;
    for (const cp_yaml *node = list->first; node; node = node->next) {
        if (rules->count == CP_MAX_RULES)
            return cp_yaml_fail(node, err, "at most %d rules can be loaded", CP_MAX_RULES);

        cp_rule_entry *entry = calloc(1, sizeof *entry);
        if (!entry)
            return cp_out_of_memory(err);
        entry->rule.set = set;
        if (read_rule(node, rules, entry, err) != CP_OK) {
            free(entry);
            return CP_ERR_INPUT;
        }
        rules->entries[rules->count++] = entry;
    }
    return CP_OK;
}
