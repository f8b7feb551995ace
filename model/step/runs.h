/* Reads CSV whose rows each describe a training run: its platform, model, batch and layout, and
 * perhaps its measured step. docs/reference/step-model.md has the columns. */
#ifndef COLLPLAN_MODEL_STEP_RUNS_H
#define COLLPLAN_MODEL_STEP_RUNS_H

#include <limits.h>

#include "base/csv.h"
#include "model/step/recipe.h"

#define CP_STEP_COLUMN_COUNT 23

typedef struct {
    const char *platform; /* a name or a path, or ""; it lasts until the next row */
    int accelerators;
    cp_recipe recipe;
    double us, memory_bytes; /* as measured; 0 if the row does not say */
} cp_step_run;

/* It keeps the last row's model and stack, which the next row mostly repeats. */
typedef struct {
    cp_csv *csv;
    size_t columns[CP_STEP_COLUMN_COUNT];
    char platform[PATH_MAX], model_name[PATH_MAX], stack_name[CP_NAME_SIZE];
    char model_set[CP_TEXT_SIZE];
    cp_transformer model;
    cp_stack stack;
} cp_step_reader;

/* On CP_OK the caller closes reader->csv. path may be "-". Questions pass over the measured
 * columns, whatever those hold. */
cp_status cp_step_reader_open(const char *path, cp_read_mode mode, cp_step_reader *reader,
                              cp_error *err);
cp_row_status cp_step_reader_next(cp_step_reader *reader, cp_step_run *run, cp_error *err);

/* Whether path is a regular file with a column of measured steps or of their memory. */
bool cp_is_step_file(const char *path);

#endif
