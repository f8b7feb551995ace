#include "policy/tactic/framework.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "policy/rules/condition.h"

#define FORMAT 1

extern const cp_embedded_file cp_shipped_frameworks[];

typedef struct {
    cp_tactic tactic;
    cp_conditions when, unless;
    cp_offer offer;
    char needs[CP_TEXT_SIZE];
} entry;

/* In either list, the first entry that applies counts. */
typedef struct {
    entry *items;
    size_t count;
} entry_list;

struct cp_framework {
    bool window;
    char default_is[CP_TEXT_SIZE];
    entry_list offers, defaults;
};

static cp_status read_entry(const cp_yaml *node, entry *e, cp_error *err)
{
    static const char *const keys[] = {"tactic",    "when",  "unless",       "needs",
                                       "workspace", "fuses", "splits_tokens"};
    const cp_yaml *name = NULL, *needs = cp_yaml_find(node, "needs");

    if (cp_yaml_keys(node, keys, CP_COUNT(keys), err) ||
        cp_yaml_require(node, "tactic", &name, err))
        return CP_ERR_INPUT;
    if (cp_parse_tactic(name->text, &e->tactic, err) != CP_OK)
        return cp_yaml_fail_at(name, err);
    if (needs)
        (void)snprintf(e->needs, sizeof e->needs, "in this framework it needs %s", needs->text);

    bool bad =
        cp_conditions_read(cp_yaml_find(node, "when"), CP_DECIDE_TACTIC, &e->when, err) ||
        cp_conditions_read(cp_yaml_find(node, "unless"), CP_DECIDE_TACTIC, &e->unless, err) ||
        cp_yaml_size(cp_yaml_find(node, "workspace"), &e->offer.workspace, err) ||
        cp_yaml_bool(cp_yaml_find(node, "fuses"), &e->offer.fuses, err) ||
        cp_yaml_bool(cp_yaml_find(node, "splits_tokens"), &e->offer.splits_tokens, err);
    return bad ? CP_ERR_INPUT : CP_OK;
}

static cp_status read_list(const cp_yaml *root, const char *key, entry_list *list, cp_error *err)
{
    const cp_yaml *node = NULL;

    if (cp_yaml_require(root, key, &node, err) || cp_yaml_expect(node, CP_YAML_LIST, err))
        return CP_ERR_INPUT;
    list->items = calloc(node->count + 1, sizeof *list->items);
    if (!list->items)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (const cp_yaml *item = node->first; item; item = item->next)
        if (read_entry(item, &list->items[list->count++], err) != CP_OK)
            return CP_ERR_INPUT;
    return CP_OK;
}

static cp_status read_framework(const cp_yaml *root, cp_framework *framework, cp_error *err)
{
    static const char *const keys[] = {"format", "output_window", "tactics", "default_is",
                                       "default"};
    int version = 0;

    if (cp_yaml_version(cp_yaml_find(root, "format"), FORMAT, &version, err) ||
        cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(root, "default_is"), framework->default_is,
                     sizeof framework->default_is, err) ||
        cp_yaml_bool(cp_yaml_find(root, "output_window"), &framework->window, err))
        return CP_ERR_INPUT;

    cp_status status = read_list(root, "tactics", &framework->offers, err);
    return status == CP_OK ? read_list(root, "default", &framework->defaults, err) : status;
}

cp_status cp_framework_load(const char *name, cp_framework **framework, cp_error *err)
{
    const cp_embedded_file *file = cp_shipped_frameworks;
    cp_yaml_document *document = NULL;

    name = name ? name : "any";
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return cp_fail(err, CP_ERR_INPUT, "the tactics of %s are not known", name);

    cp_framework *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");

    cp_status status = cp_yaml_parse(name, file->text, file->length, &document, err);
    if (status == CP_OK)
        status = read_framework(cp_yaml_root(document), loaded, err);
    cp_yaml_free(document);
    if (status == CP_OK)
        *framework = loaded;
    else
        cp_framework_free(loaded);
    return status;
}

void cp_framework_free(cp_framework *framework)
{
    if (!framework)
        return;
    free(framework->offers.items);
    free(framework->defaults.items);
    free(framework);
}

bool cp_framework_has_window(const cp_framework *framework)
{
    return framework->window;
}

cp_offer cp_framework_offer(const cp_framework *framework, cp_tactic tactic, const cp_job *job,
                            const cp_situation *situation)
{
    cp_offer none = {.obstacle = "this framework does not have it"};

    for (size_t i = 0; i < framework->offers.count; i++) {
        const entry *e = &framework->offers.items[i];

        if (e->tactic == tactic && cp_conditions_apply(&e->when, &e->unless, job, situation))
            return e->offer;
        if (e->tactic == tactic && *e->needs)
            none.obstacle = e->needs;
    }
    return none;
}

const char *cp_framework_default_is(const cp_framework *framework)
{
    return framework->default_is;
}

cp_tactic cp_framework_default(const cp_framework *framework, unsigned eligible, const cp_job *job,
                               const cp_situation *situation)
{
    for (size_t i = 0; i < framework->defaults.count; i++) {
        const entry *e = &framework->defaults.items[i];

        if ((eligible & CP_BIT(e->tactic)) &&
            cp_conditions_apply(&e->when, &e->unless, job, situation))
            return e->tactic;
    }
    return CP_TACTIC_NCCL;
}
