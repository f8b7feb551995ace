#include "base/csv.h"

#include <string.h>

#include "base/units.h"
#include "tests/support/support.h"

static const char *const required[] = {"name", "size", "time"};

static cp_status open_text(const char *text, cp_csv **csv, cp_error *err)
{
    return cp_csv_open(test_write_file("in.csv", text), required, CP_COUNT(required), csv, err);
}

static const char *describe_row(cp_csv *csv)
{
    uint64_t size = 0;
    double time = 0;
    cp_error err;

    if (cp_csv_size(csv, cp_csv_find(csv, "size"), &size, &err) != CP_OK ||
        cp_csv_number(csv, cp_csv_find(csv, "time"), &time, &err) != CP_OK)
        return test_format("bad(%s)", strstr(err.message, "in.csv"));
    return test_format("%s/%d/%s", cp_csv_cell(csv, cp_csv_find(csv, "name")), (int)size,
                       cp_format_number(time, 9).text);
}

/* The rows as "name/size/time|", or their errors. */
static const char *read_text(const char *text)
{
    const char *all = "";
    cp_csv *csv = NULL;
    cp_error err;

    if (open_text(text, &csv, &err) != CP_OK)
        return test_format("%s", err.message);
    for (cp_row_status status; (status = cp_csv_next(csv, &err)) != CP_ROW_END;) {
        if (status == CP_ROW_OK)
            all = test_format("%s%s|", all, describe_row(csv));
        else
            all = test_format("%s%s(%s)|", all, status == CP_ROW_BAD ? "bad" : "fatal",
                              strstr(err.message, "in.csv"));
    }
    cp_csv_close(csv);
    return all;
}

static const char *repeat(const char *text, size_t times)
{
    const size_t length = strlen(text);
    char *all = (char *)test_format("%*s", (int)(length * times), "");

    for (size_t i = 0; i < length * times; i++)
        all[i] = text[i % length];
    return all;
}

static void every_way_of_saving_reads_the_same(void **state)
{
    (void)state;
    static const char *const files[] = {
        "name,size,time\na,8,1.5\nb,1024,2.125\n",
        "\ufeffname,size,time\r\na,8,1.5\r\nb,1024,2.125",
        "name,size,time\ra,8,1.5\rb,1024,2.125\r",
        "\n\nname,size,time\n\na,8,1.5\n  \n,,\nb,1024,2.125\n\n",
        "# a \"note\nname,size,time\n#a,9,9\na,8,1.5\n  # more\nb,1024,2.125\n",
        "Time, by \"run\n\"Second; title,,\nname,size,time\na,8,1.5\nb,1024,2.125\n",
        "Results 2,,\n,,\nname,size,time\na,8,1.5\nb,1024,2.125\n",
        "TIME,Name,extra,Size\n1.5,a,x,8\n2.125,b,,1K\n",
        " name , size , time \n a ,\t8,\u00a01.5\u00a0\n \" b \" , \"1024\" ,2.125\n",
        "name;size;time\na;8;1,5\nb;1.024;2,125\n",
        "name;size;time;\na;8;1.5;\nb;1024;2.125;;;\n",
        "name\tsize\ttime\na\t8\t1,5\nb \t 1024\t2,125\n",
        "\"name\",\"size\",\"time\"\n\"a\",\"8\",\"1,5\"\n\"b\",\"1,024\",\"2,125\"\n",
        "sep=|\nname|size|time\na|8|1.5\nb|1024|2.125\n",
        "\"sep=;\"\nname;size;time\na;8;1,5\nsep=;\nname;size;time\nb;1024;2,125\n",
        "name,size,time\na,8,1.5\n\ufeffNAME,size,time\nb,1024,2.125\n",
        "name,size,time\na,8,1.5,\nb,1024,2.125,\n",
        "name,size,time,,\na,8,1.5,,a note\nb,1024,2.125\n",
        ",name,size,time\n0,a,8.0,1.5\n1,b,1024.0,2.125e0\n",
        "#,name,size,time\n1,a,8,1.5\n2,b,1024,2.125\n",
    };

    for (size_t i = 0; i < CP_COUNT(files); i++)
        assert_string_equal(read_text(files[i]), "a/8/1.5|b/1024/2.125|");
}

static void quoting_follows_rfc_4180(void **state)
{
    (void)state;
    assert_string_equal(read_text("name,size,time\n\"a,\"\"b\"\"\",1,2\n19\" rack,1,2\n\"\",1,2\n"),
                        "a,\"b\"/1/2|19\" rack/1/2|/1/2|");
    assert_string_equal(
        read_text("name,size,time\r\n\"a\r\n\r\n# b\",1,2\r\nc,1,x\r\n"),
        "a\n\n# b/1/2|bad(in.csv:5: time: expected a finite number such as 1.5, got 'x')|");
}

static void a_bad_header_is_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "in.csv: the file is empty"},
        {"a,8,1.5\n", "no header; expected a line, not starting with '#', that names the columns "
                      "name, size, time"},
        {"name size time\n", "commas, semicolons or tabs"},
        {"sep=;\nname,size,time\n", "sep= line"},
        {"title\nname,host,size,time_ms\n",
         "in.csv:2: the header has no column 'time'; the nearest it has is 'time_ms'"},
        {"name,sizes,tim\na,8,1\n",
         "in.csv:1: the header has no column 'size'; the nearest it has is 'sizes'"},
        {"name,size\na,8\nname,size,time\n", "in.csv:1: the header has no column 'time'"},
        {"name,size,time,Size\n", "in.csv:1: columns 2 and 4 are both called 'Size'"},
        {"a,8,1.5\nname,size,time\nz,8,1.5\n", "in.csv:2: the header is below line 1"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_contains(read_text(cases[i][0]), cases[i][1]);
}

static void a_bad_row_is_explained_and_the_next_is_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"name,size,time\na,8\n", "bad(in.csv:2: the row has 2 cells and the header has 3)"},
        {"name,size,time\na,8,1,5\n", "decimal comma"},
        {"name,size,time\n\"a\"b,8,1\n", "bad(in.csv:2: cell 1 has text after its closing quote"},
        {"name,size,time\na,8,\"1,234\"\n", "bad(in.csv:2: time: '1,234' could have"},
        {"name,size,time\na,8,\"1,5\"\nb,8,1.234\n", "bad(in.csv:3: time: '1.234' does not fit"},
        {"name,size,time\n#N/A,#N/A,1\n", "bad(in.csv:2: size: "},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *got = read_text(test_format("%sz,1,2\n", cases[i][0]));

        assert_contains(got, cases[i][1]);
        assert_contains(got, ")|z/1/2|");
    }
}

static void nothing_is_misread_in_silence(void **state)
{
    (void)state;
    assert_contains(read_text("name,size,time,note\na,8,1,5,\n"), "decimal comma");
    assert_contains(read_text("note,name,size,time\n#37,a,8,1\n"), "a comment or a row");
    assert_string_equal(read_text("name,size,time\nname,time,size\na,1,2\n"),
                        "fatal(in.csv:2: a second header, with other columns than the first; keep "
                        "them in two files)|");
    assert_contains(read_text("name,size,time\n\"a,1,2\nb,1,2\n"),
                    "fatal(in.csv:2: cell 1 opens a quote");
    assert_contains(read_text("name,size,time\n\"a,1,2\n\"b\",1,2\n"),
                    "fatal(in.csv:2: cell 1 has text");
}

static void limits_are_stated(void **state)
{
    (void)state;
    const char *header = "name,size,time\n";
    const char *name = repeat("x", CP_CSV_MAX_ROW - 4);

    assert_string_equal(read_text(test_format("%s%s,1,2", header, name)),
                        test_format("%s/1/2|", name));
    assert_contains(read_text(test_format("%s%sx,1,2", header, name)),
                    "fatal(in.csv:2: the line is longer than the limit of 64 KiB");
    assert_contains(read_text(test_format("%s\"%s\",1,2", header, repeat("x\n", 40000))), "64 KiB");
    assert_contains(read_text(test_format("%sa%s", header, repeat(",", 60000))), "has 60001 cells");
    assert_contains(read_text(test_format("name,size,time%s", repeat(",", 254))),
                    "257 columns, over the limit of 256");
    assert_string_equal(read_text(test_format("%s%sa,1,2", repeat("title\n", 1000), header)),
                        "a/1/2|");
    assert_contains(read_text(test_format("%s%s", repeat("\n", 1001), header)),
                    "within 1000 lines");
}

static void columns_and_bad_rows_can_be_echoed(void **state)
{
    (void)state;
    cp_csv *csv = NULL;
    cp_error err;
    int value = 0;

    assert_ok(open_text("title\nName;size;time;My Note;;\na;8\n", &csv, &err), &err);
    assert_int_equal(cp_csv_line(csv), 2);
    assert_int_equal(cp_csv_column_count(csv), 4);
    assert_string_equal(cp_csv_column_name(csv, 3), "My Note");
    assert_int_equal(cp_csv_find(csv, "my_note"), 3);
    assert_int_equal(cp_csv_find(csv, "other"), CP_CSV_ABSENT);
    assert_int_equal(cp_csv_next(csv, &err), CP_ROW_BAD);
    assert_string_equal(cp_csv_cell(csv, 1), "8");
    assert_string_equal(cp_csv_cell(csv, 2), "");
    assert_int_equal(cp_csv_int(csv, CP_CSV_ABSENT, 0, 9, &value, &err), CP_ERR_INPUT);
    assert_int_equal(cp_csv_next(csv, &err), CP_ROW_END);
    cp_csv_close(csv);
}

static void noise_gives_rows_or_located_errors(void **state)
{
    (void)state;
    static const char *const pieces[] = {",",    ",",    ";",    "\"",   "\n",   "\r",
                                         " ",    "\t",   "#",    ".",    "1",    "234",
                                         "\xc2", "\xa0", "name", "size", "time", "sep="};
    test_rng rng = {3};

    for (int i = 0; i < 1000; i++) {
        const char *text = "name,size,time\n";
        cp_csv *csv = NULL;
        cp_error err;

        for (int j = 0; j < 40; j++)
            text = test_format("%s%s", text, pieces[test_random(&rng) % CP_COUNT(pieces)]);
        assert_ok(open_text(text, &csv, &err), &err);
        for (cp_row_status status; (status = cp_csv_next(csv, &err)) != CP_ROW_END;) {
            assert_in_range(cp_csv_line(csv), 2, 42);
            if (status == CP_ROW_OK)
                assert_non_null(describe_row(csv));
            else
                assert_contains(err.message, test_format("in.csv:%zu: ", cp_csv_line(csv)));
        }
        cp_csv_close(csv);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_reads_the_same),
        cmocka_unit_test(quoting_follows_rfc_4180),
        cmocka_unit_test(a_bad_header_is_explained),
        cmocka_unit_test(a_bad_row_is_explained_and_the_next_is_read),
        cmocka_unit_test(nothing_is_misread_in_silence),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(columns_and_bad_rows_can_be_echoed),
        cmocka_unit_test(noise_gives_rows_or_located_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
