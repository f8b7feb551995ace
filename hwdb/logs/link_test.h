/* Tests of one link between two nodes: OSU's latency and bandwidth tests, and fabtests. */
#ifndef COLLPLAN_HWDB_LOGS_LINK_TEST_H
#define COLLPLAN_HWDB_LOGS_LINK_TEST_H

#include "hwdb/profile.h"

#define CP_MAX_LINK_POINTS 128

typedef enum {
    CP_LINK_PINGPONG, /* one message at a time, so its time is a latency */
    CP_LINK_STREAM,   /* many in flight, so its time is only the gap between them */
    CP_LINK_TWO_WAY_STREAM
} cp_link_test_kind;

typedef struct {
    uint64_t bytes;
    double us; /* for each message, in one direction */
} cp_link_point;

typedef struct {
    char file[CP_TEXT_SIZE];
    size_t line;
    cp_link_test_kind kind;
    cp_link_point points[CP_MAX_LINK_POINTS];
    size_t count;
} cp_link_test;

const char *cp_link_test_kind_name(cp_link_test_kind kind);

/* Returns the median one-way time of small messages, or 0 if the test does not show it. */
double cp_link_latency(const cp_link_test *test);

/* Returns the best rate of large messages in a stream, in one direction, or 0 if the test does not
 * show it. */
double cp_link_rate(const cp_link_test *test);

#endif
