/* Derived sizes against arithmetic done by hand, and the readers of workloads. */

#include "base/units.h"
#include "policy/workload/workload.h"
#include "tests/support/support.h"

static cp_derivation derive(const char *name, const char *layout, int accelerators)
{
    cp_workload workload = {0};
    cp_derivation derived = {0};
    cp_error err;

    assert_ok(cp_workload_read(name, NULL, &workload, &err), &err);
    if (layout)
        assert_ok(cp_recipe_parse_layout(layout, &workload.recipe, &err), &err);
    assert_ok(cp_recipe_derive(&workload.recipe, accelerators, &derived, &err), &err);
    return derived;
}

static void expect(const cp_workload_call *call, const char *group, int ranks, int stride,
                   cp_collective collective, uint64_t bytes, double count)
{
    assert_string_equal(call->group, group);
    assert_int_equal(call->ranks, ranks);
    assert_int_equal(call->stride, stride);
    assert_int_equal(call->collective, collective);
    assert_int_equal(call->bytes, bytes);
    assert_near(call->count, count, 0);
}

static void llama_training(void **state)
{
    (void)state;
    /* 512 GPUs leave dp=16, so 128 micro-batches pass 20 layers. An activation is 8192 x 8192 x 2
     * B, and a layer gathers it 4 times and scatters it 4 times. A layer has 2 x 8192 x (8192 +
     * 1024)
     * + 3 x 8192 x 28672 = 855,638,016 weights, and an embedding 128256 x 8192. */
    cp_derivation d = derive("llama-3-70b-training", NULL, 512);

    assert_int_equal(d.count, 7);
    expect(&d.calls[0], "tp", 8, 1, CP_ALLGATHER, 128 * CP_MIB, 10240);
    expect(&d.calls[1], "tp", 8, 1, CP_REDUCESCATTER, 128 * CP_MIB, 10240);
    expect(&d.calls[2], "pp", 4, 128, CP_SENDRECV, 16 * CP_MIB, 256);
    expect(&d.calls[3], "dp", 16, 8, CP_REDUCESCATTER, 427819008, 20);
    expect(&d.calls[4], "dp", 16, 8, CP_ALLGATHER, 213909504, 20);
    expect(&d.calls[5], "dp", 16, 8, CP_REDUCESCATTER, 525336576, 1);
    /* 2,270,429,184 weights, of 2 + 4 + 12 / 16 bytes each. */
    assert_near(d.state_bytes, 15325396992.0, 1);

    /* 4 micro-batches each gather all 80 layers twice, and scatter them once. */
    d = derive("llama-3-70b-training", "fsdp=512", 512);
    expect(&d.calls[0], "dp", 512, 1, CP_REDUCESCATTER, 3422552064, 320);
    expect(&d.calls[1], "dp", 512, 1, CP_ALLGATHER, 1711276032, 640);
}

static void deepseek_training(void **state)
{
    (void)state;
    /* dp=128, so 120 micro-batches pass 4 layers, forward and back. 4096 tokens x 8 experts x 7168
     * is 224 Mi values. A GPU has 4 experts of 3 x 7168 x 2048, as does the one 64 ranks on. */
    cp_derivation d = derive("deepseek-v3-training", NULL, 2048);

    expect(&d.calls[0], "ep", 64, 1, CP_ALLTOALL, 224 * CP_MIB, 960);
    expect(&d.calls[1], "ep", 64, 1, CP_ALLTOALL, 448 * CP_MIB, 960);
    expect(&d.calls[2], "pp", 16, 128, CP_SENDRECV, 56 * CP_MIB, 240);
    expect(&d.calls[7], "expert dp", 2, 64, CP_REDUCESCATTER, 672 * CP_MIB, 4);
}

static void decode(void **state)
{
    (void)state;
    /* 64 tokens x 8192 x 2 B, twice in each of 80 layers; then 64 x 128256 x 2 B of logits. */
    cp_derivation d = derive("tp8-decode", NULL, 8);

    assert_int_equal(d.count, 2);
    expect(&d.calls[0], "tp", 8, 1, CP_ALLREDUCE, CP_MIB, 160);
    expect(&d.calls[1], "tp", 8, 1, CP_ALLGATHER, 16416768, 1);
}

static void gradients_add_up_to_the_published_sizes(void **state)
{
    (void)state;
    static const char *const names[] = {"llama-3-70b-training", "deepseek-v3-training"};
    static const double billions[] = {70.6, 671};

    for (size_t m = 0; m < CP_COUNT(names); m++) {
        cp_derivation d = derive(names[m], "sharding=none", 2);
        double bytes = 0;

        for (size_t i = 0; i < d.count; i++)
            bytes += (double)d.calls[i].bytes * d.calls[i].count;
        assert_near(bytes / 4e9, billions[m], 0.05);
    }
}

#define INFO(who) "[1,0]<stdout>: node:" who " NCCL INFO "
#define CALL(who, name, count, type, root, comm, ranks)                                            \
    INFO(who)                                                                                      \
    name ": opCount 0 sendbuff 0x1 recvbuff 0x2 count " #count " datatype " #type                  \
         " op 0 root " #root " comm " #comm " [nranks=" #ranks "] stream 0x3\n"

static void a_log_gives_one_ranks_calls(void **state)
{
    (void)state;
    static const char *const lines[] = {
        INFO("7:8 [0]") "comm 0xa rank 0 nRanks 4 nNodes 4 localRanks 1 localRank 0 MNNVL 0\n",
        INFO("9:9 [1]") "comm 0xa rank 0 nRanks 4 nNodes 1 localRanks 4 localRank 0 MNNVL 0\n",
        CALL("7:7 [0]", "AllReduce", 1024, 7, 0, 0xa, 4),
        CALL("9:9 [1]", "AllReduce", 1024, 7, 0, 0xa, 4),
        CALL("7:11 [0]", "AllReduce", 1024, 7, 0, 0xa, 4),
        CALL("7:7 [0]", "AllGather", 100, 9, 0, 0xa, 4),
        CALL("7:7 [0]", "Send", 30, 0, 0, 0xb, 2),
        CALL("7:7 [0]", "Recv", 30, 0, 0, 0xb, 2),
        CALL("7:7 [0]", "Send", 50, 0, 1, 0xb, 2),
        CALL("7:7 [0]", "Send", 64, 6, 1, 0xb, 2),
        CALL("7:7 [0]", "Gather", 8, 7, 0, 0xa, 4),
        INFO("7:7 [0]") "AllReduce: opCount 0 sendbuff 0x1 recvbuff 0x2 count 10",
    };
    const char *text = "";
    cp_workload w = {0};
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(lines); i++)
        text = test_format("%s%s", text, lines[i]);
    assert_ok(cp_workload_read(test_write_file("job.log", text), NULL, &w, &err), &err);
    require(w.count == 4);
    expect(&w.calls[0], "comm 1", 4, 1, CP_ALLREDUCE, 4096, 2);
    assert_int_equal(w.calls[0].per_node, 1);
    expect(&w.calls[1], "comm 1", 4, 1, CP_ALLGATHER, 800, 1);
    expect(&w.calls[2], "comm 2", 2, 1, CP_ALLTOALL, 80, 1);
    expect(&w.calls[3], "comm 2", 2, 1, CP_SENDRECV, 128, 1);
    assert_contains(w.caveat, "neighbours: 1");
    assert_contains(w.caveat, "not modelled: 2");
    /* One rank in each node of 8 means ranks 8 apart. */
    cp_workload_settle_log(&w, 8, 2);
    expect(&w.calls[0], "comm 1", 4, 8, CP_ALLREDUCE, 4096, 1);
    expect(&w.calls[2], "comm 2", 2, 1, CP_ALLTOALL, 80, 0.5);
    cp_workload_free(&w);
}

static void blank_labels_are_absent(void **state)
{
    (void)state;
    cp_workload w = {0};
    cp_error err;

    assert_ok(
        cp_workload_read(test_write_file("w.yaml", "name:\ndescription: ~\ncollectives:\n"
                                                   "- {collective: reduce, size: 1M, group: }\n"),
                         NULL, &w, &err),
        &err);
    require(w.count == 1);
    expect(&w.calls[0], "all, 1 apart", 0, 1, CP_REDUCE, CP_MIB, 1);
    cp_workload_free(&w);
}

static void bad_files_are_located(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"name: x\n", "either 'collectives' or 'model'"},
        {"collectives: []\n", "w.yaml:1: collectives: expected a list"},
        {"collectives:\n- {collective: alreduce, size: 1M}\n", "'allreduce'"},
        {"collectives:\n- {collective: reduce, size: 1M, count: 0}\n", "w.yaml:2: "},
        {"batch: 2\ncollectives:\n- {collective: reduce, size: 1M}\n", "batch"},
        {"model: llama-3-70b\nbatch: 8\n", "sequence"},
        {"model: llama-3-70b\nphase: decode\nbatch: 8\nlayout: {tp: }\n", "layout.tp"},
        {"model: llama-3-70b\nphase: decode\nbatch: 8\ndtype:\n", "w.yaml:4: dtype"},
        {"collectives: [{collective: reduce, size: 1M, count: }]\n", "count"},
        {"collectives: [{collective: reduce, size: 1M, ranks: ~}]\n", "ranks"},
        {"model: llama-3-70b\nbatch: 8\nsequence:\n", "w.yaml:3: sequence"},
        {"model: llama-3-70b\nphase: decode\nbatch: 8\nlayout: {tq: }\n", "layout.tq"},
        {"model: llama-3-70b\nphase: decode\nbatch: 8\nlayout: {tp: 0}\n", "w.yaml:4: layout.tp"},
    };
    cp_workload w;
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        assert_int_equal(cp_workload_read(test_write_file("w.yaml", cases[i][0]), NULL, &w, &err),
                         CP_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(llama_training),
        cmocka_unit_test(deepseek_training),
        cmocka_unit_test(decode),
        cmocka_unit_test(gradients_add_up_to_the_published_sizes),
        cmocka_unit_test(a_log_gives_one_ranks_calls),
        cmocka_unit_test(blank_labels_are_absent),
        cmocka_unit_test(bad_files_are_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
