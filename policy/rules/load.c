/* Finding and loading rule sets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "policy/rules/condition.h"

#define DEFAULT_SET "default"
#define NO_SET "none"

extern const cp_embedded_file cp_shipped_rules[];

const char *cp_rules_shipped(size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (!cp_shipped_rules[i].name)
            return NULL;
    return cp_shipped_rules[index].name;
}

/* A shipped name wins over a file of that name, which can be given as ./NAME. */
static cp_status open_set(const char *set, cp_yaml_document **document, cp_error *err)
{
    const char *names[CP_MAX_RULE_SETS];
    size_t count = 0, index = 0;
    char file[CP_TEXT_SIZE];

    for (; count < CP_MAX_RULE_SETS && cp_shipped_rules[count].name; count++)
        names[count] = cp_shipped_rules[count].name;
    if (cp_parse_name(set, "rule set", names, count, &index, err) != CP_OK)
        return strpbrk(set, "/.") || strcmp(set, "-") == 0 || access(set, F_OK) == 0
                   ? cp_yaml_load(set, document, err)
                   : CP_ERR_INPUT;

    const cp_embedded_file *shipped = &cp_shipped_rules[index];
    (void)snprintf(file, sizeof file, "configs/rules/%s.yaml", shipped->name);
    return cp_yaml_parse(file, shipped->text, shipped->length, document, err);
}

static cp_status add_set(cp_rules *rules, const char *set, cp_error *err)
{
    cp_yaml_document *document = NULL;
    cp_status status = open_set(set, &document, err);

    if (status != CP_OK)
        return status;
    rules->documents[rules->document_count++] = document;
    return cp_rules_read(cp_yaml_root(document), set, rules, err);
}

typedef struct {
    const char *items[CP_MAX_RULE_SETS];
    size_t count;
    bool no_default;
} set_list;

/* Cuts list at its commas. A set that is named twice counts once. */
static cp_status split(char *list, set_list *sets, cp_error *err)
{
    char *rest = NULL;

    *sets = (set_list){{DEFAULT_SET}, 1, false};
    for (char *item = strtok_r(list, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        bool known = false;

        item += strspn(item, " ");
        for (size_t i = 0; i < sets->count; i++)
            known = known || strcmp(item, sets->items[i]) == 0;
        if (cp_name_equal(item, NO_SET))
            sets->no_default = true;
        else if (!known && sets->count == CP_MAX_RULE_SETS)
            return cp_fail(err, CP_ERR_INPUT, "at most %d rule sets can be loaded",
                           CP_MAX_RULE_SETS);
        else if (!known)
            sets->items[sets->count++] = item;
    }
    return CP_OK;
}

static cp_status load(cp_rules *rules, const char *list, cp_error *err)
{
    size_t size = sizeof DEFAULT_SET + strlen(list) + 1;
    set_list sets;

    rules->list = strdup(list);
    rules->names = calloc(size, 1);
    if (!rules->list || !rules->names)
        return cp_out_of_memory(err);

    cp_status status = split(rules->list, &sets, err);
    for (size_t i = 0; status == CP_OK && i < sets.count; i++) {
        bool dropped = i == 0 && sets.no_default;
        size_t used = strlen(rules->names);

        /* Dropped rules are still read, so that `overrides` can name them. */
        status = add_set(rules, sets.items[i], err);
        if (dropped)
            rules->first = rules->count;
        (void)snprintf(rules->names + used, size - used, "%s%s", i ? "," : "",
                       dropped ? NO_SET : sets.items[i]);
    }
    return status;
}

cp_status cp_rules_load(const char *list, cp_rules **rules, cp_error *err)
{
    cp_rules *loaded = calloc(1, sizeof *loaded);

    if (!loaded)
        return cp_out_of_memory(err);

    cp_status status = load(loaded, list ? list : "", err);
    if (status != CP_OK) {
        cp_rules_free(loaded);
        return status;
    }
    *rules = loaded;
    return CP_OK;
}

void cp_rules_free(cp_rules *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->count; i++)
        free(rules->entries[i]);
    for (size_t i = 0; i < rules->document_count; i++)
        cp_yaml_free(rules->documents[i]);
    free(rules->list);
    free(rules->names);
    free(rules);
}

const char *cp_rules_names(const cp_rules *rules)
{
    return rules->names;
}

const cp_rule *cp_rules_at(const cp_rules *rules, size_t index)
{
    return index < rules->count - rules->first ? &rules->entries[rules->first + index]->rule : NULL;
}
