/* The calls, the work, the memory and the time of a step, against arithmetic done by hand. */
#include "base/units.h"
#include "model/step/calls.h"
#include "model/step/demand.h"
#include "policy/workload/workload.h"
#include "tests/support/support.h"

/* A layer of Llama-3-70B has 2 x 8192 x (8192 + 1024) + 3 x 8192 x 28672 weights. */
#define LAYER 855638016.0
#define TABLE (128256.0 * 8192)

static cp_error err;

static cp_recipe recipe_of(const char *model, const char *layout, int batch, int sequence)
{
    cp_recipe r = cp_recipe_default();

    r.batch = batch;
    r.sequence = sequence;
    assert_ok(cp_transformer_load(model, &r.model, &err), &err);
    assert_ok(cp_recipe_parse_layout(layout, &r, &err), &err);
    return r;
}

static cp_recipe llama(const char *layout)
{
    return recipe_of("llama-3-70b", layout, 256, 8192);
}

static cp_derivation derive(const char *layout)
{
    cp_recipe r = llama(layout);
    cp_derivation d;

    assert_ok(cp_recipe_derive(&r, 64, &d, &err), &err);
    return d;
}

static cp_step_prediction predict(const char *platform_name, cp_recipe r, int accelerators)
{
    const cp_query query = cp_query_best(CP_ALLREDUCE, 0);
    cp_step_predictor *predictor = NULL;
    cp_platform *platform = NULL;
    cp_step_prediction p;
    cp_comm job;

    assert_ok(cp_platform_load(platform_name, NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_comm_init(platform, &platform->profiles[platform->default_profile],
                           (cp_shape){1, 0, 1}, NULL, &job, &err),
              &err);
    assert_ok(cp_step_predictor_open(&job, NULL, &query, &predictor, &err), &err);
    assert_ok(cp_step_predict(predictor, &r, accelerators, &p, &err), &err);
    cp_step_predictor_close(predictor);
    cp_platform_free(platform);
    return p;
}

static void expect(const cp_workload_call *call, const char *group, int ranks, int stride,
                   cp_collective collective, double bytes, double count)
{
    assert_string_equal(call->group, group);
    assert_true(call->ranks == ranks && call->stride == stride && call->collective == collective);
    assert_near((double)call->bytes, bytes, 0);
    assert_near(call->count, count, 0);
}

static void context_interleaving_and_recomputation_add_calls(void **state)
{
    (void)state;
    /* dp=2, so 128 micro-batches of 4096 tokens pass 20 layers. An activation is 64 MiB. A rank has
     * 2 of the 8 key-value heads: 8192 tokens x 2 x 256 values x 2 B. */
    cp_derivation d = derive("tp=4,pp=4,cp=2,vp=5,sharding=zero1");

    expect(&d.calls[0], "tp", 4, 1, CP_ALLGATHER, 64 * CP_MIB, 128 * 20 * 4);
    expect(&d.calls[2], "cp", 2, 4, CP_ALLGATHER, 8 * CP_MIB, 128 * 20 * 2);
    expect(&d.calls[3], "cp", 2, 4, CP_REDUCESCATTER, 8 * CP_MIB, 128 * 20);
    expect(&d.calls[4], "pp", 4, 16, CP_SENDRECV, 16 * CP_MIB, 128 * 2 * 5);
    expect(&d.calls[5], "dp", 4, 4, CP_REDUCESCATTER, LAYER, 20);

    d = derive("tp=4,pp=4,cp=2,recompute=full");
    expect(&d.calls[0], "tp", 4, 1, CP_ALLGATHER, 64 * CP_MIB, 128 * 20 * 6);
    expect(&d.calls[2], "cp", 2, 4, CP_ALLGATHER, 8 * CP_MIB, 128 * 20 * 3);
    expect(&d.calls[4], "pp", 4, 16, CP_SENDRECV, 16 * CP_MIB, 128 * 2);
}

static void each_sharding_has_its_calls(void **state)
{
    (void)state;
    cp_derivation d = derive("hsdp=16"); /* 4 micro-batches */

    expect(&d.calls[0], "dp", 16, 1, CP_REDUCESCATTER, 4 * LAYER, 320);
    expect(&d.calls[1], "dp", 16, 1, CP_ALLGATHER, 2 * LAYER, 640);
    expect(&d.calls[2], "replicas", 4, 16, CP_ALLREDUCE, 4 * LAYER / 16, 80);
    assert_int_equal(derive("sharding=hsdp,tp=2").layout.shards, 4);

    d = derive("sharding=zero2");
    expect(&d.calls[0], "dp", 64, 1, CP_REDUCESCATTER, 4 * LAYER, 320);
    expect(&d.calls[1], "dp", 64, 1, CP_ALLGATHER, 2 * LAYER, 80);
}

static void a_layout_that_cannot_run_says_why(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"tp=3", "does not split 64 heads"},
        {"pp=8,vp=12", "96 chunks of only 80 layers"},
        {"cp=3", "does not divide a sequence of 8192"},
        {"tp=8,pp=8,cp=2", "cp=2, pp=8 and ep=1 do not fit 64"},
        {"hsdp=24", "does not divide the 64"},
        {"micro_batch=3", "multiple of 192"},
        {"pp=8,vp=2,micro_batch=8", "there are 4"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_recipe r = llama(cases[i][0]);
        cp_arrangement a;

        assert_int_equal(cp_recipe_arrange(&r, 64, &a, &err), CP_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

static void layouts_are_read_as_they_are_written(void **state)
{
    (void)state;
    const char *text = "tp=2,pp=4,vp=5,cp=2,dp=4,hsdp=2,recompute=selective,micro_batch=2";
    cp_recipe r = llama(text);

    assert_string_equal(cp_format_layout(r.layout, r.micro_batch).text, text);
    assert_ok(cp_recipe_parse_layout("stack=Megatron_Bridge:26.04,precision=mxfp8", &r, &err),
              &err);
    assert_string_equal(r.stack.name, "megatron-bridge-26.04");
    assert_true(r.layout.vp == 5 && r.precision == CP_FP8);
    assert_ok(cp_recipe_parse_layout("recompute=full,tp=8", &r, &err), &err);
    assert_string_equal(cp_format_layout(r.layout, 1).text,
                        "tp=8,sharding=hsdp,recompute=full,micro_batch=1");
}

static void a_workload_gives_a_setting_once(void **state)
{
    (void)state;
    const char *start = "model: llama-3-70b\nbatch: 8\nsequence: 64\n";
    cp_workload w = {0};

    assert_ok(cp_workload_read(test_write_file("a.yaml", test_format("%sdtype: nvfp4\n", start)),
                               NULL, &w, &err),
              &err);
    assert_true(w.recipe.precision == CP_NVFP4 && w.recipe.activation_bytes == 2);

    const char *twice = test_format("%srecompute: full\nlayout: {recompute: none}\n", start);
    assert_int_equal(cp_workload_read(test_write_file("b.yaml", twice), NULL, &w, &err),
                     CP_ERR_INPUT);
    assert_contains(err.message, "also given on line 4");
}

static int layers_of_stage(const cp_recipe *r, int accelerators, size_t kind)
{
    cp_arrangement a;
    cp_stages stages;

    assert_ok(cp_recipe_arrange(r, accelerators, &a, &err), &err);
    cp_stages_of(r, &a, &stages);

    const cp_stage_kind *stage = &stages.kinds[kind < stages.count ? kind : stages.count - 1];
    return stage->layers[CP_LAYER_DENSE] + stage->layers[CP_LAYER_MOE];
}

static void the_head_takes_the_place_of_layers(void **state)
{
    (void)state;
    /* 80 layers in 6 stages are five of 14 and one of 10. */
    cp_recipe r = recipe_of("llama-3-70b", "pp=6", 6, 64);

    assert_true(layers_of_stage(&r, 6, 0) == 14 && layers_of_stage(&r, 6, SIZE_MAX) == 10);
    /* The head weighs 1.08 of nanotron's layers, so the first half ends within layer 41. */
    r = recipe_of("llama-3-70b", "pp=2,stack=nanotron", 6, 64);
    assert_true(layers_of_stage(&r, 2, 0) == 41 && layers_of_stage(&r, 2, 1) == 39);
}

static void state_is_sharded_as_zero_says(void **state)
{
    (void)state;
    const double all = 80 * LAYER + 2 * TABLE;
    static const struct {
        const char *layout;
        double weights, gradients, optimizer;
    } cases[] = {{"sharding=none", 2, 4, 12},
                 {"sharding=zero1", 2, 4, 12.0 / 64},
                 {"sharding=zero2", 2, 4.0 / 64, 12.0 / 64},
                 {"sharding=zero3", 2.0 / 64, 4.0 / 64, 12.0 / 64},
                 {"hsdp=8", 2.0 / 8, 4.0 / 8, 12.0 / 8},
                 {"tp=8,cp=2,sharding=zero1", 2.0 / 8, 4.0 / 8, 12.0 / 64}};

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_step_memory m = predict("dgx-h100", llama(cases[i].layout), 64).memory;

        assert_near(m.parts[CP_MEMORY_WEIGHTS], cases[i].weights * all, 1);
        assert_near(m.parts[CP_MEMORY_GRADIENTS], cases[i].gradients * all, 1);
        assert_near(m.parts[CP_MEMORY_OPTIMIZER], cases[i].optimizer * all, 1);
    }
}

/* With no slack, a token stores 4 x 8192 + 2 x (8192 + 1024) + 3 x 28672 values in a layer. */
static void activations_in_flight_follow_the_schedule(void **state)
{
    (void)state;
    const double layer = 8192 * 137216.0 * 2 / 8;
    static const struct {
        const char *layout;
        double layers;
    } cases[] = {{"tp=8", 80},
                 {"tp=8,pp=4", 4 * 20},
                 {"tp=8,pp=4,vp=5", 80 * (1 + 3.0 / 20)},
                 {"tp=8,recompute=full", 1 + 79 * 8192 / 137216.0}};
    double values[CP_STEP_PARAMETER_COUNT] = {[CP_SP_STORED] = 1};
    double parts[CP_MEMORY_PART_COUNT];
    cp_platform *platform = NULL;
    int stage = 0;

    assert_ok(cp_platform_load("p5", NULL, 0, cp_model_schema(), &platform, &err), &err);
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_recipe r = llama(cases[i].layout);
        cp_step_demand demand;

        assert_ok(cp_step_demand_init(platform, &r, 64, &demand, &err), &err);
        (void)cp_step_memory_of(&demand, values, parts, &stage);
        assert_near(parts[CP_MEMORY_ACTIVATIONS], cases[i].layers * layer, 1);
    }
    cp_platform_free(platform);
}

static void operations_are_six_for_each_weight_and_token(void **state)
{
    (void)state;
    const double per_token = 6 * (80 * LAYER + TABLE) + 80 * 6.0 * 8192 * 8192;
    cp_step_prediction p = predict("dgx-h100", llama("tp=4,pp=4,cp=2,precision=fp8"), 64);

    assert_near(p.model_flops / (256 * 8192), per_token, 1);
    assert_near(p.mfu, per_token * p.tokens_per_s / (64 * 1979e12), 1e-9);
}

/* Of m + (p - 1) / v slots, a stage idles (p - 1) / v. The head makes the last stage a little
 * slower than the others. */
static void interleaving_divides_the_bubble(void **state)
{
    (void)state;
    cp_step_prediction plain = predict("dgx-h100", llama("tp=8,pp=8,micro_batch=8"), 64);
    cp_step_prediction woven = predict("dgx-h100", llama("tp=8,pp=8,vp=5,micro_batch=8"), 64);

    assert_near(plain.terms[CP_STEP_BUBBLE] / plain.us, 7.0 / 39, 0.025);
    assert_near(woven.terms[CP_STEP_BUBBLE] / woven.us, 1.4 / 33.4, 0.007);
}

static cp_step_prediction predict_experts(const char *platform, const char *more)
{
    const char *layout = test_format("pp=4,ep=64,sharding=zero1,stack=megatron-bridge%s", more);

    return predict(platform, recipe_of("deepseek-v3", layout, 4096, 4096), 256);
}

static void a_stack_exchanges_with_other_kernels_within_a_domain(void **state)
{
    (void)state;
    double rack = predict_experts("gb200-nvl72", "").us;

    assert_near(rack, predict_experts("gb200-nvl72", ",exchange=nvlink_one_sided").us, 0);
    assert_true(rack < predict_experts("gb200-nvl72", ",exchange=deepep_normal").us);
    assert_near(predict_experts("dgx-b200", "").us,
                predict_experts("dgx-b200", ",exchange=deepep_normal").us, 0);
}

/* A token's 8 experts lie on 4.6 of the 7 other nodes, on average. Its 14 KiB go to each and come
 * back, in both passes, for 64 micro-batches of 4096 tokens and at least 13 layers, at 50 GB/s. */
static void only_interleaving_hides_an_exchange(void **state)
{
    (void)state;
    const double wire_us = 4.6 * 14336 * 4 * 64 * 4096 * 13 / 50e3;

    assert_true(predict_experts("dgx-b200", "").terms[CP_STEP_EP] > wire_us);
    assert_true(predict_experts("dgx-b200", ",vp=4").terms[CP_STEP_EP] < wire_us);
}

static void the_range_says_what_was_not_measured(void **state)
{
    (void)state;
    static const struct {
        const char *platform, *stack;
        cp_basis basis;
        const char *note;
    } cases[] = {
        {"dgx-h100", "nemo-25.02", CP_BASIS_CALIBRATED, ""},
        {"dgx-h100", "nemo-25.09", CP_BASIS_EXTRAPOLATED, "nemo-25.02 stands in"},
        {"dgx-b200", "nemo-25.02", CP_BASIS_DATASHEET, "this generation"},
        {"dgx-h100", "any", CP_BASIS_DATASHEET, "no stack is named"},
        {"trn2", "any", CP_BASIS_DATASHEET, "this kind of chip"},
    };
    double narrower = 1;

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_recipe r = llama(test_format("tp=4,pp=8,sharding=zero1,stack=%s", cases[i].stack));
        cp_step_prediction p = predict(cases[i].platform, r, 64);

        assert_int_equal(p.basis, cases[i].basis);
        assert_contains(p.note, cases[i].note);
        assert_true(p.high_us / p.us > narrower);
        narrower = p.high_us / p.us;
    }
    assert_string_equal(predict("p5", llama("stack=megatron-bridge-26.03.9"), 64).profile,
                        "megatron-bridge-26.04");
    assert_contains(predict("p5", llama("stack=torchtitan"), 64).note, "no run of torchtitan");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_interleaving_and_recomputation_add_calls),
        cmocka_unit_test(each_sharding_has_its_calls),
        cmocka_unit_test(a_layout_that_cannot_run_says_why),
        cmocka_unit_test(layouts_are_read_as_they_are_written),
        cmocka_unit_test(a_workload_gives_a_setting_once),
        cmocka_unit_test(the_head_takes_the_place_of_layers),
        cmocka_unit_test(state_is_sharded_as_zero_says),
        cmocka_unit_test(activations_in_flight_follow_the_schedule),
        cmocka_unit_test(operations_are_six_for_each_weight_and_token),
        cmocka_unit_test(interleaving_divides_the_bubble),
        cmocka_unit_test(a_stack_exchanges_with_other_kernels_within_a_domain),
        cmocka_unit_test(only_interleaving_hides_an_exchange),
        cmocka_unit_test(the_range_says_what_was_not_measured),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
