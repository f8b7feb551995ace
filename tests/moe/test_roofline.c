/* Routing, the roofline, its fit, and the dimensions of models. */
#include <math.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/units.h"
#include "model/exchange/exchange.h"
#include "model/moe/calibrate/calibrate.h"
#include "model/transformer/transformer.h"
#include "tests/support/support.h"

extern const cp_embedded_file cp_shipped_models[];

static cp_error err;
static cp_moe_router router;
static const cp_hardware gpu = {.accelerator = {.count = 8,
                                                .sm = 90,
                                                .memory_bandwidth = 1000 * CP_GB_PER_S,
                                                .bf16_flops = 100 * CP_TFLOPS}};

static cp_moe_demand demand_of(const cp_moe_layer *layer)
{
    cp_moe_demand demand = {0};

    assert_ok(cp_moe_demand_of(&gpu, NULL, layer, CP_MOE_BF16, cp_moe_route(&router, layer),
                               &demand, &err),
              &err);
    return demand;
}

static void balanced_routing_counts_rows_experts_and_tiles(void **state)
{
    cp_moe_load few = cp_moe_route(&router, &(cp_moe_layer){2, 1024, 1024, 64, 4, 1, .ep = 2});
    cp_moe_load many = cp_moe_route(&router, &(cp_moe_layer){3200, 1024, 1024, 64, 4, 1, .ep = 2});

    (void)state;
    assert_near(few.rows, 4, 0);
    assert_near(few.active_experts, 4, 0);
    assert_near(many.rows, 32 * 200, 0);
    assert_near(many.tiled_rows[7], 32 * 256, 0);
    assert_near(many.tiled_rows[4], 32 * 208, 0);
}

static void skewed_routing_keeps_every_row_and_overloads_one_gpu(void **state)
{
    test_rng rng = {7};

    (void)state;
    for (int i = 0; i < 40; i++) {
        cp_moe_layer layer = {
            1 << test_random_int(&rng, 0, 24), 128, 128, 16,
            test_random_int(&rng, 1, 16),      1,   1,   .skew = test_random_real(&rng, 1.001, 4)};
        double rows = (double)layer.tokens * layer.topk;

        assert_near(cp_moe_route(&router, &layer).rows, rows, rows * 1e-9);
        layer.ep = 4;
        double busiest = cp_moe_route(&router, &layer).rows;

        /* At least the mean; and each of its 4 experts gets a token at most once. */
        assert_true(busiest >= rows / 4 && busiest <= 4.0 * layer.tokens);
    }
    assert_true(
        cp_moe_route(&router, &(cp_moe_layer){4096, 128, 128, 8, 2, 1, 8, .skew = 1.2}).rows >
        2 * 1024);
}

static void an_ideal_kernel_meets_the_textbook_roofline(void **state)
{
    const double ideal[CP_MOE_PARAMETER_COUNT] = {[CP_MOE_LAUNCH] = 10,
                                                  [CP_MOE_MEMORY_EFFICIENCY] = 1,
                                                  [CP_MOE_COMPUTE_EFFICIENCY] = 1,
                                                  [CP_MOE_OVERLAP] = 1e6};
    cp_moe_demand decode = demand_of(&(cp_moe_layer){1, 1024, 4096, 8, 2, 2, .ep = 1});
    cp_moe_demand prefill = demand_of(&(cp_moe_layer){8192, 1024, 4096, 8, 2, 2, .ep = 1});
    const double weights = 3 * 1024 * 2048;

    (void)state;
    /* Two experts of 2-byte weights at 1 TB/s; then 16,384 rows at 100 TFLOP/s. */
    assert_near(cp_moe_time(&decode, ideal, NULL), 10 + 2 * weights * 2 / 1e6, 1e-6);
    assert_near(cp_moe_time(&prefill, ideal, NULL), 10 + 16384 * 2 * weights / 1e8, 1e-6);
}

static void expert_groups_sit_across_tensor_parallel_neighbours(void **state)
{
    static const int cases[][4] = {
        {1, 8, 1, 1}, {1, 32, 4, 1}, {2, 8, 2, 2}, {16, 2, 2, 8}, {1, 12, 2, 1}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_shape shape = cp_exchange_shape(&gpu, cases[i][1], cases[i][0]);

        assert_int_equal(shape.nodes, cases[i][2]);
        assert_int_equal(shape.groups, cases[i][3]);
    }
}

static void small_batches_get_low_tiles(void **state)
{
    double values[CP_MOE_PARAMETER_COUNT] = {[CP_MOE_MEMORY_EFFICIENCY] = 1e9,
                                             [CP_MOE_COMPUTE_EFFICIENCY] = 1,
                                             [CP_MOE_PADDING] = 1,
                                             [CP_MOE_OVERLAP] = 1};
    /* Each of 8 experts gets 2 rows. */
    cp_moe_demand demand = demand_of(&(cp_moe_layer){8, 1024, 1024, 8, 2, 1, .ep = 1});
    const double row_us = 2 * 3 * 1024 * 1024 / 1e8;

    (void)state;
    assert_near(cp_moe_time(&demand, values, NULL), 8 * 128 * row_us, 1e-6);
    values[CP_MOE_LEAST_TILE] = 14;
    assert_near(cp_moe_time(&demand, values, NULL), 8 * 16 * row_us, 1e-6);
}

static void a_dispatch_leaves_a_gpu_only_its_own_tokens(void **state)
{
    cp_moe_layer layer = {4096, 1024, 1024, 64, 4, 1, .ep = 32};
    const double token_us = 4 * 1024 * 2 / 1e6; /* one pass over its four slots */

    (void)state;
    assert_near(demand_of(&layer).slot_us, 4096 * token_us, 1e-9);
    layer.dispatched = true;
    /* Each of the GPU's two experts gets one token in 16. */
    assert_near(demand_of(&layer).slot_us, 4096 * (1 - 15.0 / 16 * 15 / 16) * token_us, 1e-9);
    layer.ungated = true;
    assert_near(demand_of(&layer).read_us, 2 * 1024 * 1024 * 2 / 1e6, 1e-9);
    assert_near(cp_moe_resident_bytes(&layer, CP_MOE_BF16), 2 * 2 * 1024 * 1024 * 2, 0);
}

static void copies_help_only_where_every_gpu_gets_one(void **state)
{
    /* Each expert has 128 rows. With 72 GPUs only 64 get a half, with 320 only 128 do, and with 32
     * each holds seven wholes and two halves. */
    static const int cases[][3] = {
        {72, 32, 4 * 128}, {320, 64, 128}, {32, 32, 8 * 128}, {512, 256, 64}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_moe_layer layer = {4096, 128, 128, 256, 8, 1, cases[i][0], .redundant = cases[i][1]};

        assert_near(cp_moe_route(&router, &layer).rows, cases[i][2], 0);
    }
}

static void more_copies_even_out_a_skewed_load(void **state)
{
    cp_moe_layer layer = {4096, 128, 128, 256, 8, 1, 64, .skew = 1.2};
    double before = INFINITY;

    (void)state;
    for (layer.redundant = 0; layer.redundant <= 192; layer.redundant += 64) {
        double rows = cp_moe_route(&router, &layer).rows;

        assert_true(rows >= 4096.0 * 8 / 64 && rows < before);
        before = rows;
    }
    assert_true(before < 1.15 * 4096 * 8 / 64);
}

/* Invented timings of three shapes, 14 rows each. The first shape's are multiplied by factor. */
static cp_moe_timings invent(cp_moe_timing *rows, double factor)
{
    double truth[CP_MOE_PARAMETER_COUNT];

    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++)
        truth[i] = cp_moe_parameters[i].initial;
    truth[CP_MOE_LAUNCH] = 20;
    truth[CP_MOE_MEMORY_EFFICIENCY] = 0.7;
    for (int i = 0; i < 42; i++) {
        cp_moe_timing *row = &rows[i];

        *row = (cp_moe_timing){.kernel = {CP_MOE_VLLM, CP_MOE_TRITON, CP_MOE_BF16},
                               .layer = {1 << (i % 14), 512 << (i / 14), 512, 32, 2, 1, .ep = 1}};
        row->demand = demand_of(&row->layer);
        row->us = cp_moe_time(&row->demand, truth, NULL) * (i < 14 ? factor : 1);
    }
    return (cp_moe_timings){.rows = rows, .count = 42};
}

static void a_fit_finds_the_truth_with_one_parameter_for_ten_rows(void **state)
{
    static cp_moe_fits fits;
    cp_moe_timing rows[42];
    cp_moe_timings timings = invent(rows, 1);

    (void)state;
    assert_ok(cp_moe_calibrate(&gpu, &timings, &fits, &err), &err);
    assert_int_equal(fits.count, 1);
    assert_int_equal(fits.fits[0].freed, 4);
    assert_near(fits.fits[0].values[CP_MOE_MEMORY_EFFICIENCY], 0.7, 0.02);
    assert_near(fits.fits[0].values[CP_MOE_PADDING], cp_moe_parameters[CP_MOE_PADDING].initial, 0);
}

static void a_shape_that_is_left_out_has_no_say_in_its_prediction(void **state)
{
    static cp_moe_fits first, second;
    cp_moe_timing honest[42], spoilt[42];
    cp_moe_timings a = invent(honest, 1), b = invent(spoilt, 3);

    (void)state;
    assert_ok(cp_moe_calibrate(&gpu, &a, &first, &err), &err);
    assert_ok(cp_moe_calibrate(&gpu, &b, &second, &err), &err);
    for (int i = 0; i < 14; i++)
        assert_near(spoilt[i].predicted_us, honest[i].predicted_us, 0);
    assert_true(second.held_out_error.p90 > 0.5);
}

/* Without norms and biases. */
static double parameter_count(const cp_transformer *m)
{
    double h = m->hidden, heads = m->heads;
    double attention = 2 * h * m->head_size * (heads + m->kv_heads);

    if (m->kv_rank)
        attention = m->query_rank * (h + heads * (m->head_size + m->rope_size)) +
                    h * (m->kv_rank + m->rope_size) + heads * m->head_size * (2.0 * m->kv_rank + h);
    return 2 * h * m->vocabulary + m->layers * attention +
           3 * h * m->intermediate * (m->layers - m->moe_layers) +
           3 * h * m->expert_intermediate * (m->experts + m->shared_experts) * m->moe_layers;
}

static void presets_add_up_to_their_published_sizes(void **state)
{
    static const struct {
        const char *name;
        double billions;
    } sizes[] = {{"Qwen/Qwen3-30B-A3B", 30.5},
                 {"DeepSeek-V3", 671},
                 {"mixtral_8x7b", 46.7},
                 {"gpt-oss-120b", 116.8},
                 {"Llama-3-70B", 70.6}};
    cp_transformer model = {0};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(sizes); i++) {
        assert_ok(cp_transformer_load(sizes[i].name, &model, &err), &err);
        assert_near(parameter_count(&model) / 1e9 / sizes[i].billions, 1, 0.003);
    }
    for (size_t i = 0; cp_shipped_models[i].name; i++)
        assert_ok(cp_transformer_load(cp_shipped_models[i].name, &model, &err), &err);
}

static void a_config_is_read_in_each_familys_spelling(void **state)
{
    cp_transformer model = {0};

    (void)state;
    test_write_file(
        "config.json",
        "{\"text_config\": {\"hidden_size\": 256, \"num_hidden_layers\": 9, \"intermediate_size\": "
        "999,"
        "\"moe_intermediate_size\": 128, \"n_routed_experts\": 16, \"num_experts_per_tok\": 2,"
        "\"first_k_dense_replace\": 2, \"q_lora_rank\": null, \"num_attention_heads\": 4},"
        "\"quantization_config\": {\"quant_method\": \"fp8\", \"weight_block_size\": [128, 128]}}");
    assert_ok(cp_transformer_load(test_scratch_dir(), &model, &err), &err);
    assert_int_equal(model.expert_intermediate, 128);
    assert_int_equal(model.moe_layers, 7);
    assert_int_equal(model.head_size, 64);
    assert_string_equal(model.dtype, "fp8_block");

    const char *path = test_write_file(
        "a.json", "{\"hidden_size\": 8, \"num_hidden_layers\": 2, \"intermediate_size\": 24,"
                  "\"num_local_experts\": 4, \"experts_per_token\": 1}");
    assert_ok(cp_transformer_load(path, &model, &err), &err);
    assert_int_equal(model.expert_intermediate, 24);
    assert_int_equal(
        cp_transformer_load(test_write_file("a.json", "{\n\"hidden_size\": 8,,"), &model, &err),
        CP_ERR_INPUT);
    assert_contains(err.message, "a.json:2");
    assert_int_equal(
        cp_transformer_load(test_write_file("a.json", "{\"hidden_size\": -8}"), &model, &err),
        CP_ERR_INPUT);
    assert_contains(err.message, "hidden_size: expected a whole number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(balanced_routing_counts_rows_experts_and_tiles),
        cmocka_unit_test(skewed_routing_keeps_every_row_and_overloads_one_gpu),
        cmocka_unit_test(an_ideal_kernel_meets_the_textbook_roofline),
        cmocka_unit_test(expert_groups_sit_across_tensor_parallel_neighbours),
        cmocka_unit_test(small_batches_get_low_tiles),
        cmocka_unit_test(a_dispatch_leaves_a_gpu_only_its_own_tokens),
        cmocka_unit_test(copies_help_only_where_every_gpu_gets_one),
        cmocka_unit_test(more_copies_even_out_a_skewed_load),
        cmocka_unit_test(a_fit_finds_the_truth_with_one_parameter_for_ten_rows),
        cmocka_unit_test(a_shape_that_is_left_out_has_no_say_in_its_prediction),
        cmocka_unit_test(presets_add_up_to_their_published_sizes),
        cmocka_unit_test(a_config_is_read_in_each_familys_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
