/* What every public function does on the way in and out: it reads the caller's options, hands over
 * rows, and returns a status. It is private to this folder. */
#ifndef COLLPLAN_API_PUBLIC_CALL_H
#define COLLPLAN_API_PUBLIC_CALL_H

#include "api/collplan.h"
#include "api/context.h"
#include "base/output/output.h"

/* The public handle is the context itself. */
static inline cp_context *cp_context_of(collplan_context *context)
{
    return (cp_context *)context;
}

/* An option that a function takes. A list of them ends with {0}. */
typedef struct {
    const char *name;
    enum {
        CP_ONCE,
        CP_REPEATS,
        CP_SWITCH
    } form;
} cp_accepted;

/* These are the options of a platform, and those of the rules and the job that they test. */
#define CP_PLATFORM_OPTIONS                                                                        \
    {"platform", CP_ONCE}, {"set", CP_REPEATS}, {"profile", CP_ONCE},                              \
    {                                                                                              \
        "library", CP_ONCE                                                                         \
    }
#define CP_POLICY_OPTIONS                                                                          \
    {"rules", CP_REPEATS}, {"framework", CP_ONCE}, {"dtype", CP_ONCE},                             \
    {                                                                                              \
        "trait", CP_REPEATS                                                                        \
    }
#define CP_COMM_OPTIONS                                                                            \
    CP_PLATFORM_OPTIONS, CP_POLICY_OPTIONS, {"nodes", CP_ONCE}, {"ranks", CP_ONCE},                \
        {"settings", CP_ONCE},                                                                     \
    {                                                                                              \
        "groups", CP_ONCE                                                                          \
    }

/* Reads "NAME=VALUE" strings, which the options then borrow. Whatever the outcome, the caller calls
 * cp_options_free(). */
cp_status cp_parse_options(const char *const *list, const cp_accepted *accepted,
                           cp_options *options, cp_error *err);

/* Returns the public form of a status, and copies the message of a failure if error is not NULL. */
collplan_status cp_return(cp_status status, const cp_error *err, collplan_error *error);

/* One question on its way to an answer. */
typedef struct {
    cp_context *context;
    cp_options options;
    cp_output *out;
    bool incomplete; /* set if the only failure is that some rows have no answer */
} cp_api_call;

typedef cp_status cp_answerer(cp_api_call *call, cp_error *err);

/* Does the work of a collplan_question. */
collplan_status cp_ask(cp_answerer *answer, const cp_accepted *accepted, collplan_context *context,
                       const char *const *options, collplan_row_function *take_row, void *user,
                       collplan_error *error);

#endif
