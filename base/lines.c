#include "base/lines.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/units.h"

enum {
    BLOCK = 32768,
    DECODED_BLOCK = BLOCK / 2 * 3, /* two bytes of UTF-16 make at most three of UTF-8 */
    SIGNATURE = 4                  /* bytes that tell what kind of file it is */
};

struct cp_lines {
    char *name;
    int descriptor;     /* or -1, if the bytes are in memory */
    const char *memory; /* what is left of those */
    size_t memory_left;
    const char *utf16; /* iconv's name for the encoding; NULL if the bytes need no conversion */
    size_t limit, number, most;
    bool drained;  /* the file has no more to give */
    bool after_cr; /* an LF that comes next belongs to the last line's ending */

    char *last; /* the line last given */
    size_t last_length;
    bool unread;

    char raw[BLOCK]; /* read, and not yet decoded */
    size_t raw_count;

    size_t start, end; /* of what is left in text; text[end] is a NUL */
    char text[];
};

static cp_status read_raw(cp_lines *lines, cp_error *err)
{
    char *space = lines->raw + lines->raw_count;
    size_t count = BLOCK - lines->raw_count;
    cp_status status = CP_OK;

    if (lines->memory) {
        count = count < lines->memory_left ? count : lines->memory_left;
        memcpy(space, lines->memory, count);
        lines->memory += count;
        lines->memory_left -= count;
    } else if ((status = cp_file_take(lines->descriptor, space, count, &count, err)) != CP_OK) {
        count = 0;
    }
    lines->raw_count += count;
    lines->drained = count == 0;
    return status;
}

static bool starts_with(const cp_lines *lines, const char *bytes, size_t count)
{
    return lines->raw_count >= count && memcmp(lines->raw, bytes, count) == 0;
}

static cp_status read_signature(cp_lines *lines, cp_error *err)
{
    while (lines->raw_count < SIGNATURE && !lines->drained)
        if (read_raw(lines, err) != CP_OK)
            return CP_ERR_INPUT;
    if (starts_with(lines, "PK\3\4", 4) || starts_with(lines, "\xd0\xcf\x11\xe0", 4))
        return cp_fail(err, CP_ERR_INPUT,
                       "a workbook or archive, not text; save it as CSV or text");
    if (starts_with(lines, "\x1f\x8b", 2))
        return cp_fail(err, CP_ERR_INPUT, "compressed with gzip, not text; unpack it first");
    if (starts_with(lines, "\xff\xfe\0\0", 4) || starts_with(lines, "\0\0\xfe\xff", 4))
        return cp_fail(err, CP_ERR_INPUT, "saved as UTF-32; save it as UTF-8");
    lines->utf16 = cp_utf16_encoding(lines->raw);
    return CP_OK;
}

/* Takes over the descriptor, or borrows the memory. */
static cp_status start(const char *name, int descriptor, const char *memory, size_t length,
                       size_t limit, cp_lines **lines, cp_error *err)
{
    const size_t text_size = limit + DECODED_BLOCK + 1;
    const size_t name_size = strlen(name) + 1;
    cp_lines *opened = calloc(1, sizeof *opened + name_size + text_size);

    if (!opened) {
        if (descriptor >= 0)
            cp_file_close(descriptor);
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", name);
    }
    opened->name = memcpy(opened->text + text_size, name, name_size);
    opened->descriptor = descriptor;
    opened->memory = memory;
    opened->memory_left = length;
    opened->limit = limit;
    opened->most = SIZE_MAX;

    cp_status status = read_signature(opened, err);
    if (status != CP_OK) {
        cp_lines_close(opened);
        return cp_fail_at(err, status, "%s", name);
    }
    *lines = opened;
    return CP_OK;
}

cp_status cp_lines_open(const char *path, size_t limit, cp_lines **lines, cp_error *err)
{
    int descriptor = -1;
    cp_status status = cp_file_open(path, &descriptor, err);

    return status == CP_OK ? start(cp_file_name(path), descriptor, NULL, 0, limit, lines, err)
                           : status;
}

cp_status cp_lines_open_text(const char *name, const char *text, size_t length, size_t limit,
                             cp_lines **lines, cp_error *err)
{
    return start(name, -1, text, length, limit, lines, err);
}

void cp_lines_close(cp_lines *lines)
{
    if (lines && lines->descriptor >= 0)
        cp_file_close(lines->descriptor);
    free(lines);
}

/* Moves what it can from raw to text, and sets *moved to whether that was anything. */
static cp_status decode(cp_lines *lines, bool *moved, cp_error *err)
{
    const size_t kept = lines->end - lines->start;
    cp_byte_span in = {lines->raw, lines->raw_count};
    cp_byte_span out = {lines->text + kept, DECODED_BLOCK};
    cp_status status = CP_OK;

    memmove(lines->text, lines->text + lines->start, kept);
    if (!lines->utf16) {
        memcpy(out.at, in.at, in.left);
        out.at += in.left;
        in.left = 0;
    } else if (in.left > 0) {
        status = cp_utf16_decode(lines->utf16, &in, &out, err);
    }
    *out.at = '\0';
    *moved = in.left < lines->raw_count;
    memmove(lines->raw, in.at, in.left);
    lines->raw_count = in.left;
    lines->start = 0;
    lines->end = (size_t)(out.at - lines->text);
    return status;
}

static cp_status refuse_length(const cp_lines *lines, cp_error *err)
{
    return cp_fail(err, CP_ERR_INPUT, "the line is longer than the limit of %s",
                   cp_format_size(lines->limit).text);
}

/* Reads until text holds a whole line, or all that is left, and measures it. */
static cp_status find_line(cp_lines *lines, size_t *length, cp_error *err)
{
    for (;;) {
        if (lines->after_cr && lines->start < lines->end) {
            lines->start += lines->text[lines->start] == '\n';
            lines->after_cr = false;
        }
        *length += strcspn(lines->text + lines->start + *length, "\r\n");

        const size_t stop = lines->start + *length;
        if (*length > lines->limit)
            return refuse_length(lines, err);
        if (stop < lines->end)
            return lines->text[stop]
                       ? CP_OK
                       : cp_fail(err, CP_ERR_INPUT, "binary data (a zero byte), not text");

        bool moved = false;
        if (decode(lines, &moved, err) != CP_OK)
            return CP_ERR_INPUT;
        if (moved)
            continue;
        if (lines->drained)
            return lines->raw_count == 0
                       ? CP_OK
                       : cp_fail(err, CP_ERR_INPUT, "the file ends inside a UTF-16 character");
        if (read_raw(lines, err) != CP_OK)
            return CP_ERR_INPUT;
    }
}

cp_status cp_lines_next(cp_lines *lines, char **line, size_t *length, cp_error *err)
{
    size_t found = 0;

    if (lines->unread) {
        if (lines->last_length > lines->limit && refuse_length(lines, err) != CP_OK)
            return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", lines->name, lines->number + 1);
        lines->unread = false;
        lines->number++;
        *line = lines->last;
        *length = lines->last_length;
        return CP_OK;
    }
    if (find_line(lines, &found, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", lines->name, lines->number + 1);
    if (lines->start == lines->end) {
        *line = NULL;
        *length = 0;
        return CP_OK;
    }
    if (lines->number >= lines->most)
        return cp_fail(err, CP_ERR_INPUT, "%s: more than the limit of %zu lines", lines->name,
                       lines->most);

    char *text = lines->text + lines->start;
    lines->start += found + (text[found] != '\0');
    lines->after_cr = text[found] == '\r';
    lines->number++;
    text[found] = '\0';

    /* Files joined with cat have byte-order marks on later lines too. */
    const size_t mark = cp_byte_order_mark_length(text);
    *line = lines->last = text + mark;
    *length = lines->last_length = found - mark;
    return CP_OK;
}

void cp_lines_unread(cp_lines *lines)
{
    lines->unread = true;
    lines->number--;
}

void cp_lines_narrow(cp_lines *lines, size_t limit)
{
    if (limit < lines->limit)
        lines->limit = limit;
}

void cp_lines_cap(cp_lines *lines, size_t most)
{
    lines->most = most;
}

const char *cp_lines_name(const cp_lines *lines)
{
    return lines->name;
}

size_t cp_lines_number(const cp_lines *lines)
{
    return lines->number;
}
