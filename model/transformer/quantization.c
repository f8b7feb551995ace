#include "model/transformer/quantization.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "model/transformer/config.h"

#define CONFIG "config.json"

typedef struct {
    const cp_yaml *rules;
    cp_quantization *found;
    char others[CP_NAME_SIZE]; /* the type of the first part that is not the experts' */
    bool others_differ;
} reading;

static cp_formula_value named(const reading *r, const json_t *object, const char *name)
{
    cp_formula_scope scope = {.definitions = cp_yaml_find(r->rules, "values"), .config = object};

    return cp_formula_named(&scope, name);
}

static void name_scheme(const reading *r, const json_t *scheme, char name[CP_NAME_SIZE])
{
    cp_formula_value type = named(r, scheme, "scheme");

    if (type.kind != CP_FORMULA_TEXT)
        type = cp_formula_string(type.kind == CP_FORMULA_ABSENT ? "" : "unknown");
    (void)snprintf(name, CP_NAME_SIZE, "%.*s", type.text.length, type.text.at);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
}

static bool is_listed(const reading *r, const char *module, const char *list)
{
    return module &&
           cp_formula_matches(cp_formula_string(module).text, cp_yaml_find(r->rules, list)->text);
}

static bool is_of_experts(const reading *r, const char *module)
{
    return is_listed(r, module, "expert_modules") && !is_listed(r, module, "other_modules");
}

static bool lists_experts(const reading *r, const json_t *modules, bool of_every_layer)
{
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const char *module = json_string_value(json_array_get(modules, i));

        if (is_of_experts(r, module) && !(of_every_layer && is_listed(r, module, "one_layer")))
            return true;
    }
    return false;
}

static void doubt(reading *r, const char *used, const char *other)
{
    (void)snprintf(r->found->doubt, CP_TEXT_SIZE,
                   "its quantization has both %s and %s, and all routed experts are taken to be %s",
                   used, other, used);
}

/* A part is a module, or a group that lists its modules. Thousands may share one scheme. */
static void read_parts(reading *r, json_t *parts)
{
    char type[CP_NAME_SIZE] = "";
    const char *key = NULL;
    const json_t *previous = NULL;
    json_t *part = NULL;

    json_object_foreach(parts, key, part)
    {
        const bool experts =
            is_of_experts(r, key) || lists_experts(r, json_object_get(part, "targets"), false);
        char *kept = experts ? r->found->experts : r->others;

        if (!json_equal(part, previous))
            name_scheme(r, part, type);
        previous = part;
        if (!*kept)
            memcpy(kept, type, sizeof type);
        else if (strcmp(kept, type) != 0 && experts)
            doubt(r, kept, type);
        else if (strcmp(kept, type) != 0)
            r->others_differ = true;
    }
}

static void read_description(const cp_yaml *rules, const json_t *whole, cp_quantization *found)
{
    reading r = {.rules = rules, .found = found};
    const json_t *inner = json_object_get(whole, "quantization");
    const json_t *description = json_is_object(inner) ? inner : whole;
    json_t *modules = json_object_get(description, "quantized_layers");

    name_scheme(&r, description, found->weights);
    read_parts(&r,
               json_object_size(modules) ? modules : json_object_get(description, "config_groups"));
    found->experts_skipped =
        !*found->experts && ((!*found->weights && json_object_size(modules)) ||
                             lists_experts(&r, named(&r, description, "skipped").json, true));
    if (*found->weights)
        return;
    if (r.others_differ && !*found->experts && !found->experts_skipped)
        doubt(&r, r.others, "another type");
    (void)snprintf(found->weights, CP_NAME_SIZE, "%s",
                   *r.others         ? r.others
                   : *found->experts ? found->experts
                                     : "unknown");
}

static const char *experts_type(const cp_quantization *q)
{
    return q->experts_skipped ? "unquantized" : *q->experts ? q->experts : q->weights;
}

/* A file beside the config is written by the last tool to quantize, so it has the last word. */
static cp_status read_beside(const cp_yaml *rules, const char *path, cp_quantization *found,
                             cp_error *err)
{
    cp_quantization beside = {0};
    json_t *root = NULL;
    const cp_status status = cp_model_json_load(path, &root, err);

    if (status != CP_OK)
        return status;
    read_description(rules, root, &beside);
    json_decref(root);
    if (*found->weights && strcmp(beside.weights, "unknown") == 0)
        return CP_OK;
    if (*found->weights && strcmp(experts_type(found), experts_type(&beside)) != 0)
        (void)snprintf(beside.doubt, CP_TEXT_SIZE,
                       "it says %s but %.200s says %s, which is taken to be right",
                       experts_type(found), cp_base_name(path), experts_type(&beside));
    else if (*found->weights)
        return CP_OK;
    *found = beside;
    return CP_OK;
}

cp_status cp_quantization_read(const cp_yaml *rules, const json_t *stated, const char *path,
                               cp_quantization *found, cp_error *err)
{
    const int stem = (int)strlen(path) - (int)strlen(CONFIG);
    const bool usual = stem >= 0 && strcmp(path + stem, CONFIG) == 0;
    char beside[PATH_MAX];

    if (json_object_size(stated))
        read_description(rules, stated, found);
    for (const cp_yaml *file = cp_yaml_find(rules, "files")->first; file; file = file->next) {
        (void)snprintf(beside, sizeof beside, "%.*s%s", usual ? stem : 0, path, file->text);
        if (usual && access(beside, F_OK) == 0)
            return read_beside(rules, beside, found, err);
        (void)snprintf(beside, sizeof beside, "%.*s%s", cp_folder_length(path), path, file->text);
        if (!*found->weights && strcmp(path, "-") != 0 && access(beside, F_OK) == 0)
            (void)snprintf(found->doubt, CP_TEXT_SIZE,
                           "the %s in its folder is not read, as it goes only with a " CONFIG,
                           file->text);
    }
    return CP_OK;
}
