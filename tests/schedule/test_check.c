/* The checker rejects schedules that are broken on purpose, and says how they are broken. */
#include <string.h>

#include "model/schedule/builder.h"
#include "tests/schedule/support/check.h"
#include "tests/support/support.h"

/* A correct schedule, with something done to each round as it is written. */
typedef struct {
    cp_builder builder; /* first, so that a writer leads back to the whole */
    const cp_schedule *correct;
    void (*spoil)(cp_round_writer *writer);
} faulty_builder;

static void write_spoilt(cp_round_writer *writer)
{
    const faulty_builder *s = (const faulty_builder *)writer->schedule->builder;
    cp_round_writer honest = *writer;

    honest.schedule = s->correct;
    s->correct->builder->write(&honest);
    s->spoil(writer);
}

static cp_status check_spoilt(const char *algorithm, cp_schedule_spec spec,
                              void (*spoil)(cp_round_writer *writer), cp_error *err)
{
    cp_schedule correct;

    assert_ok(cp_schedule_init(algorithm, &spec, &correct, err), err);
    faulty_builder s = {{.write = write_spoilt}, &correct, spoil};
    cp_schedule spoilt = correct;

    spoilt.builder = &s.builder;
    cp_status status = cp_schedule_check(&spoilt, err);

    cp_schedule_free(&correct);
    return status;
}

/* In a ring's round, step 0 sends and the last step receives. */
static cp_step *step_of(const cp_round_writer *writer, int rank, int lane, uint64_t round,
                        size_t step)
{
    static cp_step elsewhere;
    bool here = writer->endpoint == rank && writer->lane == lane && writer->index == round;

    return here ? &writer->round->steps[step] : &elsewhere;
}

static void forget_to_add(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 1)->kind = CP_STEP_RECEIVE;
}

static void add_twice(cp_round_writer *writer)
{
    cp_step step = *step_of(writer, 1, 0, 0, 1);

    if (writer->endpoint == 1 && writer->lane == 0 && writer->index == 0)
        cp_emit_reduce(writer, step.source, step.target, step.length);
}

static void send_the_wrong_block(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 0)->source.offset ^= 2;
}

static void send_too_little(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 0)->length = 1;
}

static void send_to_the_wrong_peer(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 0)->peer = 3;
}

static void send_to_nobody(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 0)->peer = 4;
}

static void send_to_the_other_lane(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 0)->lane = 1;
}

static void send_what_is_not_there_yet(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 0)->source.buffer = CP_BUFFER_OUTPUT;
}

static void skip_the_last_round(cp_round_writer *writer)
{
    if (writer->index == 5)
        writer->round->count = 0;
}

static void write_the_input(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 1)->target.buffer = CP_BUFFER_INPUT;
}

static void run_off_the_end(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 0, 1)->target.offset = 15;
}

static void receive_into_what_is_being_sent(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 4, 1)->target = step_of(writer, 1, 0, 4, 0)->source;
}

static void stray_into_the_other_lane(cp_round_writer *writer)
{
    step_of(writer, 1, 0, 5, 1)->target.offset += 8;
}

/* Fine with buffered sends, but every rank would wait for its receiver. */
static void all_send_before_they_receive(cp_round_writer *writer)
{
    cp_place input = {CP_BUFFER_INPUT, 0};
    cp_place output = {CP_BUFFER_OUTPUT, 0};

    writer->round->count = 0;
    if (writer->lane == 0 && writer->index == 0)
        cp_emit_send(writer, (writer->endpoint + 1) % 4, 0, input, 1);
    if (writer->lane == 0 && writer->index == 1)
        cp_emit_receive(writer, (writer->endpoint + 3) % 4, output, 1);
}

static void each_kind_of_mistake_is_named(void **state)
{
    (void)state;
    static const struct {
        void (*spoil)(cp_round_writer *writer);
        const char *message;
    } cases[] = {
        {forget_to_add, "lacks the contribution of rank 1"},
        {add_twice, "rank 1, lane 0, round 0: element 6 of rank 1 is added twice"},
        {send_the_wrong_block, "input elements 0 and 2 are added"},
        {send_too_little, "1 sends 1 elements to 2, which expects 2"},
        {send_to_the_wrong_peer, "deadlock"},
        {send_to_nobody, "cannot reach lane 0 of 4"},
        {send_to_the_other_lane, "two lanes send to lane 1 of 2"},
        {send_what_is_not_there_yet, "never written"},
        {skip_the_last_round, "lacks the contribution"},
        {write_the_input, "writes the input"},
        {run_off_the_end, "past the end of the output"},
        {receive_into_what_is_being_sent, "written in the round that sends it"},
        {stray_into_the_other_lane, "written by one lane and used by another"},
        {all_send_before_they_receive, "deadlock: it waits for ever to send to 1"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_schedule_spec spec = {.ranks = 4, .count = 16, .channels = 2};
        cp_error err;

        assert_int_equal(check_spoilt("ring", spec, cases[i].spoil, &err), CP_ERR_FAILED);
        assert_contains(err.message, cases[i].message);
    }
}

static size_t victim, steps_seen;

static void drop_the_victim(cp_round_writer *writer)
{
    cp_round *round = writer->round;
    size_t at = victim - steps_seen;

    steps_seen += round->count;
    if (at < round->count) {
        round->count--;
        memmove(round->steps + at, round->steps + at + 1, (round->count - at) * sizeof(cp_step));
    }
}

/* This also shows that no builder writes a step that it does not need. */
static void no_step_of_any_algorithm_can_be_dropped(void **state)
{
    (void)state;
    for (size_t i = 0; cp_schedule_algorithm_at(i); i++) {
        const char *algorithm = cp_schedule_algorithm_at(i);

        for (int c = 0; c < CP_COLLECTIVE_COUNT; c++) {
            cp_schedule_spec spec = {
                .collective = (cp_collective)c, .ranks = 6, .ranks_per_domain = 2, .count = 6};
            cp_error err;

            if (!cp_schedule_implements(algorithm, spec.collective))
                continue;
            victim = SIZE_MAX / 2;
            steps_seen = 0;
            assert_ok(check_spoilt(algorithm, spec, drop_the_victim, &err), &err);
            assert_true(steps_seen > 0);
            for (victim = steps_seen; victim-- > 0;) {
                steps_seen = 0;
                if (check_spoilt(algorithm, spec, drop_the_victim, &err) != CP_ERR_FAILED)
                    test_fail("%s %s passes without step %zu", algorithm,
                              cp_collective_name(spec.collective), victim);
            }
        }
    }
}

static void a_schedule_too_large_to_check_is_refused(void **state)
{
    (void)state;
    cp_schedule_spec spec = {.ranks = 64, .count = 1U << 30};
    cp_error err;

    assert_int_equal(check_spoilt("ring", spec, skip_the_last_round, &err), CP_ERR_INPUT);
    assert_contains(err.message, "fewer elements");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_mistake_is_named),
        cmocka_unit_test(no_step_of_any_algorithm_can_be_dropped),
        cmocka_unit_test(a_schedule_too_large_to_check_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
