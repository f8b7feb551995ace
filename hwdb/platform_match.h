/* Decides which rows of a file of timings were measured on a platform. */
#ifndef COLLPLAN_HWDB_PLATFORM_MATCH_H
#define COLLPLAN_HWDB_PLATFORM_MATCH_H

#include "hwdb/measurements.h"
#include "hwdb/platform.h"

#define CP_REMEMBERED_PLATFORMS 16

/* Set the platform and leave the rest zeroed. A matcher remembers its latest answers, since one may
 * take reading a file, so threads must not share it. */
typedef struct {
    const cp_platform *platform;
    struct {
        char name[CP_TEXT_SIZE];
        bool matches;
    } answers[CP_REMEMBERED_PLATFORMS];
    size_t asked; /* how many answers were worked out */
} cp_platform_matcher;

/* Tells whether a row whose platform column holds name belongs to the matcher's platform.
 *
 * It does if the platform answers to that name. It also does if name is the path of a file of which
 * the platform is a calibrated copy, that is, a file with the same name inside and the same
 * hardware. The network's latency may differ, since calibration measures it. */
bool cp_platform_matches(cp_platform_matcher *matcher, const char *name);

/* Fails because a file has no row for the platform. row is its first. */
cp_status cp_refuse_other_platform(const cp_platform *platform, const cp_measurement *row,
                                   cp_error *err);

#endif
