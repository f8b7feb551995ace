/* Loads a file of measurement CSV by its path. */
#ifndef COLLPLAN_TESTS_SUPPORT_MEASUREMENTS_H
#define COLLPLAN_TESTS_SUPPORT_MEASUREMENTS_H

#include "hwdb/measurements.h"

static inline cp_status cp_measurement_load(const char *path, cp_measurement_set *set,
                                            cp_error *err)
{
    cp_lines *lines = NULL;
    cp_status status = cp_lines_open(path, CP_CSV_MAX_ROW, &lines, err);

    if (status == CP_OK)
        status = cp_measurement_load_lines(lines, set, err);
    cp_lines_close(lines);
    return status;
}

#endif
