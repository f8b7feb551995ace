#include "model/transformer/transformer.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/encoding.h"
#include "base/file.h"
#include "model/transformer/dimensions.h"

#define MAX_PRESETS 64
#define MAX_SPELLINGS 4
#define MAX_WIDTH (1 << 20)
#define MAX_COUNT 4096

extern const cp_embedded_file cp_shipped_models[];

typedef struct {
    const char *key;
    size_t offset;
    int max;
    const char *spellings[MAX_SPELLINGS]; /* in config.json; the first that is there counts */
} dimension;

#define DIMENSION(member) #member, offsetof(cp_transformer, member)

static const dimension dimensions[] = {
    {DIMENSION(layers), MAX_COUNT, {"num_hidden_layers", "n_layers", "num_layers"}},
    {DIMENSION(hidden), MAX_WIDTH, {"hidden_size", "d_model"}},
    {DIMENSION(vocabulary), 16 * MAX_WIDTH, {"vocab_size"}},
    {DIMENSION(heads), MAX_COUNT, {"num_attention_heads", "n_heads"}},
    {DIMENSION(kv_heads), MAX_COUNT, {"num_key_value_heads"}},
    {DIMENSION(head_size), MAX_WIDTH, {"qk_nope_head_dim", "head_dim"}},
    {DIMENSION(intermediate), MAX_WIDTH, {"intermediate_size_mlp", "intermediate_size"}},
    {DIMENSION(query_rank), MAX_WIDTH, {"q_lora_rank"}},
    {DIMENSION(kv_rank), MAX_WIDTH, {"kv_lora_rank"}},
    {DIMENSION(rope_size), MAX_WIDTH, {"qk_rope_head_dim"}},
    {DIMENSION(moe_layers), MAX_COUNT, {NULL}},
    {DIMENSION(experts),
     MAX_COUNT,
     {"n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts"}},
    {DIMENSION(topk),
     MAX_COUNT,
     {"num_experts_per_tok", "experts_per_token", "num_experts_per_token", "moe_k"}},
    {DIMENSION(shared_experts), MAX_COUNT, {"n_shared_experts", "num_shared_experts"}},
    {DIMENSION(expert_intermediate), MAX_WIDTH, {"moe_intermediate_size", "intermediate_size"}},
    {DIMENSION(value_size), MAX_WIDTH, {"v_head_dim"}},
    {DIMENSION(mtp_layers), MAX_COUNT, {"num_nextn_predict_layers"}},
    {DIMENSION(expert_hidden), MAX_WIDTH, {"routed_expert_hidden_size", "moe_latent_size"}},
    {DIMENSION(shared_intermediate), MAX_WIDTH, {"shared_expert_intermediate_size"}},
    {DIMENSION(window), 16 * MAX_WIDTH, {"sliding_window"}},
    {DIMENSION(window_layers), MAX_COUNT, {NULL}},
    {DIMENSION(tied_embeddings), 1, {NULL}},
    {DIMENSION(mlp_matrices), 3, {NULL}},
};

static void set(cp_transformer *model, const dimension *which, int value)
{
    memcpy((char *)model + which->offset, &value, sizeof value);
}

static cp_status read_yaml(const cp_yaml *root, cp_transformer *model, cp_error *err)
{
    const char *keys[CP_COUNT(dimensions) + 4] = {"format", "name", "dtype", "source"};
    int format = 1;

    if (cp_yaml_version(cp_yaml_find(root, "format"), 1, &format, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < CP_COUNT(dimensions); i++) {
        int value = 0;

        if (cp_yaml_int(cp_yaml_find(root, dimensions[i].key), 0, dimensions[i].max, &value, err) !=
            CP_OK)
            return CP_ERR_INPUT;
        set(model, &dimensions[i], value);
        keys[i + 4] = dimensions[i].key;
    }
    if (model->experts && !model->moe_layers)
        model->moe_layers = model->layers;
    bool bad = cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
               cp_yaml_copy(cp_yaml_find_nonblank(root, "name"), model->name, CP_NAME_SIZE, err) ||
               cp_yaml_copy(cp_yaml_find(root, "dtype"), model->dtype, CP_NAME_SIZE, err);

    return bad ? CP_ERR_INPUT : CP_OK;
}

/* Leaves *value as it is if the key is absent or null. */
static cp_status read_count(const json_t *config, const char *key, int max, int *value,
                            cp_error *err)
{
    const json_t *member = json_object_get(config, key);
    double number = json_number_value(member);

    if (!member || json_is_null(member))
        return CP_OK;
    if (!json_is_number(member) || number < 0 || number > max || number != (int)number)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected a whole number from 0 to %d", key, max);
    *value = (int)number;
    return CP_OK;
}

static cp_status count_moe_layers(const json_t *config, cp_transformer *model, cp_error *err)
{
    const json_t *pattern = json_object_get(config, "moe_layer_freq");
    int dense = 0, step = 1;

    if (json_is_array(pattern)) {
        for (size_t i = 0; i < json_array_size(pattern); i++)
            model->moe_layers += json_number_value(json_array_get(pattern, i)) != 0;
        return CP_OK;
    }
    if (read_count(config, "first_k_dense_replace", model->layers, &dense, err) ||
        read_count(config, "moe_layer_freq", MAX_COUNT, &step, err) ||
        read_count(config, "decoder_sparse_step", MAX_COUNT, &step, err) ||
        read_count(config, "interleave_moe_layer_step", MAX_COUNT, &step, err))
        return CP_ERR_INPUT;
    model->moe_layers = (model->layers - dense) / (step ? step : 1) -
                        (int)json_array_size(json_object_get(config, "mlp_only_layers"));
    return CP_OK;
}

static const char *text_of(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : otherwise;
}

static const char *dtype_of(const json_t *root, const json_t *config)
{
    const json_t *own = json_object_get(config, "quantization_config");
    const json_t *quantization = own ? own : json_object_get(root, "quantization_config");
    const char *method =
        text_of(quantization, "quant_algo", text_of(quantization, "quant_method", NULL));

    if (!method)
        return text_of(config, "dtype", text_of(config, "torch_dtype", "bf16"));
    bool blocks = json_is_array(json_object_get(quantization, "weight_block_size"));

    return cp_name_equal(method, "fp8") && blocks ? "fp8_block" : method;
}

/* A multimodal model keeps its language model's dimensions one level down. */
static cp_status read_config(const json_t *root, cp_transformer *model, cp_error *err)
{
    const json_t *inner = json_object_get(root, "text_config");
    const json_t *config = json_is_object(inner) ? inner : root;

    for (const dimension *at = dimensions; at < dimensions + CP_COUNT(dimensions); at++) {
        int value = 0;

        for (size_t i = 0; i < MAX_SPELLINGS && at->spellings[i] && !value; i++)
            if (read_count(config, at->spellings[i], at->max, &value, err) != CP_OK)
                return CP_ERR_INPUT;
        set(model, at, value);
    }
    (void)snprintf(model->dtype, CP_NAME_SIZE, "%s", dtype_of(root, config));
    const json_t *types = json_object_get(config, "layer_types");

    for (size_t i = 0; i < json_array_size(types); i++)
        model->window_layers += json_is_string(json_array_get(types, i)) &&
                                strstr(json_string_value(json_array_get(types, i)), "sliding");
    model->tied_embeddings = json_is_true(json_object_get(config, "tie_word_embeddings"));
    model->mlp_matrices = strcmp(text_of(config, "hidden_act", ""), "gelu") == 0 ? 2 : 3;
    return model->experts ? count_moe_layers(config, model, err) : CP_OK;
}

static cp_status load_json(const char *path, cp_transformer *model, cp_error *err)
{
    char *text = NULL;
    size_t length = 0;
    json_error_t problem;
    cp_status status = cp_file_read(path, CP_CONFIG_MAX_BYTES, &text, &length, err);

    if (status != CP_OK)
        return status;
    size_t mark = cp_byte_order_mark_length(text);
    json_t *root = json_loadb(text + mark, length - mark,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);

    if (!root && !*problem.text)
        status = cp_fail(err, CP_ERR_FAILED, "%s: out of memory", cp_file_name(path));
    else if (!root)
        status = cp_fail(err, CP_ERR_INPUT, "%s:%d: expected JSON in UTF-8: %s", cp_file_name(path),
                         problem.line, problem.text);
    else if (read_config(root, model, err) != CP_OK)
        status = cp_fail_at(err, CP_ERR_INPUT, "%s", cp_file_name(path));
    json_decref(root);
    free(text);
    return status;
}

static cp_status find_preset(const char *name, cp_yaml_document **document, cp_error *err)
{
    const char *names[MAX_PRESETS] = {NULL};
    size_t count = 0, index = 0;

    for (; count < MAX_PRESETS && cp_shipped_models[count].name; count++)
        names[count] = cp_shipped_models[count].name;
    if (cp_parse_name(cp_base_name(name), "model", names, count, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    const cp_embedded_file *file = &cp_shipped_models[index];

    return cp_yaml_parse(file->name, file->text, file->length, document, err);
}

static cp_status read_model(const char *name, cp_transformer *model, cp_error *err)
{
    const char *dot = strrchr(name, '.');
    cp_yaml_document *document = NULL;
    char path[PATH_MAX];
    struct stat about;
    bool exists = stat(name, &about) == 0;
    bool yaml = cp_is_yaml_name(name);

    if (!yaml && (exists || strcmp(name, "-") == 0 || (dot && cp_name_equal(dot, ".json")))) {
        (void)snprintf(path, sizeof path, "%s%s", name,
                       exists && S_ISDIR(about.st_mode) ? "/config.json" : "");
        return load_json(path, model, err);
    }
    cp_status status =
        yaml ? cp_yaml_load(name, &document, err) : find_preset(name, &document, err);

    if (status == CP_OK)
        status = read_yaml(cp_yaml_root(document), model, err);
    cp_yaml_free(document);
    return status;
}

cp_status cp_transformer_load(const char *name, cp_transformer *model, cp_error *err)
{
    return cp_transformer_read(name, &(cp_model_request){0}, model, err);
}

cp_status cp_transformer_read(const char *name, const cp_model_request *request,
                              cp_transformer *model, cp_error *err)
{
    cp_transformer made = {.dtype = "bf16"};
    size_t length = strlen(name);

    (void)snprintf(made.name, sizeof made.name, "%s",
                   name + (length < CP_NAME_SIZE ? 0 : length - CP_NAME_SIZE + 1));
    cp_status status = read_model(name, &made, err);

    if (status != CP_OK)
        return status;

    cp_model_draft draft = {.model = made};
    if (cp_model_draft_request(request, &draft, err) != CP_OK)
        return CP_ERR_INPUT;
    made = draft.model;
    if (!made.hidden || !made.layers)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected %s", name,
                       made.hidden ? "the count of layers (num_hidden_layers)"
                                   : "the hidden size (hidden_size)");
    if (made.experts && (!made.topk || !made.expert_intermediate || made.moe_layers < 1))
        return cp_fail(
            err, CP_ERR_INPUT,
            "%s: it has experts, so expected their intermediate size "
            "(moe_intermediate_size), topk (num_experts_per_tok) and a layer that has them",
            name);
    if (!made.experts)
        made.expert_intermediate = 0;
    if (!made.kv_heads)
        made.kv_heads = made.heads;
    if (!made.head_size && made.heads)
        made.head_size = made.hidden / made.heads;
    if (!made.value_size)
        made.value_size = made.head_size;
    if (!made.mlp_matrices)
        made.mlp_matrices = 3;
    if (!made.expert_hidden && made.experts)
        made.expert_hidden = made.hidden;
    if (!made.shared_intermediate)
        made.shared_intermediate = made.shared_experts * made.expert_intermediate;
    made.attention_layers = made.layers;
    made.dense_layers = made.layers - made.moe_layers;
    memcpy(made.expert_dtype, made.dtype, CP_NAME_SIZE);
    *model = made;
    return CP_OK;
}
