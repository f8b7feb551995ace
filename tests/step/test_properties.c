/* What must hold of any step, on seeded random platforms, models and layouts. */
#include <math.h>

#include "base/units.h"
#include "model/step/step.h"
#include "model/transformer/weights.h"
#include "tests/support/support.h"

#define RECIPES 80 /* on each platform */
#define SLACK 1e-9

#define PICK(rng, array) ((array)[test_random(rng) % CP_COUNT(array)])

static cp_error err;
static cp_transformer models[5];
static const cp_query best = {.pick = CP_PICK_BEST, .channels = CP_CHANNELS_UNSET};

/* It points into itself. */
typedef struct {
    cp_platform *platform;
    cp_comm job;
    cp_step_predictor *predictor;
} machine;

static void open_machine(const char *name, const char *change, machine *m)
{
    assert_ok(
        cp_platform_load(name, &change, change != NULL, cp_model_schema(), &m->platform, &err),
        &err);
    assert_ok(cp_comm_init(m->platform, &m->platform->profiles[m->platform->default_profile],
                           (cp_shape){1, 0, 1}, NULL, &m->job, &err),
              &err);
    assert_ok(cp_step_predictor_open(&m->job, NULL, &best, &m->predictor, &err), &err);
}

static void close_machine(machine *m)
{
    cp_step_predictor_close(m->predictor);
    cp_platform_free(m->platform);
}

/* Draws until the recipe is valid, and returns its accelerators. */
static int draw(test_rng *rng, const machine *m, cp_recipe *r)
{
    static const char *const stacks[] = {
        "any",      "megatron-bridge-26.06", "nemo",    "megatron-lm",
        "nanotron", "megatron-deepspeed",    "composer"};
    static const cp_dtype precisions[] = {CP_BF16, CP_FP8, CP_NVFP4};
    static const int stages[] = {1, 1, 2, 3, 4, 8, 16};
    cp_arrangement arranged;

    for (;;) {
        *r = cp_recipe_default();
        r->model = PICK(rng, models);
        r->precision = PICK(rng, precisions);
        r->sequence = 1 << test_random_int(rng, 7, 16);
        r->micro_batch = 1 << test_random_int(rng, 0, 3);
        r->layout = (cp_parallelism){
            .tp = 1 << test_random_int(rng, 0, 4),
            .pp = PICK(rng, stages),
            .vp = test_random_int(rng, 1, 3),
            .cp = 1 << test_random_int(rng, 0, 2),
            .ep = r->model.experts ? 1 << test_random_int(rng, 0, 6) : 1,
            .dp = 1 << test_random_int(rng, 0, 6),
            .sharding = (cp_sharding)test_random_int(rng, 0, CP_SHARDING_COUNT - 1),
            .recompute = (cp_recompute)test_random_int(rng, 0, CP_RECOMPUTE_COUNT - 1)};
        r->batch = r->layout.dp * r->micro_batch * test_random_int(rng, 1, 40);
        assert_ok(cp_stack_parse(PICK(rng, stacks), &r->stack, &err), &err);

        int accelerators = r->layout.tp * r->layout.pp * r->layout.cp * r->layout.dp;
        if (accelerators % m->platform->hardware.accelerator.count == 0 &&
            !cp_step_check(m->predictor, r, &err) &&
            !cp_recipe_arrange(r, accelerators, &arranged, &err))
            return accelerators;
    }
}

static cp_step_prediction predict(const machine *m, const cp_recipe *r, int accelerators)
{
    cp_step_prediction p;

    if (cp_step_predict(m->predictor, r, accelerators, &p, &err) != CP_OK)
        test_fail("%s, %s: %s", m->platform->name, cp_format_layout(r->layout, 1).text,
                  err.message);
    return p;
}

static void check_sums(const cp_step_prediction *p)
{
    double us = 0, bytes = 0;

    for (int i = 0; i < CP_STEP_TERM_COUNT; i++) {
        assert_true(p->terms[i] >= 0);
        us += p->terms[i];
    }
    for (int i = 0; i < CP_MEMORY_PART_COUNT; i++) {
        assert_true(p->memory.parts[i] >= 0);
        bytes += p->memory.parts[i];
    }
    assert_near(us / p->us, 1, SLACK);
    assert_near(bytes / p->memory.bytes, 1, SLACK);
    assert_true(p->low_us <= p->us && p->us < p->high_us && isfinite(p->high_us));
}

static void no_step_is_faster_than_the_flops_allow(void **state)
{
    test_rng rng = {19};
    const char *name = NULL;

    (void)state;
    for (size_t i = 0; (name = cp_platform_builtin(i)); i++) {
        machine m;

        open_machine(name, NULL, &m);
        for (int k = 0; k < RECIPES; k++) {
            const cp_hardware *h = &m.platform->hardware;
            cp_recipe r;
            int accelerators = draw(&rng, &m, &r);
            cp_step_prediction p = predict(&m, &r, accelerators);
            cp_weight_counts w = cp_transformer_weights(&r.model);
            double flops = 6 * (w.active - w.head) * r.batch * r.sequence;
            double chip = r.precision == CP_BF16  ? h->accelerator.bf16_flops
                          : r.precision == CP_FP8 ? h->accelerator.fp8_flops
                                                  : h->accelerator.fp4_flops;

            assert_true(p.low_us >= flops / (chip * accelerators / cp_cores_per_chip(h)));
            assert_true(p.mfu > 0 && p.mfu < 1);
            check_sums(&p);
        }
        close_machine(&m);
    }
}

static void check_never_slower(test_rng *rng, const char *name, const char *change)
{
    machine before, after;
    int faster = 0;

    open_machine(name, NULL, &before);
    open_machine(name, change, &after);
    for (int k = 0; k < RECIPES; k++) {
        cp_recipe r;
        int accelerators = draw(rng, &before, &r);
        cp_step_prediction old = predict(&before, &r, accelerators);
        cp_step_prediction now = predict(&after, &r, accelerators);

        if (now.us > old.us * (1 + SLACK))
            test_fail("%s with %s: %s of %s, %s, takes %g us for %g", name, change, r.stack.name,
                      r.model.name, cp_format_layout(r.layout, r.micro_batch).text, now.us, old.us);
        assert_near(now.memory.bytes, old.memory.bytes, 0);
        faster += now.us < old.us;
    }
    assert_true(faster > 0);
    close_machine(&before);
    close_machine(&after);
}

static void better_hardware_is_never_slower(void **state)
{
    static const char *const names[] = {"p5en", "dgx-h100", "hgx-b300", "gb200-nvl72", "trn2"};
    test_rng rng = {20};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(names); i++) {
        machine m;

        open_machine(names[i], NULL, &m);

        const cp_hardware *h = &m.platform->hardware;
        const struct {
            const char *key, *unit;
            double figure;
        } figures[] = {
            {"accelerator.bf16_flops", "TFLOP/s", h->accelerator.bf16_flops / CP_TFLOPS},
            {"accelerator.fp8_flops", "TFLOP/s", h->accelerator.fp8_flops / CP_TFLOPS},
            {"accelerator.memory_bandwidth", "GB/s", h->accelerator.memory_bandwidth / CP_GB_PER_S},
            {"scale_up.bandwidth", "GB/s", h->scale_up.bandwidth / CP_GB_PER_S},
            {"network.bandwidth", "GB/s", h->network.bandwidth / CP_GB_PER_S}};

        for (size_t k = 0; k < CP_COUNT(figures); k++)
            check_never_slower(&rng, names[i],
                               test_format("%s=%.1f %s", figures[k].key,
                                           figures[k].figure * test_random_real(&rng, 1.02, 3),
                                           figures[k].unit));
        close_machine(&m);
    }
}

/* However well a stack overlaps, its calls must still cross a network that is very slow. */
static void no_step_hides_more_than_it_computes(void **state)
{
    test_rng rng = {21};
    machine m;

    (void)state;
    open_machine("dgx-h100", "network.bandwidth=1 Gb/s", &m);
    for (int k = 0; k < RECIPES; k++) {
        cp_recipe r;
        int accelerators = draw(&rng, &m, &r);
        cp_step_prediction p = predict(&m, &r, accelerators);

        /* The calls of the six roles may overlap each other. */
        assert_true(p.us >= p.communication_us / 6);
    }
    close_machine(&m);
}

static int load_models(void **state)
{
    static const char *const names[CP_COUNT(models)] = {
        "llama-3-70b", "deepseek-v3", "mixtral-8x7b", "qwen3-30b-a3b", "gpt-oss-120b"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(models); i++)
        assert_ok(cp_transformer_load(names[i], &models[i], &err), &err);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_step_is_faster_than_the_flops_allow),
        cmocka_unit_test(better_hardware_is_never_slower),
        cmocka_unit_test(no_step_hides_more_than_it_computes),
    };

    return cmocka_run_group_tests(tests, load_models, NULL);
}
