#include "model/transformer/dimensions.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/pairs.h"
#include "base/units.h"

#define MAX_WIDTH (1 << 20)
#define LABELS 3

#define KEY(member) #member, offsetof(cp_transformer, member)

const cp_model_key cp_model_keys[CP_MODEL_KEY_COUNT] = {
    {KEY(hidden), 0, MAX_WIDTH, true},
    {KEY(layers), 0, CP_MODEL_MAX_COUNT, true},
    {KEY(experts), 0, CP_MODEL_MAX_COUNT, true},
    {KEY(topk), 0, CP_MODEL_MAX_COUNT, true},
    {KEY(expert_groups), 0, CP_MODEL_MAX_COUNT, true},
    {KEY(topk_groups), 0, CP_MODEL_MAX_COUNT, true},
    {KEY(expert_intermediate), 0, MAX_WIDTH, true},
    {KEY(expert_hidden), 0, MAX_WIDTH, true},
    {KEY(moe_layers), 0, CP_MODEL_MAX_COUNT, true},
    {KEY(mlp_matrices), 2, 3, true},
    {KEY(shared_experts), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(shared_intermediate), 0, MAX_WIDTH, false},
    {KEY(dense_layers), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(intermediate), 0, MAX_WIDTH, false},
    {KEY(attention_layers), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(heads), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(kv_heads), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(head_size), 0, MAX_WIDTH, false},
    {KEY(value_size), 0, MAX_WIDTH, false},
    {KEY(query_rank), 0, MAX_WIDTH, false},
    {KEY(kv_rank), 0, MAX_WIDTH, false},
    {KEY(rope_size), 0, MAX_WIDTH, false},
    {KEY(window), 0, 16 * MAX_WIDTH, false},
    {KEY(window_layers), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(attention_extra), -INT_MAX, INT_MAX, false},
    {KEY(mixer_layers), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(mixer_weights), 0, INT_MAX, false},
    {KEY(mtp_layers), 0, CP_MODEL_MAX_COUNT, false},
    {KEY(vocabulary), 0, 16 * MAX_WIDTH, false},
    {KEY(tied_embeddings), 0, 1, false},
    {KEY(dtype), 0, 0, true},
    {KEY(expert_dtype), 0, 0, true},
};

size_t cp_model_key_index(const char *key)
{
    size_t index = 0;

    while (index < CP_MODEL_KEY_COUNT && strcmp(cp_model_keys[index].key, key) != 0)
        index++;
    return index;
}

int *cp_model_number(cp_transformer *model, size_t index)
{
    return (void *)cp_model_text(model, index);
}

char *cp_model_text(cp_transformer *model, size_t index)
{
    return (char *)model + cp_model_keys[index].offset;
}

static void list_keys(const char **keys)
{
    for (size_t i = 0; i < CP_MODEL_KEY_COUNT; i++)
        keys[i] = cp_model_keys[i].key;
}

static cp_status set_number(cp_model_draft *draft, size_t index, const char *text, cp_error *err)
{
    /* For these keys, 0 asks for the default. */
    static const char *const defaulted[] = {"kv_heads", "head_size", "value_size", "moe_layers",
                                            "expert_hidden"};
    const cp_model_key *which = &cp_model_keys[index];
    int *number = cp_model_number(&draft->model, index);

    if (cp_parse_int(text, which->min, which->max, number, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < CP_COUNT(defaulted) && !*number; i++)
        draft->given[index] &= strcmp(which->key, defaulted[i]) != 0;
    return CP_OK;
}

static cp_status set(cp_model_draft *draft, const char *key, const char *text, cp_error *err)
{
    const char *keys[CP_MODEL_KEY_COUNT];
    size_t index = 0;

    list_keys(keys);
    if (cp_parse_name(key, "key", keys, CP_COUNT(keys), &index, err) != CP_OK)
        return CP_ERR_INPUT;

    const cp_model_key *which = &cp_model_keys[index];
    draft->given[index] = true;
    if (which->max == 1 && (cp_name_equal(text, "true") || cp_name_equal(text, "false")))
        text = cp_name_equal(text, "true") ? "1" : "0";
    if (which->max)
        return set_number(draft, index, text, err);
    if (!*text || strlen(text) >= CP_NAME_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "expected a data type, such as bf16");
    (void)snprintf(cp_model_text(&draft->model, index), CP_NAME_SIZE, "%s", text);
    return CP_OK;
}

static cp_status set_node(cp_model_draft *draft, const cp_yaml *node, cp_error *err)
{
    if (cp_yaml_expect(node, CP_YAML_SCALAR, err) != CP_OK)
        return CP_ERR_INPUT;
    return set(draft, node->key, node->text, err) == CP_OK ? CP_OK : cp_yaml_fail_at(node, err);
}

cp_status cp_model_draft_preset(const cp_yaml *root, cp_model_draft *draft, cp_error *err)
{
    const char *keys[LABELS + CP_MODEL_KEY_COUNT] = {"format", "name", "source"};
    int format = 1;

    list_keys(keys + LABELS);
    if (cp_yaml_version(cp_yaml_find(root, "format"), 1, &format, err) ||
        cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(root, "name"), draft->model.name, CP_NAME_SIZE, err))
        return CP_ERR_INPUT;
    for (size_t i = 0; i < CP_MODEL_KEY_COUNT; i++) {
        const cp_yaml *node = cp_yaml_find(root, cp_model_keys[i].key);

        if (node && set_node(draft, node, err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static cp_status set_pair(void *draft, const char *key, const char *value, cp_error *err)
{
    return set(draft, key, value, err);
}

cp_status cp_model_draft_request(const cp_model_request *request, cp_model_draft *draft,
                                 cp_error *err)
{
    const cp_yaml *map = request->stated;

    if (cp_yaml_expect(map, CP_YAML_MAP, err) != CP_OK)
        return CP_ERR_INPUT;
    for (const cp_yaml *node = map ? map->first : NULL; node; node = node->next)
        if (set_node(draft, node, err) != CP_OK)
            return CP_ERR_INPUT;
    return request->set ? cp_parse_pairs(request->set, "experts=256,topk=8", set_pair, draft, err)
                        : CP_OK;
}
