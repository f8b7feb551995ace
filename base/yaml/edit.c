#include "base/yaml/edit.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/memstream.h"
#include "base/names.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define INDENT 2

static bool needs_quotes(const char *text)
{
    static const char *const reserved[] = {"true", "false", "null", "yes", "no",
                                           "on",   "off",   "y",    "n"};
    size_t length = strlen(text);
    if (strspn(text, LETTERS) == 0 || strspn(text, LETTERS "0123456789_-+./() ") != length ||
        text[length - 1] == ' ')
        return true;
    for (size_t i = 0; i < CP_COUNT(reserved); i++)
        if (cp_name_equal(text, reserved[i]))
            return true;
    return false;
}

/* Returns the length of the character at text, or 0 unless YAML lets it stand within a line. */
static size_t printable_length(const char *text)
{
    uint32_t code = 0;
    const size_t length = cp_utf8_character(text, &code);
    const bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
    return control || code == 0x2028 || code == 0x2029 ? 0 : length;
}

void cp_yaml_write_text(FILE *out, const char *text)
{
    if (!needs_quotes(text)) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    while (*text) {
        static const char escaped[] = "\"\\\n\t\r";
        const char *special = strchr(escaped, *text);
        size_t length = printable_length(text);
        if (special)
            fprintf(out, "\\%c", "\"\\ntr"[special - escaped]);
        else
            fprintf(out, "%.*s", length ? (int)length : 1, length ? text : "?");
        text += length ? length : 1;
    }
    fputc('"', out);
}

/* Writes node, with its key, on one line. */
static void write_flow(FILE *out, const cp_yaml *node)
{
    if (node->key) {
        cp_yaml_write_text(out, node->key);
        fputs(": ", out);
    }
    if (node->kind == CP_YAML_NULL) {
        fputs("null", out);
    } else if (node->plain && !strpbrk(node->text, ",[]{}:?\n")) {
        fputs(node->text, out);
    } else if (node->kind == CP_YAML_SCALAR) {
        cp_yaml_write_text(out, node->text);
    } else {
        fputc(node->kind == CP_YAML_LIST ? '[' : '{', out);
        for (const cp_yaml *child = node->first; child; child = child->next) {
            write_flow(out, child);
            fputs(child->next ? ", " : "", out);
        }
        fputc(node->kind == CP_YAML_LIST ? ']' : '}', out);
    }
}

/* Writes an entry whose first key is already at column, with no line break after it. */
static void write_block(FILE *out, const char *const *path, const char *value, int column,
                        const char *newline)
{
    for (; *path; path++) {
        cp_yaml_write_text(out, *path);
        fputc(':', out);
        column += INDENT;
        if (path[1])
            fprintf(out, "%s%*s", newline, column, "");
    }
    if (!strchr(value, '\n')) {
        fprintf(out, " %s", value);
        return;
    }
    for (const char *end = strchr(value, '\n'); end; value = end + 1, end = strchr(value, '\n'))
        fprintf(out, "%s%*s%.*s", newline, column, "", (int)(end - value), value);
}

static cp_status write_flow_entry(FILE *out, const char *const *path, const char *value,
                                  cp_error *err)
{
    cp_memstream block;
    cp_yaml_document *parsed = NULL;
    if (cp_memstream_open(&block, err) != CP_OK)
        return CP_ERR_FAILED;
    write_block(block.out, path, value, 0, "\n");
    cp_status status = cp_memstream_close(&block, CP_OK, err);
    if (status == CP_OK)
        status = cp_yaml_parse("the new entry", block.text, block.length, &parsed, err);
    if (status == CP_OK)
        write_flow(out, cp_yaml_root(parsed)->first);
    cp_yaml_free(parsed);
    free(block.text);
    return status;
}

/* Where the node's text ends. A block scalar's mark lies past the blank lines after it. */
static size_t end_of(const cp_yaml_document *document, const cp_yaml *node)
{
    const char *source = cp_yaml_source(document);
    size_t end = cp_yaml_offset(document, node->end);
    while (end > 0 && strchr(" \r\n", source[end - 1]))
        end--;
    return end;
}

/* Writes the document with the entry put in map: in place of old, or if that is NULL, last. */
static cp_status write_spliced(FILE *out, const cp_yaml_document *document, const cp_yaml *map,
                               const cp_yaml *old, const char *const *path, const char *value,
                               cp_error *err)
{
    const char *source = cp_yaml_source(document);
    const char *newline = strstr(source, "\r\n") ? "\r\n" : "\n";
    const cp_yaml *last = map->first;
    while (last && last->next)
        last = last->next;
    int column = last ? (int)last->key_start.column : 0;

    size_t end = last ? end_of(document, old ? old : last) : end_of(document, map) - 1;
    if (!old && !map->flow)
        end += strcspn(source + end, "\r\n"); /* a comment stays with its line */
    fwrite(source, 1, old ? cp_yaml_offset(document, old->key_start) : end, out);

    cp_status status = CP_OK;
    if (map->flow) {
        fputs(last && !old ? ", " : "", out);
        status = write_flow_entry(out, path, value, err);
    } else {
        if (!old)
            fprintf(out, "%s%*s", newline, column, "");
        write_block(out, path, value, column, newline);
    }
    fputs(source[end] ? source + end : newline, out);
    return status;
}

/* An entry that is spliced in after an unfinished scalar can become part of it. */
static cp_status require_entry(const cp_yaml *map, const char *const *path, cp_error *err)
{
    for (const cp_yaml *node = map; *path; path++) {
        node = cp_yaml_find(node, *path);
        if (!node)
            return cp_fail(err, CP_ERR_INPUT,
                           "%s: cannot add '%s' to YAML that is laid out like this", map->file,
                           *path);
    }
    return CP_OK;
}

cp_status cp_yaml_set(cp_yaml_document **document, const char *const *path, const char *value,
                      cp_error *err)
{
    const char *const *whole_path = path;
    const cp_yaml *map = cp_yaml_root(*document);
    if (map->kind != CP_YAML_MAP)
        return cp_yaml_expect(map, CP_YAML_MAP, err);
    const cp_yaml *old = cp_yaml_find(map, *path);
    while (old && path[1] && old->kind == CP_YAML_MAP && old->first) {
        if (old->alias)
            return cp_yaml_fail(old, err, "cannot change part of an alias; write it out in full");
        map = old;
        old = cp_yaml_find(map, *++path);
    }

    cp_memstream edited;
    cp_yaml_document *parsed = NULL;
    if (cp_memstream_open(&edited, err) != CP_OK)
        return CP_ERR_FAILED;
    cp_status status = write_spliced(edited.out, *document, map, old, path, value, err);
    status = cp_memstream_close(&edited, status, err);
    if (status == CP_OK)
        status = cp_yaml_parse(map->file, edited.text, edited.length, &parsed, err);
    free(edited.text);
    if (status == CP_OK)
        status = require_entry(cp_yaml_root(parsed), whole_path, err);
    cp_yaml_free(status == CP_OK ? *document : parsed);
    if (status == CP_OK)
        *document = parsed;
    return status;
}

cp_status cp_yaml_set_text(cp_yaml_document **document, const char *const *path, const char *text,
                           cp_error *err)
{
    cp_memstream quoted;
    if (cp_memstream_open(&quoted, err) != CP_OK)
        return CP_ERR_FAILED;
    cp_yaml_write_text(quoted.out, text);
    cp_status status = cp_memstream_close(&quoted, CP_OK, err);
    if (status == CP_OK)
        status = cp_yaml_set(document, path, quoted.text, err);
    free(quoted.text);
    return status;
}
