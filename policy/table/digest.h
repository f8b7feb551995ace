/* Computes the digest of a table's text, line by line. */
#ifndef COLLPLAN_POLICY_TABLE_DIGEST_H
#define COLLPLAN_POLICY_TABLE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#define CP_DIGEST_START UINT64_C(0xcbf29ce484222325)
#define CP_DIGEST_KEY "digest:"

typedef enum {
    CP_LINE_IDLE, /* blank, or a comment */
    CP_LINE_DIGEST,
    CP_LINE_CONTENT
} cp_line_kind;

/* Where the text of a line lies, without the spaces around it. */
typedef struct {
    cp_line_kind kind;
    size_t start, length;
} cp_table_line;

/* Returns a digest with these bytes added to it. */
uint64_t cp_digest_bytes(uint64_t digest, const void *bytes, size_t length);

/* Classifies a line, and adds it to *digest if it is content. */
cp_table_line cp_digest_line(uint64_t *digest, const char *text, size_t length);

#endif
