/* The traffic of each kind of kernel, the shape of the time, and what the evidence allows. */
#include "model/exchange/fits.h"
#include "tests/exchange/cluster.h"

static cp_exchange_prediction predict(const test_cluster *c, cp_exchange exchange)
{
    cp_exchange_prediction made;
    cp_error err;

    assert_ok(cp_exchange_predict(c->fits, &c->comm, &exchange, &made, &err), &err);
    return made;
}

static cp_exchange_prediction predict_on(const char *platform, const char *override, int ranks,
                                         cp_exchange exchange)
{
    test_cluster c = open_cluster(platform, override, ranks);
    cp_exchange_prediction made = predict(&c, exchange);

    close_cluster(&c);
    return made;
}

static void groups_reached_agrees_with_drawing_experts(void **state)
{
    enum {
        EXPERTS = 64,
        GROUPS = 8,
        TOPK = 6,
        DRAWS = 20000
    };
    test_rng rng = {7};
    int reached = 0;

    (void)state;
    for (int draw = 0; draw < DRAWS; draw++) {
        bool picked[EXPERTS] = {false}, hit[GROUPS] = {false};

        for (int picks = 0; picks < TOPK;) {
            int expert = test_random_int(&rng, 0, EXPERTS - 1);

            picks += !picked[expert];
            reached += !hit[expert % GROUPS];
            picked[expert] = hit[expert % GROUPS] = true;
        }
    }
    assert_near(cp_groups_reached(GROUPS, EXPERTS, TOPK), (double)reached / DRAWS, 0.03);
    assert_near(cp_groups_reached(8, 8, 2), 2, 1e-12);
    assert_near(cp_groups_reached(1, 256, 8), 1, 1e-12);
}

static void each_design_sends_its_own_number_of_copies(void **state)
{
    test_cluster c = open_cluster("dgx-h100", NULL, 16);
    cp_exchange exchange = usual_exchange(CP_EXCHANGE_DEEPEP_LOW_LATENCY, 100);
    cp_exchange_traffic t = cp_exchange_traffic_of(&c.comm.topology, &exchange);

    (void)state;
    /* Half of the 800 copies leave the node. Each is 7168 bytes and 56 scales, at 50 GB/s. */
    assert_near(t.nic_us, 400 * (7168 + 56 * 4) / 50e3, 1e-9);
    assert_near(t.nvlink_copies, 800 * 7.0 / 16, 1e-9);

    /* A token misses the other node about once in 2^8 times, and otherwise crosses once. */
    exchange.backend = CP_EXCHANGE_DEEPEP_NORMAL;
    assert_near(cp_exchange_traffic_of(&c.comm.topology, &exchange).nic_copies, 99.6, 0.1);
    exchange.nodes_per_token = 1;
    assert_near(cp_exchange_traffic_of(&c.comm.topology, &exchange).nic_copies, 50, 1e-9);
    close_cluster(&c);

    c = open_cluster("gb200-nvl72", NULL, 8);
    exchange = usual_exchange(CP_EXCHANGE_NVLINK_ONE_SIDED, 100);
    exchange.routing = CP_ROUTING_BENCHMARK;
    t = cp_exchange_traffic_of(&c.comm.topology, &exchange);
    assert_near(t.nvlink_copies, 700, 1e-9);
    assert_near(t.nic_copies, 0, 0);
    close_cluster(&c);
}

/* Returns the nodes that a token reaches under DeepSeek-V3's router. */
static double nodes_reached(int nodes)
{
    test_cluster c = open_cluster("dgx-h100", NULL, 8 * nodes);
    cp_exchange exchange = usual_exchange(CP_EXCHANGE_DEEPEP_NORMAL, 1);

    exchange.expert_groups = 8;
    exchange.topk_groups = 4;
    const double remote = cp_exchange_traffic_of(&c.comm.topology, &exchange).nic_copies;

    close_cluster(&c);
    return remote * nodes / (nodes - 1);
}

/* These are means over 400,000 tokens that each drew 4 of 8 groups, and 8 of those 128 experts. */
static void a_router_keeps_a_token_to_its_groups(void **state)
{
    (void)state;
    assert_near(nodes_reached(2), 1.93, 0.02);
    assert_near(nodes_reached(4), 2.93, 0.02);
    assert_near(nodes_reached(8), 3.63, 0.02);
    assert_near(nodes_reached(16), 5.34, 0.02);
}

static void collectives_are_priced_at_their_buffers(void **state)
{
    const struct {
        cp_exchange_backend backend;
        cp_exchange_phase phase;
        cp_collective collective;
        uint64_t copies;
    } cases[] = {{CP_EXCHANGE_NCCL, CP_DISPATCH, CP_ALLTOALL, 8},
                 {CP_EXCHANGE_ALLGATHER, CP_DISPATCH, CP_ALLGATHER, 32},
                 {CP_EXCHANGE_ALLGATHER, CP_COMBINE, CP_REDUCESCATTER, 32}};
    test_cluster c = open_cluster("p5en", NULL, 32);

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_exchange exchange = usual_exchange(cases[i].backend, 64);
        cp_query query = cp_query_best(cases[i].collective, cases[i].copies * 64 * 7168 * 2);
        cp_prediction plain;
        cp_error err;

        exchange.phase = cases[i].phase;
        exchange.dtype = CP_BF16;
        query.pick = CP_PICK_DEFAULT;
        assert_ok(cp_predict(&c.comm, &query, &plain, &err), &err);
        assert_near(predict(&c, exchange).cost.us, plain.cost.us, 0);
        assert_int_not_equal(predict(&c, exchange).basis, CP_BASIS_CALIBRATED);
    }
    close_cluster(&c);
}

static void check_one(const test_cluster *c, cp_exchange exchange)
{
    const cp_exchange_traffic traffic = cp_exchange_traffic_of(&c->comm.topology, &exchange);
    const cp_exchange_prediction made = predict(c, exchange);
    double sum = 0;

    for (size_t i = 0; i < made.cost.term_count; i++)
        sum += made.cost.terms[i].us;
    assert_near(sum, made.cost.us, 1e-9 * sum);
    assert_true(0 < made.low_us && made.low_us <= made.cost.us && made.cost.us < made.high_us);
    assert_true(made.cost.us >= traffic.nic_us && made.cost.us >= traffic.nvlink_us);
    exchange.sms += 4;
    assert_true(predict(c, exchange).cost.us <= made.cost.us);
    exchange.sms -= 4;
    exchange.tokens *= 2;
    assert_true(predict(c, exchange).cost.us > made.cost.us);
}

static void times_add_up_rise_with_tokens_and_never_beat_the_wire(void **state)
{
    static const char *const platforms[] = {"dgx-h200", "p5",          "p5en",
                                            "p6-b300",  "gb300-nvl72", "p6e-gb200"};
    test_rng rng = {20};

    (void)state;
    for (size_t p = 0; p < 2 * CP_COUNT(platforms); p++) {
        test_cluster c = open_cluster(platforms[p / 2], NULL, 2 << test_random_int(&rng, 0, 8));

        for (int i = 0; i < 200; i++)
            check_one(&c, (cp_exchange){
                              .backend = (cp_exchange_backend)test_random_int(
                                  &rng, CP_EXCHANGE_DEEPEP_NORMAL, CP_EXCHANGE_BACKEND_COUNT - 1),
                              .phase = (cp_exchange_phase)(i % 2),
                              .tokens = 1 << test_random_int(&rng, 0, 16),
                              .hidden = 512 * test_random_int(&rng, 1, 16),
                              .experts = 16 << test_random_int(&rng, 0, 5),
                              .topk = test_random_int(&rng, 1, 10),
                              .dtype = (cp_dtype)test_random_int(&rng, CP_BF16, CP_NVFP4),
                              .sms = test_random_int(&rng, 2, 64),
                              .nodes_per_token = test_random_int(&rng, 0, 4)});
        close_cluster(&c);
    }
}

static void the_basis_follows_the_runs(void **state)
{
    const cp_exchange timed = usual_exchange(CP_EXCHANGE_DEEPEP_LOW_LATENCY, 128);
    const cp_exchange_prediction here = predict_on("dgx-h100", NULL, 32, timed);
    const cp_exchange_prediction wide = predict_on("dgx-h100", NULL, 256, timed);
    const cp_exchange_prediction like = predict_on("dgx-h200", NULL, 32, timed);
    const cp_exchange_prediction slow =
        predict_on("dgx-h100", "network.bandwidth=200Gb/s", 32, timed);
    const cp_exchange_prediction roce = predict_on("dgx-h100", "network.kind=roce", 32, timed);

    (void)state;
    assert_true(here.basis == CP_BASIS_CALIBRATED && here.supported);
    assert_true(wide.basis == CP_BASIS_EXTRAPOLATED && !wide.supported);
    assert_true(like.basis == CP_BASIS_DATASHEET && like.supported);
    assert_true(slow.basis == CP_BASIS_DATASHEET && slow.cost.us > 1.7 * here.cost.us);
    assert_true(!roce.supported && roce.high_us > 4 * roce.cost.us);
    assert_true(wide.high_us / wide.cost.us > here.high_us / here.cost.us);
}

static void one_network_does_not_vouch_for_another(void **state)
{
    const cp_exchange pplx = usual_exchange(CP_EXCHANGE_PPLX, 128);
    const cp_exchange_prediction timed = predict_on("p5en", NULL, 16, pplx);
    const cp_exchange_prediction other = predict_on("p6-b200", NULL, 16, pplx);

    (void)state;
    assert_true(timed.supported && timed.high_us >= 1.3 * timed.cost.us);
    assert_true(!other.supported && other.high_us > 3 * other.cost.us);
    assert_false(
        predict_on("dgx-h100", NULL, 16, usual_exchange(CP_EXCHANGE_UCCL_NORMAL, 4096)).supported);
    /* Runs across the network say nothing of one node. */
    assert_false(predict_on("p5en", NULL, 8, usual_exchange(CP_EXCHANGE_DEEPEP_V2, 128)).supported);
}

static void runs_at_one_size_leave_room_for_a_time_in_proportion(void **state)
{
    double at_128 =
        predict_on("p5en", NULL, 16, usual_exchange(CP_EXCHANGE_DEEPEP_LOW_LATENCY, 128)).cost.us;
    const cp_exchange_prediction at_1024 =
        predict_on("p5en", NULL, 16, usual_exchange(CP_EXCHANGE_DEEPEP_LOW_LATENCY, 1024));

    (void)state;
    assert_true(at_1024.high_us >= 7.99 * at_128 && !at_1024.supported);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_reached_agrees_with_drawing_experts),
        cmocka_unit_test(each_design_sends_its_own_number_of_copies),
        cmocka_unit_test(a_router_keeps_a_token_to_its_groups),
        cmocka_unit_test(collectives_are_priced_at_their_buffers),
        cmocka_unit_test(times_add_up_rise_with_tokens_and_never_beat_the_wire),
        cmocka_unit_test(the_basis_follows_the_runs),
        cmocka_unit_test(one_network_does_not_vouch_for_another),
        cmocka_unit_test(runs_at_one_size_leave_room_for_a_time_in_proportion),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
