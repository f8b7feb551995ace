/* What the reader makes of layers, data types, doubtful keys and the user's own values. */
#include <glob.h>
#include <unistd.h>

#include "base/embedded.h"
#include "model/transformer/formula.h"
#include "model/transformer/transformer.h"
#include "tests/transformer/config.h"

#define SIZES                                                                                      \
    "'hidden_size': 64, 'num_hidden_layers': 8, 'num_attention_heads': 4, 'vocab_size': 100, "     \
    "'intermediate_size': 256"
#define MOE SIZES ", 'num_experts': 16, 'num_experts_per_tok': 2, 'moe_intermediate_size': 32"
#define LATENT                                                                                     \
    SIZES ", 'kv_lora_rank': 8, 'qk_nope_head_dim': 8, 'qk_rope_head_dim': 4, 'v_head_dim': 8"
#define FLOAT4 "{'type': 'float', 'num_bits': 4, 'group_size': 16}"

extern const cp_embedded_file cp_shipped_spellings[];

static cp_error err;

static cp_status try_config(const char *members, cp_model_request request, cp_transformer *model)
{
    request.setter = "SET";
    return cp_transformer_read(write_config("config.json", members), &request, model, &err);
}

static cp_transformer read_config(const char *members, cp_model_request request)
{
    cp_transformer model = {0};

    assert_ok(try_config(members, request, &model), &err);
    return model;
}

static cp_transformer whole(const char *members)
{
    return read_config(members, (cp_model_request){0});
}

static cp_transformer experts(const char *members)
{
    return read_config(members, (cp_model_request){.experts_only = true});
}

static void each_rule_finds_the_layers_with_experts(void **state)
{
    static const struct {
        const char *keys;
        int of_eight;
    } cases[] = {
        {"'first_k_dense_replace': 3", 5},
        {"'first_k_dense_replace': 1, 'moe_layer_freq': 2", 3},     /* 2, 4 and 6 */
        {"'decoder_sparse_step': 2, 'mlp_only_layers': [0, 1]", 3}, /* 3, 5 and 7 */
        {"'moe_layer_start_index': 1, 'moe_layer_end_index': 6", 6},
        {"'moe_layer_start_index': 1, 'moe_layer_end_index': -1", 7},
        {"'moe_layer_freq': [0, 1, 1, 0, 1, 1, 1, 1, 1, 1]", 6},
        {"'moe_layers_enum': '3,4,7'", 3},
        {"'moe_layers': [1, 3]", 2},
        {"'expert_layer_period': 3, 'expert_layer_offset': 2", 2},
        {"'hybrid_override_pattern': 'ME*EM-ME'", 3},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const cp_transformer model = experts(test_format(MOE ", %s", cases[i].keys));

        assert_int_equal(model.moe_layers, cases[i].of_eight);
        assert_string_equal(model.caveat, "");
    }
}

static void a_hybrid_counts_each_kind_of_block(void **state)
{
    const cp_transformer m = whole(MOE ", 'hybrid_override_pattern': 'ME*EM-ME'");

    (void)state;
    assert_true(m.mixer_layers == 3 && m.attention_layers == 1 && m.dense_layers == 1);
    assert_contains(m.caveat, "Mamba or linear-attention blocks is not understood");
}

static void windows_are_counted_only_where_they_apply(void **state)
{
    (void)state;
    assert_int_equal(whole(SIZES ", 'sliding_window': 32").window_layers, 8);
    assert_int_equal(whole(SIZES ", 'sliding_window': 32, 'use_sliding_window': false").window, 0);
    assert_int_equal(
        whole(SIZES ", 'sliding_window': 32, 'sliding_window_pattern': 4").window_layers, 6);
    assert_int_equal(whole(SIZES ", 'sliding_window': 32, 'use_sliding_window': true, "
                                 "'max_window_layers': 6")
                         .window_layers,
                     2);
}

static void each_format_gives_the_experts_type(void **state)
{
    static const char *const cases[][2] = {
        {"'quant_method': 'fp8'", "fp8"},
        {"'quant_method': 'fp8', 'weight_block_size': [128, 128]", "fp8_block"},
        {"'quant_method': 'fp8', 'modules_to_not_convert': ['*.mlp.experts.*']", "bf16"},
        {"'quant_method': 'fp8', 'ignore': ['*shared_experts*', 'model.layers.7.mlp.experts']",
         "fp8"},
        {"'quant_method': 'mxfp4'", "w4a16_mxfp4"},
        {"'quant_method': 'awq', 'bits': 4", "int4"},
        {"'quant_method': 'gptq', 'bits': 8", "int8"},
        {"'quant_method': 'novel'", "novel"},
        {"'novel': 1", "unknown"},
        {"'quant_method': 'modelopt', 'quant_algo': 'NVFP4'", "nvfp4"},
        {"'quant_algo': 'MIXED_PRECISION', 'quantized_layers': {'l.0.mlp.shared_experts': "
         "{'quant_algo': 'FP8'}, 'l.0.mlp.experts': {'quant_algo': 'NVFP4'}}",
         "nvfp4"},
        {"'quant_algo': 'MIXED_PRECISION', 'quantized_layers': {'l.0.attn': {'quant_algo': 'FP8'}}",
         "bf16"},
        {"'quant_method': 'compressed-tensors', 'config_groups': {'a': {'targets': ['Linear'], "
         "'weights': {'type': 'float', 'num_bits': 8, 'strategy': 'block'}}}",
         "fp8_block"},
        {"'quant_method': 'compressed-tensors', 'config_groups': {'a': {'targets': ['Linear'], "
         "'weights': {'type': 'int', 'num_bits': 8}}, 'b': {'targets': ['re:.*experts.*'], "
         "'weights': " FLOAT4 ", 'input_activations': " FLOAT4 "}}",
         "nvfp4"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const cp_transformer model =
            experts(test_format(MOE ", 'quantization_config': {%s}", cases[i][0]));

        assert_string_equal(model.expert_dtype, cases[i][1]);
        assert_string_equal(model.caveat, "");
    }
}

static void a_file_beside_the_config_has_the_last_word(void **state)
{
    const char *beside =
        write_config("hf_quant_config.json", "'quantization': {'quant_algo': 'NVFP4'}");
    const cp_transformer clash = experts(MOE ", 'quantization_config': {'quant_method': 'fp8'}");
    const cp_model_request request = {.experts_only = true};
    cp_transformer other = {0};

    (void)state;
    assert_string_equal(clash.expert_dtype, "nvfp4");
    assert_contains(clash.caveat, "it says fp8 but hf_quant_config.json says nvfp4");
    assert_ok(cp_transformer_read(write_config("other.json", MOE), &request, &other, &err), &err);
    assert_string_equal(other.expert_dtype, "bf16");
    assert_contains(other.caveat, "hf_quant_config.json in its folder is not read");
    (void)test_write_file("hf_quant_config.json", "{\n\"quantization\": ");
    assert_int_equal(try_config(MOE, request, &other), CP_ERR_INPUT);
    assert_contains(err.message, "hf_quant_config.json:2");
    assert_int_equal(unlink(beside), 0);
}

static void what_is_refused_is_named_and_can_be_supplied(void **state)
{
    static const char *const cases[][3] = {
        {SIZES ", 'num_experts': 16, 'moe_fanout': 2",
         "not understood: moe_fanout; give topk with SET", "topk=2"},
        {SIZES ", 'num_experts_per_tok': 2, 'expert_count': 16",
         "not understood: expert_count; give experts", "experts=16"},
        {SIZES ", 'num_experts': 16, 'moe_topk': [2, 4]",
         "moe_topk: expected a whole number, found a list", "topk=3"},
        {SIZES ", 'num_experts': '16', 'moe_k': 2", "num_experts: expected a whole", "experts=16"},
        {SIZES ", 'num_experts': 16, 'moe_k': Infinity", "moe_k: expected a whole", "topk=2"},
        {SIZES ", 'num_experts': 16, 'moe_k': true", "moe_k: expected a whole", "topk=2"},
        {SIZES ", 'num_experts': 16, 'moe_k': 17", "no more experts than there are", "topk=2"},
        {MOE ", 'moe_layer_freq': [0, 1]", "moe_layer_freq: expected an entry for each layer",
         "moe_layers=7"},
        {MOE ", 'hybrid_override_pattern': '*E*E*E*X'",
         "hybrid_override_pattern: 'X' is not understood",
         "moe_layers=3,attention_layers=4,dense_layers=1,mixer_layers=0,window=0,attention_extra="
         "0"},
    };
    cp_transformer model = {0};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        assert_int_equal(try_config(cases[i][0], (cp_model_request){0}, &model), CP_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
        assert_string_equal(read_config(cases[i][0], (cp_model_request){.set = cases[i][2]}).caveat,
                            "");
    }
}

static void doubts_concern_only_what_is_asked(void **state)
{
    (void)state;
    assert_contains(experts(MOE ", 'expert_width': 48").caveat, "may matter: expert_width");
    assert_contains(whole(MOE ", 'shared_expert_width': 48").caveat, "shared_expert_width");
    assert_string_equal(experts(MOE ", 'shared_expert_width': 48").caveat, "");
    assert_string_equal(experts(MOE ", 'moe_aux_loss_coef': 0.1, 'moe_novel': false").caveat, "");
    assert_string_equal(experts(MOE ", 'head_dim': 'wide'").caveat, "");
    assert_contains(whole(SIZES ", 'model_type': 'novel'").caveat, "'novel' has not been checked");
    assert_contains(whole(SIZES ", 'hidden_act': 'gelu'").caveat, "whether MLPs are gated");
    assert_contains(experts(MOE ", 'model_type': 'deepseek_v3'").caveat, "which layers are dense");
}

/* transformers would fill in these keys with the values of one model of the family. */
static void a_key_left_to_the_familys_default_is_reported(void **state)
{
    cp_transformer model;

    (void)state;
    assert_contains(whole(MOE ", 'model_type': 'qwen2_moe'").caveat, "no shared experts");
    assert_string_equal(
        whole(MOE ", 'model_type': 'qwen2_moe', 'shared_expert_intermediate_size': 0").caveat, "");
    assert_contains(whole(LATENT).caveat, "q_lora_rank");
    assert_string_equal(whole(LATENT ", 'q_lora_rank': null").caveat, "");
    assert_contains(whole(SIZES ", 'model_type': 'gemma4_text'").caveat, "per_layer_input");
    assert_contains(experts(MOE ", 'model_type': 'deepseek_v4'").caveat, "of intermediate_size");
    assert_int_equal(try_config(SIZES ", 'model_type': 'mixtral'", (cp_model_request){0}, &model),
                     CP_ERR_INPUT);
    assert_contains(err.message, "seems to have experts");
}

static void the_routers_groups_are_read_where_it_uses_them(void **state)
{
    const cp_transformer m = experts(MOE ", 'n_group': 8, 'topk_group': 3");

    (void)state;
    assert_true(m.expert_groups == 8 && m.topk_groups == 3 && !*m.caveat);
    assert_int_equal(
        experts(MOE ", 'n_group': 8, 'topk_group': 3, 'topk_method': 'greedy'").topk_groups, 0);
}

static void a_given_value_carries_into_those_that_follow_from_it(void **state)
{
    const cp_transformer m =
        read_config(MOE ", 'first_k_dense_replace': 1, 'n_shared_experts': 2",
                    (cp_model_request){.set = "layers=4,hidden=128,expert_intermediate=48"});

    (void)state;
    assert_true(m.moe_layers == 3 && m.attention_layers == 4 && m.expert_hidden == 128);
    assert_true(m.head_size == 32 && m.shared_intermediate == 96);
}

static void only_pythons_own_words_are_let_through(void **state)
{
    static const char *const wrong[] = {"NaN: 1", "'a': Inf", "'a': -NaN", "'a': Infinity1",
                                        "'a': nan"};
    cp_transformer model = {0};

    (void)state;
    assert_int_equal(whole(SIZES ", 'a': [NaN, -Infinity, Infinity]").hidden, 64);
    assert_string_equal(whole(SIZES ", 'a': '\\\"', 'dtype': 'NaN'").dtype, "NaN");
    for (size_t i = 0; i < CP_COUNT(wrong); i++) {
        assert_int_equal(
            try_config(test_format(SIZES ", %s", wrong[i]), (cp_model_request){0}, &model),
            CP_ERR_INPUT);
        assert_contains(err.message, "config.json:1: expected JSON");
    }
}

static void utf16_reads_as_utf8_does(void **state)
{
    const char *narrow = test_read_file(write_config("narrow.json", MOE));
    unsigned char wide[1024] = {0xff, 0xfe};
    cp_transformer model = {0};

    (void)state;
    for (size_t i = 0; narrow[i]; i++)
        wide[2 + 2 * i] = (unsigned char)narrow[i];
    assert_ok(cp_transformer_load(test_write_bytes("wide.json", wide, 2 + 2 * strlen(narrow)),
                                  &model, &err),
              &err);
    assert_true(model.hidden == 64 && model.experts == 16);
}

static bool is_faulty(const cp_yaml *definitions, const char *formula)
{
    cp_formula_scope scope = {.definitions = definitions};
    const cp_formula_value value = cp_formula_evaluate(&scope, formula);

    return value.kind == CP_FORMULA_BAD && strstr(value.problem, "faulty");
}

/* Each side of "->" is tried alone, because a false condition leaves the rest unread. */
static void check_formulas(const cp_yaml *definitions, const cp_yaml *node)
{
    const char *arrow = strstr(node->text, "->");

    for (const cp_yaml *child = node->first; child; child = child->next)
        if (!child->key || node == definitions || strcmp(child->key, "if") == 0)
            check_formulas(definitions, child);
    if (*node->text &&
        (is_faulty(definitions, node->text) || (arrow && is_faulty(definitions, arrow + 2))))
        test_fail("line %zu is faulty: %s", node->line, node->text);
}

static void the_shipped_formulas_are_well_formed(void **state)
{
    const cp_embedded_file *file = cp_shipped_spellings;
    cp_yaml_document *document = NULL;

    (void)state;
    assert_ok(cp_yaml_parse(file->name, file->text, file->length, &document, &err), &err);

    const cp_yaml *root = cp_yaml_root(document), *values = cp_yaml_find(root, "values");
    const cp_yaml *schemes = cp_yaml_find(cp_yaml_find(root, "quantization"), "values");

    assert_true(values->count <= CP_FORMULA_MAX_NAMES);
    check_formulas(values, values);
    check_formulas(values, cp_yaml_find(root, "refusals"));
    check_formulas(values, cp_yaml_find(root, "doubts"));
    check_formulas(schemes, schemes);
    cp_yaml_free(document);
}

static void the_models_of_measured_steps_raise_no_doubt(void **state)
{
    cp_transformer model = {0};
    glob_t found;

    (void)state;
    require(glob(test_format("%s/*.json", test_shared_path("steps/models")), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_ok(cp_transformer_read(found.gl_pathv[i], &(cp_model_request){0}, &model, &err),
                  &err);
        assert_string_equal(model.caveat, "");
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_finds_the_layers_with_experts),
        cmocka_unit_test(a_hybrid_counts_each_kind_of_block),
        cmocka_unit_test(windows_are_counted_only_where_they_apply),
        cmocka_unit_test(each_format_gives_the_experts_type),
        cmocka_unit_test(a_file_beside_the_config_has_the_last_word),
        cmocka_unit_test(what_is_refused_is_named_and_can_be_supplied),
        cmocka_unit_test(doubts_concern_only_what_is_asked),
        cmocka_unit_test(a_key_left_to_the_familys_default_is_reported),
        cmocka_unit_test(the_routers_groups_are_read_where_it_uses_them),
        cmocka_unit_test(a_given_value_carries_into_those_that_follow_from_it),
        cmocka_unit_test(only_pythons_own_words_are_let_through),
        cmocka_unit_test(utf16_reads_as_utf8_does),
        cmocka_unit_test(the_shipped_formulas_are_well_formed),
        cmocka_unit_test(the_models_of_measured_steps_raise_no_doubt),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
