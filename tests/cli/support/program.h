/* Running the built program, and reading what it printed. Arguments are split at spaces. */
#ifndef COLLPLAN_TESTS_CLI_SUPPORT_PROGRAM_H
#define COLLPLAN_TESTS_CLI_SUPPORT_PROGRAM_H

#include <jansson.h>

#include "tests/support/support.h"

/* The text lives until the test program exits. */
typedef struct {
    int status;
    const char *out, *err;
} outcome;

/* input is the text of standard input. */
outcome run_with_input(const char *arguments, const char *input);
outcome run(const char *arguments);

/* Standard output is the given descriptor, so out is empty. */
outcome run_into(const char *arguments, int descriptor);

/* The standard output of a run that must succeed without a warning. */
const char *run_ok(const char *arguments);

/* The same with --format json, parsed. The caller calls json_decref(). */
json_t *run_json(const char *arguments);

/* The run must exit with status 2, print nothing, and give one line that holds all the parts. */
#define assert_refused(arguments, ...) check_refused(arguments, (const char *[]){__VA_ARGS__, NULL})
void check_refused(const char *arguments, const char *const *parts);

/* Members that must be there, with that type. */
const char *text_of(const json_t *object, const char *key);
double number_of(const json_t *object, const char *key);

/* The first object of an array whose member key is value. There must be one. */
const json_t *row_with(const json_t *array, const char *key, const char *value);

int count_lines(const char *text);

/* Counted from 0, without its line end. */
const char *line_of(const char *text, int index);

#endif
