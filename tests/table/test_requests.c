/* Building, checking and exporting a table through the library, without a command line. */
#include <stdlib.h>
#include <string.h>

#include "policy/table/build/build.h"
#include "policy/table/check_file.h"
#include "policy/table/export/export.h"
#include "policy/table/file.h"
#include "tests/cli/support/program.h"
#include "tests/support/measurements.h"

#define HEADER "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us,profile\n"

static cp_error err;
static cp_platform *p5en;
static const char *warned; /* every warning so far, a line each */

static void keep_warning(void *context, const char *message)
{
    (void)context;
    warned = test_format("%s%s\n", warned, message);
}

static int set_up(void **state)
{
    (void)state;
    warned = "";
    assert_ok(cp_platform_load("p5en", NULL, 0, cp_model_schema(), &p5en, &err), &err);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    cp_platform_free(p5en);
    return 0;
}

static cp_table_request request_for(const char *nodes)
{
    return (cp_table_request){
        .platform = p5en, .platform_name = "p5en", .nodes = nodes, .warnings = {keep_warning}};
}

static const char *text_built(const cp_table_request *request)
{
    const char *path = test_scratch_path("built.table");
    cp_table table;

    assert_ok(cp_table_build(request, &table, NULL, &err), &err);
    assert_ok(cp_table_save(&table, path, &err), &err);
    cp_table_free(&table);
    return test_read_file(path);
}

static void the_library_builds_the_bytes_that_the_command_does(void **state)
{
    const char *const settings[] = {"network.nics=8"};
    const char *const traits[] = {"graph", "refit"};
    const double margin = 0.03;
    cp_table_request request = request_for("2,16");
    cp_platform *changed = NULL;
    cp_rules *rules = NULL;

    (void)state;
    assert_ok(cp_rules_load(NULL, &rules, &err), &err);
    request.rules = rules;
    assert_string_equal(text_built(&request), run_ok("table build -p p5en -n 2,16 -o -"));

    assert_ok(cp_platform_load("p5en", settings, 1, cp_model_schema(), &changed, &err), &err);
    request.platform = changed;
    request.overrides = (cp_overrides){settings, 1, NULL};
    request.margin = &margin;
    request.dtype = "fp8";
    request.traits = traits;
    request.trait_count = 2;

    const char *text = text_built(&request);

    assert_contains(text, "margin: 3%\nnodes: 2,16\nper_node: 1-8\nset: network.nics=8\n"
                          "job: dtype fp8\njob: trait graph\njob: trait refit\n");
    assert_string_equal(text, run("table build -p p5en -n 2,16 -o - --set network.nics=8 "
                                  "--margin 3% --dtype fp8 --trait graph --trait refit")
                                  .out);
    cp_platform_free(changed);
    cp_rules_free(rules);
}

static void a_file_with_a_built_in_name_is_noted_as_a_file(void **state)
{
    cp_table_request request = request_for("1");

    (void)state;
    request.platform_name = "p5en.48xlarge";
    assert_null(strstr(text_built(&request), "platform_file"));
    request.platform_name = "p5en.yaml";
    assert_contains(text_built(&request), "platform: p5en\nplatform_file: p5en.yaml\n");
}

static void a_bad_request_is_refused_in_its_own_terms(void **state)
{
    const double negative = -0.1;
    cp_table_request request = request_for("0");
    cp_table table;

    (void)state;
    assert_int_equal(cp_table_build(&request, &table, NULL, &err), CP_ERR_INPUT);
    assert_contains(err.message, "nodes: ");
    request = request_for("2");
    request.margin = &negative;
    assert_int_equal(cp_table_build(&request, &table, NULL, &err), CP_ERR_INPUT);
    assert_contains(err.message, "margin: ");
}

/* Builds with profile 2025. On CP_OK, *overruled counts the sizes that the rows changed. */
static cp_status build_with_rows(const char *rows, size_t *overruled)
{
    cp_table_request request = request_for("16");
    cp_measurement_set set = {0};
    cp_table_summary summary = {0};
    cp_table table = {0};

    assert_ok(cp_measurement_load(test_write_file("m.csv", rows), &set, &err), &err);
    request.profile = "2025";
    request.measurements = &set;

    cp_status status = cp_table_build(&request, &table, &summary, &err);

    *overruled = summary.overruled;
    cp_table_free(&table);
    cp_measurement_set_free(&set);
    return status;
}

static void a_row_names_its_profile_as_in_every_command(void **state)
{
    /* No model picks ring/ll for 1 GiB, so only these rows can. */
    const char *rows = HEADER "p5en,16,128,allreduce,ring,ll,1G,10,2025.0\n"
                              "p5en,16,128,allreduce,ring,simple,1G,9000,2025\n";
    size_t overruled = 0;

    (void)state;
    assert_ok(build_with_rows(rows, &overruled), &err);
    assert_int_equal(overruled, 1);
    assert_string_equal(warned, "");

    assert_ok(build_with_rows(test_format("%sp5en,16,128,allreduce,tree,ll,1G,1,2026\n"
                                          "p5,16,128,allreduce,tree,ll,1G,1,2205\n",
                                          rows),
                              &overruled),
              &err);
    assert_contains(warned, "2 of 4 measurements are not used");
    assert_contains(warned, "m.csv:4: it is for profile 2026, not 2025");

    assert_int_equal(
        build_with_rows(test_format("%sp5en,16,128,allreduce,tree,ll,1G,1,2205\n", rows),
                        &overruled),
        CP_ERR_INPUT);
    assert_contains(err.message, "m.csv:4: ");
    assert_contains(err.message, "2205");
}

/* Writes an unsealed table of one band after these notes, and checks it with resealing. */
static size_t reseal_with_notes(const char *notes, cp_table *table, cp_findings *findings)
{
    const char *text = test_format("format: 1\n%sallreduce per_node 8 nodes 2\n  0..1M tree/ll128\n"
                                   "  1M..max ring/simple:4\ndigest: 0\n",
                                   notes);
    const cp_table_check_request request = {
        .path = test_write_file("t.table", text), .reseal = true, .warnings = {keep_warning}};

    *findings = (cp_findings){0};
    assert_ok(cp_table_check_file(&request, table, findings, &err), &err);
    return findings->count;
}

static void a_check_uses_the_platform_that_the_notes_name(void **state)
{
    static cp_findings findings;
    cp_table table;

    (void)state;
    /* LL128 is unsafe over p4d's network, which does not keep writes in order. */
    assert_int_equal(reseal_with_notes("platform: p4d\n", &table, &findings), 1);
    assert_contains(findings.kept[0].message, "tree/ll128, from size 0, cannot run on p4d");
    cp_table_free(&table);
    assert_int_equal(cp_table_load(test_scratch_path("t.table"), &table, &err), CP_ERR_INPUT);

    assert_int_equal(reseal_with_notes("platform: nowhere\n", &table, &findings), 1);
    assert_contains(findings.kept[0].message, "the table's platform");
    cp_table_free(&table);

    assert_int_equal(reseal_with_notes("", &table, &findings), 0);
    assert_contains(warned, "give a platform to check");
    cp_table_free(&table);
    assert_ok(cp_table_load(test_scratch_path("t.table"), &table, &err), &err);
    cp_table_free(&table);
}

static const char *exported(const cp_export_request *request)
{
    char *text = NULL;
    size_t length = 0;

    if (cp_table_export(request, &text, &length, &err) != CP_OK)
        return err.message;
    assert_int_equal(length, strlen(text));

    const char *kept = test_format("%s", text);

    free(text);
    return kept;
}

static void exports_return_text_and_name_no_flags(void **state)
{
    static cp_findings findings;
    cp_table table;
    cp_tuning tuning;
    cp_export_request request = {
        .table = &table, .format = CP_EXPORT_CSV, .warnings = {keep_warning}};

    (void)state;
    assert_int_equal(reseal_with_notes("platform: p5en\n", &table, &findings), 0);
    assert_contains(exported(&request), "allreduce,8,8,2,2,0,1048575,tree,ll128,0,,override\n"
                                        "allreduce,8,8,2,2,1048576,,ring,simple,4,,override\n");
    request.format = CP_EXPORT_NCCL_CONF;
    assert_contains(exported(&request), "allreduce,0,1048575,tree,ll128,0,2,16,-1,-1\n");
    assert_contains(warned, "give a platform to force");

    request.format = CP_EXPORT_ENV;
    assert_contains(exported(&request), "the env format needs a platform");
    assert_ok(cp_tuning_init(p5en, NULL, NULL, &tuning, &err), &err);
    request.tuning = &tuning;
    assert_contains(exported(&request), "expected one count after nodes and per_node");
    request.nodes = (cp_spans){1, {{2, 2}}};
    assert_contains(exported(&request), "NCCL_ALGO='allreduce:Tree,Ring;");
    request.size = CP_GIB;
    assert_contains(exported(&request), "NCCL_PROTO='allreduce:Simple;");
    cp_table_free(&table);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_library_builds_the_bytes_that_the_command_does),
        TEST(a_file_with_a_built_in_name_is_noted_as_a_file),
        TEST(a_bad_request_is_refused_in_its_own_terms),
        TEST(a_row_names_its_profile_as_in_every_command),
        TEST(a_check_uses_the_platform_that_the_notes_name),
        TEST(exports_return_text_and_name_no_flags),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
