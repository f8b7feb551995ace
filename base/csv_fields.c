#include "base/csv_fields.h"

#include <string.h>
#include <sys/stat.h>

#include "base/names.h"

bool cp_csv_file_has(const char *path, const char *const *names, size_t count)
{
    struct stat about;
    cp_csv *csv = NULL;
    cp_error ignored;

    if (strcmp(path, "-") == 0 || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        cp_csv_open(path, names, count, &csv, &ignored) != CP_OK)
        return false;
    cp_csv_close(csv);
    return true;
}

bool cp_column_misspells(const char *column, const char *name)
{
    return strcmp(name, "time_us") != 0 && cp_name_resembles(column, name);
}

cp_status cp_csv_find_all(const cp_csv *csv, const char *const *names, size_t count,
                          cp_column_guess *stands_for, size_t *columns, cp_error *err)
{
    bool known[CP_CSV_MAX_COLUMNS] = {false};

    for (size_t i = 0; i < count; i++) {
        columns[i] = cp_csv_find(csv, names[i]);
        if (columns[i] != CP_CSV_ABSENT)
            known[columns[i]] = true;
    }
    for (size_t column = 0; column < cp_csv_column_count(csv); column++) {
        const char *name = cp_csv_column_name(csv, column);

        for (size_t i = 0; i < count && !known[column]; i++)
            if (columns[i] == CP_CSV_ABSENT && stands_for(name, names[i]))
                return cp_fail(err, CP_ERR_INPUT,
                               "%s:%zu: unknown column '%.40s'; did you mean '%s'?",
                               cp_csv_file(csv), cp_csv_line(csv), name, names[i]);
    }
    return CP_OK;
}

cp_status cp_csv_time(cp_csv *csv, size_t column, double *us, cp_error *err)
{
    if (cp_csv_number(csv, column, us, err) != CP_OK)
        return CP_ERR_INPUT;
    if (*us >= 0.001 && *us <= 1e12)
        return CP_OK;
    cp_error_set(err, "expected 0.001 to 10^12 microseconds, got '%.40s'",
                 cp_csv_cell(csv, column));
    return cp_csv_fail_at(csv, column, err);
}
