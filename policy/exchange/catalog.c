#include "policy/exchange/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "policy/rules/condition.h"

#define FORMAT 1
#define KERNELS_FILE "any"

extern const cp_embedded_file cp_shipped_exchanges[];

typedef enum {
    LIMITS,
    BARE_LIMITS,
    OPTIONS,
    ENVIRONMENT,
    NOTES,
    DEFAULTS,
    UNQUANTIZED,
    LIST_COUNT
} list_id;

static const char *const keys[] = {"limits",  "bare_limits", "options", "environment", "notes",
                                   "default", "unquantized", "format",  "version"};

/* An entry says its text of some backends, where its conditions apply. */
typedef struct entry entry;
struct entry {
    unsigned backends;
    cp_conditions when, unless;
    const char *text;
    entry *next;
};

struct cp_exchange_catalog {
    cp_yaml_document *documents[2]; /* the kernels' file, and any framework's */
    entry *lists[LIST_COUNT];
    const char *version;
};

static cp_status read_entry(const cp_yaml *node, entry *e, cp_error *err)
{
    static const char *const entry_keys[] = {"backends", "when", "unless", "text"};
    const cp_yaml *items[CP_MAX_RULE_ITEMS], *backends = NULL, *text = cp_yaml_find(node, "text");
    size_t count = 0, index = 0;

    if (cp_yaml_keys(node, entry_keys, CP_COUNT(entry_keys), err) ||
        cp_yaml_require(node, "backends", &backends, err) ||
        cp_rule_items(backends, items, &count, err))
        return CP_ERR_INPUT;
    for (size_t i = 0; i < count; i++) {
        if (cp_yaml_name(items[i], "exchange backend", cp_exchange_backends,
                         CP_EXCHANGE_BACKEND_COUNT, &index, err) != CP_OK)
            return CP_ERR_INPUT;
        e->backends |= CP_BIT(index);
    }
    e->text = text ? text->text : "";

    bool bad =
        cp_conditions_read(cp_yaml_find(node, "when"), CP_DECIDE_EXCHANGE, &e->when, err) ||
        cp_conditions_read(cp_yaml_find(node, "unless"), CP_DECIDE_EXCHANGE, &e->unless, err);
    return bad ? CP_ERR_INPUT : CP_OK;
}

static cp_status append_list(const cp_yaml *list, entry **end, cp_error *err)
{
    if (cp_yaml_expect(list, CP_YAML_LIST, err) != CP_OK)
        return CP_ERR_INPUT;
    while (*end)
        end = &(*end)->next;
    for (const cp_yaml *node = list ? list->first : NULL; node; node = node->next) {
        *end = calloc(1, sizeof **end);
        if (!*end)
            return cp_out_of_memory(err);
        if (read_entry(node, *end, err) != CP_OK)
            return CP_ERR_INPUT;
        end = &(*end)->next;
    }
    return CP_OK;
}

static cp_status add_file(const char *name, cp_exchange_catalog *catalog,
                          cp_yaml_document **document, cp_error *err)
{
    const cp_embedded_file *file = cp_shipped_exchanges;
    int format = 0;

    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return cp_fail(err, CP_ERR_INPUT, "the exchanges of %s are not known", name);
    cp_status status = cp_yaml_parse(name, file->text, file->length, document, err);

    if (status != CP_OK)
        return status;
    const cp_yaml *root = cp_yaml_root(*document), *version = cp_yaml_find(root, "version");

    if (cp_yaml_version(cp_yaml_find(root, "format"), FORMAT, &format, err) ||
        cp_yaml_keys(root, keys, CP_COUNT(keys), err))
        return CP_ERR_INPUT;
    catalog->version = version ? version->text : "";
    for (list_id list = 0; list < LIST_COUNT && status == CP_OK; list++)
        status = append_list(cp_yaml_find(root, keys[list]), &catalog->lists[list], err);
    return status;
}

cp_status cp_exchange_catalog_load(const char *framework, cp_exchange_catalog **catalog,
                                   cp_error *err)
{
    cp_exchange_catalog *loaded = calloc(1, sizeof *loaded);

    if (!loaded)
        return cp_out_of_memory(err);
    cp_status status = add_file(KERNELS_FILE, loaded, &loaded->documents[0], err);

    if (status == CP_OK && framework)
        status = add_file(framework, loaded, &loaded->documents[1], err);
    if (status == CP_OK)
        *catalog = loaded;
    else
        cp_exchange_catalog_free(loaded);
    return status;
}

void cp_exchange_catalog_free(cp_exchange_catalog *catalog)
{
    if (!catalog)
        return;
    for (list_id list = 0; list < LIST_COUNT; list++)
        for (entry *e = catalog->lists[list], *next = NULL; e; e = next) {
            next = e->next;
            free(e);
        }
    for (size_t i = 0; i < CP_COUNT(catalog->documents); i++)
        cp_yaml_free(catalog->documents[i]);
    free(catalog);
}

const char *cp_exchange_catalog_version(const cp_exchange_catalog *catalog)
{
    return catalog->version;
}

/* Returns the first entry, from e on, that speaks of the backend in this situation, or NULL. */
static const entry *find(const entry *e, cp_exchange_backend backend, const cp_job *job,
                         const cp_situation *situation)
{
    while (e && !((e->backends & CP_BIT(backend)) &&
                  cp_conditions_apply(&e->when, &e->unless, job, situation)))
        e = e->next;
    return e;
}

const char *cp_exchange_obstacle(const cp_exchange_catalog *catalog, cp_exchange_backend backend,
                                 const cp_job *job, const cp_situation *situation)
{
    bool bare = !catalog->documents[1];

    if (!bare && !find(catalog->lists[OPTIONS], backend, job, situation))
        return "is not in this framework";
    const entry *limit = find(catalog->lists[LIMITS], backend, job, situation);

    if (!limit && bare)
        limit = find(catalog->lists[BARE_LIMITS], backend, job, situation);
    return limit ? limit->text : NULL;
}

cp_exchange_backend cp_exchange_default(const cp_exchange_catalog *catalog, const cp_job *job,
                                        const cp_situation *situation)
{
    for (const entry *e = catalog->lists[DEFAULTS]; e; e = e->next)
        for (cp_exchange_backend backend = 0; backend < CP_EXCHANGE_BACKEND_COUNT; backend++)
            if (find(e, backend, job, situation) == e &&
                !cp_exchange_obstacle(catalog, backend, job, situation))
                return backend;
    return CP_NO_EXCHANGE;
}

bool cp_exchange_is_unquantized(const cp_exchange_catalog *catalog, cp_exchange_backend backend,
                                const cp_job *job, const cp_situation *situation)
{
    return find(catalog->lists[UNQUANTIZED], backend, job, situation) != NULL;
}

/* Appends text to a line, with numbers in place of "{tokens}", "{ranks}" and "{sms}". */
static void append(char line[CP_TEXT_SIZE], const char *text, const cp_situation *situation,
                   int sms)
{
    for (const char *gap = *line ? " " : ""; *text; gap = "") {
        size_t used = strlen(line), plain = strcspn(text, "{");
        const char *end = strchr(text + plain, '}');

        if (!end) {
            (void)snprintf(line + used, CP_TEXT_SIZE - used, "%s%s", gap, text);
            return;
        }
        (void)snprintf(line + used, CP_TEXT_SIZE - used, "%s%.*s%d", gap, (int)plain, text,
                       strncmp(text + plain, "{sms}", strlen("{sms}")) == 0 ? sms
                       : strncmp(text + plain, "{ranks}", strlen("{ranks}")) == 0
                           ? situation->ranks
                           : situation->tokens);
        text = end + 1;
    }
}

cp_exchange_setting cp_exchange_setting_for(const cp_exchange_catalog *catalog,
                                            cp_exchange_backend backend, const cp_job *job,
                                            const cp_situation *situation, int sms)
{
    cp_exchange_setting setting = {"", "", ""};
    char *const lines[LIST_COUNT] = {
        [OPTIONS] = setting.options, [ENVIRONMENT] = setting.environment, [NOTES] = setting.notes};

    for (list_id list = OPTIONS; list <= NOTES; list++)
        for (const entry *e = find(catalog->lists[list], backend, job, situation); e;
             e = find(e->next, backend, job, situation))
            append(lines[list], e->text, situation, sms);
    return setting;
}
