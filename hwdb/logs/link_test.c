#include "hwdb/logs/link_test.h"

#include <math.h>

#include "base/units.h"

#define SMALL_MESSAGE 256
#define LARGE_MESSAGE CP_MIB

const char *cp_link_test_kind_name(cp_link_test_kind kind)
{
    static const char *const names[] = {[CP_LINK_PINGPONG] = "pingpong",
                                        [CP_LINK_STREAM] = "stream",
                                        [CP_LINK_TWO_WAY_STREAM] = "two_way_stream"};

    return names[kind];
}

double cp_link_latency(const cp_link_test *test)
{
    double sorted[CP_MAX_LINK_POINTS];
    size_t count = 0;

    for (size_t i = 0; test->kind == CP_LINK_PINGPONG && i < test->count; i++) {
        if (test->points[i].bytes > SMALL_MESSAGE)
            continue;

        size_t at = count++;
        for (; at > 0 && sorted[at - 1] > test->points[i].us; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = test->points[i].us;
    }
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : 0;
}

double cp_link_rate(const cp_link_test *test)
{
    double best = 0;

    for (size_t i = 0; test->kind != CP_LINK_PINGPONG && i < test->count; i++)
        if (test->points[i].bytes >= LARGE_MESSAGE)
            best = fmax(best, (double)test->points[i].bytes / test->points[i].us);
    return best;
}
