#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>

#include "tests/support/support.h"

static void items_survive_growth_which_is_rare(void **state)
{
    (void)state;
    size_t *items = NULL;
    size_t capacity = 0, growths = 0;

    for (size_t i = 0; i < 1024; i++) {
        const size_t before = capacity;

        require(CP_RESERVE(items, capacity, i + 1) && items);
        growths += capacity != before;
        items[i] = 3 * i;
    }
    for (size_t i = 0; i < 1024; i++)
        assert_int_equal(items[i], 3 * i);
    /* Doubling from 1 reaches 2^10 in 11 steps. */
    assert_true(growths <= 11);
    free(items);
}

static void a_large_request_is_met_at_once(void **state)
{
    (void)state;
    void *items = NULL;
    size_t capacity = 0;

    assert_true(cp_array_grow((void *)&items, &capacity, 0, 3));
    assert_null(items);
    assert_true(cp_array_grow((void *)&items, &capacity, 1000, 3));
    assert_true(capacity >= 1000);
    free(items);
}

static void a_size_that_overflows_changes_nothing(void **state)
{
    (void)state;
    uint64_t *items = NULL;
    size_t capacity = 0;

    require(CP_RESERVE(items, capacity, 2) && items);
    items[1] = 7;

    /* Eight times this count wraps round to 8 bytes. */
    const size_t before = capacity;
    assert_false(CP_RESERVE(items, capacity, SIZE_MAX / 8 + 2));
    assert_int_equal(capacity, before);
    assert_int_equal(items[1], 7);
    free(items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_survive_growth_which_is_rare),
        cmocka_unit_test(a_large_request_is_met_at_once),
        cmocka_unit_test(a_size_that_overflows_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
