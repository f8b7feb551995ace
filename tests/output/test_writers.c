#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/output/output.h"
#include "tests/support/support.h"

typedef struct {
    FILE *stream;
    cp_output *out;
} sink;

static sink open_sink(cp_format format)
{
    sink s = {.stream = fopen(test_scratch_path("out"), "w")};
    cp_error err;

    require(s.stream);
    assert_ok(cp_output_open(s.stream, format, &s.out, &err), &err);
    return s;
}

static const char *close_sink(sink s)
{
    cp_error err;

    assert_ok(cp_output_close(s.out, &err), &err);
    assert_int_equal(fclose(s.stream), 0);
    return test_read_file(test_scratch_path("out"));
}

static const char *two_rows(cp_format format)
{
    static const cp_column columns[] = {{"name", "Name"},   {"bytes", "Size"}, {"time_us", "Time"},
                                        {"gb_per_s", NULL}, {NULL, "Share"},   {"note", "Note"}};
    const cp_cell rows[][6] = {
        {cp_cell_text("ring"), cp_cell_size(1536), cp_cell_time(2500), cp_cell_rate(450000),
         cp_cell_percent(0.125), cp_cell_text("")},
        {cp_cell_text("nvls_tree"), cp_cell_size(8), cp_cell_time(INFINITY), cp_cell_rate(500),
         cp_cell_percent(0.0123), cp_cell_empty()},
    };
    sink s = open_sink(format);

    cp_output_list(s.out, NULL, columns, CP_COUNT(columns));
    cp_output_heading(s.out, "A heading");
    cp_output_row(s.out, rows[0]);
    cp_output_row(s.out, rows[1]);
    cp_output_paragraph(s.out, "A footnote.");
    return close_sink(s);
}

static void a_table_has_units_and_is_aligned(void **state)
{
    (void)state;
    assert_string_equal(two_rows(CP_FORMAT_TABLE), "A heading\n"
                                                   "Name          Size    Time  Share\n"
                                                   "ring       1.5 KiB  2.5 ms    13%\n"
                                                   "nvls_tree      8 B           1.2%\n"
                                                   "\n"
                                                   "A footnote.\n");
}

static void scripts_get_plain_numbers_and_no_prose(void **state)
{
    (void)state;
    assert_string_equal(two_rows(CP_FORMAT_CSV), "name,bytes,time_us,gb_per_s,note\n"
                                                 "ring,1536,2500,450,\n"
                                                 "nvls_tree,8,,0.5,\n");
    assert_string_equal(two_rows(CP_FORMAT_JSON),
                        "[\n"
                        "  {\"name\": \"ring\", \"bytes\": 1536, \"time_us\": 2500, \"gb_per_s\": "
                        "450, \"note\": null},\n"
                        "  {\"name\": \"nvls_tree\", \"bytes\": 8, \"time_us\": null, "
                        "\"gb_per_s\": 0.5, \"note\": null}\n"
                        "]\n");
}

static const char *one_cell(cp_format format, cp_cell cell)
{
    const cp_field field = {{"k", "K"}, cell};
    sink s = open_sink(format);

    cp_output_record(s.out, NULL, &field, 1);
    return close_sink(s);
}

static void csv_quotes_text_and_disarms_formulas(void **state)
{
    static const char *const cases[][2] = {
        {"a,b", "\"a,b\""},   {"say \"x\"", "\"say \"\"x\"\"\""},
        {"a\nb", "\"a\nb\""}, {"=1+1", "\"'=1+1\""},
        {" =1", "\"' =1\""},  {"\t@A1", "\"'\t@A1\""},
        {"+A1", "\"'+A1\""},  {"-1-A1", "\"'-1-A1\""},
        {"a;=1", "\"a;=1\""}, {"-1.5", "-1.5"},
        {"a=b", "a=b"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_string_equal(one_cell(CP_FORMAT_CSV, cp_cell_text(cases[i][0])),
                            test_format("k\n%s\n", cases[i][1]));
}

static void json_is_valid_for_any_bytes(void **state)
{
    test_rng rng = {1};

    (void)state;
    assert_string_equal(one_cell(CP_FORMAT_JSON, cp_cell_text("\"\\\n\xc2\xb5")),
                        "{\"k\": \"\\\"\\\\\\n\xc2\xb5\"}\n");
    assert_string_equal(one_cell(CP_FORMAT_JSON, cp_cell_text("5 \xb5s")), "{\"k\": \"5 ?s\"}\n");
    for (int round = 0; round < 200; round++) {
        unsigned char text[8] = {0};

        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = (unsigned char)test_random_int(&rng, 1, 255);

        json_t *read = json_loads(one_cell(CP_FORMAT_JSON, cp_cell_text((char *)text)), 0, NULL);
        assert_true(json_is_string(json_object_get(read, "k")));
        json_decref(read);
    }
}

static void a_numeral_is_a_json_number_only_if_written_as_one(void **state)
{
    static const char *const numbers[] = {"0", "-12", "1.5", "2e-3"};
    static const char *const others[] = {"007", "1M", "1.", ".5", "1e", "-", "+1", "nan"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(numbers); i++)
        assert_string_equal(one_cell(CP_FORMAT_JSON, cp_cell_numeral(numbers[i])),
                            test_format("{\"k\": %s}\n", numbers[i]));
    for (size_t i = 0; i < CP_COUNT(others); i++)
        assert_string_equal(one_cell(CP_FORMAT_JSON, cp_cell_numeral(others[i])),
                            test_format("{\"k\": \"%s\"}\n", others[i]));
}

static void integers_are_exact(void **state)
{
    (void)state;
    assert_string_equal(one_cell(CP_FORMAT_CSV, cp_cell_integer(0)), "k\n0\n");
    assert_string_equal(one_cell(CP_FORMAT_CSV, cp_cell_integer(INT64_MIN)),
                        "k\n-9223372036854775808\n");
    assert_string_equal(one_cell(CP_FORMAT_CSV, cp_cell_size(CP_TIB + 1)), "k\n1099511627777\n");
}

static void a_table_shows_no_control_characters(void **state)
{
    (void)state;
    assert_string_equal(one_cell(CP_FORMAT_TABLE, cp_cell_text("a\033[2Jb")), "K  a?[2Jb\n");
}

static void long_text_wraps_under_its_column(void **state)
{
    const char *word = test_format("%060d", 0);

    (void)state;
    assert_string_equal(one_cell(CP_FORMAT_TABLE, cp_cell_text(test_format("%s %s", word, word))),
                        test_format("K  %s\n   %s\n", word, word));
}

static const char *three_parts(cp_format format)
{
    const cp_field field = {{"n", "N"}, cp_cell_integer(7)};
    sink s = open_sink(format);

    cp_output_record(s.out, "one", &field, 1);
    cp_output_fields(s.out, "two", &field, 1);
    cp_output_fields(s.out, "two", &field, 1);
    cp_output_list(s.out, "none", &field.column, 1);
    return close_sink(s);
}

static void parts_keep_apart(void **state)
{
    (void)state;
    assert_string_equal(three_parts(CP_FORMAT_CSV), "n\n7\n\nn\n7\n7\n\nn\n");
    assert_string_equal(three_parts(CP_FORMAT_JSON), "{\n"
                                                     "  \"one\": {\"n\": 7},\n"
                                                     "  \"two\": [\n"
                                                     "    {\"n\": 7},\n"
                                                     "    {\"n\": 7}\n"
                                                     "  ],\n"
                                                     "  \"none\": []\n"
                                                     "}\n");
}

static void a_long_table_streams_and_keeps_a_late_column(void **state)
{
    static const cp_column columns[] = {{"n", "N"}, {"note", "Note"}};
    const int rows = 100000;
    sink s = open_sink(CP_FORMAT_TABLE);
    int lines = 0;

    (void)state;
    cp_output_list(s.out, NULL, columns, CP_COUNT(columns));
    for (int i = 1; i <= rows; i++)
        cp_output_row(s.out, (cp_cell[]){cp_cell_integer(i), cp_cell_text(i < rows ? "" : "last")});
    assert_true(ftell(s.stream) > 0);

    const char *text = close_sink(s);
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    assert_int_equal(lines, rows + 1);
    assert_contains(text, "N  Note\n");
    assert_contains(text, "100000  last\n");
}

static void a_full_disk_is_reported(void **state)
{
    const cp_field field = {{"n", "N"}, cp_cell_integer(7)};
    FILE *full = fopen("/dev/full", "w");
    cp_output *out = NULL;
    cp_error err;

    (void)state;
    require(full);
    assert_ok(cp_output_open(full, CP_FORMAT_CSV, &out, &err), &err);
    cp_output_record(out, NULL, &field, 1);
    assert_int_equal(cp_output_close(out, &err), CP_ERR_FAILED);
    assert_contains(err.message, "No space left");
    (void)fclose(full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_has_units_and_is_aligned),
        cmocka_unit_test(scripts_get_plain_numbers_and_no_prose),
        cmocka_unit_test(csv_quotes_text_and_disarms_formulas),
        cmocka_unit_test(json_is_valid_for_any_bytes),
        cmocka_unit_test(a_numeral_is_a_json_number_only_if_written_as_one),
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(a_table_shows_no_control_characters),
        cmocka_unit_test(long_text_wraps_under_its_column),
        cmocka_unit_test(parts_keep_apart),
        cmocka_unit_test(a_long_table_streams_and_keeps_a_late_column),
        cmocka_unit_test(a_full_disk_is_reported),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
