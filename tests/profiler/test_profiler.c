#include "exec/profiler/profiler.h"
#include "exec/profiler/terms.h"
#include "tests/support/support.h"

static cp_profiler *create(int every)
{
    cp_profiler *profiler = NULL;
    cp_error err;

    assert_ok(cp_profiler_create(3, 2, every, &profiler, &err), &err);
    cp_profiler_begin_case(profiler);
    return profiler;
}

/* Call number i, from 1, sends i times bytes to rank 2 on rail 1, in that many spans. */
static void run(cp_profiler *profiler, int calls, uint64_t bytes, int spans)
{
    cp_profiler_begin_run(profiler, calls);
    for (int call = 1; call <= calls; call++) {
        if (!cp_profiler_begin_call(profiler))
            continue;
        cp_profiler_count(profiler, 2, 1, (uint64_t)call * bytes);
        cp_profiler_charge(profiler, CP_PHASE_DATA);
        for (int span = 0; span < spans; span++)
            cp_profiler_span(profiler, (cp_trace_span){CP_SPAN_SEND, .bytes = (uint64_t)call});
        cp_profiler_end_call(profiler);
    }
    cp_profiler_end_run(profiler);
}

static void samples_count_back_from_the_last_call(void **state)
{
    cp_profiler *profiler = create(4);

    (void)state;
    run(profiler, 10, 100, 1);
    const cp_rank_profile *profile = cp_profiler_result(profiler);

    /* Calls 2, 6 and 10. */
    assert_int_equal(profile->samples, 3);
    assert_near(profile->sent_bytes[2 * 2 + 1], 600, 0);
    assert_near(profile->sent_bytes[2 * 2], 0, 0);
    assert_near(profile->phase_us[CP_PHASE_REDUCTION], 0, 0);
    assert_int_equal(profile->span_count, 2);
    assert_int_equal(profile->spans[0].bytes, 10);
    cp_profiler_free(profiler);
}

static void the_longest_run_stands_for_its_case(void **state)
{
    cp_profiler *profiler = create(1000);

    (void)state;
    run(profiler, 1, 7, 0);
    run(profiler, 5, 100, 0);
    run(profiler, 1, 9, 0);
    assert_near(cp_profiler_result(profiler)->sent_bytes[5], 500, 0);

    cp_profiler_begin_case(profiler);
    assert_int_equal(cp_profiler_result(profiler)->samples, 0);
    run(profiler, 1, 3, 0);
    assert_near(cp_profiler_result(profiler)->sent_bytes[5], 3, 0);
    cp_profiler_free(profiler);
}

static void a_long_call_keeps_its_own_span(void **state)
{
    cp_profiler *profiler = create(1);

    (void)state;
    run(profiler, 1, 1, 2 * CP_MAX_TRACE_SPANS);
    const cp_rank_profile *profile = cp_profiler_result(profiler);

    assert_int_equal(profile->span_count, CP_MAX_TRACE_SPANS);
    assert_int_equal(profile->spans[CP_MAX_TRACE_SPANS - 1].kind, CP_SPAN_CALL);
    cp_profiler_free(profiler);
}

static void a_miss_names_its_part(void **state)
{
    cp_outcome outcome = {
        .phases = {{"registration", 1}, {"control", 4}, {"data", 50}, {"reduction", 90}},
        .phase_count = 4};
    const cp_cost cost = {.terms = {{"latency", 6}, {"data", 40}, {"reduction", 10}, {"copy", 20}},
                          .term_count = 4};
    cp_term_comparison comparison;

    (void)state;
    assert_true(cp_compare_terms(&outcome, &cost, &comparison));
    assert_near(comparison.shares[CP_SHARE_MESSAGES].measured_us, 54, 0);
    assert_near(comparison.shares[CP_SHARE_MESSAGES].predicted_us, 46, 0);
    assert_int_equal(comparison.worst, CP_SHARE_LOCAL);
    assert_string_equal(comparison.shares[comparison.worst].name, "reduction");

    outcome.phase_count = 0;
    assert_false(cp_compare_terms(&outcome, &cost, &comparison));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_count_back_from_the_last_call),
        cmocka_unit_test(the_longest_run_stands_for_its_case),
        cmocka_unit_test(a_long_call_keeps_its_own_span),
        cmocka_unit_test(a_miss_names_its_part),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
