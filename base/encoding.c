#include "base/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* GCC's analyser takes the -1 of a failed iconv_open() for memory that must be freed. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wanalyzer-malloc-leak"
#endif

/* Returns 0, or the errno value with which iconv stopped. A converter is opened for each call, as
 * these encodings have no state to carry over, and threads then share nothing. */
static int convert(const char *to, const char *from, cp_byte_span *in, cp_byte_span *out)
{
    iconv_t converter = iconv_open(to, from);

    if ((intptr_t)converter == -1)
        return ENOTSUP;

    const size_t result = iconv(converter, &in->at, &in->left, &out->at, &out->left);
    const int failure = result == (size_t)-1 ? errno : 0;
    (void)iconv_close(converter);
    return failure;
}

/* Without a byte-order mark, UTF-16 shows in the zero halves of its first two letters. */
const char *cp_utf16_encoding(const char start[4])
{
    if (memcmp(start, "\xff\xfe", 2) == 0 || (start[0] && !start[1] && start[2] && !start[3]))
        return "UTF-16LE";
    if (memcmp(start, "\xfe\xff", 2) == 0 || (!start[0] && start[1] && !start[2] && start[3]))
        return "UTF-16BE";
    return NULL;
}

cp_status cp_utf16_decode(const char *encoding, cp_byte_span *in, cp_byte_span *out, cp_error *err)
{
    const size_t replacement = strlen(REPLACEMENT_CHARACTER);
    int failure = 0;

    while ((failure = convert("UTF-8", encoding, in, out)) == EILSEQ) {
        memcpy(out->at, REPLACEMENT_CHARACTER, replacement);
        *out = (cp_byte_span){out->at + replacement, out->left - replacement};
        *in = (cp_byte_span){in->at + 2, in->left - 2};
    }
    if (failure == ENOTSUP)
        return cp_fail(err, CP_ERR_INPUT, "this system's iconv cannot read %s; save it as UTF-8",
                       encoding);
    return CP_OK;
}

size_t cp_utf8_character(const char *text, uint32_t *code)
{
    char bytes[4];
    wchar_t wide = 0;

    *code = (unsigned char)*text;
    if (*code < 0x80)
        return 1;

    /* There is room for one character, so the conversion stops after it. */
    cp_byte_span in = {bytes, strnlen(text, sizeof bytes)};
    cp_byte_span out = {(char *)&wide, sizeof wide};
    memcpy(bytes, text, in.left);
    (void)convert("WCHAR_T", "UTF-8", &in, &out);
    *code = (uint32_t)wide;
    return *code > 0x10ffff || *code == 0xfffe || *code == 0xffff ? 0 : (size_t)(in.at - bytes);
}
