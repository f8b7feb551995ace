#include "hwdb/measurements.h"

#include "tests/support/measurements.h"
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "platform,nodes,ranks,groups,collective,algorithm,protocol,channels,bytes,time_us,library,"    \
    "profile,source\n"
#define SHORT_HEADER "platform,nodes,ranks,collective,bytes,time_us"

static cp_measurement_reader *open_text(const char *text, cp_read_mode mode)
{
    cp_measurement_reader *reader = NULL;
    cp_error err;

    assert_ok(cp_measurement_open(test_write_file("m.csv", text), mode, &reader, &err), &err);
    return reader;
}

static void assert_refused(const char *text, const char *why)
{
    cp_measurement_set set = {0};
    cp_error err;

    assert_int_equal(cp_measurement_load(test_write_file("m.csv", text), &set, &err), CP_ERR_INPUT);
    assert_contains(err.message, why);
    assert_int_equal(set.count, 0);
    cp_measurement_set_free(&set);
}

static void assert_loads_the_example(const char *path)
{
    cp_measurement_set set = {0};
    cp_error err;

    assert_ok(cp_measurement_load(path, &set, &err), &err);
    require(set.count == 1);

    const cp_measurement *row = set.rows;
    assert_string_equal(row->platform, "box");
    assert_int_equal(row->nodes, 2);
    assert_int_equal(row->ranks, 4);
    assert_int_equal(row->groups, 3);
    assert_int_equal(row->collective, CP_ALLGATHER);
    assert_string_equal(row->algorithm, "Ring");
    assert_string_equal(row->protocol, "LL");
    assert_int_equal(row->channels, 16);
    assert_int_equal(row->bytes, 1572864);
    assert_near(row->time_us, 12.125, 0);
    assert_string_equal(row->library, "nccl-2.30.7");
    assert_string_equal(row->profile, "new");
    assert_string_equal(row->source, "lab");
    assert_string_equal(row->file, path);
    assert_int_equal(row->line, 2);
    cp_measurement_set_free(&set);
}

static void every_column_is_read(void **state)
{
    (void)state;
    assert_loads_the_example(test_write_file(
        "m.csv", HEADER "box,2,4,3,all_gather,Ring,LL,16,1572864,12.125,nccl-2.30.7,new,lab\n"));
}

static void a_european_spreadsheet_reads_the_same(void **state)
{
    (void)state;
    static const char text[] =
        "Source;Time_us;Bytes;Platform;Nodes;Ranks;Groups;Collective;Algorithm;Protocol;Channels;"
        "Library;Profile\r\n"
        "lab; 12,125 ;1,5 MiB;box;\"2\";4;3;AllGather;Ring;LL;16;nccl-2.30.7;new\r\n;;;;\r\n";
    unsigned char utf16[2 * sizeof text] = {0xff, 0xfe};

    for (size_t i = 0; text[i]; i++)
        utf16[2 + 2 * i] = (unsigned char)text[i];
    assert_loads_the_example(test_write_bytes("m.csv", utf16, sizeof utf16));
}

static void defaults_depend_on_the_mode(void **state)
{
    (void)state;
    cp_measurement_reader *reader =
        open_text(SHORT_HEADER "\nbox,1,8,reduce,1,5\n", CP_READ_TIMINGS);
    cp_measurement row = {0};
    cp_error err;

    assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_OK);
    assert_int_equal(row.groups, 1);
    assert_int_equal(row.channels, CP_CHANNELS_LIBRARY);
    assert_string_equal(row.algorithm, "");
    assert_string_equal(row.source, "");
    cp_measurement_close(reader);

    reader = open_text(HEADER "box,1,8,,reduce,,,,1,n/a,,,\nbox,1,8,,reduce,,,0,1,,,,\n",
                       CP_READ_QUESTIONS);
    assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_OK);
    assert_int_equal(row.groups, 1);
    assert_int_equal(row.channels, CP_CHANNELS_UNSET);
    assert_near(row.time_us, 0, 0);
    assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_OK);
    assert_int_equal(row.channels, CP_CHANNELS_LIBRARY);
    cp_measurement_close(reader);
}

static void a_bad_question_keeps_its_cells_and_its_place(void **state)
{
    (void)state;
    cp_measurement_reader *reader = open_text("Job,platform,nodes,ranks,collective,bytes\nfirst,"
                                              "box,two,8,reduce,1\nsecond,box,2,8,reduce,1\n",
                                              CP_READ_QUESTIONS);
    cp_measurement row = {0};
    cp_error err;

    assert_int_equal(cp_measurement_column_count(reader), 6);
    assert_string_equal(cp_measurement_column_name(reader, 0), "Job");
    assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_BAD);
    assert_null(row.platform);
    assert_string_equal(cp_measurement_cell(reader, 2), "two");
    assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_OK);
    assert_string_equal(cp_measurement_cell(reader, 0), "second");
    assert_int_equal(row.line, 3);
    assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_END);
    cp_measurement_close(reader);
}

static void a_bad_value_is_located(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {",1,8,1,reduce,,,0,1,5", "platform: expected a platform"},
        {"box,0,8,1,reduce,,,0,1,5", "nodes: expected a whole number from 1"},
        {"box,1,,1,reduce,,,0,1,5", "ranks: expected a whole number from 1"},
        {"box,1,8,0,reduce,,,0,1,5", "groups: expected a whole number from 1"},
        {"box,1,8,1,alreduce,,,0,1,5",
         "collective: unknown collective 'alreduce'; did you mean 'allreduce'?"},
        {"box,1,8,1,reduce,,,65,1,5", "channels: expected a whole number from 0 to 64"},
        {"box,1,8,1,reduce,,,0,0,5", "bytes: expected a size of at least 1 byte"},
        {"box,1,8,1,reduce,,,0,-4,5", "bytes: expected a size"},
        {"box,1,8,1,reduce,,,0,1,0", "time_us: expected a time above zero"},
        {"box,1,8,1,reduce,,,0,1,nan", "time_us: expected a finite number"},
        {"box,1,8,1,reduce,,,0,1,5,5", "the row has 14 cells and the header has 13"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_refused(test_format(HEADER "box,1,8,1,reduce,,,0,1,5,,,\n%s,,,\n", cases[i][0]),
                       test_format("m.csv:3: %s", cases[i][1]));
}

static void a_bad_header_is_located(void **state)
{
    (void)state;
    assert_refused("platform,nodes,ranks,collective,bytes,time_ms,source\n",
                   "m.csv:1: the header has no column 'time_us'; the nearest it has is 'time_ms'");
    assert_refused(SHORT_HEADER ",Nodes\n", "columns 2 and 7 are both called");
    assert_refused(SHORT_HEADER ",algoritm\n",
                   "m.csv:1: algoritm: unknown column; did you mean 'algorithm'?");
    assert_refused(SHORT_HEADER ",protocl\n", "did you mean 'protocol'?");
    assert_refused(SHORT_HEADER ",algo,algoritm\n", "algoritm: unknown column");
    assert_refused(SHORT_HEADER ",env.NCCL_ALGO\n", "env.NCCL_ALGO: unknown column");
    assert_refused(SHORT_HEADER "\n", "m.csv: a header, but no rows");
}

static void columns_may_have_nccls_names(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"NCCL_ALGO,NCCL_PROTO,NCCL_MAX_NCHANNELS", "allreduce,Ring,Simple,8", "Ring/Simple/8"},
        {"algo,proto,nchannels", "allreduce,NVLS_TREE,LL128,16", "NVLS_TREE/LL128/16"},
        {"nccl_algo,Proto,#channels", "allreduce,,,", "//0"},
        {"algorithm,NCCL_ALGO", "allreduce,nvls_tree,NVLSTree", "NVLSTree//0"},
        {"algorithm,NCCL_ALGO", "allreduce,,Tree", "Tree//0"},
        {"algorithm,NCCL_ALGO", "allreduce,ring,", "ring//0"},
        {"NCCL_MIN_NCHANNELS,NCCL_MAX_CTAS", "allreduce,4,4", "//4"},
        {"NCCL_ALGO,NCCL_PROTO", "alltoall,Tree,^LL", "//0"},
        {"nccl_algorithm,NCCL_PROTOCOL", "allreduce,tree,ll", "//0"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_measurement_reader *reader = open_text(
            test_format("platform,nodes,ranks,bytes,time_us,collective,%s\nbox,1,8,1,5,%s\n",
                        cases[i][0], cases[i][1]),
            CP_READ_TIMINGS);
        cp_measurement row;
        cp_error err;

        assert_int_equal(cp_measurement_next(reader, &row, &err), CP_ROW_OK);
        assert_string_equal(test_format("%s/%s/%d", row.algorithm, row.protocol, row.channels),
                            cases[i][2]);
        assert_contains(cases[i][0], cp_measurement_column_name(reader, 6));
        cp_measurement_close(reader);
    }
}

static void an_unclear_choice_names_its_column(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"NCCL_ALGO", "\"Ring,Tree\"", "NCCL_ALGO: 'Ring,Tree' does not name one algorithm"},
        {"NCCL_ALGO", "allreduce:tree", "NCCL_ALGO: 'allreduce:tree' does not name one"},
        {"NCCL_PROTO", "^LL", "NCCL_PROTO: '^LL' does not name one protocol"},
        {"algo", "1", "algo: '1' does not name one algorithm"},
        {"algorithm,algo", "ring,Tree",
         "algo: 'Tree' disagrees with 'ring' in the column 'algorithm'"},
        {"proto,NCCL_PROTO", "LL,Simple",
         "proto: 'LL' disagrees with 'Simple' in the column 'NCCL_PROTO'"},
        {"channels,nchannels", "4,8", "nchannels: '8' disagrees with '4' in the column 'channels'"},
        {"NCCL_MIN_NCHANNELS,channels", "8,4", "NCCL_MIN_NCHANNELS: '8' disagrees with '4'"},
        {"NCCL_MIN_NCHANNELS", "32", "NCCL_MIN_NCHANNELS: a minimum of 32 does not say"},
        {"nchannels", "65", "nchannels: expected a whole number from 0 to 64"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_refused(
            test_format(SHORT_HEADER ",%s\nbox,1,8,allreduce,1,5,%s\n", cases[i][0], cases[i][1]),
            test_format("m.csv:2: %s", cases[i][2]));
}

static void a_set_owns_its_text_as_it_grows(void **state)
{
    (void)state;
    cp_measurement_set set = {0};
    char name[] = "box-?";
    cp_error err;

    for (int i = 0; i < 512; i++) {
        name[4] = (char)('0' + i % 64);
        assert_ok(cp_measurement_add(&set, &(cp_measurement){.platform = name, .nodes = i}, &err),
                  &err);
    }
    assert_ok(cp_measurement_add(&set, &set.rows[0], &err), &err);
    assert_int_equal(set.count, 513);
    for (int i = 0; i < 513; i++) {
        assert_int_equal(set.rows[i].nodes, i % 512);
        assert_string_equal(set.rows[i].platform, test_format("box-%c", '0' + i % 64));
        assert_string_equal(set.rows[i].source, "");
    }
    cp_measurement_set_free(&set);
    assert_null(set.rows);
}

static void a_set_has_a_limit(void **state)
{
    (void)state;
    cp_measurement_set set = {.count = CP_MAX_MEASUREMENTS};
    cp_error err;

    assert_int_equal(cp_measurement_add(&set, &(cp_measurement){0}, &err), CP_ERR_INPUT);
    assert_contains(err.message, "limit of 1000000 measurements");
}

static void real_measurements_load_whole(void **state)
{
    (void)state;
    const char *path = test_shared_path("measurements/p5en-forced.csv");
    cp_measurement_set set = {0};
    size_t lines = 0;
    cp_error err;

    for (const char *at = test_read_file(path); *at; at++)
        lines += *at == '\n';
    assert_ok(cp_measurement_load(path, &set, &err), &err);
    assert_int_equal(set.count, lines - 1);
    cp_measurement_set_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_may_have_nccls_names),
        cmocka_unit_test(an_unclear_choice_names_its_column),
        cmocka_unit_test(every_column_is_read),
        cmocka_unit_test(a_european_spreadsheet_reads_the_same),
        cmocka_unit_test(defaults_depend_on_the_mode),
        cmocka_unit_test(a_bad_question_keeps_its_cells_and_its_place),
        cmocka_unit_test(a_bad_value_is_located),
        cmocka_unit_test(a_bad_header_is_located),
        cmocka_unit_test(a_set_owns_its_text_as_it_grows),
        cmocka_unit_test(a_set_has_a_limit),
        cmocka_unit_test(real_measurements_load_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
