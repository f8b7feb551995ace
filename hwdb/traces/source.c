#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for tee() */
#include "hwdb/traces/source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/units.h"

#define BLOCK 65536
#define SIGNATURE 4
#define MAX_TEXT (64 * CP_GIB)
/* Real traces shrink 10 to 30 times, and deflate can reach 1,032. */
#define MAX_EXPANSION 500
#define FREE_EXPANSION (16 * CP_MIB)
#define MAX_FROM_PIPE (2 * CP_GIB) /* zlib cannot say how much it has taken from a pipe */

struct cp_trace_source {
    int descriptor; /* it belongs to the file */
    gzFile file;
    uint64_t unpacked;

    const char *utf16;
    size_t kept; /* bytes of a character that the last block of plain cut short */
    char plain[BLOCK], decoded[BLOCK / 2 * 3];
};

/* The writer of a named pipe would see its reader leave. One in /dev/fd stays open elsewhere. */
static bool is_named_pipe(const char *path)
{
    struct stat file;

    return strncmp(path, "/dev/", strlen("/dev/")) != 0 && stat(path, &file) == 0 &&
           S_ISFIFO(file.st_mode);
}

cp_trace_source *cp_trace_source_open(const char *path)
{
    int descriptor = -1;
    cp_error unused;

    if (is_named_pipe(path) || cp_file_open(path, &descriptor, &unused) != CP_OK)
        return NULL;

    cp_trace_source *s = calloc(1, sizeof *s);
    if (!s || !(s->file = gzdopen(descriptor, "rb"))) {
        cp_file_close(descriptor);
        free(s);
        return NULL;
    }
    s->descriptor = descriptor;
    (void)gzbuffer(s->file, BLOCK / 2); /* the largest with which zlib fills a block directly */
    return s;
}

void cp_trace_source_close(cp_trace_source *source)
{
    if (source)
        (void)gzclose(source->file);
    free(source);
}

/* Gives the first bytes of plain as UTF-8 without a byte-order mark. */
static cp_status decode(cp_trace_source *s, size_t length, cp_byte_span *text, cp_error *err)
{
    const bool first = s->unpacked == 0;
    cp_byte_span in = {s->plain, length};
    cp_status status = CP_OK;

    if (first)
        s->utf16 = length >= SIGNATURE ? cp_utf16_encoding(s->plain) : NULL;
    *text = in;
    if (s->utf16) {
        cp_byte_span out = {s->decoded, sizeof s->decoded};

        status = cp_utf16_decode(s->utf16, &in, &out, err);
        *text = (cp_byte_span){s->decoded, sizeof s->decoded - out.left};
        memmove(s->plain, in.at, in.left);
        s->kept = in.left;
    }
    if (first && text->left > 3 && cp_byte_order_mark_length(text->at) > 0)
        *text = (cp_byte_span){text->at + 3, text->left - 3};
    return status;
}

/* Standard input may be a file, a socket or a pipe. Linux can copy what waits in a pipe without
 * taking it out. */
static ssize_t peek_at(int descriptor, char *buffer)
{
    const off_t at = lseek(descriptor, 0, SEEK_CUR);
    int copy[2];

    if (at >= 0)
        return pread(descriptor, buffer, BLOCK, at);

    ssize_t count = recv(descriptor, buffer, BLOCK, MSG_PEEK);
    if (count >= 0 || pipe(copy) != 0)
        return count;
    count = tee(descriptor, copy[1], BLOCK, 0);
    if (count > 0)
        count = read(copy[0], buffer, BLOCK);
    cp_file_close(copy[0]);
    cp_file_close(copy[1]);
    return count;
}

cp_byte_span cp_trace_source_peek(cp_trace_source *source)
{
    const ssize_t count = peek_at(source->descriptor, source->plain);
    cp_byte_span text = {0};
    cp_error unused;

    (void)decode(source, count > 0 ? (size_t)count : 0, &text, &unused);
    source->kept = 0;
    return text;
}

static cp_status check_limits(const cp_trace_source *s, cp_error *err)
{
    const z_off_t packed = gzoffset(s->file);

    if (s->unpacked > MAX_TEXT)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %s of text",
                       cp_format_size(MAX_TEXT).text);
    if (gzdirect(s->file) ||
        s->unpacked <=
            (packed < 0 ? MAX_FROM_PIPE : FREE_EXPANSION + MAX_EXPANSION * (uint64_t)packed))
        return CP_OK;
    return cp_fail(err, CP_ERR_INPUT,
                   "the gzip data expands to more than the limit of %d times its size, or of %s "
                   "from a pipe; if it is a real trace, unpack it first",
                   MAX_EXPANSION, cp_format_size(MAX_FROM_PIPE).text);
}

cp_status cp_trace_source_next(cp_trace_source *source, cp_byte_span *text, cp_error *err)
{
    const int count =
        gzread(source->file, source->plain + source->kept, (unsigned)(BLOCK - source->kept));
    int code = Z_OK;
    const char *why = gzerror(source->file, &code);

    if (code == Z_MEM_ERROR)
        return cp_out_of_memory(err);
    if (code == Z_BUF_ERROR)
        return cp_fail(err, CP_ERR_INPUT, "the gzip data is cut short");
    if (code != Z_OK) /* zlib's message starts like "<fd:3>: " */
        return cp_fail(err, CP_ERR_INPUT, "%s:%s",
                       code == Z_ERRNO ? "cannot read" : "the gzip data is damaged",
                       why + strcspn(why, " "));

    const cp_status status = decode(source, source->kept + (size_t)count, text, err);
    source->unpacked += (uint64_t)count;
    return status == CP_OK ? check_limits(source, err) : status;
}
