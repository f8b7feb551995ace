/* HTML reports. Expat reads each page, which is also well-formed XML. */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cli/support/program.h"

#define PLAN "plan -p p5en -n 16 -c allreduce"
#define TIMINGS "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us,source\n"

/* A page may have no element or attribute that runs or fetches anything. */
static void check_element(void *count, const char *name, const char **attributes)
{
    static const char allowed[] = " html head meta style title body h1 h2 p pre div table tr th td "
                                  "svg g rect path circle text ";

    assert_contains(allowed, test_format(" %s ", name));
    for (; *attributes; attributes += 2)
        require(strncmp(*attributes, "on", 2) != 0 && !strstr(*attributes, "href") &&
                !strstr(*attributes, "src"));
    *(int *)count += strcmp(name, "svg") == 0;
}

static int count_charts(const char *page)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    int count = 0;

    XML_SetUserData(parser, &count);
    XML_SetStartElementHandler(parser, check_element);
    if (XML_Parse(parser, page, (int)strlen(page), 1) != XML_STATUS_OK)
        test_fail("line %lu: %s", XML_GetCurrentLineNumber(parser),
                  XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    require(!strstr(page, "url(") && !strstr(page, "-nan") && !strstr(page, "Mnan"));
    return count;
}

static const char *after(const char *text, const char *part)
{
    const char *at = strstr(text, part);

    if (!at)
        test_fail("no '%s'", part);
    return at + strlen(part);
}

/* An attribute of the element that the first such text is in. */
static double attribute_before(const char *page, const char *text, const char *name)
{
    const char *at = after(page, text);
    const char *key = test_format(" %s=\"", name);

    while (at > page && strncmp(at, key, strlen(key)) != 0)
        at--;
    return strtod(at + strlen(key), NULL);
}

static void a_plan_has_four_charts_and_its_table(void **state)
{
    const char *page = run_ok(PLAN " --format html");

    (void)state;
    assert_int_equal(count_charts(page), 4);
    assert_contains(page, "Bus bandwidth (GB/s)");
    assert_contains(page, "16 nodes, 1 KiB to ");
    assert_contains(page, "<th>Runner-up</th>");
    require(!strstr(page, "<circle") && !strstr(page, ": measured"));
    assert_int_equal(count_charts(run_ok("plan -p p5 -n 3 -b 1 -e 1 --format html")), 4 * 7);
    assert_int_equal(count_charts(run_ok(PLAN " --format svg")), 1);
}

static void hover_gives_what_predict_does(void **state)
{
    json_t *rows = run_json("predict -p p5en -n 16 -c allreduce -s 4G --algorithm ring "
                            "--protocol simple");
    const double ms = number_of(json_array_get(rows, 0), "predicted_us") / 1000;
    const char *time = after(run_ok(PLAN " --format html"), "<title>4 GiB\n");
    const char *rate = after(time, "<title>4 GiB\n");
    /* Each of 128 ranks sends 2 * 127/128 of the buffer. */
    const double gb_per_s = 4294967296.0 * 2 * 127 / 128 / (ms * 1e6);

    (void)state;
    assert_near(strtod(after(time, "ring/simple: predicted "), NULL), ms, 0.005 * ms);
    assert_near(strtod(after(rate, "ring/simple: predicted "), NULL), gb_per_s, 0.005 * gb_per_s);
    json_decref(rows);
}

static void an_algorithm_keeps_its_hue_on_another_runtime(void **state)
{
    static const char *const lines[][2] = {
        {"p5en", "ring/ll"}, {"p5en", "ring/simple"}, {"trn1", "ring"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(lines); i++) {
        const char *chart =
            run_ok(test_format("plan -p %s -n 1 -c allreduce --format svg", lines[i][0]));
        const char *line = after(chart, test_format("<title>%s, predicted", lines[i][1]));

        assert_memory_equal(after(line, "stroke=\""), "#0072b2", 7);
        assert_int_equal(strncmp(after(line, "dasharray=\""), "none", 4) == 0, i > 0);
    }
}

static void a_candidate_that_a_rule_excludes_is_not_drawn(void **state)
{
    const char *rules =
        test_write_file("rules.yaml", "format: 1\nrules:\n- name: no-tree\n"
                                      "  exclude: [tree]\n  reason: a test\n  source: a test\n");

    (void)state;
    assert_contains(run_ok(PLAN " --format svg"), ">tree/ll<");
    assert_null(strstr(run_ok(test_format(PLAN " --format svg --rules %s", rules)), ">tree/ll<"));
}

static void dots_lie_where_the_axes_say(void **state)
{
    outcome result = run_with_input("verify -p p5en - --format html",
                                    TIMINGS "p5en,2,16,allreduce,ring,simple,1048576,10000,a\n"
                                            "p5en,2,16,allreduce,ring,simple,33554432,100000,a\n");
    const char *page = result.out;
    const char *dot = "<title>1 MiB\nring/simple: measured 10 ms";

    (void)state;
    assert_int_equal(result.status, 1);
    assert_int_equal(count_charts(page), 4);
    assert_contains(page, "FAILED");
    assert_near(attribute_before(page, dot, "cx"), attribute_before(page, ">1 MiB</text>", "x"), 1);
    /* A label's baseline is 4 pixels below its line. */
    assert_near(attribute_before(page, dot, "cy") + 4, attribute_before(page, ">10 ms</text>", "y"),
                1);
    /* 2^20 * 2 * 15/16 bytes in 10 ms. */
    assert_contains(page, "measured 0.197 GB/s");
}

static void names_from_files_stay_text(void **state)
{
    const char *platform = test_write_file("p.yaml", "format: 1\nname: mine\nextends: p5en\n");
    const char *rows = test_write_file(
        "rows.csv", TIMINGS "mine,2,16,allreduce,,,1024,50,<b>R&D's caf\xc3\xa9 \xff</b>\n");
    const char *page = run(test_format("verify -p %s %s --format html", platform, rows)).out;

    (void)state;
    assert_int_equal(count_charts(page), 4);
    assert_contains(page, "<td>&#60;b&#62;R&#38;D&#39;s caf\xc3\xa9 ?&#60;/b&#62;");
}

static void whatif_draws_a_comparison_and_a_sweep(void **state)
{
    const char *same = run_ok("whatif -p p5en -n 4 --against p5en --format html");
    const char *grid =
        run_ok("whatif -p p5en -s 1G --sweep nodes=2,4,8 --sweep network.nics=8,16 --format html");
    json_t *rows = run_json("predict -p p5en -n 8 -c allreduce -s 1G --set network.nics=8");
    const double ms = number_of(json_array_get(rows, 0), "predicted_us") / 1000;

    (void)state;
    assert_int_equal(count_charts(same), 8);
    assert_contains(same, "<title>1 GiB\nspeed-up: predicted 1x");
    assert_int_equal(count_charts(grid), 1);
    assert_near(strtod(after(after(grid, "<title>8\n"), "network.nics = 8: predicted "), NULL), ms,
                0.005 * ms);
    assert_int_equal(count_charts(run_ok("whatif -p p5en -n 4 --sensitivity --format html")), 0);
    json_decref(rows);
}

/* Every area that is named alike must have one colour. */
static void assert_stable_colours(const char *page)
{
    static const char start[] = "<path class=\"span\" fill=\"";

    for (const char *one = strstr(page, start); one; one = strstr(one + 1, start)) {
        const char *name = after(one, "<title>");
        const char *first =
            strstr(page, test_format("<title>%.*s\n", (int)strcspn(name, "\n"), name));

        while (strncmp(first, start, strlen(start)) != 0)
            first--;
        assert_memory_equal(first, one, strlen(start) + strlen("#rrggbb"));
    }
}

static void a_term_keeps_its_colour_within_a_page(void **state)
{
    (void)state;
    assert_stable_colours(run_ok("plan -p p5en -n 4 --format html"));
    assert_stable_colours(
        run_ok("step -p p5en,p6-b300 -n 4 --workload llama-3-70b-training --search --format html"));
}

static void pages_open_with_the_conclusion_and_name_the_platforms(void **state)
{
    static const struct {
        const char *arguments, *opening;
        int charts;
    } pages[] = {
        {"whatif -p p5en -n 4 --against p6-b300", "For one allreduce, p6-b300 is", 8},
        {"whatif -p p5en -n 8 --against p6-b300 --workload tp8-decode", "A step&#39;s comm", 1},
        {"whatif -p p5en -n 8 --against p6-b300 --workload llama-3-70b-training", "On 64 chips", 2},
        {"whatif -p p6-b300 -n 8 --workload llama-3-70b-training --rank-layouts", "On p6-b300", 4},
        {"whatif -p p6-b300 --workload llama-3-70b-training --sweep nodes=8,16", "On p6-b300", 2},
        {"step -p p5en,p6-b300 -n 8 --workload llama-3-70b-training --search", "On 64 chips", 6},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(pages); i++) {
        const char *page = run(test_format("%s --format html", pages[i].arguments)).out;

        assert_memory_equal(after(page, "</h1>\n<p>"), pages[i].opening, strlen(pages[i].opening));
        assert_int_equal(count_charts(page), pages[i].charts);
        assert_contains(page, "p6-b300</text>");
        assert_null(strstr(page, ">before<"));
    }
}

/* A label such as "100 GiB" is about 45 pixels wide. */
static void long_names_leave_room_for_the_ticks(void **state)
{
    const char *path = test_write_file(
        "long.yaml", "extends: p6-b300\nname: the-large-cluster-in-the-second-hall\n");
    const char *page =
        run_ok(test_format("step -p %s -n 64 --workload llama-3-70b-training --format html", path));
    double previous = 0;

    (void)state;
    for (const char *at = page; (at = strstr(at + 1, " GiB</text>"));) {
        const char *x = at;

        while (strncmp(x, "x=\"", 3) != 0)
            x--;
        assert_true(strtod(x + 3, NULL) - previous >= 45);
        previous = strtod(x + 3, NULL);
    }
    assert_true(previous > 0);
}

static void other_commands_refuse_html(void **state)
{
    (void)state;
    assert_refused("predict -p p5en -n 2 -c reduce -s 1 --format html", "step, verify and whatif");
    assert_refused("platforms show p5 --format HTML", "'collplan platforms show'");
    assert_refused("plan -p p5en -n 2 --format svg", "-c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_has_four_charts_and_its_table),
        cmocka_unit_test(hover_gives_what_predict_does),
        cmocka_unit_test(an_algorithm_keeps_its_hue_on_another_runtime),
        cmocka_unit_test(a_candidate_that_a_rule_excludes_is_not_drawn),
        cmocka_unit_test(dots_lie_where_the_axes_say),
        cmocka_unit_test(names_from_files_stay_text),
        cmocka_unit_test(whatif_draws_a_comparison_and_a_sweep),
        cmocka_unit_test(a_term_keeps_its_colour_within_a_page),
        cmocka_unit_test(pages_open_with_the_conclusion_and_name_the_platforms),
        cmocka_unit_test(long_names_leave_room_for_the_ticks),
        cmocka_unit_test(other_commands_refuse_html),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
