/* What every test needs: cmocka, a few more assertions, scratch files and seeded randomness. */
#ifndef COLLPLAN_TESTS_SUPPORT_SUPPORT_H
#define COLLPLAN_TESTS_SUPPORT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

/* Fails the test. Unlike with cmocka's own, analysers can see that this does not return. */
_Noreturn void test_fail_at(const char *file, int line, const char *format, ...) CP_PRINTF(3, 4);
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)

/* assert_true() for a condition that the following code relies on, such as a pointer not NULL. */
#define require(condition) ((condition) ? (void)0 : test_fail("not true: %s", #condition))

/* status is CP_OK; if not, the failure shows the message in the cp_error that err points to. */
#define assert_ok(status, err) ((status) == CP_OK ? (void)0 : test_fail("%s", (err)->message))

/* got is within tolerance of want, in full double precision. NaN is near nothing. */
#define assert_near(got, want, tolerance) test_near(got, want, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) test_contains(text, part, __FILE__, __LINE__)

void test_near(double got, double want, double tolerance, const char *file, int line);
void test_contains(const char *text, const char *part, const char *file, int line);

/* These return text that lives until the program exits, when the scratch folder is removed too. */
const char *test_format(const char *format, ...) CP_PRINTF(1, 2);
const char *test_scratch_dir(void);
const char *test_scratch_path(const char *name);
const char *test_write_file(const char *name, const char *text); /* returns its scratch path */
const char *test_write_bytes(const char *name, const void *bytes, size_t length);
const char *test_read_file(const char *path);
const char *test_source_path(const char *relative);

/* A path under ../shared, beside the source root. Skips the test if nothing is there. */
const char *test_shared_path(const char *relative);

/* Moves the process to a Turkish locale, or skips the test if the build has none. */
void test_use_foreign_locale(void);

/* The same sequence on every machine: test_rng rng = {SEED}. */
typedef struct {
    uint64_t state;
} test_rng;

uint64_t test_random(test_rng *rng);
int test_random_int(test_rng *rng, int min, int max);           /* max is included */
double test_random_real(test_rng *rng, double min, double max); /* max is not */

#endif
