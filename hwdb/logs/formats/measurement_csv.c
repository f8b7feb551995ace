/* Measurement CSV, as one of the formats that may be given in place of a log. */
#include <string.h>

#include "hwdb/logs/formats/format.h"

/* A title may stand above the header. */
static bool opens(const char *line, bool first)
{
    (void)first;
    return cp_is_measurement_header(line);
}

static cp_status read_csv(cp_lines *lines, const cp_log_file *file, cp_error *err)
{
    cp_measurement_set *set = &file->logs->rows;
    const cp_platform *platform = file->options->platform;
    const size_t before = set->count;
    cp_status status = cp_measurement_load_lines(lines, set, err);

    for (size_t i = before; status == CP_OK && platform && i < set->count; i++)
        if (strcmp(set->rows[i].platform, CP_UNKNOWN_PLATFORM) == 0)
            set->rows[i].platform = platform->name;
    for (size_t i = before; status == CP_OK && file->options->settings && i < set->count; i++)
        status = cp_measurement_complete_settings(set, &set->rows[i], file->options->settings, err);
    return status;
}

const cp_log_format cp_measurement_csv_format = {
    .name = "measurement CSV",
    .document = {opens, read_csv},
};
