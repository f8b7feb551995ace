/* Counts of weights against those that each model's makers publish, in its paper or model card. */
#include <math.h>

#include "model/transformer/weights.h"
#include "tests/transformer/config.h"

/* Both counts are in billions. Makers round them, and differ on whether the embeddings are active,
 * so active is 0 where the published figure leaves those out. */
static const struct {
    const char *name;
    double total, active;
    const char *config;
} models[] = {
    {"Llama 3.1 405B", 405.85, 0,
     "'model_type': 'llama', 'num_hidden_layers': 126, 'hidden_size': 16384, "
     "'num_attention_heads': 128, 'num_key_value_heads': 8, 'intermediate_size': 53248, "
     "'vocab_size': 128256"},
    {"Mistral 7B", 7.24, 0,
     "'model_type': 'mistral', 'num_hidden_layers': 32, 'hidden_size': 4096, "
     "'num_attention_heads': 32, 'num_key_value_heads': 8, 'intermediate_size': 14336, "
     "'vocab_size': 32000, 'sliding_window': 4096"},
    {"Gemma 2 27B", 27.23, 0,
     "'model_type': 'gemma2', 'num_hidden_layers': 46, 'hidden_size': 4608, "
     "'num_attention_heads': 32, 'num_key_value_heads': 16, 'intermediate_size': 36864, "
     "'vocab_size': 256000, 'head_dim': 128, 'hidden_activation': 'gelu_pytorch_tanh'"},
    {"Gemma 3 4B, its language model", 3.884, 0,
     "'model_type': 'gemma3', 'text_config': {'model_type': 'gemma3_text', 'hidden_size': 2560, "
     "'intermediate_size': 10240, 'num_hidden_layers': 34, 'sliding_window': 1024}"},
    {"GPT-J", 6.05, 0,
     "'model_type': 'gptj', 'n_layer': 28, 'n_embd': 4096, 'n_head': 16, 'n_inner': null, "
     "'vocab_size': 50400, 'activation_function': 'gelu_new'"},
    {"BLOOM", 176.25, 0,
     "'model_type': 'bloom', 'n_layer': 70, 'n_embed': 14336, 'num_attention_heads': 112, "
     "'vocab_size': 250880"},
    {"Nemotron-4 340B", 341.0, 0,
     "'model_type': 'nemotron', 'num_hidden_layers': 96, 'hidden_size': 18432, "
     "'num_attention_heads': 96, 'num_key_value_heads': 8, 'intermediate_size': 73728, "
     "'vocab_size': 256000, 'hidden_act': 'relu2'"},
    {"Mixtral 8x22B", 141, 39,
     "'model_type': 'mixtral', 'num_hidden_layers': 56, 'hidden_size': 6144, "
     "'num_attention_heads': 48, 'num_key_value_heads': 8, 'intermediate_size': 16384, "
     "'vocab_size': 32000, 'num_local_experts': 8, 'num_experts_per_tok': 2"},
    {"DBRX", 132, 36,
     "'model_type': 'dbrx', 'd_model': 6144, 'n_heads': 48, 'n_layers': 40, 'vocab_size': "
     "100352, 'attn_config': {'kv_n_heads': 8}, 'ffn_config': {'ffn_hidden_size': 10752, "
     "'moe_num_experts': 16, 'moe_top_k': 4}"},
    {"DeepSeek-V2", 236, 21,
     "'model_type': 'deepseek_v2', 'num_hidden_layers': 60, 'hidden_size': 5120, "
     "'num_attention_heads': 128, 'intermediate_size': 12288, 'vocab_size': 102400, "
     "'q_lora_rank': 1536, 'kv_lora_rank': 512, 'qk_nope_head_dim': 128, 'qk_rope_head_dim': 64,"
     " 'v_head_dim': 128, 'n_routed_experts': 160, 'num_experts_per_tok': 6, 'n_shared_experts':"
     " 2, 'moe_intermediate_size': 1536, 'first_k_dense_replace': 1"},
    {"DeepSeek-V3", 671, 37,
     "'model_type': 'deepseek_v3', 'num_hidden_layers': 61, 'hidden_size': 7168, "
     "'num_attention_heads': 128, 'intermediate_size': 18432, 'vocab_size': 129280, "
     "'q_lora_rank': 1536, 'kv_lora_rank': 512, 'qk_nope_head_dim': 128, 'qk_rope_head_dim': 64,"
     " 'v_head_dim': 128, 'n_routed_experts': 256, 'num_experts_per_tok': 8, 'n_shared_experts':"
     " 1, 'moe_intermediate_size': 2048, 'first_k_dense_replace': 3, 'num_nextn_predict_layers':"
     " 1"},
    {"Qwen3-235B-A22B", 235, 22,
     "'model_type': 'qwen3_moe', 'num_hidden_layers': 94, 'hidden_size': 4096, "
     "'num_attention_heads': 64, 'num_key_value_heads': 4, 'intermediate_size': 12288, "
     "'vocab_size': 151936, 'head_dim': 128, 'num_experts': 128, 'num_experts_per_tok': 8, "
     "'moe_intermediate_size': 1536"},
    {"Qwen3-Next-80B-A3B", 80, 0,
     "'model_type': 'qwen3_next', 'num_hidden_layers': 48, 'hidden_size': 2048, "
     "'num_attention_heads': 16, 'num_key_value_heads': 2, 'intermediate_size': 5120, "
     "'vocab_size': 151936, 'head_dim': 256, 'num_experts': 512, 'num_experts_per_tok': 10, "
     "'moe_intermediate_size': 512, 'shared_expert_intermediate_size': 512, "
     "'full_attention_interval': 4, 'linear_num_key_heads': 16, 'linear_key_head_dim': 128, "
     "'linear_num_value_heads': 32, 'linear_value_head_dim': 128"},
    {"Llama 4 Maverick", 400, 17,
     "'text_config': {'model_type': 'llama4_text', 'num_hidden_layers': 48, 'hidden_size': 5120,"
     " 'num_attention_heads': 40, 'num_key_value_heads': 8, 'intermediate_size': 8192, "
     "'vocab_size': 202048, 'intermediate_size_mlp': 16384, 'num_local_experts': 128, "
     "'num_experts_per_tok': 1, 'interleave_moe_layer_step': 2}"},
    {"Jamba", 52, 12,
     "'model_type': 'jamba', 'num_hidden_layers': 32, 'hidden_size': 4096, "
     "'num_attention_heads': 32, 'num_key_value_heads': 8, 'intermediate_size': 14336, "
     "'vocab_size': 65536, 'num_experts': 16, 'num_experts_per_tok': 2, 'expert_layer_period': "
     "2, 'expert_layer_offset': 1, 'attn_layer_period': 8, 'attn_layer_offset': 4, "
     "'mamba_expand': 2, 'mamba_d_state': 16, 'mamba_dt_rank': 256"},
    {"Nemotron 3 Super", 120.6, 12.7,
     "'model_type': 'nemotron_h', 'num_hidden_layers': 88, 'hidden_size': 4096, "
     "'num_attention_heads': 32, 'num_key_value_heads': 2, 'intermediate_size': 2688, "
     "'vocab_size': 131072, 'head_dim': 128, 'hybrid_override_pattern': "
     "'MEMEMEM*EMEMEMEM*EMEMEMEM*EMEMEMEMEM*EMEMEMEMEM*EMEMEMEMEM*EMEMEMEMEM*EMEMEMEM*EMEMEMEME',"
     " 'mlp_hidden_act': 'relu2', 'n_routed_experts': 512, 'num_experts_per_tok': 22, "
     "'moe_intermediate_size': 2688, 'moe_latent_size': 1024, "
     "'moe_shared_expert_intermediate_size': 5376, 'mamba_num_heads': 128, 'mamba_head_dim': 64,"
     " 'ssm_state_size': 128, 'n_groups': 8"},
    {"Hunyuan-A13B", 80, 13,
     "'model_type': 'hunyuan_v1_moe', 'num_hidden_layers': 32, 'hidden_size': 4096, "
     "'num_attention_heads': 32, 'num_key_value_heads': 8, 'intermediate_size': 3072, "
     "'vocab_size': 128167, 'tie_word_embeddings': true, 'num_experts': 64, 'moe_topk': [8, 8], "
     "'num_shared_expert': [1, 1], 'moe_intermediate_size': [3072, 3072], 'use_mixed_mlp_moe': "
     "true"},
    {"dots.llm1", 142, 14,
     "'model_type': 'dots1', 'num_hidden_layers': 62, 'hidden_size': 4096, "
     "'num_attention_heads': 32, 'num_key_value_heads': 32, 'intermediate_size': 10944, "
     "'vocab_size': 152064, 'n_routed_experts': 128, 'num_experts_per_tok': 6, "
     "'n_shared_experts': 2, 'moe_intermediate_size': 1408, 'first_k_dense_replace': 1"},
    {"LFM2-8B-A1B", 8.3, 1.5,
     "'model_type': 'lfm2_moe', 'num_hidden_layers': 24, 'hidden_size': 2048, "
     "'num_attention_heads': 32, 'num_key_value_heads': 8, 'intermediate_size': 7168, "
     "'vocab_size': 65536, 'num_experts': 32, 'num_experts_per_tok': 4, 'moe_intermediate_size':"
     " 1792, 'num_dense_layers': 2, 'conv_L_cache': 3, 'full_attn_idxs': [2, 6, 10, 14, 18, 21]"},
    {"MiniMax-Text-01", 456, 0,
     "'model_type': 'minimax_text_01', 'num_hidden_layers': 80, 'hidden_size': 6144, "
     "'num_attention_heads': 64, 'num_key_value_heads': 8, 'intermediate_size': 9216, "
     "'vocab_size': 200064, 'head_dim': 128, 'num_local_experts': 32, 'num_experts_per_tok': 2, "
     "'attn_type_list': [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1,"
     " 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0,"
     " 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1]"},
};

static void expect_count(const char *name, double got, double billions, double tolerance)
{
    if (billions > 0 && !(fabs(got / 1e9 / billions - 1) <= tolerance))
        test_fail("%s: counted %.2f billion, but %g are published", name, got / 1e9, billions);
}

static void counts_are_the_published_ones(void **state)
{
    (void)state;
    for (size_t i = 0; i < CP_COUNT(models); i++) {
        cp_transformer model = {0};
        cp_error err;

        assert_ok(cp_transformer_read(write_config("model.json", models[i].config),
                                      &(cp_model_request){0}, &model, &err),
                  &err);
        assert_string_equal(model.caveat, "");

        const cp_weight_counts weights = cp_transformer_weights(&model);
        expect_count(models[i].name, weights.total, models[i].total, model.experts ? 0.01 : 0.002);
        expect_count(models[i].name, weights.active, models[i].active, 0.04);
    }
}

/* DeepSeek-V3's repository gives 11.5 billion weights of its own to the one prediction layer. */
static void a_prediction_layer_is_counted_apart(void **state)
{
    cp_transformer model = {0};
    cp_error err;

    (void)state;
    assert_ok(cp_transformer_load("DeepSeek-V3", &model, &err), &err);
    assert_int_equal(model.mtp_layers, 1);
    expect_count(model.name, cp_transformer_weights(&model).total, 671, 0.001);
    expect_count(model.name, cp_transformer_weights(&model).mtp_layer, 11.5, 0.015);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_are_the_published_ones),
                                       cmocka_unit_test(a_prediction_layer_is_counted_apart)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
