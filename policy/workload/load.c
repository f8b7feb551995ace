/* Finds a workload by name, and reads its YAML. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/dtype.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/units.h"
#include "base/yaml/yaml.h"
#include "policy/workload/workload.h"

#define MAX_SHIPPED 64
#define MAX_COUNT 1e9
#define LIST_KEYS 5

extern const cp_embedded_file cp_shipped_workloads[];

static cp_status read_call(const cp_yaml *map, cp_workload_call *call, cp_error *err)
{
    static const char *const keys[] = {"group", "collective", "size", "count", "ranks", "stride"};
    const cp_yaml *count = cp_yaml_find(map, "count");
    const cp_yaml *collective = NULL;
    const cp_yaml *size = NULL;

    *call = (cp_workload_call){.count = 1, .stride = 1};
    if (cp_yaml_keys(map, keys, CP_COUNT(keys), err) ||
        cp_yaml_require(map, "collective", &collective, err) ||
        cp_yaml_require(map, "size", &size, err) || cp_yaml_size(size, &call->bytes, err) ||
        cp_yaml_number(count, &call->count, err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(map, "group"), call->group, CP_NAME_SIZE, err) ||
        cp_yaml_int(cp_yaml_find(map, "ranks"), 2, CP_MAX_DEGREE, &call->ranks, err) ||
        cp_yaml_int(cp_yaml_find(map, "stride"), 1, CP_MAX_DEGREE, &call->stride, err))
        return CP_ERR_INPUT;
    if (cp_parse_collective(collective->text, &call->collective, err) != CP_OK)
        return cp_yaml_fail_at(collective, err);
    if (call->bytes == 0)
        return cp_yaml_fail(size, err, "expected at least 1 byte, found 0");
    if (call->count <= 0 || call->count > MAX_COUNT)
        return cp_yaml_fail(count, err, "expected calls per step, above 0 and at most 1e9");
    if (!*call->group && call->ranks)
        (void)snprintf(call->group, CP_NAME_SIZE, "%d ranks, %d apart", call->ranks, call->stride);
    else if (!*call->group)
        (void)snprintf(call->group, CP_NAME_SIZE, "all, %d apart", call->stride);
    return CP_OK;
}

static cp_status make_room(cp_workload *workload, size_t calls, cp_error *err)
{
    workload->calls = calloc(calls, sizeof *workload->calls);
    return workload->calls ? CP_OK : cp_out_of_memory(err);
}

static cp_status read_calls(const cp_yaml *list, cp_workload *workload, cp_error *err)
{
    if (list->kind != CP_YAML_LIST || list->count < 1 || list->count > CP_MAX_WORKLOAD_CALLS)
        return cp_yaml_fail(list, err, "expected a list of 1 to %d", CP_MAX_WORKLOAD_CALLS);

    cp_status status = make_room(workload, list->count, err);
    for (const cp_yaml *item = list->first; item && status == CP_OK; item = item->next)
        status = read_call(item, &workload->calls[workload->count++], err);
    return status;
}

static cp_status read_width(const cp_yaml *root, const char *key, int usual, int *bytes,
                            cp_error *err)
{
    const cp_yaml *node = cp_yaml_find(root, key);
    cp_dtype dtype = CP_BF16;

    *bytes = usual;
    if (!node || node->kind != CP_YAML_SCALAR)
        return cp_yaml_expect(node, CP_YAML_SCALAR, err);
    if (cp_parse_dtype(node->text, CP_DTYPES_BETWEEN(CP_FP32, CP_FP8), &dtype, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    *bytes = (int)cp_dtypes[dtype].bytes;
    return CP_OK;
}

/* A path is tried beside the workload's file first. */
static cp_status read_model(const cp_yaml *root, const char *set, cp_transformer *model,
                            cp_error *err)
{
    const cp_yaml *node = cp_yaml_find(root, "model");
    const cp_model_request request = {.stated = cp_yaml_find(root, "model_set"),
                                      .set = set,
                                      .setter = "the workload's model_set"};
    char beside[PATH_MAX];

    (void)snprintf(beside, sizeof beside, "%.*s%s", cp_folder_length(node->file), node->file,
                   node->text);
    if (node->kind != CP_YAML_SCALAR || !*node->text)
        return cp_yaml_fail(node, err, "expected a model's name, or the path of its config.json");
    if (cp_transformer_read(access(beside, F_OK) == 0 ? beside : node->text, &request, model,
                            err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    return cp_recipe_check_model(model, err) ? cp_yaml_fail_at(node, err) : CP_OK;
}

/* dtype is the type of the matmuls too, unless precision says otherwise. Activations do not travel
 * in nvfp4. */
static cp_status read_types(const cp_yaml *root, cp_recipe *r, cp_error *err)
{
    const cp_yaml *dtype = cp_yaml_find(root, "dtype");

    if (cp_yaml_expect(dtype, CP_YAML_SCALAR, err) != CP_OK)
        return CP_ERR_INPUT;
    if (dtype && cp_recipe_set(r, "precision", dtype->text, err) != CP_OK)
        return cp_yaml_fail_at(dtype, err);
    if (r->precision != CP_NVFP4)
        r->activation_bytes = (int)cp_dtypes[r->precision].bytes;

    bool bad = read_width(root, "weight_dtype", r->activation_bytes, &r->weight_bytes, err) ||
               read_width(root, "dispatch_dtype", r->activation_bytes, &r->dispatch_bytes, err) ||
               read_width(root, "gradient_dtype", 0, &r->gradient_bytes, err);
    return bad ? CP_ERR_INPUT : CP_OK;
}

/* The node may be NULL. */
static cp_status read_setting(const cp_yaml *node, cp_recipe *r, cp_error *err)
{
    if (cp_yaml_expect(node, CP_YAML_SCALAR, err) != CP_OK)
        return CP_ERR_INPUT;
    return node && cp_recipe_set(r, node->key, node->text, err) ? cp_yaml_fail_at(node, err)
                                                                : CP_OK;
}

static cp_status read_recipe(const cp_yaml *root, const char *model_set, cp_recipe *r,
                             cp_error *err)
{
    static const char *const phases[] = {"training", "decode"};
    const cp_yaml *layout = cp_yaml_find(root, "layout");
    const cp_yaml *sequence = cp_yaml_find(root, "sequence");
    const cp_yaml *node = NULL;
    size_t phase = 0;

    *r = cp_recipe_default();
    if (read_model(root, model_set, &r->model, err) ||
        cp_yaml_name(cp_yaml_find(root, "phase"), "phase", phases, CP_COUNT(phases), &phase, err) ||
        cp_yaml_require(root, "batch", &node, err) ||
        cp_yaml_int(node, 1, CP_MAX_DEGREE, &r->batch, err) ||
        (phase == 0 && cp_yaml_require(root, "sequence", &sequence, err)) ||
        cp_yaml_int(sequence, 1, CP_MAX_SEQUENCE, &r->sequence, err) ||
        cp_yaml_bool(cp_yaml_find(root, "sequence_parallel"), &r->sequence_parallel, err) ||
        read_types(root, r, err) || cp_yaml_expect(layout, CP_YAML_MAP, err))
        return CP_ERR_INPUT;
    r->decode = phase == 1;
    for (size_t i = 0; i < CP_RECIPE_SETTING_COUNT; i++)
        if (read_setting(cp_yaml_find(root, cp_recipe_settings[i]), r, err) != CP_OK)
            return CP_ERR_INPUT;
    for (node = layout ? layout->first : NULL; node; node = node->next) {
        const cp_yaml *twin = cp_yaml_find(root, node->key);

        if (twin)
            return cp_yaml_fail(node, err, "also given on line %zu", twin->line);
        if (read_setting(node, r, err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static cp_status read_yaml(const cp_yaml *root, const char *model_set, cp_workload *workload,
                           cp_error *err)
{
    /* A list of collectives takes only the first LIST_KEYS of these. */
    static const char *const keys[] = {
        "format",         "name",           "description", "source",
        "collectives",    "model",          "phase",       "layout",
        "batch",          "sequence",       "dtype",       "weight_dtype",
        "gradient_dtype", "dispatch_dtype", "micro_batch", "sequence_parallel",
        "model_set",      "recompute",      "precision",   "stack",
        "exchange"};
    const cp_yaml *list = cp_yaml_find(root, "collectives");
    int format = 1;

    if (cp_yaml_version(cp_yaml_find(root, "format"), 1, &format, err) ||
        cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(root, "name"), workload->name, CP_NAME_SIZE, err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(root, "description"), workload->description,
                     CP_TEXT_SIZE, err))
        return CP_ERR_INPUT;
    if (!list == !cp_yaml_find(root, "model"))
        return cp_yaml_fail(root, err, "expected either 'collectives' or 'model'");
    if (!list)
        return read_recipe(root, model_set, &workload->recipe, err);

    return cp_yaml_keys(root, keys, LIST_KEYS, err) ? CP_ERR_INPUT
                                                    : read_calls(list, workload, err);
}

static cp_status find_shipped(const char *name, const cp_embedded_file **file, cp_error *err)
{
    const char *names[MAX_SHIPPED] = {NULL};
    size_t count = 0;
    size_t index = 0;

    for (; count < MAX_SHIPPED && cp_shipped_workloads[count].name; count++)
        names[count] = cp_shipped_workloads[count].name;

    cp_status status = cp_parse_name(name, "workload", names, count, &index, err);
    *file = status == CP_OK ? &cp_shipped_workloads[index] : NULL;
    return status;
}

cp_status cp_workload_read(const char *name, const char *model_set, cp_workload *workload,
                           cp_error *err)
{
    const cp_embedded_file *shipped = NULL;
    cp_yaml_document *document = NULL;
    cp_workload made = {0};
    cp_status status = find_shipped(name, &shipped, err);

    if (shipped) {
        status = cp_yaml_parse(shipped->name, shipped->text, shipped->length, &document, err);
    } else if (cp_is_yaml_name(name)) {
        status = cp_yaml_load(name, &document, err);
    } else if (strpbrk(name, "./") || strcmp(name, "-") == 0 || access(name, F_OK) == 0) {
        status = make_room(&made, CP_MAX_WORKLOAD_CALLS, err);
        if (status == CP_OK)
            status = cp_workload_read_log(name, &made, err);
    }
    if (document)
        status = read_yaml(cp_yaml_root(document), model_set, &made, err);
    cp_yaml_free(document);
    if (status == CP_OK && model_set && made.calls)
        status = cp_fail(err, CP_ERR_INPUT, "%s has no model whose values could be set", name);
    if (!made.calls)
        memcpy(made.caveat, made.recipe.model.caveat, sizeof made.caveat);
    if (!*made.name)
        (void)snprintf(made.name, sizeof made.name, "%s", cp_base_name(name));
    if (status == CP_OK)
        *workload = made;
    else
        cp_workload_free(&made);
    return status;
}

void cp_workload_free(cp_workload *workload)
{
    free(workload->calls);
    workload->calls = NULL;
}
