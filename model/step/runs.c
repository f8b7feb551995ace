#include "model/step/runs.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/csv_fields.h"
#include "base/file.h"
#include "base/units.h"

#define MAX_STEP_MS 1e9
#define MAX_MEMORY_GIB 1e6

/* Every file has the columns before STEP_MS. Those from DTYPE on set a key of the layout. */
enum {
    ACCELERATORS,
    MODEL,
    SEQUENCE,
    BATCH,
    STEP_MS,
    MEMORY_GIB,
    PLATFORM,
    STACK,
    MODEL_SET,
    DTYPE
};

static const char *const names[CP_STEP_COLUMN_COUNT] = {
    "accelerators", "model", "sequence",    "batch", "step_ms",   "memory_gib", "platform", "stack",
    "model_set",    "dtype", "micro_batch", "tp",    "pp",        "cp",         "vp",       "ep",
    "dp",           "fsdp",  "sharding",    "hsdp",  "recompute", "exchange",   "precision"};

/* A degree's name is too short to be misspelt, but "tp_size" is one too. */
static bool stands_for(const char *name, const char *known)
{
    char longer[CP_NAME_SIZE];

    (void)snprintf(longer, sizeof longer, "%s_size", known);
    if (known == names[MODEL_SET])
        return false; /* Columns such as model_size are the user's own. */
    return cp_name_equal(name, longer) || (strlen(known) > 4 && cp_name_resembles(name, known));
}

/* A question does not need the measured columns. */
static bool stands_for_setting(const char *name, const char *known)
{
    return known != names[STEP_MS] && known != names[MEMORY_GIB] && stands_for(name, known);
}

cp_status cp_step_reader_open(const char *path, cp_read_mode mode, cp_step_reader *reader,
                              cp_error *err)
{
    memset(reader, 0, sizeof *reader);

    cp_status status = cp_csv_open(path, names, STEP_MS, &reader->csv, err);
    if (status != CP_OK)
        return status;
    status = cp_csv_find_all(reader->csv, names, CP_STEP_COLUMN_COUNT,
                             mode == CP_READ_QUESTIONS ? stands_for_setting : stands_for,
                             reader->columns, err);
    if (mode == CP_READ_QUESTIONS)
        reader->columns[STEP_MS] = reader->columns[MEMORY_GIB] = CP_CSV_ABSENT;
    if (status != CP_OK) {
        cp_csv_close(reader->csv);
        reader->csv = NULL;
    }
    return status;
}

bool cp_is_step_file(const char *path)
{
    return cp_csv_file_has(path, &names[STEP_MS], 1) ||
           cp_csv_file_has(path, &names[MEMORY_GIB], 1);
}

static const char *cell(const cp_step_reader *reader, size_t column)
{
    return cp_csv_cell(reader->csv, reader->columns[column]);
}

/* A file that is not where its name says is sought beside the CSV, and in a folder there. */
static const char *locate(const cp_step_reader *reader, const char *name, const char *folder,
                          char path[PATH_MAX])
{
    const char *file = cp_csv_file(reader->csv);
    const char *const folders[] = {"", folder};

    if (!strpbrk(name, "./") || access(name, F_OK) == 0)
        return name;
    for (size_t i = 0; i < CP_COUNT(folders); i++)
        if (snprintf(path, PATH_MAX, "%.*s%s%s", cp_folder_length(file), file, folders[i], name) <
                PATH_MAX &&
            access(path, F_OK) == 0)
            return path;
    return name;
}

static cp_status read_model(cp_step_reader *reader, cp_error *err)
{
    const char *name = cell(reader, MODEL), *set = cell(reader, MODEL_SET);
    const cp_model_request request = {.set = *set ? set : NULL, .setter = "a column model_set"};
    char path[PATH_MAX];

    if (!*name || strcmp(name, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a model's name, or the path of its config.json");
    if (strcmp(name, reader->model_name) == 0 && strcmp(set, reader->model_set) == 0)
        return CP_OK;
    reader->model_name[0] = '\0';
    if (cp_transformer_read(locate(reader, name, "models/", path), &request, &reader->model, err) ||
        cp_recipe_check_model(&reader->model, err))
        return CP_ERR_INPUT;
    (void)snprintf(reader->model_name, PATH_MAX, "%s", name);
    (void)snprintf(reader->model_set, sizeof reader->model_set, "%s", set);
    return CP_OK;
}

static cp_status read_stack(cp_step_reader *reader, cp_error *err)
{
    const char *name = cell(reader, STACK);

    if (strcmp(name, reader->stack_name) == 0)
        return CP_OK;
    if (cp_stack_parse(name, &reader->stack, err) != CP_OK)
        return CP_ERR_INPUT;
    (void)snprintf(reader->stack_name, CP_NAME_SIZE, "%s", name);
    return CP_OK;
}

/* A count is read as a cell first, since spreadsheets write 8 as "8.0". */
static cp_status read_key(cp_step_reader *reader, size_t column, cp_recipe *recipe, cp_error *err)
{
    const char *text = cell(reader, column);
    const char *key = column == DTYPE ? "precision" : names[column];
    cp_text plain;
    int count = 0;

    if (!*text)
        return CP_OK;
    if (!text[strspn(text, "0123456789., ")]) {
        if (cp_csv_int(reader->csv, reader->columns[column], 1, INT_MAX, &count, err) != CP_OK)
            return CP_ERR_INPUT;
        (void)snprintf(plain.text, sizeof plain.text, "%d", count);
    }
    if (cp_recipe_set(recipe, key, count ? plain.text : text, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns[column], err);
    return CP_OK;
}

static cp_status read_measured(cp_step_reader *reader, size_t column, double most, double unit,
                               double *value, cp_error *err)
{
    *value = 0;
    if (!*cell(reader, column))
        return CP_OK;
    if (cp_csv_number(reader->csv, reader->columns[column], value, err) != CP_OK)
        return CP_ERR_INPUT;
    if (*value <= 0 || *value > most) {
        cp_error_set(err, "expected a number above 0 and at most %.0f, found '%.40s'", most,
                     cell(reader, column));
        return cp_csv_fail_at(reader->csv, reader->columns[column], err);
    }
    *value *= unit;
    return CP_OK;
}

static cp_status read_row(cp_step_reader *reader, cp_step_run *run, cp_error *err)
{
    const size_t *at = reader->columns;
    cp_recipe *r = &run->recipe;
    cp_csv *csv = reader->csv;

    *r = cp_recipe_default();
    run->platform = locate(reader, cell(reader, PLATFORM), "platforms/", reader->platform);
    if (cp_csv_int(csv, at[ACCELERATORS], 1, CP_MAX_DEGREE, &run->accelerators, err) ||
        cp_csv_int(csv, at[SEQUENCE], 1, CP_MAX_SEQUENCE, &r->sequence, err) ||
        cp_csv_int(csv, at[BATCH], 1, CP_MAX_DEGREE, &r->batch, err) ||
        read_measured(reader, STEP_MS, MAX_STEP_MS, 1e3, &run->us, err) ||
        read_measured(reader, MEMORY_GIB, MAX_MEMORY_GIB, (double)CP_GIB, &run->memory_bytes, err))
        return CP_ERR_INPUT;
    for (size_t column = DTYPE; column < CP_STEP_COLUMN_COUNT; column++)
        if (read_key(reader, column, r, err) != CP_OK)
            return CP_ERR_INPUT;
    if (read_model(reader, err) != CP_OK)
        return cp_csv_fail_at(csv, at[MODEL], err);
    if (read_stack(reader, err) != CP_OK)
        return cp_csv_fail_at(csv, at[STACK], err);
    r->model = reader->model;
    r->stack = reader->stack;
    return CP_OK;
}

cp_row_status cp_step_reader_next(cp_step_reader *reader, cp_step_run *run, cp_error *err)
{
    const cp_row_status read = cp_csv_next(reader->csv, err);

    if (read != CP_ROW_OK)
        return read;
    return read_row(reader, run, err) == CP_OK ? CP_ROW_OK : CP_ROW_BAD;
}
