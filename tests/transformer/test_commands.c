/* The commands that read a model, on the files in cases/, which were once misread. */
#include "tests/cli/support/program.h"
#include "tests/transformer/config.h"

#define MOE "tactic moe -p dgx-b200 --ep 8 --tokens 16 --format json --model "
#define WHATIF "whatif -p p5en -n 16 --format csv --workload "
#define MIB (1024.0 * 1024)

static const char *path_of(const char *name)
{
    return test_source_path(test_format("tests/transformer/cases/%s", name));
}

/* Each row gives the weights of one expert, and the bytes of one weight with its scales. */
static void experts_take_the_memory_that_their_file_implies(void **state)
{
    static const struct {
        const char *file, *dtype;
        int layers, experts;
        double weights, bytes;
    } cases[] = {
        {"hf-sidecar-quant", "nvfp4", 58, 256, 3.0 * 7168 * 2048, 0.5 + 1.0 / 16},
        {"hf-expert-dtype.json", "w4a16_mxfp4", 61, 384, 3.0 * 7168 * 3072, 0.5 + 1.0 / 32},
        {"hf-hybrid-layers.json", "bf16", 23, 128, 2.0 * 2688 * 1856, 2},
        {"hf-latent-experts.json --dtype w4a16_mxfp4", "w4a16_mxfp4", 92, 896, 3.0 * 3584 * 3072,
         0.5 + 1.0 / 32},
        {"hf-layer-start.json", "bf16", 27, 64, 3.0 * 2560 * 1536, 2},
        {"hf-infinity.json", "bf16", 88, 512, 3.0 * 4096 * 2688, 2},
        {"hf-top-k-experts.json", "bf16", 30, 128, 3.0 * 2816 * 704, 2},
        {"hf-top-k-experts.json --topk 8", "bf16", 30, 128, 3.0 * 2816 * 704, 2},
        {"hf-block-list.json", "bf16", 48, 512, 3.0 * 8192 * 5120, 2},
        {"hf-unknown-expert-key.json --experts 256", "bf16", 58, 256, 3.0 * 7168 * 2048, 2},
        {"hf-layer-start.json --model-set moe_layers=9", "bf16", 9, 64, 3.0 * 2560 * 1536, 2},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const outcome result = run(test_format(MOE "%s", path_of(cases[i].file)));
        json_t *answer = json_loads(result.out, 0, NULL);
        const json_t *layer = json_object_get(answer, "layer");
        const double bytes =
            cases[i].weights * cases[i].bytes * cases[i].layers * cases[i].experts / 8;

        assert_int_equal(result.status, 0);
        assert_null(strstr(result.err, "not understood"));
        assert_int_equal(strstr(result.err, "do not fit") != NULL, bytes > 179 * 1024 * MIB);
        assert_string_equal(text_of(layer, "dtype"), cases[i].dtype);
        assert_near(number_of(layer, "layers"), cases[i].layers, 0);
        assert_near(number_of(layer, "expert_bytes_per_gpu"), bytes, 1);
        json_decref(answer);
    }
}

static void expect_gradients(const char *workload, double mib)
{
    assert_contains(run(test_format(WHATIF "%s", path_of(workload))).out,
                    test_format("MoE layers,reducescatter,%.0f,", mib * MIB));
}

/* Attention and the router make 280 and 242.5 MiB of gradients, in fp32. */
static void shared_experts_add_to_the_gradients(void **state)
{
    (void)state;
    expect_gradients("hf-shared-expert.yaml", 280 + 4 * 3.0 * 4096 * 1024 / MIB);
    expect_gradients("hf-llama4-shared.yaml", 242.5 + 4 * 3.0 * 5120 * 8192 / MIB);
    expect_gradients("hf-shared-expert.yaml --model-set shared_intermediate=0", 280);
}

static void an_unknown_count_of_experts_is_refused_until_it_is_given(void **state)
{
    const char *workload = path_of("hf-unknown-expert-key.yaml");
    const char *mended = test_write_file(
        "mended.yaml", test_format("model: %s\nmodel_set: {experts: 256}\nsequence: 4096\n"
                                   "batch: 256\nlayout: {sharding: fsdp}\n",
                                   path_of("hf-unknown-expert-key.json")));
    const outcome flagged = run(test_format(WHATIF "%s --model-set experts=256", workload));

    (void)state;
    assert_refused(test_format(WHATIF "%s", workload), "num_routed_experts", "give experts");
    assert_refused(test_format(MOE "%s", path_of("hf-unknown-expert-key.json")),
                   "num_routed_experts", "give experts with --model-set");
    assert_contains(flagged.out, ",experts,");
    assert_null(strstr(flagged.err, "not understood"));
    assert_string_equal(run(test_format(WHATIF "%s", mended)).out, flagged.out);
    assert_refused(test_format(WHATIF "%s --model-set expertz=1", workload), "expertz", "experts");
    assert_refused(WHATIF "tp8-decode --model-set topk", "expected a list like");
}

/* The stored model has 2 blocks of attention, 4 other mixers and 3 layers of experts. */
static void stored_files_with_the_later_keys_still_open(void **state)
{
    const outcome result = run(
        test_format(WHATIF "%s", test_source_path("tests/compat/v1.1/workload-model-set.yaml")));

    (void)state;
    assert_int_equal(result.status, 0);
    assert_contains(result.out, test_format("experts,allreduce,%d,3,", 4 * 32 * 2 * 256 * 512));
    assert_contains(result.out, test_format("embeddings,allreduce,%d,1,", 4 * 30000 * 1024));
}

static void a_doubt_is_a_warning(void **state)
{
    const char *model = write_config(
        "doubt.json", "'hidden_size': 1024, 'num_hidden_layers': 2, 'num_attention_heads': 8, "
                      "'vocab_size': 1000, 'intermediate_size': 512, 'num_experts': 16, "
                      "'moe_k': 2, 'expert_width': 256");
    const char *workload =
        test_write_file("doubt.yaml", "model: doubt.json\nsequence: 128\nbatch: 128\n");

    (void)state;
    assert_contains(run(test_format(MOE "%s", model)).err, "may matter: expert_width");
    assert_contains(run(test_format(WHATIF "%s", workload)).err, "may matter: expert_width");
    (void)run_ok(test_format(MOE "%s --intermediate 256", model));

    const char *runs =
        test_write_file("runs.csv", "accelerators,model,sequence,batch,model_set\n8,doubt.json,128,"
                                    "8,\n8,doubt.json,128,8,expert_intermediate=256\n");
    const char *rows = run_ok(test_format("step -p p5en --format csv --batch %s", runs));

    assert_contains(line_of(rows, 1), "may matter: expert_width");
    assert_null(strstr(line_of(rows, 2), "may matter"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(experts_take_the_memory_that_their_file_implies),
        cmocka_unit_test(shared_experts_add_to_the_gradients),
        cmocka_unit_test(an_unknown_count_of_experts_is_refused_until_it_is_given),
        cmocka_unit_test(stored_files_with_the_later_keys_still_open),
        cmocka_unit_test(a_doubt_is_a_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
