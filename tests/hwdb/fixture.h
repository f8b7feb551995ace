/* A small model and a small machine for the tests of platform files. */
#ifndef COLLPLAN_TESTS_HWDB_FIXTURE_H
#define COLLPLAN_TESTS_HWDB_FIXTURE_H

#include <string.h>

#include "hwdb/platform.h"
#include "tests/support/support.h"

enum {
    HOP,
    EFFICIENCY,
    CHANNEL_RATE,
    HALF_SIZE
};

static const cp_parameter parameters[] = {
    [HOP] = {"hop", .unit = CP_UNIT_TIME, 2, 0.1, 100, "a time"},
    [EFFICIENCY] = {"efficiency", .unit = CP_UNIT_NONE, 0.5, 1.0 / 3, 2.0 / 3, "a ratio"},
    [CHANNEL_RATE] = {"channel_rate", .unit = CP_UNIT_RATE, 20000, 1, 1e6, "a rate"},
    [HALF_SIZE] = {"half_size", .unit = CP_UNIT_SIZE, 4096, 0.01, 1e9, "a size"},
};
static const cp_profile_schema schema = {
    .model_version = 2, .parameters = parameters, .count = CP_COUNT(parameters)};

/* Three lines, with only the required keys. */
#define MACHINE                                                                                    \
    "accelerator: {count: 8, sm: 90}\n"                                                            \
    "scale_up: {kind: nvswitch, bandwidth: 450 GB/s}\n"                                            \
    "network: {kind: efa, nics: 16, bandwidth: 200 Gb/s}\n"

/* override may be NULL. */
static inline cp_platform *load(const char *path, const char *override)
{
    cp_platform *platform = NULL;
    cp_error err;
    assert_ok(cp_platform_open(path, (cp_overrides){&override, override != NULL, "--set"}, &schema,
                               &platform, &err),
              &err);
    require(platform);
    return platform;
}

static inline cp_platform *load_text(const char *text, const char *override)
{
    return load(test_write_file("a.yaml", text), override);
}

/* The message with which text is refused. */
static inline const char *refusal(const char *text, const char *override)
{
    cp_platform *platform = NULL;
    cp_error err;
    const char *path = test_write_file("a.yaml", text);
    if (cp_platform_open(path, (cp_overrides){&override, override != NULL, "--set"}, &schema,
                         &platform, &err) != CP_ERR_INPUT)
        test_fail("not refused: %s %s", text, override ? override : "");
    assert_null(platform);
    return test_format("%s", err.message);
}

static inline const cp_profile *profile_of(const cp_platform *platform, const char *name)
{
    const cp_profile *profile = NULL;
    cp_error err;
    assert_ok(cp_platform_profile(platform, name, &profile, &err), &err);
    require(profile);
    return profile;
}

static inline cp_figure figure_of(const cp_platform *platform, const char *key)
{
    cp_figure figure;
    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++)
        if (strcmp(figure.key, key) == 0)
            return figure;
    test_fail("no figure %s", key);
}

#endif
