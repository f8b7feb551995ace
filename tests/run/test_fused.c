/* The fused all-reduce: its check, on one rank whose faults are known, and the price of its rows.
 */
#include <math.h>
#include <string.h>

#include "exec/run/check.h"
#include "tests/run/support/job.h"

#define HIDDEN 1000 /* so that tokens straddle the pieces in which buffers are checked */
#define COUNT (300 * HIDDEN)

typedef enum {
    NO_FAULT,
    NO_RESIDUAL,
    NO_WEIGHT,
    ONE_SQUARE_LOST,
    WEIGHT_OVERWRITTEN
} fault;

struct cp_session {
    fault fault;
    float buffers[CP_CASE_BUFFER_COUNT][COUNT];
};

static cp_status write_buffer(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                              const void *data, size_t bytes, cp_error *err)
{
    (void)err;
    memcpy((char *)session->buffers[buffer] + offset, data, bytes);
    return CP_OK;
}

static cp_status read_buffer(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                             void *data, size_t bytes, cp_error *err)
{
    (void)err;
    memcpy(data, (char *)session->buffers[buffer] + offset, bytes);
    return CP_OK;
}

static cp_status normalise(cp_session *s, int calls, double *us, cp_error *err)
{
    float *sum = s->buffers[CP_CASE_RESIDUAL_OUT], *weight = s->buffers[CP_CASE_WEIGHT];

    (void)err;
    *us = calls;
    for (int first = 0; first < COUNT; first += HIDDEN) {
        float squares = 0;

        for (int i = first; i < first + HIDDEN; i++) {
            sum[i] = s->buffers[CP_CASE_INPUT][i] +
                     (s->fault == NO_RESIDUAL ? 0 : s->buffers[CP_CASE_RESIDUAL][i]);
            squares += s->fault == ONE_SQUARE_LOST && i == first ? 0 : sum[i] * sum[i];
        }
        for (int i = first; i < first + HIDDEN; i++)
            s->buffers[CP_CASE_OUTPUT][i] = sum[i] / sqrtf(squares / HIDDEN + 1e-5F) *
                                            (s->fault == NO_WEIGHT ? 1 : weight[i - first]);
    }
    if (s->fault == WEIGHT_OVERWRITTEN)
        weight[7] = 0;
    return CP_OK;
}

static cp_status carry_on(const cp_team *team, cp_error *err)
{
    (void)team, (void)err;
    return CP_OK;
}

static void only_a_right_norm_passes(void **state)
{
    static cp_session session;
    const cp_backend backend = {.write = write_buffer, .read = read_buffer, .run = normalise};
    const cp_team team = {.ranks = 1, .check = carry_on};
    cp_case call =
        cp_case_of(CP_ALLREDUCE, (cp_choice){0}, CP_ELEMENT_FP32, sizeof *session.buffers, 1);
    cp_error err;

    (void)state;
    call.hidden = HIDDEN;
    for (session.fault = NO_FAULT; session.fault <= WEIGHT_OVERWRITTEN; session.fault++) {
        cp_mismatches wrong = {0};

        assert_int_equal(
            cp_check_call(&(cp_rank){&backend, &session, &team}, &call, 1, &wrong, &err), CP_OK);
        assert_int_equal(wrong.count > 0, session.fault != NO_FAULT);
    }
}

static double predicted_us(const char *command, const char *algorithm, const char *settings)
{
    const char *file = test_write_file(
        "row.csv", test_format("platform,nodes,ranks,collective,algorithm,bytes,time_us,settings\n"
                               "dgx-h100,1,8,allreduce,%s,8388608,60,graph=1 %s\n",
                               algorithm, settings));
    json_t *answer =
        json_loads(run(test_format("%s %s --format json", command, file)).out, 0, NULL);
    json_t *rows = json_is_array(answer) ? answer : json_object_get(answer, "rows");
    double us = number_of(json_array_get(rows, 0), "predicted_us");

    json_decref(answer);
    return us;
}

/* The norm reads and writes 8 MiB of residual, which at the H100's 3.35 TB/s takes at least 5 us.
 * Outside the kernel it moves twice as much. */
static void a_fused_row_is_priced_with_its_norm(void **state)
{
    static const char *const commands[] = {"verify -p dgx-h100", "predict --batch",
                                           "tactic allreduce --batch"};
    const char *fused = "fusion=rmsnorm hidden=4096";

    (void)state;
    for (size_t i = 0; i < CP_COUNT(commands); i++) {
        double inside =
            predicted_us(commands[i], "twoshot", fused) - predicted_us(commands[i], "twoshot", "");
        double outside =
            predicted_us(commands[i], "nccl", fused) - predicted_us(commands[i], "nccl", "");

        assert_true(inside >= 5 && inside < 10);
        assert_true(outside >= 2 * inside);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_right_norm_passes),
        cmocka_unit_test(a_fused_row_is_priced_with_its_norm),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
