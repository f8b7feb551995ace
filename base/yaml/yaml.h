/* A YAML document as a read-only tree whose nodes know where they were written.
 *
 * Every error here starts with "file:line: dotted.key: ". Outputs change only on success. */
#ifndef COLLPLAN_BASE_YAML_YAML_H
#define COLLPLAN_BASE_YAML_YAML_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* A document past any of these is refused. Aliases count as what they expand to. */
#define CP_YAML_MAX_BYTES ((size_t)1 << 20)
#define CP_YAML_MAX_DEPTH 16
#define CP_YAML_MAX_NODES 100000
#define CP_YAML_MAX_KEYS 512    /* in one map */
#define CP_YAML_MAX_ALIASES 256 /* and as many anchors */

typedef enum {
    CP_YAML_NULL, /* nothing, "~" or "null" */
    CP_YAML_SCALAR,
    CP_YAML_LIST,
    CP_YAML_MAP
} cp_yaml_kind;

/* A place in the text. Both members count from 0, and columns count characters. */
typedef struct {
    size_t line, column;
} cp_yaml_mark;

/* Children are walked with: for (const cp_yaml *n = node->first; n; n = n->next). */
typedef struct cp_yaml cp_yaml;
struct cp_yaml {
    cp_yaml_kind kind;
    const char *key;  /* in the parent, if that is a map; else NULL */
    const char *text; /* of a scalar; else "" */
    const cp_yaml *parent, *first, *next;
    size_t count; /* of children */

    const char *file;
    size_t line; /* from 1; of the key, if there is one */

    /* How it was written, for base/yaml/edit.h. The marks below an alias are its anchor's. */
    cp_yaml_mark key_start, end;
    bool flow, plain, alias;
};

typedef struct cp_yaml_document cp_yaml_document;

/* Both copy what they keep. The caller frees *document, and with it every node and string. file
 * is the name that errors give; path may be "-". */
cp_status cp_yaml_parse(const char *file, const char *text, size_t length,
                        cp_yaml_document **document, cp_error *err);
cp_status cp_yaml_load(const char *path, cp_yaml_document **document, cp_error *err);

/* Tells whether a name ends in ".yaml" or ".yml", in any letter case. */
bool cp_is_yaml_name(const char *name);
void cp_yaml_free(cp_yaml_document *document);

/* The root is never NULL, because an empty document does not load. */
const cp_yaml *cp_yaml_root(const cp_yaml_document *document);

/* These give the text that was parsed, and the offset in bytes of a mark within it. */
const char *cp_yaml_source(const cp_yaml_document *document);
size_t cp_yaml_offset(const cp_yaml_document *document, cp_yaml_mark mark);

/* Puts the node's location before the message in err. */
void cp_yaml_locate(const cp_yaml *node, cp_error *err);

/* Both yield CP_ERR_INPUT: the first with a new message, the second with the one in err. */
#define cp_yaml_fail(node, err, ...) (cp_error_set(err, __VA_ARGS__), cp_yaml_fail_at(node, err))
#define cp_yaml_fail_at(node, err) (cp_yaml_locate(node, err), CP_ERR_INPUT)

/* Returns the value of an optional key, or NULL if map is NULL, is no map or lacks the key. A blank
 * value is returned too, and the functions below refuse it. */
const cp_yaml *cp_yaml_find(const cp_yaml *map, const char *key);

/* Also returns NULL if the value is blank or null, so "description:" is the same as no description.
 * Use it only for labels and for sections that add nothing when empty. A forgotten figure must not
 * become its default, which would silently change the answer. */
const cp_yaml *cp_yaml_find_nonblank(const cp_yaml *map, const char *key);

/* Fails unless map is a map that has the key. The value may be empty or null. */
cp_status cp_yaml_require(const cp_yaml *map, const char *key, const cp_yaml **node, cp_error *err);

/* The rest accept a NULL node, and then succeed and change nothing. So an optional key is read
 * with cp_yaml_int(cp_yaml_find(map, "key"), ...) into a variable that holds its default. */

/* Fails unless the node is of that kind. A null passes for an empty list or map. */
cp_status cp_yaml_expect(const cp_yaml *node, cp_yaml_kind kind, cp_error *err);

/* Expects a map that has no keys but these. */
cp_status cp_yaml_keys(const cp_yaml *map, const char *const *keys, size_t count, cp_error *err);

/* Copies text into a buffer of size bytes; too long a text is an error. */
cp_status cp_yaml_copy(const cp_yaml *node, char *buffer, size_t size, cp_error *err);

/* These read what their namesakes in base/names.h and base/units.h do. */
cp_status cp_yaml_name(const cp_yaml *node, const char *what, const char *const *names,
                       size_t count, size_t *index, cp_error *err);
cp_status cp_yaml_bool(const cp_yaml *node, bool *value, cp_error *err);
cp_status cp_yaml_int(const cp_yaml *node, int min, int max, int *value, cp_error *err);
cp_status cp_yaml_number(const cp_yaml *node, double *value, cp_error *err);
cp_status cp_yaml_size(const cp_yaml *node, uint64_t *bytes, cp_error *err);

/* Reads a version number, and refuses one above newest as the work of a later release. */
cp_status cp_yaml_version(const cp_yaml *node, int newest, int *version, cp_error *err);

#endif
