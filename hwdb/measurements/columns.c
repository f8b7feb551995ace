#include "hwdb/measurements/columns.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

const char *const cp_measured_field_names[CP_MEASURED_FIELD_COUNT] = {
    "platform",  "nodes",    "ranks",    "collective", "bytes",   "time_us",  "groups",
    "algorithm", "protocol", "channels", "library",    "profile", "settings", "source"};

typedef struct cp_column_alias {
    const char *name;
    cp_measured_field field;
    bool lower_bound; /* it gives the fewest channels, which a row cannot express */
} alias;

/* Lower bounds come last, since they are checked against what the others give. nccl_algorithm and
 * its like are no aliases: `collplan plan` prints NCCL's own pick under those names. */
static const alias aliases[] = {
    {"NCCL_ALGO", CP_MEASURED_ALGORITHM, false},
    {"algo", CP_MEASURED_ALGORITHM, false},
    {"alg", CP_MEASURED_ALGORITHM, false},
    {"NCCL_PROTO", CP_MEASURED_PROTOCOL, false},
    {"proto", CP_MEASURED_PROTOCOL, false},
    {"NCCL_MAX_NCHANNELS", CP_MEASURED_CHANNELS, false},
    {"NCCL_MAX_CTAS", CP_MEASURED_CHANNELS, false},
    {"NCCL_NCHANNELS", CP_MEASURED_CHANNELS, false},
    {"nchannels", CP_MEASURED_CHANNELS, false},
    {"#channels", CP_MEASURED_CHANNELS, false},
    {"num_channels", CP_MEASURED_CHANNELS, false},
    {"max_nchannels", CP_MEASURED_CHANNELS, false},
    {"NCCL_MIN_NCHANNELS", CP_MEASURED_CHANNELS, true},
    {"NCCL_MIN_CTAS", CP_MEASURED_CHANNELS, true},
    {"min_nchannels", CP_MEASURED_CHANNELS, true},
};

_Static_assert(CP_COUNT(aliases) <= CP_MAX_COLUMN_ALIASES, "a header may have every alias");

static bool is_variable(const alias *a)
{
    return strncmp(a->name, "NCCL_", strlen("NCCL_")) == 0;
}

bool cp_is_column_alias(const char *name)
{
    for (const alias *a = aliases; a < aliases + CP_COUNT(aliases); a++)
        if (cp_name_equal(name, a->name))
            return true;
    return false;
}

/* Whether a column's name is a misspelling of the field's, or is like "env.NCCL_ALGO". */
static bool looks_meant_for(const char *name, cp_measured_field field)
{
    if (cp_is_column_alias(name))
        return false;
    for (const alias *a = aliases; a < aliases + CP_COUNT(aliases); a++) {
        const char *found = a->field == field && is_variable(a) ? strstr(name, a->name) : NULL;

        if (found && strspn(found + strlen(a->name), LETTERS "_") == 0)
            return true;
    }
    return cp_name_resembles(name, cp_measured_field_names[field]);
}

/* With "algoritm" taken for a column of the user's own, every row would quietly mean `default`. */
static cp_status refuse_misspellings(const cp_csv *csv, const cp_measurement_columns *columns,
                                     cp_error *err)
{
    for (cp_measured_field field = CP_MEASURED_GROUPS; field < CP_MEASURED_SOURCE; field++) {
        if (columns->of[field] != CP_CSV_ABSENT)
            continue;
        for (size_t i = 0; i < cp_csv_column_count(csv); i++) {
            if (looks_meant_for(cp_csv_column_name(csv, i), field)) {
                cp_error_set(err, "unknown column; did you mean '%s'? If not, rename it",
                             cp_measured_field_names[field]);
                return cp_csv_fail_at(csv, i, err);
            }
        }
    }
    return CP_OK;
}

cp_status cp_measurement_columns_find(const cp_csv *csv, cp_measurement_columns *columns,
                                      cp_error *err)
{
    for (size_t i = 0; i < CP_MEASURED_FIELD_COUNT; i++)
        columns->of[i] = cp_csv_find(csv, cp_measured_field_names[i]);
    if (columns->of[CP_MEASURED_ALGORITHM] == CP_CSV_ABSENT)
        columns->of[CP_MEASURED_ALGORITHM] = cp_csv_find(csv, "tactic");
    for (const alias *a = aliases; a < aliases + CP_COUNT(aliases); a++) {
        const size_t column = cp_csv_find(csv, a->name);

        if (column == CP_CSV_ABSENT)
            continue;
        columns->aliases[columns->alias_count].alias = a;
        columns->aliases[columns->alias_count++].column = column;
    }
    return refuse_misspellings(csv, columns, err);
}

/* In the functions below, earlier is the column that has already given the field in this row. Its
 * cell is empty if none has. */

static cp_status refuse_conflict(const cp_csv *csv, size_t column, size_t earlier, cp_error *err)
{
    cp_error_set(err, "'%.80s' disagrees with '%.80s' in the column '%.80s'; keep the one that ran",
                 cp_csv_cell(csv, column), cp_csv_cell(csv, earlier),
                 cp_csv_column_name(csv, earlier));
    return cp_csv_fail_at(csv, column, err);
}

/* NCCL's variables also take lists, such as "Ring,Tree" or "^LL", among which NCCL then chooses. */
static cp_status read_name(const cp_csv *csv, const alias *a, size_t column, size_t earlier,
                           const char **name, cp_error *err)
{
    const char *text = cp_csv_cell(csv, column);

    if (strspn(text, LETTERS) == 0 || text[strspn(text, LETTERS "0123456789_- ")]) {
        cp_error_set(err,
                     "'%.80s' does not name one %s; give the one that ran, or leave the cell empty "
                     "for the default",
                     text, cp_measured_field_names[a->field]);
        return cp_csv_fail_at(csv, column, err);
    }
    if (*cp_csv_cell(csv, earlier) && !cp_name_equal(text, *name))
        return refuse_conflict(csv, column, earlier, err);
    *name = text;
    return CP_OK;
}

static cp_status read_channels(cp_csv *csv, const alias *a, size_t column, size_t earlier,
                               int *channels, cp_error *err)
{
    int count = 0;

    if (cp_csv_int(csv, column, 0, CP_MAX_CHANNELS, &count, err) != CP_OK)
        return CP_ERR_INPUT;
    if (a->lower_bound && (count <= 1 || count <= *channels))
        return CP_OK;
    if (*cp_csv_cell(csv, earlier) && count != *channels)
        return refuse_conflict(csv, column, earlier, err);
    if (a->lower_bound) {
        cp_error_set(err,
                     "a minimum of %d does not say how many channels ran; give that in a column "
                     "'channels'",
                     count);
        return cp_csv_fail_at(csv, column, err);
    }
    *channels = count;
    return CP_OK;
}

cp_status cp_measurement_read_aliases(cp_csv *csv, const cp_measurement_columns *columns,
                                      cp_measurement *row, cp_error *err)
{
    /* NCCL_ALGO and NCCL_PROTO have no effect on these, which NCCL does not tune. */
    const bool sends = row->collective == CP_ALLTOALL || row->collective == CP_SENDRECV;
    size_t given_by[CP_MEASURED_FIELD_COUNT];
    cp_status status = CP_OK;

    memcpy(given_by, columns->of, sizeof given_by);
    for (size_t i = 0; i < columns->alias_count && status == CP_OK; i++) {
        const alias *a = columns->aliases[i].alias;
        const size_t column = columns->aliases[i].column;
        const char **name = a->field == CP_MEASURED_ALGORITHM ? &row->algorithm : &row->protocol;

        if (!*cp_csv_cell(csv, column))
            continue;
        if (a->field == CP_MEASURED_CHANNELS)
            status = read_channels(csv, a, column, given_by[a->field], &row->channels, err);
        else if (sends && is_variable(a))
            continue;
        else
            status = read_name(csv, a, column, given_by[a->field], name, err);
        if (!a->lower_bound)
            given_by[a->field] = column;
    }
    return status;
}

bool cp_is_measurement_header(const char *line)
{
    size_t found = 0;

    if (line[0] == '#' && !strchr(",;\t", line[1]))
        return false;
    while (*line) {
        char name[16] = "";

        line += strspn(line, ",;|\t\" ");

        const size_t length = strcspn(line, ",;|\t\"");
        if (length < sizeof name)
            memcpy(name, line, length);
        for (size_t f = 0; f <= CP_MEASURED_TIME_US; f++)
            found += cp_name_equal(name, cp_measured_field_names[f]);
        line += length;
    }
    return found >= 2;
}
