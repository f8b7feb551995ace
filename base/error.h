/* Errors that carry one message for the user. Library code returns them; only cli/ prints. */
#ifndef COLLPLAN_BASE_ERROR_H
#define COLLPLAN_BASE_ERROR_H

#include <stddef.h>

#define CP_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define CP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Orders two values as strcmp() orders strings. */
#define CP_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum {
    CP_OK,
    CP_ERR_FAILED,     /* a check, a run or the system (memory, a write) failed */
    CP_ERR_INPUT,      /* bad usage or input */
    CP_ERR_UNAVAILABLE /* needed hardware or a library is missing */
} cp_status;

typedef struct {
    char message[1024];
} cp_error;

/* Writes the message into err, cut to fit, with control characters replaced by '?'. */
void cp_error_set(cp_error *err, const char *format, ...) CP_PRINTF(2, 3);

/* Puts a location such as "a.yaml:3: network.nics" and ": " before the message in err. */
void cp_error_locate(cp_error *err, const char *format, ...) CP_PRINTF(2, 3);

/* Library code hands its warnings to the caller through this. If warn is NULL, they are
 * dropped. */
typedef struct {
    void (*warn)(void *context, const char *message);
    void *context;
} cp_warnings;

/* Makes a message as cp_error_set() does, and hands it over. */
void cp_warn(const cp_warnings *warnings, const char *format, ...) CP_PRINTF(2, 3);

/* cp_errno_reason() gives the system's words for an errno value. Unlike strerror(), it may be
 * called from any thread. */
typedef struct {
    char text[128];
} cp_reason;

cp_reason cp_errno_reason(int number);

/* These yield a status. They are macros so that static analysers can see that. */
#define cp_fail(err, status, ...) (cp_error_set(err, __VA_ARGS__), (status))
#define cp_fail_at(err, status, ...) (cp_error_locate(err, __VA_ARGS__), (status))
#define cp_out_of_memory(err) cp_fail(err, CP_ERR_FAILED, "out of memory")

#endif
