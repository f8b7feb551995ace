/* Tests of one link between two nodes: OSU's latency and bandwidth tests, and fabtests. */
#ifndef COLLPLAN_HWDB_LOGS_LINK_TEST_H
#define COLLPLAN_HWDB_LOGS_LINK_TEST_H

#include "hwdb/logs/words.h"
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

/* The median one-way time of small messages; 0 if the test does not show it. */
double cp_link_latency(const cp_link_test *test);

/* The best rate of large messages in a stream, in one direction; 0 if the test does not show it. */
double cp_link_rate(const cp_link_test *test);

/* Reads a log's lines in order. Starts zeroed. */
typedef struct {
    char title[96]; /* OSU's */
    bool pingpong;  /* a command line named such a fabtest */
    bool fabtests;
    size_t columns; /* of fabtests' table, from "bytes" on */
    bool open;      /* a header has been read */
    size_t skipped; /* rows with no usable figure, or beyond the limit */
    cp_link_test test;
} cp_link_reader;

/* Notes what a line says about the table that follows. Returns whether it is that table's header,
 * in which case the caller takes any finished test and then calls cp_link_begin(). */
bool cp_link_header(cp_link_reader *reader, const char *line, const cp_words *words);

/* Fails if the table is not of a link test. */
cp_status cp_link_begin(cp_link_reader *reader, const cp_words *header, cp_error *err);

void cp_link_row(cp_link_reader *reader, const cp_words *words);

#endif
