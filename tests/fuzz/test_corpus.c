/* The fuzzers' seeds, and the inputs with which they found faults. A file whose name starts with
 * "bad" must be refused, and any other accepted. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/units.h"
#include "tests/fuzz/support/targets.h"
#include "tests/support/support.h"

#define MAX_CASES 256

static fuzz_reading first_readings[MAX_CASES];

/* What a command prints would bury cmocka's report. */
static fuzz_reading read_quietly(const fuzz_target *target, const char *seed)
{
    const int output = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    char *text = NULL;
    size_t length = 0;
    cp_error err;

    assert_ok(cp_file_read(seed, CP_MIB, &text, &length, &err), &err);
    const char *path = test_write_bytes(target->file, text, length);

    free(text);
    require(fflush(stdout) == 0 && dup2(nowhere, STDOUT_FILENO) >= 0);
    const fuzz_reading reading = fuzz_read(target, path);

    require(fflush(stdout) == 0 && dup2(output, STDOUT_FILENO) >= 0);
    require(close(output) == 0 && close(nowhere) == 0);
    return reading;
}

static void replay(void (*check)(const char *seed, const fuzz_reading *now, fuzz_reading *first))
{
    const fuzz_target *target = NULL;
    size_t cases = 0;

    for (size_t i = 0; (target = fuzz_target_at(i)); i++) {
        const char *pattern = test_format("tests/fuzz/corpus/%s/*", target->name);
        glob_t seeds;

        if (glob(test_source_path(pattern), GLOB_NOSORT, NULL, &seeds) != 0)
            test_fail("%s has no seeds", target->name);
        for (size_t s = 0; s < seeds.gl_pathc; s++) {
            const fuzz_reading reading = read_quietly(target, seeds.gl_pathv[s]);

            require(cases < MAX_CASES);
            check(seeds.gl_pathv[s], &reading, &first_readings[cases++]);
        }
        globfree(&seeds);
    }
}

static void check_verdict(const char *seed, const fuzz_reading *now, fuzz_reading *first)
{
    const bool bad = strncmp(strrchr(seed, '/'), "/bad", strlen("/bad")) == 0;

    if (now->status != (bad ? CP_ERR_INPUT : CP_OK))
        test_fail("%s: %s", seed, now->status == CP_OK ? "accepted" : now->err.message);
    *first = *now;
}

static void check_same(const char *seed, const fuzz_reading *now, fuzz_reading *first)
{
    if (now->status != first->status || now->sum != first->sum)
        test_fail("%s: read differently: %s", seed, now->err.message);
}

static void seeds_are_accepted_and_bad_cases_refused(void **state)
{
    (void)state;
    replay(check_verdict);
}

static void the_locale_changes_no_reading(void **state)
{
    (void)state;
    test_use_foreign_locale();
    replay(check_same);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_are_accepted_and_bad_cases_refused),
        cmocka_unit_test(the_locale_changes_no_reading),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
