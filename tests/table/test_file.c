/* A table's text: what it means, and each way in which it can be wrong. */
#include <string.h>

#include "policy/table/check.h"
#include "policy/table/digest.h"
#include "policy/table/file.h"
#include "policy/table/words.h"
#include "tests/support/support.h"

#define BAND "allreduce per_node 8 nodes 2-4\n"
#define SOUND BAND "0..64K nccl\n64K..3M tree/ll128:4 ring/simple\n3M..max ring/simple\n"

static const char *sealed(const char *body)
{
    const char *path = test_write_file("t.table", test_format("format: 1\n%s", body));
    cp_error err;

    assert_ok(cp_table_reseal(path, &err), &err);
    return path;
}

static const char *refusal_of(const char *path)
{
    cp_table table;
    cp_error err;

    assert_int_equal(cp_table_load(path, &table, &err), CP_ERR_INPUT);
    return test_format("%s", err.message);
}

static void the_digest_is_fnv_1a_of_the_trimmed_lines(void **state)
{
    /* The published test vector for "foobar", and one more step for the line end. */
    uint64_t want = (UINT64_C(0x85944171f73967e8) ^ '\n') * UINT64_C(0x100000001b3);
    uint64_t digest = CP_DIGEST_START;

    (void)state;
    assert_int_equal(cp_digest_line(&digest, " # note", 7).kind, CP_LINE_IDLE);
    assert_int_equal(cp_digest_line(&digest, "\t foobar ", 9).kind, CP_LINE_CONTENT);
    assert_int_equal(cp_digest_line(&digest, "digest: 1", 9).kind, CP_LINE_DIGEST);
    assert_int_equal(digest, want);
}

static void ranges_hold_their_start_and_not_their_end(void **state)
{
    static const struct {
        uint64_t bytes;
        const char *pick;
    } cases[] = {{0, "nccl"},
                 {65535, "nccl"},
                 {65536, "tree/ll128:4"},
                 {3145727, "tree/ll128:4"},
                 {3145728, "ring/simple"},
                 {UINT64_MAX, "ring/simple"}};
    cp_table table;
    cp_error err;

    (void)state;
    assert_ok(cp_table_load(sealed(SOUND), &table, &err), &err);

    const cp_band *band = cp_table_find(&table, CP_ALLREDUCE, 4, 8);
    require(band);
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_string_equal(
            cp_pick_name(cp_band_region_at(&table, band, cases[i].bytes)->picks[0]).text,
            cases[i].pick);
    assert_null(cp_table_find(&table, CP_ALLREDUCE, 5, 8));
    assert_null(cp_table_find(&table, CP_ALLREDUCE, 4, 4));
    assert_null(cp_table_find(&table, CP_ALLGATHER, 4, 8));
    cp_table_free(&table);
}

static void saving_keeps_the_digest_in_any_locale(void **state)
{
    const char *copy = test_scratch_path("copy.table");
    cp_table table;
    cp_error err;

    (void)state;
    assert_ok(cp_table_load(sealed("platform: p5en\n" SOUND), &table, &err), &err);
    uint64_t digest = table.digest;

    test_use_foreign_locale();
    assert_ok(cp_table_save(&table, copy, &err), &err);
    cp_table_free(&table);
    assert_ok(cp_table_load(copy, &table, &err), &err);
    assert_int_equal(table.digest, digest);
    assert_string_equal(cp_table_noted(&table, "platform", 0), "p5en");
    cp_table_free(&table);
}

static void each_fault_is_named_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {BAND "0..max rign/simple\n", ":3: unknown algorithm 'rign'"},
        {BAND "0..max ring/simpel\n", "simple"},
        {BAND "0..max p2p/simple\n", "unknown algorithm"},
        {BAND "0..max ring\n", "expected nccl or a pair"},
        {BAND "0..max ring/simple:999\n", ":3: channels"},
        {BAND "0..max ring/simple:0\n", ":3: channels"},
        {BAND "0..max\n", "expected sizes, a pick"},
        {BAND "0..max nccl ring/ll\n", "no fallback"},
        {BAND "0..max pat/simple\n", "does not implement that collective"},
        {BAND "0..max nvls_tree/ll\n", "does not implement that protocol"},
        {"allgather per_node 8 nodes 1\n0..max pat/simple\n", "more than one node"},
        {"allreduce per_node 8 nodes 1\n0..max nvls_tree/simple\n", "more than one node"},
        {"alltoall per_node 8 nodes 1\n0..max nccl\n", ":2: NCCL never asks"},
        {"allreduce per_node 8 nodes 4-2\n0..max nccl\n", ":2: nodes"},
        {"allreduce nodes 4\n0..max nccl\n", ":2: expected a band"},
        {"0..max nccl\n", ":2: expected a band above"},
        {BAND "0..max baseline ring/ll\n", ":3: a baseline's pick needs 'format: 2'"},
        {"baseline: nccl\n", ":2: baseline: expected a name, and 'format: 2'"},
        {"platfrom: p5\n", "platform"},
        {BAND "1K..max nccl\n", ":3: gap: nothing covers 0..1K"},
        {BAND "0..1M nccl\n2M..max ring/ll\n", ":4: gap: nothing covers 1M..2M"},
        {BAND "0..2M nccl\n1M..max ring/ll\n", ":4: overlap"},
        {BAND "0..2M nccl\n2M..1M ring/ll\n", ":4: expected sizes that rise"},
        {BAND "0..2M nccl\n", ":2: gap: the band has nothing from 2M on"},
        {BAND "0..max nccl\nallreduce per_node 4-8 nodes 4-9\n0..max nccl\n",
         ":4: overlap: line 2 also answers for allreduce per_node 8 nodes 4"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_contains(refusal_of(sealed(cases[i][0])), cases[i][1]);
    assert_contains(refusal_of(test_write_file("e", "# only this\n")), "not a collplan table");
    assert_contains(refusal_of(test_write_file("e", "format: 3\n")), "newer collplan");
    assert_contains(refusal_of(test_write_file("e", SOUND)), ":1: not a collplan table");
}

static void no_damaged_or_cut_file_changes_a_decision(void **state)
{
    const char *path = sealed(SOUND);
    const char *text = test_read_file(path);
    size_t length = strlen(text);
    char copy[512];
    cp_table table;
    cp_error err;

    (void)state;
    require(length < sizeof copy);
    for (size_t at = 0; at + 1 < length; at++) {
        memcpy(copy, text, length + 1);
        /* The shape is one that the table lacks, so that only the digest can notice. */
        assert_int_equal(cp_table_load_shape(test_write_bytes("d", copy, at), 9, 8, &table, &err),
                         CP_ERR_INPUT);
        copy[at] ^= 1;
        assert_int_equal(
            cp_table_load_shape(test_write_bytes("d", copy, length), 9, 8, &table, &err),
            CP_ERR_INPUT);
    }
}

static void comments_and_line_ends_need_no_new_seal(void **state)
{
    const char *digest = strstr(test_read_file(sealed(BAND "0..max ring/ll\n")), "digest:");
    cp_table table;
    cp_error err;

    (void)state;
    const char *path = test_write_file("w", test_format("\xef\xbb\xbf"
                                                        "format: 1\r\n# ours\r\n\r\n" BAND
                                                        "\t0..max ring/ll \r\n%s",
                                                        digest));

    assert_ok(cp_table_load(path, &table, &err), &err);
    assert_int_equal(table.region_count, 1);
    cp_table_free(&table);
}

static void inspection_reads_on_and_finds_missing_bands(void **state)
{
    static cp_findings findings;
    const char *path = sealed("nodes: 2-5\nper_node: 8\n" BAND "0..1K tre/ll\n1K..max ring/l\n");
    cp_table table;
    cp_error err;

    (void)state;
    assert_ok(cp_table_inspect(path, true, &findings, &table, &err), &err);
    assert_int_equal(findings.count, 2);
    assert_ok(cp_table_check_gaps(&table, "t", &findings, &err), &err);
    assert_int_equal(findings.count, 2 + 5);
    assert_contains(findings.kept[2].message, "allreduce per_node 8 nodes 5,");
    assert_contains(findings.kept[3].message, "allgather per_node 8 nodes 2-5,");
    cp_table_free(&table);
}

static void lists_of_counts_are_sorted_and_joined(void **state)
{
    static const char *const bad[] = {"", "0", "1,,2", "4-", "-4", "8-2", "2-101", "a"};
    cp_spans spans;
    cp_error err;

    (void)state;
    assert_ok(cp_parse_spans("16-32,2,3,20,33", 100, &spans, &err), &err);
    assert_int_equal(spans.count, 2);
    assert_string_equal(cp_span_name(spans.items[0]).text, "2-3");
    assert_string_equal(cp_span_name(spans.items[1]).text, "16-33");
    for (size_t i = 0; i < CP_COUNT(bad); i++)
        assert_int_equal(cp_parse_spans(bad[i], 100, &spans, &err), CP_ERR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_digest_is_fnv_1a_of_the_trimmed_lines),
        cmocka_unit_test(ranges_hold_their_start_and_not_their_end),
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(no_damaged_or_cut_file_changes_a_decision),
        cmocka_unit_test(comments_and_line_ends_need_no_new_seal),
        cmocka_unit_test(inspection_reads_on_and_finds_missing_bands),
        cmocka_unit_test(lists_of_counts_are_sorted_and_joined),
        cmocka_unit_test(saving_keeps_the_digest_in_any_locale),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
