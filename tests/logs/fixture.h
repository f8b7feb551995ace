/* Logs of our own making, in nccl-tests' layout. */
#ifndef COLLPLAN_TESTS_LOGS_FIXTURE_H
#define COLLPLAN_TESTS_LOGS_FIXTURE_H

#include "tests/support/support.h"

#define START "# nThread 1 nGpus 1 minBytes 8 maxBytes 8 step: 2(factor) validation: 1\n"
#define HEADER                                                                                     \
    "#  size  count  type  redop  root  time  algbw  busbw  #wrong  time  algbw  busbw  #wrong\n"
#define FOOTER "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 1.5\n"

/* factor is busbw over algbw. */
static inline const char *timing_text(double bytes, double us, double factor, const char *wrong)
{
    return test_format("  %7.2f  %6.2f  %6.2f  %6s", us, bytes / us / 1e3,
                       factor * bytes / us / 1e3, wrong);
}

static inline const char *allreduce_row(double bytes, double us, int ranks)
{
    const char *timing = timing_text(bytes, us, 2.0 * (ranks - 1) / ranks, "0");

    return test_format("%12.0f  %12.0f     float     sum      -1%s%s\n", bytes, bytes / 4, timing,
                       timing);
}

/* Ranks in order over hosts, eight to each, dealt round into groups. hosts is one letter each. */
static inline const char *rank_list(const char *hosts, int groups)
{
    const char *list = "";

    for (int rank = 0; hosts[rank / 8]; rank++)
        list =
            test_format("%s#  Rank %2d Group %2d Pid 77 on node-%c device %d [0x10] NVIDIA H100\n",
                        list, rank, rank % groups, hosts[rank / 8], rank % 8);
    return list;
}

#endif
