#include "base/output/markup.h"

#include <stdint.h>
#include <string.h>

/* The length of the UTF-8 character that starts here and is not ASCII, or 0 if XML has no such. */
static size_t character_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = 2 + (size_t)(*at >= 0xe0) + (size_t)(*at >= 0xf0);
    uint32_t code = *at & (0xffU >> length);

    if (*at < 0xc0)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    return code == 0xfffe || code == 0xffff ? 0 : length;
}

void cp_write_escaped(FILE *stream, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : character_length(at);

        if (length == 0 || *at < ' ')
            (void)fputc(length ? ' ' : '?', stream);
        else if (strchr("<>&\"'", *at))
            (void)fprintf(stream, "&#%d;", *at);
        else
            (void)fwrite(at, 1, length, stream);
        at += length ? length : 1;
    }
}

void cp_write_element(FILE *stream, const char *tag, const char *text)
{
    (void)fprintf(stream, "<%s>", tag);
    cp_write_escaped(stream, text);
    (void)fprintf(stream, "</%s>\n", tag);
}
