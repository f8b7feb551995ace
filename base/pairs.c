#include "base/pairs.h"

#include <stdio.h>
#include <string.h>

cp_status cp_parse_pairs(const char *list, const char *example, cp_pair_setter *set, void *target,
                         cp_error *err)
{
    do {
        char item[128];
        const size_t length = strcspn(list, ",");

        (void)snprintf(item, sizeof item, "%.*s", (int)length, list);
        char *equals = strchr(item, '=');
        if (!equals || length >= sizeof item)
            return cp_fail(err, CP_ERR_INPUT, "expected a list like %s, found '%s'", example, item);
        *equals = '\0';
        if (set(target, item, equals + 1, err) != CP_OK)
            return cp_fail_at(err, CP_ERR_INPUT, "%s", item);
        list += length;
    } while (*list++);
    return CP_OK;
}
