#include "hwdb/logs/job/message.h"

#include <string.h>

#include "base/dtype.h"
#include "base/units.h"

#define MARK_LENGTH (sizeof "NCCL INFO " - 1)
#define MOST_RANKS (1 << 22)

const char *cp_find_nccl_message(const char *text)
{
    for (const char *at = text; (at = strstr(at, "NCCL ")); at++)
        if (strncmp(at + 5, "INFO ", 5) == 0 || strncmp(at + 5, "WARN ", 5) == 0)
            return at;
    return NULL;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_host_name(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' ||
           c == '.' || c == '_';
}

/* Reads the number before *end if the character before it is opener, and moves *end to that. */
static bool number_before(const char *start, const char **end, char opener, int *number)
{
    const char *at = *end;
    uint64_t value = 0;

    while (at > start && is_digit(at[-1]))
        at--;
    if (at == start || at[-1] != opener || *end - at > 9 ||
        !cp_word_count((cp_word){at, (size_t)(*end - at)}, &value))
        return false;
    *end = at - 1;
    *number = (int)value;
    return true;
}

/* Reads the last "host:pid:thread [device]" between start and the mark. */
static void read_writer(const char *start, const char *mark, cp_nccl_message *message)
{
    const char *at = mark;
    int thread = 0, pid = 0;

    message->host = (cp_word){"", 0};
    message->pid = message->device = 0;
    while (at > start && *at != ']')
        at--;
    if (!number_before(start, &at, '[', &message->device))
        return;
    while (at > start && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    if (!number_before(start, &at, ':', &thread) || !number_before(start, &at, ':', &pid))
        return;

    const char *end = at;
    while (at > start && is_in_host_name(at[-1]))
        at--;
    while (at < end && (*at == '.' || *at == '-'))
        at++; /* "Loading...node0" */
    message->host = (cp_word){at, (size_t)(end - at)};
    message->pid = pid;
}

/* Whether this is the escaped end of a line, or the quote that ends a field of JSON or CSV. */
static bool ends_field(const char *at)
{
    return (at[0] == '\\' && at[1] == 'n') || (at[0] == '"' && strchr(",}", at[1]));
}

/* A log collector's JSON or CSV goes on after the text, and Ray adds a count of repeats. */
static void trim(cp_nccl_message *message)
{
    char *text = message->text, *end = strpbrk(text, "\\\""), *note = strrchr(text, '[');

    while (end && !ends_field(end))
        end = strpbrk(end + 1, "\\\"");
    message->thinned = note && strncmp(note, "[repeated ", strlen("[repeated ")) == 0;
    if (message->thinned)
        end = note;
    else if (!end)
        end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
}

bool cp_next_nccl_message(const char **rest, cp_nccl_message *message)
{
    const char *mark = *rest ? cp_find_nccl_message(*rest) : NULL;

    if (!mark)
        return false;

    const char *text = mark + MARK_LENGTH, *next = cp_find_nccl_message(text);
    read_writer(*rest, mark, message);
    message->warning = mark[5] == 'W';
    message->torn = next != NULL;
    cp_word_copy((cp_word){text, next ? (size_t)(next - text) : strlen(text)}, message->text,
                 sizeof message->text);
    trim(message);
    *rest = next ? text : NULL;
    return true;
}

/* Moves past the words up to a label, and returns the word after it, which is empty if there is
 * none.
 */
static cp_word after(const char **rest, const char *label)
{
    for (cp_word word = {*rest, 0}; **rest;) {
        const bool found = cp_word_is(word, label);

        word = (cp_word){*rest, strcspn(*rest, " ")};
        *rest += word.length + ((*rest)[word.length] != '\0');
        if (found)
            return word;
    }
    return (cp_word){"", 0};
}

bool cp_is_logged_call(const char *text)
{
    return strncmp(text + strcspn(text, ": "), ": opCount", strlen(": opCount")) == 0;
}

cp_call_reading cp_read_logged_call(const char *text, cp_logged_call *call)
{
    /* These are in the order of ncclDataType_t. */
    static const cp_dtype types[] = {CP_INT8, CP_INT8, CP_INT32, CP_INT32, CP_INT64, CP_INT64,
                                     CP_FP16, CP_FP32, CP_FP64,  CP_BF16,  CP_FP8,   CP_FP8};
    const cp_word first = {text, strcspn(text, ": ")};
    char name[32];
    uint64_t type = 0;
    cp_error unused;

    if (!cp_is_logged_call(text))
        return CP_CALL_NONE;

    const char *rest = text;
    const cp_word count = after(&rest, "count"), datatype = after(&rest, "datatype");
    const cp_word root = after(&rest, "root");

    call->comm = after(&rest, "comm");
    call->ranks = cp_count_after(rest, "[nranks=");
    if (cp_word_is(first, "Recv") || (call->ranks == 1 && strchr(rest, ']')))
        return CP_CALL_IDLE;
    cp_word_copy(cp_word_is(first, "Send") ? (cp_word){"sendrecv", 8} : first, name, sizeof name);
    if (cp_parse_collective(name, &call->collective, &unused) != CP_OK || call->ranks < 2 ||
        call->ranks > MOST_RANKS || !strstr(rest, "] stream") ||
        !cp_word_count(count, &call->bytes) || !cp_word_count(datatype, &type) ||
        type >= CP_COUNT(types))
        return CP_CALL_UNREADABLE;

    const bool per_rank = call->collective == CP_ALLGATHER ||
                          call->collective == CP_REDUCESCATTER || call->collective == CP_ALLTOALL;
    const uint64_t scale =
        (uint64_t)cp_dtypes[types[type]].bytes * (per_rank ? (uint64_t)call->ranks : 1);
    if (call->bytes > CP_MAX_SIZE / scale)
        return CP_CALL_UNREADABLE;
    call->bytes *= scale;
    call->peer = cp_count_after(root.text, "");
    return CP_CALL_READ;
}
