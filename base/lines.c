#include "base/lines.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/units.h"

enum {
    BLOCK = 32768,
    DECODED_BLOCK = BLOCK / 2 * 3, /* two bytes of UTF-16 make at most three of UTF-8 */
    SIGNATURE = 4                  /* bytes that tell what kind of file it is */
};

typedef enum {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG
} encoding;

struct cp_lines {
    char *name;
    int descriptor;
    encoding encoding;
    size_t limit, number, most;
    bool drained;  /* the file has no more to give */
    bool after_cr; /* an LF that comes next belongs to the last line's ending */

    char *last; /* the line last given */
    size_t last_length;
    bool unread;

    unsigned char raw[BLOCK]; /* read, and not yet decoded */
    size_t raw_count;

    size_t start, end; /* of what is left in text; text[end] is a NUL */
    char text[];
};

static cp_status read_raw(cp_lines *lines, cp_error *err)
{
    size_t count = 0;
    const cp_status status = cp_file_take(lines->descriptor, lines->raw + lines->raw_count,
                                          BLOCK - lines->raw_count, &count, err);

    lines->raw_count += count;
    lines->drained = count == 0;
    return status;
}

static bool starts_with(const cp_lines *lines, const char *bytes, size_t count)
{
    return lines->raw_count >= count && memcmp(lines->raw, bytes, count) == 0;
}

static cp_status detect_encoding(cp_lines *lines, cp_error *err)
{
    const unsigned char *raw = lines->raw;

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

    /* Without a mark, UTF-16 shows in the zero halves of its first two letters. */
    if (starts_with(lines, "\xff\xfe", 2) || (raw[0] && !raw[1] && raw[2] && !raw[3]))
        lines->encoding = UTF16_LITTLE;
    if (starts_with(lines, "\xfe\xff", 2) || (!raw[0] && raw[1] && !raw[2] && raw[3]))
        lines->encoding = UTF16_BIG;
    return CP_OK;
}

cp_status cp_lines_open(const char *path, size_t limit, cp_lines **lines, cp_error *err)
{
    int descriptor = -1;
    cp_status status = cp_file_open(path, &descriptor, err);

    if (status != CP_OK)
        return status;

    const char *name = cp_file_name(path);
    const size_t text_size = limit + DECODED_BLOCK + 1;
    const size_t name_size = strlen(name) + 1;
    cp_lines *opened = calloc(1, sizeof *opened + name_size + text_size);

    if (!opened) {
        cp_file_close(descriptor);
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", name);
    }
    opened->name = memcpy(opened->text + text_size, name, name_size);
    opened->descriptor = descriptor;
    opened->limit = limit;
    opened->most = SIZE_MAX;
    status = detect_encoding(opened, err);
    if (status != CP_OK) {
        cp_lines_close(opened);
        return cp_fail_at(err, status, "%s", name);
    }
    *lines = opened;
    return CP_OK;
}

void cp_lines_close(cp_lines *lines)
{
    if (lines)
        cp_file_close(lines->descriptor);
    free(lines);
}

static void append_utf8(cp_lines *lines, uint32_t code)
{
    static const uint32_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    lines->text[lines->end++] = (char)(lead[trailing] | code >> (6 * trailing));
    while (trailing-- > 0)
        lines->text[lines->end++] = (char)(0x80 | (code >> (6 * trailing) & 0x3f));
}

static uint32_t utf16_unit(const cp_lines *lines, size_t at)
{
    const size_t high = lines->encoding == UTF16_LITTLE;

    return (uint32_t)lines->raw[at + high] << 8 | lines->raw[at + 1 - high];
}

/* Returns how many raw bytes made whole characters. A lone surrogate becomes U+FFFD. */
static size_t decode_utf16(cp_lines *lines)
{
    size_t at = 0;

    for (; at + 2 <= lines->raw_count; at += 2) {
        uint32_t code = utf16_unit(lines, at);

        if ((code & 0xfc00) == 0xd800) {
            if (at + 4 > lines->raw_count)
                break;

            const uint32_t low = utf16_unit(lines, at + 2);
            if ((low & 0xfc00) == 0xdc00) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
                at += 2;
            }
        }
        append_utf8(lines, code >= 0xd800 && code <= 0xdfff ? 0xfffd : code);
    }
    return at;
}

/* Moves what it can from raw to text, and says whether that was anything. */
static bool decode(cp_lines *lines)
{
    size_t used = lines->raw_count;

    memmove(lines->text, lines->text + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->start = 0;
    if (lines->encoding == UTF8) {
        memcpy(lines->text + lines->end, lines->raw, used);
        lines->end += used;
    } else {
        used = decode_utf16(lines);
    }
    lines->text[lines->end] = '\0';
    lines->raw_count -= used;
    memmove(lines->raw, lines->raw + used, lines->raw_count);
    return used > 0;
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
        if (decode(lines))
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
    const size_t mark = found >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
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
