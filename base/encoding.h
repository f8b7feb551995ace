/* Character encodings. collplan holds all text as UTF-8, and decodes it only here, with iconv. */
#ifndef COLLPLAN_BASE_ENCODING_H
#define COLLPLAN_BASE_ENCODING_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* A run of bytes that a conversion consumes, or the room that it fills, from the front. */
typedef struct {
    char *at;
    size_t left;
} cp_byte_span;

/* Returns iconv's name for the UTF-16 of a file that starts with these four bytes, or NULL if the
 * file is not UTF-16. */
const char *cp_utf16_encoding(const char start[4]);

/* Converts UTF-16 to UTF-8, and advances both spans. out needs three bytes for every two of in. A
 * character that is cut short stays in in, and a lone surrogate becomes U+FFFD. Fails only if the C
 * library lacks the conversion. */
cp_status cp_utf16_decode(const char *encoding, cp_byte_span *in, cp_byte_span *out, cp_error *err);

/* Returns the length of the UTF-8 character at the start of text, and sets *code to its code point.
 * Returns 0 if the bytes are not UTF-8, or are U+FFFE or U+FFFF, which XML and YAML forbid. */
size_t cp_utf8_character(const char *text, uint32_t *code);

/* Returns the length of the UTF-8 byte-order mark at the start of text, or 0 if there is none. */
static inline size_t cp_byte_order_mark_length(const char *text)
{
    return text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? 3 : 0;
}

#endif
