/* The files in v1/ load with the values that they state, and newer ones are refused. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "model/moe/fits.h"
#include "model/moe/timings.h"
#include "policy/rules.h"
#include "policy/table/file.h"
#include "policy/workload/workload.h"
#include "tests/run/support/job.h"
#include "tests/tuner/support/session.h"

#define assert_close(got, want) assert_near(got, want, 1e-12 * (want))

static cp_error err;

static const char *stored(const char *name)
{
    return test_source_path(test_format("tests/compat/v1/%s", name));
}

static cp_platform *load_platform(const char *name)
{
    cp_platform *platform = NULL;

    assert_ok(cp_platform_load(stored(name), NULL, 0, cp_model_schema(), &platform, &err), &err);
    return platform;
}

static void platform_keeps_its_figures(void **state)
{
    cp_platform *platform = load_platform("platform.yaml");
    const cp_hardware *h = &platform->hardware;

    (void)state;
    assert_string_equal(platform->name, "lab");
    assert_string_equal(platform->description, "A made-up cluster");
    assert_true(cp_platform_answers_to(platform, "lab.large"));
    assert_string_equal(h->accelerator.model, "G1");
    assert_true(h->accelerator.count == 8 && h->accelerator.cores == 1 && h->accelerator.sm == 90);
    assert_true(h->accelerator.memory == 96 * CP_GIB && h->accelerator.fp4_flops == 0);
    assert_close(h->accelerator.memory_bandwidth, 3000 * CP_GB_PER_S);
    assert_close(h->accelerator.bf16_flops, 800 * CP_TFLOPS);
    assert_close(h->accelerator.fp8_flops, 1600 * CP_TFLOPS);
    assert_true(h->scale_up.kind == CP_SCALE_UP_NVSWITCH && !h->scale_up.reduces);
    assert_close(h->scale_up.bandwidth, 400 * CP_GB_PER_S);
    assert_true(h->host.cpu == CP_CPU_AMD && h->host.sockets == 4);
    assert_true(h->host.accelerators_per_switch == 2 && h->host.nested_switches);
    assert_close(h->host.pcie_bandwidth, 60 * CP_GB_PER_S);
    assert_true(h->network.kind == CP_NETWORK_ROCE && h->network.nics == 4);
    assert_close(h->network.bandwidth, 50 * CP_GB_PER_S);
    assert_close(h->network.oversubscription, 1.5);
    assert_close(h->network.latency, 7);
    assert_true(h->network.gpudirect && h->network.ordered && !h->network.reduces);
    assert_true(h->network.eager_limit == 4096 && h->network.stripe_size == 65536);
    assert_close(h->nccl.net_latency, 11);
    assert_true(h->nccl.buffer_size == 8 * CP_MIB && h->nccl.p2p_chunk == 256 * CP_KIB);
    assert_true(h->nccl.nvls_chunk == 512 * CP_KIB && h->nccl.nvls_tree_chunk == CP_MIB);
    assert_string_equal(h->vendor_tuner.name, "lab-tuner");
    assert_int_equal(h->vendor_tuner.min_nodes, 3);
    assert_int_equal(h->vendor_tuner.ranks_per_node[CP_ALLREDUCE], 0x81);
    cp_platform_free(platform);
}

static void check_parameter(const cp_profile *profile, const char *name, double value, bool fitted)
{
    const cp_profile_schema *schema = cp_model_schema();
    size_t i = 0;

    while (i < schema->count && strcmp(schema->parameters[i].name, name) != 0)
        i++;
    require(i < schema->count);
    assert_close(profile->values[i], value);
    assert_int_equal(profile->fitted[i], fitted);
}

static void calibration_keeps_its_parameters(void **state)
{
    cp_platform *platform = load_platform("platform.yaml");
    const cp_profile *p = &platform->profiles[platform->default_profile];
    const cp_coverage *c = p->coverage;

    (void)state;
    assert_string_equal(p->name, "winter");
    assert_string_equal(p->parent, "p5en:2026");
    assert_string_equal(p->library, "2.28.9");
    assert_string_equal(p->fitted_to, "winter.csv");
    assert_true(p->rows == 40 && !p->borrowed && p->coverage_count == 1);
    assert_close(p->error.median, 0.02);
    assert_close(p->error.p90, 0.06);
    assert_close(p->held_out_error.median, 0.03);
    assert_close(p->held_out_error.p90, 0.09);
    assert_close(p->latency_spread, 0.2);
    assert_close(p->bandwidth_spread, 0.1);
    assert_close(p->tie_margin, 0.04);
    check_parameter(p, "scale_up.efficiency", 0.75, true);
    check_parameter(p, "ring.rate.ll", 16 * CP_GB_PER_S, true);
    check_parameter(p, "launch.net", 2.5, false);
    assert_string_equal(c->algorithm, "ring");
    assert_true(c->collective == CP_ALLREDUCE && c->protocol == CP_LL);
    assert_true(c->min_nodes == 2 && c->max_nodes == 16);
    assert_true(c->min_ranks_per_node == 8 && c->max_ranks_per_node == 8);
    assert_true(c->min_channels == 4 && c->max_channels == 32);
    assert_true(c->min_bytes == 8 && c->max_bytes == CP_GIB);
    cp_platform_free(platform);
}

static void moe_calibration_keeps_its_fits(void **state)
{
    static const double values[] = {14, 0.9, 0.5, 2, 0.25, 1.5, 0.75, 4, 1.25, 1.125, 0.625};
    static cp_moe_fits fits;
    cp_platform *platform = load_platform("moe-calibration.yaml");
    const cp_moe_fit *fit = &fits.fits[2];

    (void)state;
    assert_ok(cp_moe_fits_load(platform, NULL, &fits, &err), &err);
    assert_int_equal(fits.count, 3);
    assert_string_equal(fits.fitted_to, "layers.csv");
    assert_close(fits.held_out_error.median, 0.08);
    assert_close(fits.held_out_error.p90, 0.25);
    assert_true(fits.fits[0].kernel.backend == CP_MOE_ANY && fits.fits[0].values[0] == 12);
    assert_true(fits.fits[1].borrowed && fits.fits[1].values[0] == 13);
    assert_string_equal(cp_moe_frameworks[fit->kernel.framework], "vllm");
    assert_string_equal(cp_moe_backends[fit->kernel.backend], "triton");
    assert_string_equal(cp_moe_dtypes[fit->kernel.dtype], "bf16");
    assert_true(fit->rows == 20 && fit->freed == 2 && !fit->borrowed);
    assert_true(fit->min_tokens == 1 && fit->max_tokens == 512 && fit->max_ep == 4);
    assert_true(fit->min_expert == 1000 && fit->max_expert == 9000);
    for (size_t i = 0; i < CP_COUNT(values); i++)
        assert_close(fit->values[i], values[i]);
    cp_platform_free(platform);
}

static void measurements_keep_their_rows(void **state)
{
    cp_measurement_set set = {0};

    (void)state;
    assert_ok(cp_measurement_load(stored("measurements.csv"), &set, &err), &err);
    require(set.count == 2);
    const cp_measurement *full = &set.rows[0], *bare = &set.rows[1];

    assert_string_equal(test_format("%s|%s|%s|%s|%s|%s", full->platform, full->algorithm,
                                    full->protocol, full->library, full->profile, full->source),
                        "lab|ring|ll128|nccl-2.28.9|winter|rack 3, at night");
    assert_true(full->nodes == 4 && full->ranks == 16 && full->groups == 2 && full->channels == 12);
    assert_true(full->collective == CP_ALLGATHER && full->bytes == CP_MIB && full->time_us == 81.5);
    assert_true(bare->groups == 1 && bare->channels == 0 && !*bare->algorithm);
    assert_true(bare->collective == CP_ALLREDUCE && bare->bytes == 8 && bare->time_us == 30);
    cp_measurement_set_free(&set);
}

static void moe_timings_keep_their_rows(void **state)
{
    cp_platform *platform = load_platform("platform.yaml");
    cp_moe_timings set = {0};

    (void)state;
    assert_ok(cp_moe_timings_load(stored("moe-timings.csv"), platform, &set, &err), &err);
    require(set.count == 1);
    const cp_moe_layer *layer = &set.rows->layer;

    assert_string_equal(cp_moe_frameworks[set.rows->kernel.framework], "vllm");
    assert_string_equal(cp_moe_backends[set.rows->kernel.backend], "triton");
    assert_string_equal(cp_moe_dtypes[set.rows->kernel.dtype], "fp8");
    assert_true(layer->tokens == 64 && layer->hidden == 4096 && layer->intermediate == 1536);
    assert_true(layer->experts == 128 && layer->topk == 8 && layer->tp == 2 && layer->ep == 4);
    assert_close(layer->skew, 1.2);
    assert_close(set.rows->us, 210.5);
    free(set.rows);
    cp_platform_free(platform);
}

/* Of the cache's rows for this fusion and launch, twoshot is the faster. */
static void tactic_cache_still_decides(void **state)
{
    json_t *document = run_json(test_format(
        "tactic allreduce -p %s --framework vllm-0.24.0 --tokens 8 --hidden 1024 --fusion rmsnorm "
        "--launch graph --cache %s",
        stored("platform.yaml"), stored("tactic-cache.csv")));
    const json_t *row = row_with(document, "decided_by", "cache");

    (void)state;
    assert_string_equal(text_of(row, "chosen_algorithm"), "twoshot");
    assert_close(number_of(row, "predicted_us"), 3.25);
    json_decref(document);
}

static void sweep_still_resumes(void **state)
{
    const char *before = test_read_file(stored("sweep.csv"));
    const char *path = test_write_file("sweep.csv", before);

    (void)state;
    use_doubles();
    run_ok(
        test_format("run --backend fabric -r 2 --algorithm ring -b 1K -e 2K --resume -o %s", path));
    const char *after = test_read_file(path);

    assert_int_equal(count_lines(after), 3);
    assert_memory_equal(after, before, strlen(before));
    assert_contains(line_of(after, 2), ",2048,");
}

static void check_region(const cp_region *region, uint64_t from, const char *picks)
{
    assert_int_equal(region->from, from);
    assert_string_equal(test_format("%s %s", cp_pick_name(region->picks[0]).text,
                                    cp_pick_name(region->picks[1]).text),
                        picks);
}

static void table_keeps_its_picks_and_the_plugin_takes_it(void **state)
{
    cp_table table = {0};

    (void)state;
    assert_ok(cp_table_load(stored("tuner.table"), &table, &err), &err);
    assert_string_equal(cp_table_noted(&table, "profile", 0), "winter");
    require(table.band_count == 2 && table.region_count == 4);
    assert_ptr_equal(cp_table_find(&table, CP_ALLREDUCE, 4, 8), &table.bands[0]);
    assert_ptr_equal(cp_table_find(&table, CP_ALLGATHER, 16, 1), &table.bands[1]);
    assert_null(cp_table_find(&table, CP_ALLREDUCE, 5, 8));
    check_region(&table.regions[0], 0, "tree/ll nccl");
    check_region(&table.regions[1], 64 * CP_KIB, "nccl nccl");
    check_region(&table.regions[2], 30 * CP_MIB, "ring/simple:4 tree/ll128");
    check_region(&table.regions[3], 0, "ring/ll128 nccl");
    cp_table_free(&table);

    configure_tuner(stored("tuner.table"), NULL);
    session tuner = open_session(0, 2, 8);
    cp_plugin_call call = {CP_ALLREDUCE, CP_GIB, .algorithms = 7};

    for (size_t a = 0; a < CP_COUNT(call.costs); a++)
        for (size_t p = 0; p < CP_COUNT(call.costs[a]); p++)
            call.costs[a][p] = 100;
    assert_string_equal(cp_pick_name(session_pick(&tuner, call)).text, "ring/simple:4");
    close_session(&tuner);
    configure_tuner(NULL, NULL);
}

static const char *fired(const cp_policy *policy, int nodes, uint64_t bytes)
{
    const cp_hardware hardware = {.network.kind = CP_NETWORK_ROCE};
    cp_situation situation = {CP_DECIDE_ALGORITHM, &hardware,      90,
                              CP_ALLREDUCE,        .nodes = nodes, .nccl_version = 22809,
                              .bytes = bytes};
    cp_ruling ruling;

    assert_ok(cp_policy_rule(policy, &situation, &ruling, &err), &err);
    return ruling.count ? ruling.fired[0]->name : "";
}

static void rules_keep_their_conditions_and_actions(void **state)
{
    cp_rules *rules = NULL;

    (void)state;
    assert_ok(cp_rules_load(test_format("none,%s", stored("rules.yaml")), &rules, &err), &err);
    const cp_rule *hangs = cp_rules_at(rules, 0), *ring = cp_rules_at(rules, 1);
    const cp_rule *window = cp_rules_at(rules, 2);
    const cp_policy policy = {.rules = rules};

    require(hangs && ring && window && !cp_rules_at(rules, 3) && hangs->excluded_count == 2);
    assert_string_equal(hangs->reason, "large trees hang");
    assert_string_equal(hangs->source, "ticket 1");
    assert_true(cp_pattern_has(&hangs->excluded[0], "tree", CP_LL128));
    assert_false(cp_pattern_has(&hangs->excluded[0], "tree", CP_LL));
    assert_true(cp_pattern_has(&hangs->excluded[1], "nvls_tree", CP_SIMPLE));
    assert_true(cp_pattern_has(&hangs->fallback, "ring", CP_SIMPLE));
    assert_true(cp_pattern_has(&ring->pin, "ring", CP_LL));
    assert_int_equal(window->decision, CP_DECIDE_TACTIC);
    assert_int_equal(window->forbidden, 1U << CP_FEATURE_SYMMETRIC_WINDOW);
    assert_string_equal(fired(&policy, 4, CP_MIB), "tree-hangs");
    assert_string_equal(fired(&policy, 4, CP_MIB - 1), "");
    assert_string_equal(fired(&policy, 3, CP_MIB), "");
    cp_rules_free(rules);
}

static void workload_keeps_its_calls(void **state)
{
    cp_workload w = {0};

    (void)state;
    assert_ok(cp_workload_read(stored("workload-calls.yaml"), NULL, &w, &err), &err);
    require(w.count == 2);
    assert_string_equal(w.name, "calls");
    assert_string_equal(w.calls[0].group, "tp");
    assert_true(w.calls[0].collective == CP_REDUCESCATTER && w.calls[0].bytes == 48 * CP_MIB);
    assert_true(w.calls[0].count == 2.5 && w.calls[0].ranks == 4 && w.calls[0].stride == 2);
    assert_true(w.calls[1].collective == CP_ALLREDUCE && w.calls[1].bytes == 4);
    assert_true(w.calls[1].count == 1 && w.calls[1].ranks == 0 && w.calls[1].stride == 1);
    cp_workload_free(&w);
}

static void workload_keeps_its_recipe_and_model(void **state)
{
    cp_workload w = {0};
    const cp_recipe *r = &w.recipe;
    const cp_transformer *m = &r->model;

    (void)state;
    assert_ok(cp_workload_read(stored("workload-model.yaml"), NULL, &w, &err), &err);
    assert_true(!r->decode && r->batch == 256 && r->micro_batch == 2 && r->sequence == 2048);
    assert_true(!r->sequence_parallel && r->activation_bytes == 4 && r->weight_bytes == 2);
    assert_true(r->gradient_bytes == 2 && r->dispatch_bytes == 1);
    assert_true(r->layout.tp == 2 && r->layout.pp == 3 && r->layout.ep == 4 && r->layout.dp == 8);
    assert_int_equal(r->layout.sharding, CP_SHARD_OPTIMIZER);
    assert_string_equal(m->name, "Small");
    assert_string_equal(m->dtype, "fp8");
    assert_true(m->layers == 12 && m->hidden == 1024 && m->vocabulary == 30000);
    assert_true(m->heads == 16 && m->kv_heads == 4 && m->head_size == 64);
    assert_true(m->query_rank == 384 && m->kv_rank == 128 && m->rope_size == 32);
    assert_true(m->intermediate == 3072 && m->moe_layers == 9 && m->expert_intermediate == 512);
    assert_true(m->experts == 24 && m->topk == 3 && m->shared_experts == 1);
    cp_workload_free(&w);
}

static void config_keeps_its_settings(void **state)
{
    static const char *const settings[][2] = {{"COLLPLAN_FORMAT", "json"},
                                              {"COLLPLAN_RULES", "no-ll128"},
                                              {"COLLPLAN_FABRIC_EAGER_LIMIT", "16K"},
                                              {"COLLPLAN_PROFILER", "true"},
                                              {"COLLPLAN_PROFILER_EVERY", "3"}};

    (void)state;
    set_variable("COLLPLAN_CONFIG", stored("config"));
    json_t *vars = json_loads(run_ok("vars"), 0, NULL);

    set_variable("COLLPLAN_CONFIG", NULL);
    for (size_t i = 0; i < CP_COUNT(settings); i++)
        assert_string_equal(text_of(row_with(vars, "name", settings[i][0]), "value"),
                            settings[i][1]);
    json_decref(vars);
}

/* A copy of a stored file in which the version after key is 99, with a line that 1 lacks. */
static const char *newer(const char *name, const char *key, const char *unknown)
{
    const char *text = test_read_file(stored(name));
    const char *at = strstr(text, test_format("%s1\n", key));

    require(at);
    return test_write_file(name, test_format("%.*s%s99\n%s%s", (int)(at - text), text, key, unknown,
                                             at + strlen(key) + 2));
}

static const char *newer_yaml(const char *name)
{
    return newer(name, "format: ", "novelty: 1\n");
}

/* A copy of its first row, with a column that says 99. */
static const char *newer_csv(const char *name)
{
    const char *text = test_read_file(stored(name));

    return test_write_file(name,
                           test_format("format,%s\n99,%s\n", line_of(text, 0), line_of(text, 1)));
}

static void check_too_new(const char *command, const char *path)
{
    assert_refused(test_format("%s %s", command, path), path, "99 needs a newer collplan");
}

static void newer_files_are_refused(void **state)
{
    (void)state;
    check_too_new("plan -n 2 -p", newer_yaml("platform.yaml"));
    check_too_new("plan -n 2 -p", newer("platform.yaml", "model: ", "    novelty: 1\n"));
    check_too_new("rules --rules", newer_yaml("rules.yaml"));
    check_too_new("table check", newer_yaml("tuner.table"));
    check_too_new("whatif -p p5 -n 2 --workload", newer_yaml("workload-calls.yaml"));
    check_too_new("tactic moe -p p5 --model", newer_yaml("model.yaml"));
    test_write_file("platform.yaml", test_read_file(stored("platform.yaml")));
    check_too_new("tactic moe --model Qwen3-30B-A3B -p",
                  newer("moe-calibration.yaml", "model: ", "  novelty: 1\n"));
    check_too_new("verify -p p5", newer_csv("measurements.csv"));
    check_too_new("verify -p p5", newer_csv("moe-timings.csv"));
    check_too_new("tactic allreduce -p p5 --cache", newer_csv("tactic-cache.csv"));
    use_doubles();
    assert_refused(
        test_format("run --backend fabric --algorithm ring --resume -o %s", newer_csv("sweep.csv")),
        "sweep.csv:1", "expected the columns", "run -o");

    set_variable("COLLPLAN_CONFIG", newer("config", "format=", "COLLPLAN_NOVELTY=1\n"));
    assert_refused("vars", "config:2", "99 needs a newer collplan");
    set_variable("COLLPLAN_CONFIG", NULL);
}

static void the_plugin_refuses_a_newer_table(void **state)
{
    (void)state;
    configure_tuner(newer_yaml("tuner.table"), NULL);
    session tuner = try_session(0, 16, (cp_abi_domains){2, 8, 8});

    assert_int_not_equal(tuner.result, 0);
    assert_contains(session_log(), "99 needs a newer collplan");
    close_session(&tuner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(platform_keeps_its_figures),
        cmocka_unit_test(calibration_keeps_its_parameters),
        cmocka_unit_test(moe_calibration_keeps_its_fits),
        cmocka_unit_test(measurements_keep_their_rows),
        cmocka_unit_test(moe_timings_keep_their_rows),
        cmocka_unit_test(tactic_cache_still_decides),
        cmocka_unit_test(sweep_still_resumes),
        cmocka_unit_test(table_keeps_its_picks_and_the_plugin_takes_it),
        cmocka_unit_test(rules_keep_their_conditions_and_actions),
        cmocka_unit_test(workload_keeps_its_calls),
        cmocka_unit_test(workload_keeps_its_recipe_and_model),
        cmocka_unit_test(config_keeps_its_settings),
        cmocka_unit_test(newer_files_are_refused),
        cmocka_unit_test(the_plugin_refuses_a_newer_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
