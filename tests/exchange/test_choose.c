#include "policy/exchange/choose.h"
#include "tests/support/support.h"

static void every_catalog_loads(void **state)
{
    (void)state;
    for (const char *const *framework = cp_job_frameworks; *framework; framework++) {
        cp_exchange_catalog *catalog = NULL;
        cp_error err;

        if (cp_exchange_catalog_load(*framework, &catalog, &err) != CP_OK)
            fail_msg("%s", err.message);
        assert_string_not_equal(cp_exchange_catalog_version(catalog), "");
        cp_exchange_catalog_free(catalog);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_catalog_loads)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
