#include "tests/table/support/built.h"

#include "policy/table/file.h"
#include "tests/cli/support/program.h"

static cp_error err;

void open_built(const char *platform, const char *options, built *b)
{
    const char *path = test_scratch_path("built.table");
    outcome made = run(test_format("table build -p %s -o %s %s", platform, path, options));

    if (made.status != 0)
        test_fail("%s", made.err);
    assert_ok(cp_platform_load(platform, NULL, 0, cp_model_schema(), &b->platform, &err), &err);
    assert_ok(cp_tuning_init(b->platform, NULL, NULL, &b->tuning, &err), &err);
    assert_ok(cp_table_load(path, &b->table, &err), &err);
}

void close_built(built *b)
{
    cp_table_free(&b->table);
    cp_platform_free(b->platform);
}

cp_region region_in(const cp_table *table, cp_collective collective, int nodes, int per_node,
                    uint64_t bytes)
{
    const cp_band *band = cp_table_find(table, collective, nodes, per_node);

    return band ? *cp_band_region_at(table, band, bytes) : (cp_region){.baseline = true};
}

cp_prediction outcome_of_pick(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                              cp_candidate pick)
{
    cp_prediction predicted;

    assert_ok(cp_pick_outcome(comm, collective, bytes, pick, &predicted, &err), &err);
    return predicted;
}

cp_prediction outcome_of(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                         cp_pick pick)
{
    cp_query query = cp_query_best(collective, bytes);
    cp_prediction predicted;

    query.pick = pick;
    assert_ok(cp_predict(comm, &query, &predicted, &err), &err);
    return predicted;
}
