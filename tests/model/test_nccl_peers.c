/* Every row that NCCL's own code printed for the shipped platforms, where ../shared has them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/csv.h"
#include "model/nccl/estimate.h"
#include "model/nccl/version.h"
#include "tests/model/machines.h"

static const char *const algorithms[] = {
    "tree", "ring", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat"};

typedef struct {
    cp_csv *csv;
    char platform[CP_NAME_SIZE];
    cp_hardware hardware;
    cp_topology topology;
    cp_nccl_setup setup;
} peer_row;

static const char *text(const peer_row *row, const char *column)
{
    return cp_csv_cell(row->csv, cp_csv_find(row->csv, column));
}

static double number(const peer_row *row, const char *column)
{
    double value = 0;
    cp_error err;

    assert_ok(cp_parse_number(text(row, column), &value, &err), &err);
    return value;
}

static cp_collective collective_of(const peer_row *row)
{
    cp_collective collective = CP_ALLREDUCE;
    cp_error err;

    assert_ok(cp_parse_collective(text(row, "collective"), &collective, &err), &err);
    return collective;
}

/* To the five significant digits of the files, and the precision of NCCL's floats. */
static bool agrees(const peer_row *row, const char *column, double ours)
{
    double theirs = number(row, column);

    return fabs(ours - theirs) <= 5.1e-5 * theirs;
}

static bool names(const peer_row *row, int algorithm, int protocol)
{
    return strcmp(text(row, "algorithm"), algorithms[algorithm]) == 0 &&
           strcmp(text(row, "protocol"), cp_protocol_name((cp_protocol)protocol)) == 0;
}

static bool graph_agrees(const peer_row *row)
{
    const char *name = text(row, "graph");
    cp_nccl_graph graph = row->setup.nvls;

    if (strcmp(name, "nvls") != 0)
        graph = strcmp(name, "ring") == 0 ? row->setup.ring : row->setup.tree;
    return agrees(row, "channels", graph.channels) &&
           agrees(row, "gigabytes_per_s_intra", graph.intra_rate / CP_GB_PER_S) &&
           agrees(row, "gigabytes_per_s_inter", graph.inter_rate / CP_GB_PER_S);
}

static bool line_agrees(const peer_row *row)
{
    for (int a = 0; a < CP_NCCL_ALGORITHM_COUNT; a++) {
        for (int p = 0; p < CP_PROTOCOL_COUNT; p++) {
            if (!names(row, a, p))
                continue;

            cp_nccl_line line =
                cp_nccl_estimate_line(&row->topology, &row->setup, collective_of(row),
                                      (cp_nccl_algorithm)a, (cp_protocol)p);

            return agrees(row, "latency_us", line.latency) &&
                   agrees(row, "gigabytes_per_s", line.rate / CP_GB_PER_S);
        }
    }
    return false;
}

static bool choice_agrees(const peer_row *row)
{
    cp_collective collective = collective_of(row);
    uint64_t bytes = (uint64_t)number(row, "bytes");
    double best = INFINITY;
    int algorithm = 0;
    int protocol = 0;

    for (int a = 0; a < CP_NCCL_ALGORITHM_COUNT; a++) {
        for (int p = 0; p < CP_PROTOCOL_COUNT; p++) {
            double us = cp_nccl_estimate(&row->topology, &row->setup, collective,
                                         (cp_nccl_algorithm)a, (cp_protocol)p, bytes);

            if (us >= 0 && us < best) {
                best = us;
                algorithm = a;
                protocol = p;
            }
        }
    }
    /* The files from 2.31 on have the picks alone. */
    return names(row, algorithm, protocol) &&
           (row->setup.version >= CP_NCCL(2, 31, 0) || agrees(row, "nccl_us", best));
}

static void compare_version(int version, const char *kind, bool (*row_agrees)(const peer_row *))
{
    static const char *const required[] = {"platform", "nodes", "ranks"};
    const char *path =
        test_shared_path(test_format("peers/%s-%s.csv", cp_nccl_version_name(version).text, kind));
    peer_row row = {0};
    int rows = 0;
    int wrong = 0;
    cp_row_status status;
    cp_error err;

    assert_ok(cp_csv_open(path, required, CP_COUNT(required), &row.csv, &err), &err);
    for (; (status = cp_csv_next(row.csv, &err)) == CP_ROW_OK; rows++) {
        if (strcmp(row.platform, text(&row, "platform")) != 0) {
            snprintf(row.platform, sizeof row.platform, "%s", text(&row, "platform"));
            row.hardware = machine(row.platform);
        }
        row.topology =
            place(&row.hardware, (int)number(&row, "nodes"), (int)number(&row, "ranks"), 1);
        cp_nccl_setup_init(&row.topology, version, &row.setup);
        if (!row_agrees(&row) && wrong++ < 10)
            print_message("%s:%zu: differs\n", path, cp_csv_line(row.csv));
    }
    cp_csv_close(row.csv);
    print_message("%s %s: %d of %d rows agree\n", cp_nccl_version_name(version).text, kind,
                  rows - wrong, rows);
    assert_int_equal(status, CP_ROW_END);
    assert_true(rows > 0);
    assert_int_equal(wrong, 0);
}

static void compare(const char *kind, bool (*row_agrees)(const peer_row *))
{
    compare_version(CP_NCCL(2, 30, 7), kind, row_agrees);
    compare_version(CP_NCCL(2, 28, 9), kind, row_agrees);
}

static void graphs_agree(void **state)
{
    (void)state;
    compare("graphs", graph_agrees);
}

static void latencies_and_bandwidths_agree(void **state)
{
    (void)state;
    compare("model", line_agrees);
}

static void choices_agree(void **state)
{
    (void)state;
    compare("choices", choice_agrees);
    compare_version(CP_NCCL(2, 31, 2), "choices", choice_agrees);
    compare_version(CP_NCCL(2, 32, 7), "choices", choice_agrees);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphs_agree),
        cmocka_unit_test(latencies_and_bandwidths_agree),
        cmocka_unit_test(choices_agree),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
