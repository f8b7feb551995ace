#include "api/public/call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define MOST_OPTIONS 32 /* that one function takes */

static void explain_missing(const void *caller, const char *name, cp_error *err)
{
    (void)caller;
    cp_error_set(err, "the option '%s' is required", name);
}

static const cp_option_style style = {
    .prefix = "", .platform = "the option 'platform'", .set = "set", .missing = explain_missing};

static cp_status find_option(const char *text, const cp_accepted *accepted,
                             const cp_accepted **found, cp_error *err)
{
    const cp_phrase name = cp_phrase_of("%.*s", (int)strcspn(text, "="), text);
    const char *names[MOST_OPTIONS];
    size_t count = 0, index = 0;

    for (; count < MOST_OPTIONS && accepted[count].name; count++)
        names[count] = accepted[count].name;
    if (count == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected no options, got '%.40s'", name.text);
    if (cp_parse_name(name.text, "option", names, count, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    *found = &accepted[index];
    return CP_OK;
}

/* Adds one option, unless it is a switch that is off. */
static cp_status parse_option(const char *text, const cp_accepted *accepted, cp_options *options,
                              cp_error *err)
{
    const char *equals = strchr(text, '=');
    const cp_accepted *option = NULL;
    bool on = true;

    if (find_option(text, accepted, &option, err) != CP_OK)
        return CP_ERR_INPUT;
    if (option->form != CP_REPEATS && cp_option_given(options, option->name))
        return cp_fail(err, CP_ERR_INPUT, "the option '%s' was given twice", option->name);
    if (option->form != CP_SWITCH && (!equals || !equals[1]))
        return cp_fail(err, CP_ERR_INPUT, "the option '%s' needs a value", option->name);
    if (option->form == CP_SWITCH && equals && cp_parse_bool(equals + 1, &on, err) != CP_OK)
        return cp_option_blame(options, option->name, CP_ERR_INPUT, err);
    if (on)
        cp_options_add(options, option->name, option->form == CP_SWITCH ? "" : equals + 1);
    return CP_OK;
}

cp_status cp_parse_options(const char *const *list, const cp_accepted *accepted,
                           cp_options *options, cp_error *err)
{
    size_t count = 0;

    while (list && list[count])
        count++;

    cp_status status = cp_options_init(options, count, &style, NULL, err);
    for (size_t i = 0; status == CP_OK && i < count; i++)
        status = parse_option(list[i], accepted, options, err);
    return status;
}

collplan_status cp_return(cp_status status, const cp_error *err, collplan_error *error)
{
    static const collplan_status statuses[] = {[CP_OK] = COLLPLAN_OK,
                                               [CP_ERR_FAILED] = COLLPLAN_FAILED,
                                               [CP_ERR_INPUT] = COLLPLAN_BAD_INPUT,
                                               [CP_ERR_UNAVAILABLE] = COLLPLAN_UNAVAILABLE};

    if (status != CP_OK && error)
        (void)snprintf(error->message, sizeof error->message, "%s", err->message);
    return statuses[status];
}

/* The caller's row function, and room for the row that it is given. */
typedef struct {
    collplan_row_function *take_row;
    void *user;
    collplan_field *fields;
    cp_text *texts;
    size_t field_capacity, text_capacity;
    bool stopped;
} receiver;

static collplan_type type_of(const cp_cell *cell)
{
    switch (cell->kind) {
    case CP_CELL_EMPTY:
        return COLLPLAN_EMPTY;
    case CP_CELL_TEXT:
        return COLLPLAN_TEXT;
    case CP_CELL_NUMERAL:
        if (!cp_is_plain_number(cell->text))
            return COLLPLAN_TEXT;
        return strpbrk(cell->text, ".eE") ? COLLPLAN_NUMBER : COLLPLAN_INTEGER;
    case CP_CELL_BOOL:
        return COLLPLAN_BOOL;
    case CP_CELL_INTEGER:
    case CP_CELL_SIZE:
        return COLLPLAN_INTEGER;
    default:
        return COLLPLAN_NUMBER;
    }
}

/* The number is read back from the text, so that it is the command's figure to the last digit. */
static collplan_field field_of(const char *key, const cp_cell *cell, cp_text *scratch)
{
    collplan_field field = {key, cp_cell_for_scripts(cell, scratch), NAN, type_of(cell)};
    cp_error unused; /* a numeral beyond the range of a double stays NaN */

    if (field.type == COLLPLAN_BOOL)
        field.number = cell->integer != 0;
    else if (field.type == COLLPLAN_INTEGER || field.type == COLLPLAN_NUMBER)
        (void)cp_parse_number(field.text, &field.number, &unused);
    return field;
}

static bool hand_over(void *context, const cp_column *columns, const cp_cell *cells, size_t count)
{
    receiver *r = context;
    size_t given = 0;

    if (!r->take_row)
        return true;
    if (!CP_RESERVE(r->fields, r->field_capacity, count) ||
        !CP_RESERVE(r->texts, r->text_capacity, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (columns[i].key)
            r->fields[given++] = field_of(columns[i].key, &cells[i], &r->texts[i]);
    r->stopped = r->take_row(r->user, r->fields, given) != 0;
    return !r->stopped;
}

collplan_status cp_ask(cp_answerer *answer, const cp_accepted *accepted, collplan_context *context,
                       const char *const *options, collplan_row_function *take_row, void *user,
                       collplan_error *error)
{
    receiver r = {.take_row = take_row, .user = user};
    cp_api_call call = {.context = cp_context_of(context)};
    cp_error err;
    cp_status status = cp_parse_options(options, accepted, &call.options, &err);

    if (status == CP_OK && !context)
        status = cp_fail(&err, CP_ERR_INPUT, "expected a context, got NULL");
    if (status == CP_OK)
        status = cp_output_open_callback(hand_over, &r, &call.out, &err);
    if (status == CP_OK) {
        cp_error unused;

        status = answer(&call, &err);
        if (cp_output_close(call.out, &unused) != CP_OK) {
            status = cp_fail(&err, CP_ERR_FAILED, "%s",
                             r.stopped ? "stopped by the row function" : "out of memory");
            call.incomplete = false;
        }
    }
    cp_options_free(&call.options);
    free(r.fields);
    free(r.texts);

    const collplan_status result = cp_return(status, &err, error);
    if (r.stopped)
        return COLLPLAN_STOPPED;
    return call.incomplete ? COLLPLAN_INCOMPLETE : result;
}

const collplan_field *collplan_find(const collplan_field *fields, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(fields[i].key, key) == 0)
            return &fields[i];
    return NULL;
}
