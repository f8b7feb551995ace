/* Workloads from logs whose lines are glued, spliced and torn. */
#include <string.h>

#include "policy/workload/workload.h"
#include "tests/support/support.h"

#define CALL                                                                                       \
    "NCCL INFO AllReduce: opCount 0 sendbuff 0x1 recvbuff 0x1 count 256 datatype 7 op 0 root 0 "   \
    "comm 0xa [nranks=8] stream 0xb\n"
#define BY(host) host ":100:100 [0] " CALL

/* Returns the workload of one kind of call. It lives until the next is read. */
static const cp_workload *read_path(const char *path)
{
    static cp_workload w;
    cp_error err;

    cp_workload_free(&w);
    assert_ok(cp_workload_read(path, NULL, &w, &err), &err);
    require(w.count == 1);
    return &w;
}

static const cp_workload *read_case(const char *name)
{
    return read_path(test_source_path(test_format("tests/cli/cases/%s.log", name)));
}

static const cp_workload *read_text(const char *text)
{
    return read_path(test_write_file("job.log", text));
}

static void a_glued_first_line_loses_nothing(void **state)
{
    const cp_workload *w = read_case("workload-glued-prefix");

    (void)state;
    assert_near(w->calls->count, 10, 0);
    assert_string_equal(w->description, "the calls of node0:100 [0]");
    assert_null(strstr(w->caveat, "left out"));

    w = read_text(BY("de0") BY("node0") BY("node10") BY("node0") BY("50%|###|it/s]node0")
                      BY("lossnode0") BY("node10"));
    assert_near(w->calls->count, 5, 0);
    assert_string_equal(w->description, "the calls of node0:100 [0]");
}

static void a_spliced_first_line_is_skipped_and_counted(void **state)
{
    const cp_workload *w = read_case("workload-spliced-first-line");

    (void)state;
    assert_near(w->calls->count, 5, 0);
    assert_contains(w->caveat, "spliced, which may hide calls: 1");
}

static void calls_that_cannot_be_placed_are_counted(void **state)
{
    const cp_workload *w = read_text(BY("sumnode0") BY("avgnode0") BY("node0") BY("node0"));

    (void)state;
    assert_near(w->calls->count, 3, 0);
    assert_contains(w->caveat, "unreadable or not modelled: 1");

    w = read_text("0] " CALL BY("node0") "oot 0 comm 0xa [nranks=8] stream 0xb\n" BY("node0"));
    assert_near(w->calls->count, 2, 0);
    assert_contains(w->caveat, "names no process: 2");

    assert_contains(read_text(BY("a") BY("b") BY("b") BY("b"))->caveat,
                    "another process logged 3 calls, against the 1 that were read");
    assert_near(read_text(CALL CALL)->calls->count, 2, 0);
}

static void what_the_job_ran_is_told(void **state)
{
    (void)state;
    assert_string_equal(read_case("job-misconfigured")->caveat,
                        "the job itself ran mostly ring/simple on 4 channels over TCP sockets with "
                        "NCCL_PROTO=simple NCCL_MAX_NCHANNELS=4, which the modelled times do not "
                        "assume");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glued_first_line_loses_nothing),
        cmocka_unit_test(a_spliced_first_line_is_skipped_and_counted),
        cmocka_unit_test(calls_that_cannot_be_placed_are_counted),
        cmocka_unit_test(what_the_job_ran_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
