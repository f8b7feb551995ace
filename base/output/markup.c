#include "base/output/markup.h"

#include <stdint.h>
#include <string.h>

#include "base/encoding.h"

void cp_write_escaped(FILE *stream, const char *text)
{
    for (const char *at = text; *at;) {
        uint32_t code = (unsigned char)*at;
        const size_t length = code < 0x80 ? 1 : cp_utf8_character(at, &code);

        if (length == 0 || code < ' ')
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
