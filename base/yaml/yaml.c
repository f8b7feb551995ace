/* Builds the tree from libyaml's events, so that a limit stops the parse as soon as it is met. */
#include "base/yaml/yaml.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/encoding.h"
#include "base/file.h"

#define BLOCK_BYTES ((size_t)32 << 10)
#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct block {
    struct block *next;
    size_t used, size;
    max_align_t bytes[];
} block;

struct cp_yaml_document {
    block *blocks;
    const char *file, *source;
    const cp_yaml *root;
};

/* A list or map that has not ended yet. */
typedef struct {
    cp_yaml *node, *last;
    const char *key; /* that awaits its value */
    cp_yaml_mark key_start;
} open_node;

typedef struct {
    cp_yaml_document *document;
    cp_error *err;
    size_t line; /* of the current event */
    open_node open[CP_YAML_MAX_DEPTH];
    size_t depth;
    struct {
        const char *name;
        const cp_yaml *node;
    } anchors[CP_YAML_MAX_ALIASES];
    size_t anchor_count, alias_count, node_count, text_bytes, document_count;
} builder;

#define refuse(b, ...)                                                                             \
    (cp_error_set((b)->err, __VA_ARGS__),                                                          \
     cp_fail_at((b)->err, CP_ERR_INPUT, "%s:%zu", (b)->document->file, (b)->line))

static void *allocate(cp_yaml_document *document, size_t size)
{
    size = (size + _Alignof(cp_yaml) - 1) / _Alignof(cp_yaml) * _Alignof(cp_yaml);
    block *top = document->blocks;
    if (!top || top->size - top->used < size) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        top = malloc(sizeof *top + room);
        if (!top)
            return NULL;
        *top = (block){.next = document->blocks, .size = room};
        document->blocks = top;
    }
    top->used += size;
    return (char *)top->bytes + top->used - size;
}

static const char *keep(cp_yaml_document *document, const void *text, size_t length)
{
    char *copy = allocate(document, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

static cp_yaml_mark to_mark(yaml_mark_t mark)
{
    return (cp_yaml_mark){mark.line, mark.column};
}

static bool awaits_key(const builder *b)
{
    const open_node *top = b->depth ? &b->open[b->depth - 1] : NULL;
    return top && top->node->kind == CP_YAML_MAP && !top->key;
}

static cp_status add_key(builder *b, const char *key, cp_yaml_mark start)
{
    open_node *top = &b->open[b->depth - 1];
    const cp_yaml *twin = cp_yaml_find(top->node, key);
    if (twin) {
        cp_yaml here = *twin;
        here.line = b->line;
        return cp_yaml_fail(&here, b->err, "duplicate key; the first is on line %zu", twin->line);
    }
    if (top->node->count == CP_YAML_MAX_KEYS)
        return refuse(b, "more than %d keys in one map", CP_YAML_MAX_KEYS);
    top->key = key;
    top->key_start = start;
    return CP_OK;
}

/* Appends a node like model to the innermost open one. A list or map is left open. */
static cp_status add_node(builder *b, const cp_yaml *model, cp_yaml **added)
{
    bool opens = model->kind == CP_YAML_LIST || model->kind == CP_YAML_MAP;
    if (awaits_key(b))
        return refuse(b, "expected a key, found a list, a map or an alias");
    if (opens && b->depth == CP_YAML_MAX_DEPTH)
        return refuse(b, "nested more than %d deep", CP_YAML_MAX_DEPTH);
    b->text_bytes += strlen(model->text);
    if (++b->node_count > CP_YAML_MAX_NODES || b->text_bytes > CP_YAML_MAX_BYTES)
        return refuse(b, "more than %d values or %zu bytes of text, with aliases expanded",
                      CP_YAML_MAX_NODES, CP_YAML_MAX_BYTES);
    cp_yaml *node = allocate(b->document, sizeof *node);
    if (!node)
        return cp_out_of_memory(b->err);
    *node = (cp_yaml){.kind = model->kind,
                      .text = model->text,
                      .file = b->document->file,
                      .line = b->line,
                      .end = model->end,
                      .flow = model->flow,
                      .plain = model->plain};

    if (b->depth == 0) {
        b->document->root = node;
    } else {
        open_node *top = &b->open[b->depth - 1];
        node->parent = top->node;
        if (top->key) {
            node->key = top->key;
            node->key_start = top->key_start;
            node->line = top->key_start.line + 1;
        }
        *(top->last ? &top->last->next : &top->node->first) = node;
        top->node->count++;
        top->last = node;
        top->key = NULL;
    }
    if (opens)
        b->open[b->depth++] = (open_node){.node = node};
    *added = node;
    return CP_OK;
}

/* Adds a node that the text spells out. */
static cp_status add_written(builder *b, const cp_yaml *model, const yaml_char_t *anchor,
                             const yaml_char_t *tag)
{
    if (tag)
        return refuse(b, "tags such as '%s' are not supported", (const char *)tag);
    cp_yaml *node = NULL;
    cp_status status = add_node(b, model, &node);
    if (status != CP_OK || !anchor)
        return status;
    if (b->anchor_count == CP_YAML_MAX_ALIASES)
        return refuse(b, "more than %d anchors", CP_YAML_MAX_ALIASES);
    const char *name = keep(b->document, anchor, strlen((const char *)anchor));
    if (!name)
        return cp_out_of_memory(b->err);
    b->anchors[b->anchor_count].name = name;
    b->anchors[b->anchor_count++].node = node;
    return CP_OK;
}

static cp_status add_scalar(builder *b, const yaml_event_t *event)
{
    const char *text = keep(b->document, event->data.scalar.value, event->data.scalar.length);
    if (!text)
        return cp_out_of_memory(b->err);
    if (strlen(text) != event->data.scalar.length)
        return refuse(b, "text may not hold a NUL character");
    if (awaits_key(b))
        return add_key(b, text, to_mark(event->start_mark));

    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    bool null = plain && (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
    cp_yaml model = {.kind = null ? CP_YAML_NULL : CP_YAML_SCALAR,
                     .text = null ? "" : text,
                     .end = to_mark(event->end_mark),
                     .plain = plain};
    return add_written(b, &model, event->data.scalar.anchor, event->data.scalar.tag);
}

static cp_status add_copy(builder *b, const cp_yaml *original, cp_yaml **copy)
{
    cp_status status = add_node(b, original, copy);
    for (const cp_yaml *child = original->first; child && status == CP_OK; child = child->next) {
        cp_yaml *child_copy = NULL;
        b->open[b->depth - 1].key = child->key;
        b->open[b->depth - 1].key_start = child->key_start;
        status = add_copy(b, child, &child_copy);
    }
    if (status == CP_OK && (original->kind == CP_YAML_LIST || original->kind == CP_YAML_MAP))
        b->depth--;
    return status;
}

static cp_status add_alias(builder *b, const yaml_event_t *event)
{
    const char *name = (const char *)event->data.alias.anchor;
    if (++b->alias_count > CP_YAML_MAX_ALIASES)
        return refuse(b, "more than %d aliases", CP_YAML_MAX_ALIASES);
    size_t after = b->anchor_count;
    while (after > 0 && strcmp(b->anchors[after - 1].name, name) != 0)
        after--;
    if (after == 0)
        return refuse(b, "alias '*%s' has no anchor before it", name);
    const cp_yaml *original = b->anchors[after - 1].node;
    for (size_t i = 0; i < b->depth; i++)
        if (b->open[i].node == original)
            return refuse(b, "alias '*%s' is inside its own anchor", name);

    cp_yaml *copy = NULL;
    cp_status status = add_copy(b, original, &copy);
    if (status == CP_OK) {
        copy->alias = true;
        copy->end = to_mark(event->end_mark);
    }
    return status;
}

static void close_node(builder *b, const yaml_event_t *event)
{
    if (b->depth == 0)
        return;
    open_node *top = &b->open[--b->depth];
    /* libyaml ends a block where the next one starts, past any comments that belong to that. */
    top->node->end = top->node->flow || !top->last ? to_mark(event->end_mark) : top->last->end;
}

static cp_status add_event(builder *b, const yaml_event_t *event)
{
    cp_yaml model = {.text = ""};
    b->line = event->start_mark.line + 1;
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        return b->document_count++ ? refuse(b, "expected one document, found a second") : CP_OK;
    case YAML_SCALAR_EVENT:
        return add_scalar(b, event);
    case YAML_ALIAS_EVENT:
        return add_alias(b, event);
    case YAML_SEQUENCE_START_EVENT:
        model.kind = CP_YAML_LIST;
        model.flow = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        return add_written(b, &model, event->data.sequence_start.anchor,
                           event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        model.kind = CP_YAML_MAP;
        model.flow = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        return add_written(b, &model, event->data.mapping_start.anchor,
                           event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        close_node(b, event);
        return CP_OK;
    default:
        return CP_OK;
    }
}

static size_t line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static cp_status explain_problem(builder *b, const yaml_parser_t *parser)
{
    const char *source = b->document->source;
    if (parser->error == YAML_MEMORY_ERROR)
        return cp_out_of_memory(b->err);
    if (parser->error == YAML_READER_ERROR) {
        b->line = line_at(source + cp_byte_order_mark_length(source), parser->problem_offset);
        return refuse(b, "expected UTF-8 text: %s", parser->problem);
    }
    b->line = parser->problem_mark.line + 1;
    const char *line = source + cp_yaml_offset(b->document, (cp_yaml_mark){b->line - 1, 0});
    if (line[strspn(line, " ")] == '\t')
        return refuse(b, "a tab indents this line; YAML needs spaces");
    if (strncmp(line, "```", 3) == 0)
        return refuse(b, "a Markdown fence is not YAML; remove this line");
    /* Text pasted from a web page. The parser stumbles only on a later line. */
    const char *pasted = strstr(source, ":" NO_BREAK_SPACE);
    if (pasted && pasted < line + strcspn(line, "\n")) {
        b->line = line_at(source, (size_t)(pasted - source));
        return refuse(b, "a no-break space follows ':'; YAML needs a plain space");
    }
    if (!parser->context)
        return refuse(b, "not valid YAML: %s", parser->problem);
    return refuse(b, "not valid YAML: %s (%s from line %zu)", parser->problem, parser->context,
                  parser->context_mark.line + 1);
}

/* Refuses what libyaml would explain badly, or take quadratic time over. */
static cp_status screen(builder *b, size_t length)
{
    const char *source = b->document->source;
    if (strlen(source) != length) {
        b->line = line_at(source, strlen(source));
        return refuse(b, "expected UTF-8 text, found a NUL byte (is the file UTF-16?)");
    }
    for (const char *at = strstr(source, "%TAG"); at; at = strstr(at + 1, "%TAG")) {
        if (at == source || at[-1] == '\n' || at[-1] == '\r') {
            b->line = line_at(source, (size_t)(at - source));
            return refuse(b, "tags are not supported");
        }
    }
    return CP_OK;
}

static cp_status build(cp_yaml_document *document, size_t length, cp_error *err)
{
    builder b = {.document = document, .err = err};
    cp_status status = screen(&b, length);
    if (status != CP_OK)
        return status;

    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return cp_out_of_memory(err);
    size_t skip = cp_byte_order_mark_length(document->source);
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)document->source + skip,
                                 length - skip);
    for (bool ended = false; !ended && status == CP_OK;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = explain_problem(&b, &parser);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        status = add_event(&b, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (status == CP_OK && (!document->root || document->root->kind == CP_YAML_NULL))
        return cp_fail(err, CP_ERR_INPUT, "%s:1: the file is empty", document->file);
    return status;
}

cp_status cp_yaml_parse(const char *file, const char *text, size_t length,
                        cp_yaml_document **document, cp_error *err)
{
    if (length > CP_YAML_MAX_BYTES)
        return cp_fail(err, CP_ERR_INPUT, "%s: larger than %zu bytes", file, CP_YAML_MAX_BYTES);
    cp_yaml_document *made = calloc(1, sizeof *made);
    if (!made)
        return cp_out_of_memory(err);
    made->source = keep(made, text, length);
    made->file = keep(made, file, strlen(file));
    cp_status status = CP_OK;
    if (made->source && made->file)
        status = build(made, length, err);
    else
        status = cp_out_of_memory(err);
    if (status == CP_OK)
        *document = made;
    else
        cp_yaml_free(made);
    return status;
}

cp_status cp_yaml_load(const char *path, cp_yaml_document **document, cp_error *err)
{
    char *text = NULL;
    size_t length = 0;
    cp_status status = cp_file_read(path, CP_YAML_MAX_BYTES, &text, &length, err);
    if (status == CP_OK)
        status = cp_yaml_parse(cp_file_name(path), text, length, document, err);
    free(text);
    return status;
}

void cp_yaml_free(cp_yaml_document *document)
{
    if (!document)
        return;
    for (block *at = document->blocks, *next = NULL; at; at = next) {
        next = at->next;
        free(at);
    }
    free(document);
}

const cp_yaml *cp_yaml_root(const cp_yaml_document *document)
{
    return document->root;
}

const char *cp_yaml_source(const cp_yaml_document *document)
{
    return document->source;
}

/* The length of the line break at text, of any kind that libyaml counts, or 0. */
static size_t break_length(const char *text)
{
    static const char *const breaks[] = {"\r\n",     "\n",           "\r",
                                         "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"};
    for (size_t i = 0; i < CP_COUNT(breaks); i++)
        if (*text == *breaks[i] && strncmp(text, breaks[i], strlen(breaks[i])) == 0)
            return strlen(breaks[i]);
    return 0;
}

size_t cp_yaml_offset(const cp_yaml_document *document, cp_yaml_mark mark)
{
    const char *at = document->source + cp_byte_order_mark_length(document->source);
    for (size_t line = 0; *at && line < mark.line;) {
        size_t length = break_length(at);
        line += length > 0;
        at += length ? length : 1;
    }
    for (size_t column = 0; *at && column < mark.column; column++) {
        do
            at++;
        while (((unsigned char)*at & 0xC0U) == 0x80U);
    }
    return (size_t)(at - document->source);
}
