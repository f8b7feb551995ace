/* Who is blamed for a stuck job, from its flight recorders' dumps. */
#include <string.h>

#include "tests/traces/support/diagnosis.h"
#include "tests/traces/support/writers.h"

#define RANKS 4
#define ALL 0xfU

static const made_group world = {"0", RANKS, 0, 1};
static const made_group pairs[] = {{"1", 2, 0, 1}, {"1", 2, 2, 1}}; /* split, so of one name */

/* Each letter of a script is a call. In the world, 'c' has completed, 's' has started, 'q' is only
 * enqueued, 'm' is enqueued with another size, and 'G' is a coalesced all-gather that completed. In
 * the rank's pair, 'p' has completed and 'w' waits. 'r' waits to receive from rank 3, and 'R' has.
 */
static void write_dump(int rank, const char *script)
{
    FILE *file = flight_open(file_of_rank(rank));
    long long record = 0, in_world = 0, in_pair = 0;

    for (const char *at = script; *at; at++) {
        const bool paired = strchr("pw", *at) != NULL;
        made_call call = {.group = paired ? &pairs[rank / 2] : &world,
                          .name =
                              strchr("rR", *at) ? test_format("recv %d<-3", rank) : "all_reduce",
                          .in = *at == 'm' ? 512 : 256,
                          .sequence = paired ? ++in_pair : (in_world += !strchr("rR", *at)),
                          .detail = strchr("cpR", *at) ? "completed"
                                    : *at == 's'       ? "started"
                                                       : "scheduled"};

        if (*at == 'G') {
            call.name = "_broadcast_oop";
            flight_entry(file, record++, call);
            call.name = "coalesced";
            call.detail = "completed";
        }
        flight_entry(file, record++, call);
    }
    flight_close(file, (const made_group *[]){&world, &pairs[rank / 2], NULL});
}

static void each_kind_of_hang_has_its_suspect(void **state)
{
    static const struct {
        const char *scripts[RANKS];
        unsigned given;
        const char *verdict, *suspects, *reason;
    } cases[] = {
        {{"ccq", "ccq", "cc", "ccq"}, ALL, "hung", "2:never_arrived", "Rank 2 never arrived"},
        {{"cqR", "cqR", "c", "cq"}, 0x7U, "hung", "2:never_arrived", "Rank 2"},
        {{"q", "q", "", "q"}, ALL, "hung", "2:never_arrived", "Rank 2"},
        {{"cqq", "c", "c", "cq"}, ALL, "hung", "1:never_arrived 2:never_arrived", "and 1 other"},
        /* Its CPU ran ahead, but its GPU is stuck before the call. */
        {{"csq", "csq", "cqq", "csq"}, ALL, "hung", "2:never_arrived", "Rank 2"},
        /* Rank 3 is absent from the world's call only because it waits for rank 2. */
        {{"cpq", "cpq", "c", "cw"}, ALL, "hung", "2:never_arrived", "Rank 2"},
        {{"cq", "cm", "cq", "cq"}, ALL, "hung", "1:mismatch", "another call"},
        {{"cq", "cq", "c", "cq"}, 0xbU, "hung", "2:no_dump", "no dump"},
        {{"cq", "cq", "cq", "cw"}, ALL, "hung", "3:deadlock 2:deadlock", "waited in one group"},
        {{"c", "c", "cr", "c"}, ALL, "hung", "3:never_arrived", "Rank 3"},
        {{"cs", "cs", "cs", "cs"}, ALL, "hung", "", "No rank is missing"},
        {{"cq", "cq", "c", "cq"}, 0x1U, "hung", "", "One rank's dump cannot show"},
        {{"cq", "cq", "c", "cq"}, 0x3U, "hung", "", "do not show for whom"},
        /* These are dumps of a running job, taken at different moments. */
        {{"ccc", "ccq", "cc", "cccc"}, ALL, "unjudged", "", "No call is shown to be stuck"},
        {{"cG", "cG", "cG", "cG"}, ALL, "unjudged", "", "TORCH_NCCL_ENABLE_TIMING=1"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        for (int rank = 0; rank < RANKS; rank++)
            write_dump(rank, cases[i].scripts[rank]);

        json_t *result =
            diagnose_ranks("-p p5", cases[i].given, strcmp(cases[i].verdict, "hung") == 0);
        assert_string_equal(text_of(first_of(result, "traces"), "verdict"), cases[i].verdict);
        assert_string_equal(suspects_of(result), cases[i].suspects);
        assert_contains(text_of(first_of(result, "traces"), "reason"), cases[i].reason);
        json_decref(result);
    }
}

/* Its buffer no longer holds the pair's calls, so nothing shows whether it made the last. */
static void a_rank_whose_calls_were_overwritten_is_not_blamed(void **state)
{
    (void)state;
    write_dump(0, "pw");
    test_write_file(
        file_of_rank(1),
        "{\"entries\":[{\"record_id\":5000,\"collective_seq_id\":7,\"state\":\"completed\","
        "\"process_group\":[\"0\",\"\"],\"profiling_name\":\"nccl:all_reduce\"}],"
        "\"pg_status\":{\"0\":{\"last_enqueued_collective\":\"7\"}}}");

    json_t *result = diagnose_ranks("-p p5", 0x3U, 1);
    assert_string_equal(suspects_of(result), "");
    json_decref(result);
}

static void a_rank_that_had_just_finished_a_call_is_not_stuck(void **state)
{
    const char *rest = "\"collective_seq_id\":1,\"state\":\"completed\","
                       "\"process_group\":[\"0\"],\"profiling_name\":\"nccl:reduce\"},"
                       "{\"collective_seq_id\":2,\"state\":\"started\",\"retired\":false,"
                       "\"process_group\":[\"0\"],\"profiling_name\":\"nccl:reduce\"}]}";

    (void)state;
    for (int retired = 0; retired < 2; retired++) {
        test_write_file(file_of_rank(0), test_format("{\"entries\":[{\"retired\":%s,%s",
                                                     retired ? "true" : "false", rest));
        json_decref(diagnose_ranks("-p p5", 0x1U, retired));
    }
}

static void a_dump_must_be_named_after_its_rank(void **state)
{
    (void)state;
    write_dump(0, "cp");
    write_dump(1, "cp");

    const char *first = test_scratch_path(file_of_rank(0));
    const char *text = test_read_file(test_scratch_path(file_of_rank(1)));
    assert_refused(test_format("diagnose -p p5 %s %s", first, test_write_file("dump.json", text)),
                   "dump.json", "nccl_trace_rank_3.json");
    assert_refused(test_format("diagnose -p p5 %s %s", first, test_write_file("dump_3.json", text)),
                   "a rank of its groups");
    assert_refused(test_format("diagnose -p p5 %s %s", first, first), "both of rank 0");
    assert_int_equal(
        run(test_format("diagnose -p p5 %s %s", first, test_write_file("rank1_job77.json", text)))
            .status,
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_hang_has_its_suspect),
        cmocka_unit_test(a_rank_whose_calls_were_overwritten_is_not_blamed),
        cmocka_unit_test(a_rank_that_had_just_finished_a_call_is_not_stuck),
        cmocka_unit_test(a_dump_must_be_named_after_its_rank),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
