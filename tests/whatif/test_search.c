/* The search of layouts against a plain loop over the model, and the trainers' settings. */
#include <stdlib.h>
#include <string.h>

#include "policy/search/launch.h"
#include "policy/whatif/side.h"
#include "tests/support/support.h"

static cp_error err;
static cp_platform *platform;
static cp_workload workload;
static cp_scenario scenario;
static cp_side side;

static int forget(void **state)
{
    (void)state;
    free(side.ranking.items);
    side = (cp_side){0};
    cp_platform_free(platform);
    platform = NULL;
    return 0;
}

static void ask(const char *name, int nodes, cp_layout_source source, const char *layout)
{
    forget(NULL);
    assert_ok(cp_platform_open("p5en", (cp_overrides){0}, cp_model_schema(), &platform, &err),
              &err);
    assert_ok(cp_workload_read(name, NULL, &workload, &err), &err);
    scenario = (cp_scenario){
        .platform = platform, .shape = {nodes, 0, 1}, .query = cp_query_best(CP_ALLREDUCE, 1)};
    if (source == CP_LAYOUT_GIVEN)
        assert_ok(cp_recipe_parse_layout(layout, &workload.recipe, &err), &err);
    assert_ok(cp_side_answer(&scenario, &workload, source, layout, &side), &side.refusal);
}

static bool is_ranked(const cp_step_prediction *p, int micro_batch)
{
    const cp_layout_text want = cp_format_layout(p->arranged.layout, micro_batch);

    for (size_t i = 0; i < side.ranking.count; i++) {
        const cp_ranked_layout *item = &side.ranking.items[i];

        if (item->step.us == p->us &&
            strcmp(cp_format_layout(item->step.arranged.layout, item->micro_batch).text,
                   want.text) == 0)
            return true;
    }
    return false;
}

/* Every layout of these powers of two is valid for 80 layers and 2,048 sequences on 64 GPUs. */
static void a_layout_is_ranked_exactly_if_it_fits(void **state)
{
    static const cp_sharding shardings[] = {CP_SHARD_NONE, CP_SHARD_OPTIMIZER, CP_SHARD_FSDP};
    cp_step_predictor *predictor = NULL;
    cp_step_prediction p;
    cp_comm job;
    int seen[2] = {0, 0};

    (void)state;
    ask("llama-3-70b-training", 8, CP_LAYOUT_SEARCHED, NULL);
    assert_ok(cp_scenario_comm(&scenario, &job, &err), &err);
    assert_ok(cp_step_predictor_open(&job, NULL, &scenario.query, &predictor, &err), &err);
    for (int i = 0; i < 4 * 3 * 2 * 3 * 2 * 3; i++) {
        cp_recipe r = workload.recipe;

        r.layout =
            (cp_parallelism){.tp = 1 << i % 4,
                             .pp = 1 << i / 4 % 3,
                             .vp = 1 + i / 12 % 2,
                             .ep = 1,
                             .sharding = shardings[i / 24 % 3],
                             .recompute = i / 72 % 2 ? CP_RECOMPUTE_FULL : CP_RECOMPUTE_NONE};
        r.micro_batch = 1 << i / 144;
        assert_ok(cp_step_predict(predictor, &r, 64, &p, &err), &err);
        assert_int_equal(is_ranked(&p, r.micro_batch), p.memory.fits);
        seen[p.memory.fits]++;
    }
    assert_true(seen[0] > 50 && seen[1] > 50);
    cp_step_predictor_close(predictor);
}

static void the_ranking_is_in_order_and_names_ties_and_safe_layouts(void **state)
{
    (void)state;
    ask("llama-3-70b-training", 8, CP_LAYOUT_SEARCHED, NULL);

    const cp_ranked_layout *items = side.ranking.items;
    const cp_ranked_layout *safe = cp_fastest_safe_layout(&side.ranking, false);

    require(safe != NULL);
    for (size_t i = 1; i < side.ranking.count; i++) {
        assert_true(items[i].step.us >= items[i - 1].step.us);
        assert_int_equal(i < side.ranking.ties, items[i].step.us <= 1.1 * items->step.us);
    }
    for (const cp_ranked_layout *at = items; at <= safe; at++)
        assert_int_equal(at->step.memory.high_bytes <= 141.0 * (1 << 30), at == safe);
    /* The workload names no stack, so no run covers any layout. */
    assert_null(cp_fastest_safe_layout(&side.ranking, true));
}

static void fixed_keys_do_not_vary(void **state)
{
    (void)state;
    ask("llama-3-70b-training", 8, CP_LAYOUT_SEARCHED, "dp=4,recompute=none,sharding=fsdp");
    assert_true(side.ranking.count > 5);
    for (size_t i = 0; i < side.ranking.count; i++) {
        const cp_parallelism l = side.ranking.items[i].step.arranged.layout;

        assert_int_equal(l.tp * l.pp * l.cp, 16);
        assert_int_equal(l.recompute, CP_RECOMPUTE_NONE);
        assert_int_equal(l.sharding, CP_SHARD_FSDP);
    }
}

static cp_trainer_settings settings(cp_trainer trainer)
{
    return cp_trainer_settings_of(trainer, &side.recipe, &side.chosen);
}

static void megatron_gets_every_layer_once(void **state)
{
    (void)state;
    /* 61 layers and one that predicts a further token make stages of 16, 16, 16 and 14. */
    ask("deepseek-v3-training", 32, CP_LAYOUT_GIVEN, "tp=2,pp=4,vp=2,ep=8,sharding=optimizer");
    assert_contains(settings(CP_MEGATRON).flags, "'Et*8|t*8|t*8|t*7|t*8|t*8|t*8|t*6m*1L'");
    assert_contains(settings(CP_MEGATRON).flags,
                    "--expert-model-parallel-size 8 --expert-tensor-parallel-size 1");
    assert_contains(settings(CP_TORCHTITAN).obstacle, "optimizer");
    ask("llama-3-70b-training", 8, CP_LAYOUT_GIVEN, "tp=4,pp=4,vp=5,recompute=full");
    assert_contains(settings(CP_MEGATRON).flags, "--num-virtual-stages-per-pipeline-rank 5");
    assert_contains(settings(CP_MEGATRON).flags, "--recompute-granularity full");
}

static void torchtitan_counts_cp_among_the_shards(void **state)
{
    (void)state;
    /* 64 GPUs at tp=2 leave 32 ranks: 4 replicas of 8 shards, which are 4 of dp times 2 of cp. */
    ask("llama-3-70b-training", 8, CP_LAYOUT_GIVEN, "tp=2,cp=2,hsdp=8,micro_batch=2");
    assert_contains(settings(CP_TORCHTITAN).flags, "data_parallel_replicate_degree 4 ");
    assert_contains(settings(CP_TORCHTITAN).flags, "data_parallel_shard_degree 4 ");
    assert_contains(settings(CP_TORCHTITAN).flags, "per_microbatch_per_dp_rank 16384 ");
    assert_contains(settings(CP_MEGATRON).flags, "--num-distributed-optimizer-instances 4");
    /* With the embeddings and the head there are 82 layers: 5 a stage make 17, and 4 make 21. */
    ask("llama-3-70b-training", 8, CP_LAYOUT_GIVEN, "tp=4,pp=4,vp=5,sharding=fsdp");
    assert_contains(settings(CP_TORCHTITAN).obstacle, "interleaving");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layout_is_ranked_exactly_if_it_fits),
        cmocka_unit_test(the_ranking_is_in_order_and_names_ties_and_safe_layouts),
        cmocka_unit_test(fixed_keys_do_not_vary),
        cmocka_unit_test(megatron_gets_every_layer_once),
        cmocka_unit_test(torchtitan_counts_cp_among_the_shards),
    };
    return cmocka_run_group_tests(tests, NULL, forget);
}
