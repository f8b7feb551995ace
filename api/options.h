/* The options of one request, by name, and typed access to them. The command line and the C API
 * both ask their questions in this form, so that they are read by the same code. */
#ifndef COLLPLAN_API_OPTIONS_H
#define COLLPLAN_API_OPTIONS_H

#include <stdint.h>

#include "base/phrase.h"
#include "base/units.h"
#include "hwdb/platform.h"

typedef struct {
    const char *name;
    const char *value; /* "" for a switch */
} cp_option;

/* How the caller's users write options, which is how messages name them. */
typedef struct {
    const char *prefix;   /* goes before a name */
    const char *platform; /* the option that gives a platform, as it is called in a sentence */
    const char *set;      /* the origin of overrides */

    /* Writes the message for a required option that is missing. caller is that of cp_options. */
    void (*missing)(const void *caller, const char *name, cp_error *err);
} cp_option_style;

/* The options borrow their names, their values and their style. */
typedef struct {
    cp_option *items;
    size_t count;
    cp_overrides overrides; /* the values of `set` */
    const cp_option_style *style;
    const void *caller;
} cp_options;

/* Makes room for so many options, which cp_options_add() then appends. Whatever the outcome, the
 * caller calls cp_options_free(), which also accepts zeroed options. */
cp_status cp_options_init(cp_options *options, size_t most, const cp_option_style *style,
                          const void *caller, cp_error *err);
void cp_options_add(cp_options *options, const char *name, const char *value);
void cp_options_free(cp_options *options);

/* Returns the option's value, or NULL if it was not given. */
const char *cp_option_text(const cp_options *options, const char *name);
bool cp_option_given(const cp_options *options, const char *name);

/* Returns the values of an option that repeats, in order, and then NULL. */
const char *cp_option_text_at(const cp_options *options, const char *name, size_t index);

/* Returns the option's name as its user would write it. */
cp_text cp_option_name(const cp_options *options, const char *name);

/* Fails unless the option was given. */
cp_status cp_option_require(const cp_options *options, const char *name, cp_error *err);

/* Returns status, having put the option's name before the message if it is a failure. */
cp_status cp_option_blame(const cp_options *options, const char *name, cp_status status,
                          cp_error *err);

/* These leave the output as it is if the option was not given. */
cp_status cp_option_int(const cp_options *options, const char *name, int min, int max, int *value,
                        cp_error *err);
cp_status cp_option_size(const cp_options *options, const char *name, uint64_t *bytes,
                         cp_error *err);

/* Reads at most capacity counts from 1 to max, between commas, from the option or else from usual.
 */
cp_status cp_option_counts(const cp_options *options, const char *name, const char *usual, int max,
                           int *counts, size_t capacity, size_t *count, cp_error *err);

#endif
