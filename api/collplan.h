/* libcollplan predicts the fastest way to run a collective on a cluster, and how long it takes.
 *
 * Most functions answer the collplan command of the same name. They take that command's options,
 * and give the rows that it prints with --format csv. The manual's page api.md lists the options.
 *
 * Every function may be called from any number of threads at once, on the same context or
 * communicator too. None of them prints, exits or uses the network. Later versions of the library
 * keep these functions and structures as they are; they may add functions, options, statuses and,
 * at the end of a row, fields. */
#ifndef COLLPLAN_H
#define COLLPLAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Returns the version of the library, such as "0.1.0". */
const char *collplan_version(void);

typedef enum {
    COLLPLAN_OK = 0,
    COLLPLAN_FAILED = 1,      /* The system failed, as when memory is short or a write fails. */
    COLLPLAN_BAD_INPUT = 2,   /* An option or a file is wrong, or the question has no answer. */
    COLLPLAN_UNAVAILABLE = 3, /* Needed hardware or a library is missing. */
    COLLPLAN_INCOMPLETE = 4,  /* Every row was given, but some have only a reason in `note`. */
    COLLPLAN_STOPPED = 5      /* The caller's row function asked to stop. */
} collplan_status;

/* A function that does not return COLLPLAN_OK says why here. The pointer may always be NULL. */
typedef struct {
    char message[1024];
} collplan_error;

/* A context keeps the platforms that it has read. It does not notice when a platform's file
 * changes, so open a new context to read one again. */
typedef struct collplan_context collplan_context;

/* Hears a warning, on the thread whose call caused it. The message lasts until it returns. */
typedef void collplan_warning_function(void *user, const char *message);

/* warn may be NULL, which drops the warnings. */
collplan_status collplan_open(collplan_warning_function *warn, void *user,
                              collplan_context **context, collplan_error *error);

/* Close the context's communicators first. NULL is ignored. */
void collplan_close(collplan_context *context);

/* Questions that are answered with rows. */

typedef enum {
    COLLPLAN_EMPTY = 0,
    COLLPLAN_TEXT = 1,
    COLLPLAN_INTEGER = 2,
    COLLPLAN_NUMBER = 3,
    COLLPLAN_BOOL = 4
} collplan_type;

typedef struct {
    const char *key;  /* The column's name, such as "predicted_us". */
    const char *text; /* The value as the command prints it; "" if it is empty. */
    double number;    /* The same value as a number; 0 or 1 for a bool, and otherwise NaN. */
    collplan_type type;
} collplan_field;

/* Takes one row, whose fields last until it returns. It returns 0 to go on, or else stops the call.
 */
typedef int collplan_row_function(void *user, const collplan_field *fields, size_t count);

/* Returns the field of a row that has this key, or NULL. */
const collplan_field *collplan_find(const collplan_field *fields, size_t count, const char *key);

/* Each of these hands its rows to take_row, in order; NULL drops them.
 *
 * options is a list of "NAME=VALUE" that ends in NULL, such as {"platform=p5en", "nodes=16", NULL},
 * or NULL for none. A name is that of the command's long option, in which '_' may stand for '-'.
 * A switch is "NAME", "NAME=true" or "NAME=false". */
typedef collplan_status collplan_question(collplan_context *context, const char *const *options,
                                          collplan_row_function *take_row, void *user,
                                          collplan_error *error);

/* Gives a row for each built-in platform. */
collplan_question collplan_platforms;

/* Gives a row for each figure of one platform, with its source. */
collplan_question collplan_platform_figures;

/* Gives one row, with the time of one collective call. */
collplan_question collplan_predict;

/* Gives a row for each range of sizes, with the best choice there. */
collplan_question collplan_plan;

/* Gives a row for each row of a CSV file, in constant memory. */
collplan_question collplan_batch;

/* Gives a row for each token count, with an inference framework's best all-reduce. */
collplan_question collplan_tactic_allreduce;

/* Gives a row for each token count and backend of a mixture-of-experts layer. */
collplan_question collplan_tactic_moe;

/* Gives a row for each token count and backend of expert parallelism's dispatch and combine. */
collplan_question collplan_tactic_exchange;

/* Writes a tuner table, and gives a row for each collective with its expected gain. */
collplan_question collplan_table_build;

/* Gives a row for each range of sizes in a tuner table. */
collplan_question collplan_table_read;

/* Writes a tuner plugin that carries a table, and gives one row with the table's digest. */
collplan_question collplan_table_pack;

/* Compares the runs in `before` with those in `after`. The first row is the verdict, and the rows
 * of the command's other parts follow. A regression is an answer, so it gives COLLPLAN_OK. */
collplan_question collplan_compare;

/* Gives a row for each platform with a training step's time and memory, or with `search` a row for
 * each layout, fastest first. */
collplan_question collplan_step;

/* Many predictions on one communicator. */

typedef struct collplan_comm collplan_comm;

/* Takes the options of collplan_predict() that do not describe the call. */
collplan_status collplan_comm_open(collplan_context *context, const char *const *options,
                                   collplan_comm **comm, collplan_error *error);

/* NULL is ignored. */
void collplan_comm_close(collplan_comm *comm);

/* The names last as long as the library is loaded. Times are in microseconds, and are not rounded.
 */
typedef struct {
    const char *algorithm, *protocol;
    const char *basis; /* "calibrated", "extrapolated" or "datasheet" */
    double predicted_us;
    double low_us, high_us; /* This range is meant to hold nine real runs in ten. */
    int channels;
} collplan_prediction;

/* As a count of channels, this means that none is given. A count of 0 is the library's own. */
#define COLLPLAN_ANY_CHANNELS (-1)

/* Predicts one call, without allocating or locking. bytes is the size as nccl-tests counts it.
 * algorithm may be NULL for the best one, and protocol may be NULL to leave it open. */
collplan_status collplan_comm_predict(const collplan_comm *comm, const char *collective,
                                      uint64_t bytes, const char *algorithm, const char *protocol,
                                      int channels, collplan_prediction *prediction,
                                      collplan_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
