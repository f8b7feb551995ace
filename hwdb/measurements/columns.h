/* Which column of a CSV file holds which field of a measurement. Private to this folder. */
#ifndef COLLPLAN_HWDB_MEASUREMENTS_COLUMNS_H
#define COLLPLAN_HWDB_MEASUREMENTS_COLUMNS_H

#include "hwdb/measurements.h"

#define CP_MAX_COLUMN_ALIASES 16

/* The required fields come first, and time_us is the last of them. */
typedef enum {
    CP_MEASURED_PLATFORM,
    CP_MEASURED_NODES,
    CP_MEASURED_RANKS,
    CP_MEASURED_COLLECTIVE,
    CP_MEASURED_BYTES,
    CP_MEASURED_TIME_US,
    CP_MEASURED_GROUPS,
    CP_MEASURED_ALGORITHM,
    CP_MEASURED_PROTOCOL,
    CP_MEASURED_CHANNELS,
    CP_MEASURED_LIBRARY,
    CP_MEASURED_PROFILE,
    CP_MEASURED_SETTINGS,
    CP_MEASURED_SOURCE,
    CP_MEASURED_FIELD_COUNT
} cp_measured_field;

extern const char *const cp_measured_field_names[CP_MEASURED_FIELD_COUNT];

/* An alias is a column that gives a field under NCCL's or nccl-tests' name for it. */
typedef struct {
    size_t of[CP_MEASURED_FIELD_COUNT]; /* the column with the field's own name, or CP_CSV_ABSENT */
    struct {
        const struct cp_column_alias *alias;
        size_t column;
    } aliases[CP_MAX_COLUMN_ALIASES];
    size_t alias_count;
} cp_measurement_columns;

/* Fills zeroed columns from the header. Fails if a column looks meant for a field that is absent.
 */
cp_status cp_measurement_columns_find(const cp_csv *csv, cp_measurement_columns *columns,
                                      cp_error *err);

/* Completes a row that has been read from the columns with the fields' own names. Fails, and names
 * the column, if an alias does not give one value or disagrees with another column. */
cp_status cp_measurement_read_aliases(cp_csv *csv, const cp_measurement_columns *columns,
                                      cp_measurement *row, cp_error *err);

#endif
