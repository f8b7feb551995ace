/* Writes a model's config for a test. Its JSON is given without the outer braces, and with single
 * quotes, which need no escapes in C. */
#ifndef COLLPLAN_TESTS_TRANSFORMER_CONFIG_H
#define COLLPLAN_TESTS_TRANSFORMER_CONFIG_H

#include <stdio.h>
#include <string.h>

#include "tests/support/support.h"

static inline const char *write_config(const char *name, const char *members)
{
    char text[4096];

    require(snprintf(text, sizeof text, "{%s}", members) < (int)sizeof text);
    for (char *at = text; (at = strchr(at, '\'')); at++)
        *at = '"';
    return test_write_file(name, text);
}

#endif
