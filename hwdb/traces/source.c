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
#define GZIP_WINDOW (MAX_WBITS + 16)
#define MAX_TEXT (64 * CP_GIB)
/* Real traces shrink 10 to 30 times, and deflate can reach 1,032. */
#define MAX_EXPANSION 500
#define FREE_EXPANSION (16 * CP_MIB)

struct cp_trace_source {
    int descriptor;
    bool peek, drained;
    bool gzip, in_member;
    z_stream zip; /* its input is what is left of raw, with or without gzip */
    uint64_t packed, unpacked;

    const char *utf16;
    size_t kept; /* bytes of a character that the last block of plain cut short */
    unsigned char raw[BLOCK];
    char plain[BLOCK], decoded[BLOCK / 2 * 3];
};

/* Standard input may be a file, a socket or a pipe. Linux can copy what waits in a pipe without
 * taking it out. */
static ssize_t peek_at(int descriptor, unsigned char *buffer)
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

static cp_status refill(cp_trace_source *s, cp_error *err)
{
    size_t filled = 0;

    if (s->peek) {
        const ssize_t count = peek_at(s->descriptor, s->raw);

        filled = count > 0 ? (size_t)count : 0;
        s->drained = true;
    }
    for (size_t count = 0; filled < SIGNATURE && !s->drained; filled += count) {
        if (cp_file_take(s->descriptor, s->raw + filled, BLOCK - filled, &count, err) != CP_OK)
            return CP_ERR_INPUT;
        s->drained = count == 0;
    }
    s->zip.next_in = s->raw;
    s->zip.avail_in = (uInt)filled;
    s->packed += filled;
    return CP_OK;
}

/* The writer of a named pipe would see its reader leave. One in /dev/fd stays open elsewhere. */
static bool is_named_pipe(const char *path)
{
    struct stat file;

    return strncmp(path, "/dev/", strlen("/dev/")) != 0 && stat(path, &file) == 0 &&
           S_ISFIFO(file.st_mode);
}

cp_status cp_trace_source_open(const char *path, bool peek, cp_trace_source **source, cp_error *err)
{
    int descriptor = -1;

    if (peek && is_named_pipe(path))
        return cp_fail(err, CP_ERR_INPUT, "%s: a named pipe can be read only once", path);
    if (cp_file_open(path, &descriptor, err) != CP_OK)
        return CP_ERR_INPUT;

    cp_trace_source *s = calloc(1, sizeof *s);
    if (!s) {
        cp_file_close(descriptor);
        return cp_out_of_memory(err);
    }
    s->descriptor = descriptor;
    s->peek = peek;

    cp_status status = refill(s, err);
    s->gzip = s->raw[0] == 0x1f && s->raw[1] == 0x8b;
    if (status == CP_OK && s->gzip && inflateInit2(&s->zip, GZIP_WINDOW) != Z_OK)
        status = cp_out_of_memory(err);
    if (status != CP_OK) {
        cp_trace_source_close(s);
        return cp_fail_at(err, status, "%s", cp_file_name(path));
    }
    *source = s;
    return CP_OK;
}

void cp_trace_source_close(cp_trace_source *source)
{
    if (!source)
        return;
    if (source->gzip)
        (void)inflateEnd(&source->zip);
    cp_file_close(source->descriptor);
    free(source);
}

/* Files that were joined with cat are several members of gzip, one after another. */
static cp_status unpack(cp_trace_source *s, cp_error *err)
{
    z_stream *zip = &s->zip;

    if (!s->gzip) {
        const uInt count = zip->avail_in < zip->avail_out ? zip->avail_in : zip->avail_out;

        memcpy(zip->next_out, zip->next_in, count);
        zip->next_in += count;
        zip->avail_in -= count;
        zip->next_out += count;
        zip->avail_out -= count;
        return CP_OK;
    }

    const int result = inflate(zip, Z_NO_FLUSH);
    s->in_member = result != Z_STREAM_END;
    if (result == Z_OK || (result == Z_STREAM_END && inflateReset(zip) == Z_OK))
        return CP_OK;
    if (result == Z_MEM_ERROR)
        return cp_out_of_memory(err);
    return cp_fail(err, CP_ERR_INPUT, "the gzip data is damaged: %s",
                   zip->msg ? zip->msg : "it is cut short");
}

/* Fills plain, after the bytes that it kept, unless the file ends first. */
static cp_status fill_plain(cp_trace_source *s, size_t *length, cp_error *err)
{
    cp_status status = CP_OK;

    s->zip.next_out = (Bytef *)s->plain + s->kept;
    s->zip.avail_out = (uInt)(BLOCK - s->kept);
    while (status == CP_OK && s->zip.avail_out > 0) {
        if (s->zip.avail_in == 0 && !s->drained)
            status = refill(s, err);
        else if (s->zip.avail_in > 0 || (s->in_member && !s->peek))
            status = unpack(s, err);
        else
            break;
    }
    *length = BLOCK - s->zip.avail_out;
    s->unpacked += *length - s->kept;
    if (status == CP_OK && s->unpacked > MAX_TEXT)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %s of text",
                       cp_format_size(MAX_TEXT).text);
    if (status == CP_OK && s->unpacked > FREE_EXPANSION + MAX_EXPANSION * s->packed)
        return cp_fail(err, CP_ERR_INPUT,
                       "the gzip data expands to more than the limit of %d times its size; if it "
                       "is a real trace, unpack it first",
                       MAX_EXPANSION);
    return s->peek ? CP_OK : status;
}

cp_status cp_trace_source_next(cp_trace_source *source, cp_byte_span *text, cp_error *err)
{
    const bool first = source->unpacked == 0;
    cp_byte_span in = {source->plain, 0};
    cp_status status = fill_plain(source, &in.left, err);

    if (status != CP_OK)
        return status;
    if (first && in.left >= SIGNATURE)
        source->utf16 = cp_utf16_encoding(source->plain);
    *text = in;
    if (source->utf16) {
        cp_byte_span out = {source->decoded, sizeof source->decoded};

        status = cp_utf16_decode(source->utf16, &in, &out, err);
        *text = (cp_byte_span){source->decoded, sizeof source->decoded - out.left};
        memmove(source->plain, in.at, in.left);
        source->kept = in.left;
    }
    if (first && text->left > 3 && cp_byte_order_mark_length(text->at) > 0)
        *text = (cp_byte_span){text->at + 3, text->left - 3};
    return status;
}
