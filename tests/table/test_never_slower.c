/* By the model, a table is never slower than its baseline: at any size, on any node count, under
 * any stack, and whether its group is alone on the nodes or not. */
#include "model/tactic.h"
#include "policy/table/words.h"
#include "tests/support/support.h"
#include "tests/table/support/built.h"

typedef struct {
    built built;
    cp_pick baseline; /* CP_PICK_DEFAULT or CP_PICK_NCCL */
    bool every_stack;
    test_rng rng;
    size_t overrides;
} trial;

static cp_error err;

static void check_on(const trial *t, const cp_comm *comm, cp_collective collective, uint64_t bytes)
{
    const cp_topology *at = &comm->topology;
    cp_candidate pick =
        region_in(&t->built.table, collective, at->domains, at->ranks_per_domain, bytes).picks[0];
    double ours = outcome_of_pick(comm, collective, bytes, pick).cost.us;
    double theirs = outcome_of(comm, collective, bytes, t->baseline).cost.us;

    if (ours > theirs)
        test_fail("%s, profile %s: %s of %llu bytes on %d x %d ranks in %d groups: %s takes %g us, "
                  "not %g",
                  t->built.platform->name, comm->profile->name, cp_collective_name(collective),
                  (unsigned long long)bytes, at->domains, at->ranks_per_domain, at->shape.groups,
                  cp_pick_name(pick).text, ours, theirs);
}

static void check(const trial *t, cp_collective collective, int nodes, int per_node, uint64_t bytes)
{
    const cp_platform *platform = t->built.platform;
    cp_tuner_comm assumed;
    cp_comm comm;

    if (cp_tuner_comm_init(&t->built.tuning, nodes, per_node, &assumed, &err) != CP_OK)
        return;
    check_on(t, &assumed.comm, collective, bytes);
    if (region_in(&t->built.table, collective, nodes, per_node, bytes).baseline)
        return;
    for (size_t i = 0; i < platform->profile_count; i++) {
        const cp_profile *profile = &platform->profiles[i];
        cp_shape shape = assumed.comm.topology.shape;

        if (cp_is_tactic_profile(profile) || (!t->every_stack && profile != assumed.comm.profile))
            continue;
        for (; shape.groups > 0; shape.groups /= 2) {
            assert_ok(cp_comm_init(&assumed.platform, profile, shape, NULL, &comm, &err), &err);
            comm.vendor_tuner = assumed.comm.vendor_tuner;
            check_on(t, &comm, collective, bytes);
        }
    }
}

static uint64_t random_size(test_rng *rng, uint64_t first, uint64_t last)
{
    return first + test_random(rng) % (last - first + 1);
}

static void check_override(trial *t, const cp_band *band, const cp_region *region)
{
    uint64_t first = region->from ? region->from : 1;
    uint64_t last = cp_region_last(&t->built.table, band, region);

    last = last < CP_MAX_SIZE ? last : CP_MAX_SIZE;
    t->overrides++;
    for (int nodes = band->nodes.min; nodes <= band->nodes.max; nodes++) {
        check(t, band->collective, nodes, band->per_node.min, first);
        check(t, band->collective, nodes, band->per_node.min, last);
        for (int i = 0; i < 4; i++)
            check(t, band->collective, nodes, band->per_node.min,
                  random_size(&t->rng, first, last));
    }
}

/* Returns the number of overrides. */
static size_t try_table(const char *platform, const char *options, cp_pick baseline,
                        bool every_stack)
{
    trial t = {.baseline = baseline, .every_stack = every_stack, .rng = {15}};
    const cp_table *table = &t.built.table;

    open_built(platform, options, &t.built);
    for (const cp_band *band = table->bands; band < table->bands + table->band_count; band++)
        for (size_t i = band->first; i < band->first + band->count; i++)
            if (!table->regions[i].baseline)
                check_override(&t, band, &table->regions[i]);
    for (int i = 0; i < 5000; i++) {
        int most = cp_most_per_node(t.built.platform);
        const int per_node[] = {1, most, test_random_int(&t.rng, 1, most)};
        int octave = 1 << test_random_int(&t.rng, 0, 11);
        uint64_t power = UINT64_C(1) << test_random_int(&t.rng, 0, 36);

        check(&t, (cp_collective)(i % CP_TUNED_COLLECTIVES),
              test_random_int(&t.rng, octave, 2 * octave), per_node[i % 3],
              i % 4 ? random_size(&t.rng, power, 2 * power) : power);
    }
    close_built(&t.built);
    return t.overrides;
}

static bool runs_nccl(const char *name)
{
    cp_platform *platform = NULL;

    assert_ok(cp_platform_load(name, NULL, 0, cp_model_schema(), &platform, &err), &err);
    bool runs = platform->hardware.runtime.kind == CP_RUNTIME_NCCL;

    cp_platform_free(platform);
    return runs;
}

static void the_default_table_of_every_platform(void **state)
{
    size_t overrides = 0;

    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++)
        if (runs_nccl(cp_platform_builtin(i)))
            overrides += try_table(cp_platform_builtin(i), "", CP_PICK_DEFAULT, true);
    assert_true(overrides > 0);
}

/* Without a margin there are far more overrides, and they end where their gain does. */
static void a_table_without_a_margin_on_every_platform(void **state)
{
    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++)
        if (runs_nccl(cp_platform_builtin(i)))
            assert_true(try_table(cp_platform_builtin(i), "--margin 0 -n 1,5,16,48-49",
                                  CP_PICK_DEFAULT, false) > 0);
}

static void tables_over_stock_nccl_and_with_shared_bands(void **state)
{
    (void)state;
    assert_true(try_table("p5en", "--baseline nccl", CP_PICK_NCCL, true) > 0);
    assert_true(try_table("p5en", "--margin 1% -n 9,100-103,320-335", CP_PICK_DEFAULT, true) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_table_of_every_platform),
        cmocka_unit_test(a_table_without_a_margin_on_every_platform),
        cmocka_unit_test(tables_over_stock_nccl_and_with_shared_bands),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
