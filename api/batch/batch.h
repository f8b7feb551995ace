/* The one batch loop: a row out for each row of a CSV file, in constant memory.
 *
 * A row that cannot be answered keeps its place, with the reason in its note. A new kind of
 * prediction adds a cp_batch_kind, and no loop of its own. */
#ifndef COLLPLAN_API_BATCH_BATCH_H
#define COLLPLAN_API_BATCH_BATCH_H

#include "api/context.h"
#include "api/request.h"
#include "base/output/output.h"
#include "model/score/groups.h"

/* What the loop tells a kind of batch. It lasts as long as the batch. */
typedef struct {
    cp_context *context;
    const cp_options *options;
    const cp_policy *policy;
    const char *path; /* may be "-" */
} cp_batch_request;

/* How an input cell is repeated in the output. */
typedef enum {
    CP_ECHO_TEXT,
    CP_ECHO_NUMERAL,
    CP_ECHO_AS_WRITTEN /* as a numeral if it is a plain number, and otherwise as text */
} cp_echo;

/* What a kind of batch does with its rows. Each function is given state_size bytes of its own,
 * which start zeroed. */
typedef struct {
    size_t state_size;

    /* Reads the header, and gives the CSV that the rows will come from. */
    cp_status (*open)(void *state, const cp_batch_request *request, cp_csv **csv, cp_error *err);
    /* Reads the next row, and answers it in cells, which start empty and need last only until the
     * next call. A row without an answer is CP_ROW_BAD. */
    cp_row_status (*next)(void *state, cp_cell *cells, cp_error *err);
    /* Sets the last answer beside the time that its row gave. It is NULL if rows give none, and
     * a row whose time is 0 is not scored. */
    cp_scored_row (*score)(const void *state);
    const char *group_title; /* what the scored groups are */
    /* This is called even if opening failed. */
    void (*close)(void *state);

    /* The columns of those cells, of which one is `note`. */
    const cp_column *columns;
    size_t column_count;

    /* If this is set, the input's other columns come first in the output. If it is NULL, the answer
     * is the whole row, and a row without one repeats the input's cells of the same names. */
    cp_echo (*echo)(const char *column);
    bool needs_rows; /* a file without rows is an error */
    bool trainers;   /* the framework may be one that only trains */
} cp_batch_kind;

/* These answer the measurement format (or a file of tactics in its columns), all-reduce calls of
 * inference frameworks, and MoE layers. */
extern const cp_batch_kind cp_collective_batch, cp_tactic_batch, cp_moe_batch;

/* These answer training steps, and the exchanges of expert parallelism. */
extern const cp_batch_kind cp_step_batch, cp_exchange_batch;

typedef struct cp_batch cp_batch;

/* Reads the rules, and the file that the option `batch` names as far as its header. On CP_OK the
 * caller calls cp_batch_close(). The batch borrows the options. */
cp_status cp_batch_open(cp_context *context, const cp_options *options, const cp_batch_kind *kind,
                        cp_batch **batch, cp_error *err);
void cp_batch_close(cp_batch *batch);

/* Writes every row to out, and stops early only if the input or the output fails. It fails too if
 * any row had no answer, and only then sets *incomplete. */
cp_status cp_batch_run(cp_batch *batch, cp_output *out, bool *incomplete, cp_error *err);

/* Collects each row's prediction and measured time, for a kind that can be scored. A row without an
 * answer is a failure here too. Whatever the outcome, the caller frees scored->items. */
cp_status cp_batch_collect(cp_batch *batch, cp_scored_rows *scored, cp_error *err);

#endif
