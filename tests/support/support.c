#include "tests/support/support.h"

#include <ftw.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void test_fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void test_near(double got, double want, double tolerance, const char *file, int line)
{
    if (!(fabs(got - want) <= tolerance))
        test_fail_at(file, line, "%.17g is not within %g of %.17g", got, tolerance, want);
}

void test_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        test_fail_at(file, line, "\"%s\" does not contain \"%s\"", text ? text : "(null)", part);
}

typedef struct kept_text {
    struct kept_text *next;
    char text[];
} kept_text;

static kept_text *kept;
static const char *scratch;
static pid_t scratch_owner;

/* Zeroed room for length characters and a NUL. It stays reachable, so it is no leak. */
static char *keep(size_t length)
{
    kept_text *block = calloc(1, sizeof *block + length + 1);

    require(block);
    block->next = kept;
    kept = block;
    return block->text;
}

const char *test_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    require(length >= 0);

    char *text = keep((size_t)length);
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info;
    (void)type;
    (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        (void)nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_scratch_dir(void)
{
    if (!scratch) {
        const char *root = getenv("TMPDIR");
        char *name = (char *)test_format("%s/collplan-test-XXXXXX", root && *root ? root : "/tmp");

        scratch = mkdtemp(name);
        scratch_owner = getpid();
        require(scratch && atexit(remove_scratch) == 0);
    }
    return scratch;
}

const char *test_scratch_path(const char *name)
{
    return test_format("%s/%s", test_scratch_dir(), name);
}

const char *test_write_bytes(const char *name, const void *bytes, size_t length)
{
    const char *path = test_scratch_path(name);
    FILE *file = fopen(path, "wb");

    require(file);
    const size_t written = fwrite(bytes, 1, length, file);
    require(fclose(file) == 0 && written == length);
    return path;
}

const char *test_write_file(const char *name, const char *text)
{
    return test_write_bytes(name, text, strlen(text));
}

const char *test_read_file(const char *path)
{
    struct stat info;

    if (stat(path, &info) != 0)
        test_fail("%s does not exist", path);

    char *text = keep((size_t)info.st_size);
    FILE *file = fopen(path, "rb");

    require(file);
    const size_t count = fread(text, 1, (size_t)info.st_size, file);
    require(fclose(file) == 0 && count == (size_t)info.st_size);
    return text;
}

const char *test_source_path(const char *relative)
{
    return test_format("%s/%s", CP_SOURCE_ROOT, relative);
}

const char *test_shared_path(const char *relative)
{
    const char *path = test_format("%s/../shared/%s", CP_SOURCE_ROOT, relative);

    if (access(path, R_OK) != 0) {
        print_message("%s is absent\n", path);
        skip();
    }
    return path;
}

void test_use_foreign_locale(void)
{
    require(setenv("LOCPATH", CP_LOCALES, 1) == 0);
    if (!setlocale(LC_ALL, "tr_TR"))
        skip();
    assert_string_equal(test_format("%.1f", 0.5), "0,5");
}

/* SplitMix64. */
uint64_t test_random(test_rng *rng)
{
    uint64_t mixed = rng->state += 0x9e3779b97f4a7c15U;

    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

int test_random_int(test_rng *rng, int min, int max)
{
    return (int)(min + (int64_t)(test_random(rng) % (uint64_t)((int64_t)max - min + 1)));
}

double test_random_real(test_rng *rng, double min, double max)
{
    return min + (max - min) * ((double)(test_random(rng) >> 11) * 0x1p-53);
}
