#include "hwdb/traces/json.h"

#include <stdio.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "base/decimal.h"
#include "base/file.h"
#include "base/units.h"
#include "hwdb/traces/source.h"

#define MAX_DEPTH 64
#define MAX_TOKEN (4 * CP_MIB) /* YAJL holds a value whole, so this bounds its memory */
#define NOWHERE CP_JSON_MAX_PLACES
#define KEY_LENGTHS 64
#define EXACT_DIGITS 15

typedef struct {
    const cp_json_schema *schema;
    cp_json_values *values;
    void *reader;
    cp_error *err;
    cp_status status;

    /* Most keys are of no interest, and their length alone shows it. The places with one parent and
     * one length of key form a chain, which CP_JSON_ROOT ends. */
    unsigned char first[NOWHERE + 1][KEY_LENGTHS], next[CP_JSON_MAX_PLACES];
    unsigned char any[NOWHERE + 1]; /* the place of every item or member, or NOWHERE */

    unsigned char open[MAX_DEPTH + 1]; /* the places of the open lists and objects, from 1 */
    int depth;
    int coming; /* the place of the next value */
    bool progressed;
    uint64_t line, silent; /* the bytes since a value last ended */
} stream;

static void link_places(stream *s)
{
    memset(s->any, NOWHERE, sizeof s->any);
    for (size_t i = 1; i < s->schema->count; i++) {
        const cp_json_place *place = &s->schema->places[i];

        if (place->key) {
            unsigned char *first = &s->first[place->parent][strlen(place->key)];

            s->next[i] = *first;
            *first = (unsigned char)i;
        } else {
            s->any[place->parent] = (unsigned char)i;
        }
    }
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    stream *s = context;
    const int parent = s->open[s->depth];
    int place = length < KEY_LENGTHS ? s->first[parent][length] : CP_JSON_ROOT;

    while (place != CP_JSON_ROOT && ((unsigned char)*s->schema->places[place].key != *key ||
                                     memcmp(s->schema->places[place].key, key, length) != 0))
        place = s->next[place];
    s->coming = place != CP_JSON_ROOT ? place : s->any[parent];
    return 1;
}

static int announce(stream *s, int place, const char *text, size_t length)
{
    if (s->schema->places[place].announced || (place == CP_JSON_ROOT && !text))
        s->status = s->schema->take(s->reader, place, text, length, s->err);
    return s->status == CP_OK;
}

static int on_text(void *context, const char *text, size_t length)
{
    stream *s = context;
    const int place = s->coming;

    s->progressed = true;
    if (place == NOWHERE)
        return 1;
    if (place == CP_JSON_ROOT) {
        s->status = cp_fail(s->err, CP_ERR_INPUT, "expected a JSON object, found '%.*s'",
                            length < KEY_LENGTHS ? (int)length : KEY_LENGTHS, text);
        return 0;
    }

    const size_t kept = length < CP_JSON_TEXT_SIZE ? length : CP_JSON_TEXT_SIZE - 1;
    memcpy(s->values->text[place], text, kept);
    s->values->text[place][kept] = '\0';
    s->values->present |= UINT64_C(1) << (unsigned)place;
    return announce(s, place, text, length);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return on_text(context, (const char *)text, length);
}

static int on_boolean(void *context, int value)
{
    const char *text = value ? "true" : "false";

    return on_text(context, text, strlen(text));
}

static int on_open(void *context)
{
    stream *s = context;

    if (s->depth == MAX_DEPTH) {
        s->status = cp_fail(s->err, CP_ERR_INPUT, "more than the limit of %d levels", MAX_DEPTH);
        return 0;
    }
    s->open[++s->depth] = (unsigned char)s->coming;
    s->coming = s->any[s->coming];
    return 1;
}

static int on_list(void *context)
{
    stream *s = context;

    if (s->depth == 0)
        s->status = cp_fail(s->err, CP_ERR_INPUT, "expected a JSON object, found a list");
    return s->depth > 0 && on_open(s);
}

static int on_close(void *context)
{
    stream *s = context;
    const int place = s->open[s->depth--];

    s->coming = s->depth > 0 ? s->any[s->open[s->depth]] : CP_JSON_ROOT;
    s->progressed = true;
    return place == NOWHERE || announce(s, place, NULL, 0);
}

static uint64_t count_lines(const char *text, size_t length)
{
    uint32_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

static cp_status parse_block(stream *s, yajl_handle parser, cp_byte_span text)
{
    s->progressed = false;
    if (yajl_parse(parser, (const unsigned char *)text.at, text.left) == yajl_status_ok) {
        s->line += count_lines(text.at, text.left);
        s->silent = s->progressed ? 0 : s->silent + text.left;
        if (s->silent <= MAX_TOKEN)
            return CP_OK;
        return cp_fail(s->err, CP_ERR_INPUT, "a value is longer than the limit of %s",
                       cp_format_size(MAX_TOKEN).text);
    }

    const size_t used = yajl_get_bytes_consumed(parser);
    s->line += count_lines(text.at, used < text.left ? used : text.left);
    if (s->status != CP_OK)
        return s->status;

    unsigned char *why = yajl_get_error(parser, 0, NULL, 0);
    const char *words = why ? (const char *)why : "";
    cp_error_set(s->err, "not valid JSON: %.*s", (int)strcspn(words, "\n"), words);
    yajl_free_error(parser, why);
    return CP_ERR_INPUT;
}

static cp_status parse_all(stream *s, yajl_handle parser, const cp_trace_file *file)
{
    cp_byte_span text = file->start;
    cp_status status = CP_OK;

    while (status == CP_OK && text.left > 0 && (status = parse_block(s, parser, text)) == CP_OK)
        status = cp_trace_source_next(file->source, &text, s->err);
    if (status != CP_OK)
        return status;
    if (s->depth > 0 && s->schema->cut_short) {
        ++*s->schema->cut_short;
        return CP_OK;
    }
    if (yajl_complete_parse(parser) != yajl_status_ok)
        return cp_fail(s->err, CP_ERR_INPUT,
                       "the JSON is cut short; was the file copied before it was complete?");
    return CP_OK;
}

cp_status cp_json_stream(const cp_trace_file *file, const cp_json_schema *schema,
                         cp_json_values *values, void *reader, cp_error *err)
{
    static const yajl_callbacks callbacks = {.yajl_boolean = on_boolean,
                                             .yajl_number = on_text,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_list,
                                             .yajl_end_array = on_close};
    stream s = {.schema = schema, .values = values, .reader = reader, .err = err, .line = 1};
    cp_status status = CP_OK;

    link_places(&s);
    values->places = schema->places;

    yajl_handle parser = yajl_alloc(&callbacks, NULL, &s);
    if (parser) {
        /* Kineto copies the names of kernels and functions without checking their encoding. */
        (void)yajl_config(parser, yajl_dont_validate_strings, 1);
        (void)yajl_config(parser, yajl_allow_multiple_values, schema->cut_short != NULL);
        status = parse_all(&s, parser, file);
        yajl_free(parser);
    } else {
        status = cp_out_of_memory(err);
    }
    return status == CP_OK ? CP_OK
                           : cp_fail_at(err, status, "%s:%llu", cp_file_name(file->path),
                                        (unsigned long long)s.line);
}

static cp_status refuse(const cp_json_values *values, int place, const char *what, double least,
                        double most, cp_error *err)
{
    const char *key = values->places[place].key;

    if (!cp_json_has(values, place))
        return cp_fail(err, CP_ERR_INPUT, "'%s' is missing", key ? key : "an item");
    return cp_fail(err, CP_ERR_INPUT, "%s: expected %s from %s to %s, found '%s'",
                   key ? key : "an item of a list", what, cp_format_number(least, 17).text,
                   cp_format_number(most, 17).text, values->text[place]);
}

/* A timestamp has too many digits for the quick way of reading a number exactly, so its fraction is
 * read apart. That may be off in the last bit. */
static const char *scan_in_parts(const char *text, double *number)
{
    const char *at = text;
    double whole = 0, fraction = 0, unit = 1;

    for (; *at >= '0' && *at <= '9' && at - text < EXACT_DIGITS; at++)
        whole = 10 * whole + (*at - '0');
    if (*at == '.')
        for (at++; *at >= '0' && *at <= '9' && unit < 1e9; at++) {
            fraction = 10 * fraction + (*at - '0');
            unit *= 10;
        }
    *number = whole + fraction / unit;
    return *at || *text < '0' ? cp_decimal_scan(text, number) : at;
}

static bool scan(const char *text, double least, double most, double *number)
{
    const char *end = scan_in_parts(text, number);

    return end && !*end && *number >= least && *number <= most;
}

cp_status cp_json_number(const cp_json_values *values, int place, double least, double most,
                         double *number, cp_error *err)
{
    return scan(cp_json_text(values, place), least, most, number)
               ? CP_OK
               : refuse(values, place, "a number", least, most, err);
}

cp_status cp_json_whole(const cp_json_values *values, int place, int64_t least, int64_t most,
                        int64_t *number, cp_error *err)
{
    double read = 0;

    if (!scan(cp_json_text(values, place), (double)least, (double)most, &read) ||
        (double)(int64_t)read != read)
        return refuse(values, place, "a whole number", (double)least, (double)most, err);
    *number = (int64_t)read;
    return CP_OK;
}

cp_status cp_json_optional_int(const cp_json_values *values, int place, int least, int most,
                               int *number, cp_error *err)
{
    int64_t read = *number;

    if (cp_json_has(values, place) && cp_json_whole(values, place, least, most, &read, err))
        return CP_ERR_INPUT;
    *number = (int)read;
    return CP_OK;
}

void cp_json_copy(const cp_json_values *values, int place, char *name, size_t size)
{
    const char *text = cp_json_text(values, place);
    const size_t kept = strnlen(text, size - 1);

    memcpy(name, text, kept);
    name[kept] = '\0';
    for (char *at = name; *at;) {
        uint32_t code = (unsigned char)*at;
        const size_t length = code < 0x80 ? 1 : cp_utf8_character(at, &code);

        if (length == 0 || code < ' ' || (code >= 0x7f && code < 0xa0))
            *at++ = '?';
        else
            at += length;
    }
}
