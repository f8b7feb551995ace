/* Streams JSON through YAJL, and keeps only the values that a reader names. Private to this folder.
 */
#ifndef COLLPLAN_HWDB_TRACES_JSON_H
#define COLLPLAN_HWDB_TRACES_JSON_H

#include <stdint.h>

#include "hwdb/traces/trace.h"

#define CP_JSON_MAX_PLACES 64
#define CP_JSON_TEXT_SIZE 256
#define CP_JSON_ROOT 0

/* A place in a document. A reader lists its places, and refers to each by its index. The first is
 * the root, and needs no members. */
typedef struct {
    const char *key; /* NULL stands for every item or member of the parent */
    int parent;
    bool announced; /* the reader's function is called for each value here */
} cp_json_place;

/* The last string, number or boolean at each place, cut to fit. A null counts as absent. */
typedef struct {
    const cp_json_place *places;
    uint64_t present;
    char text[CP_JSON_MAX_PLACES][CP_JSON_TEXT_SIZE];
} cp_json_values;

typedef struct {
    const cp_json_place *places;
    size_t count;

    /* This is given the whole text of a value, without a NUL, or NULL as a list or an object ends.
     * The end of the root is always announced. */
    cp_status (*take)(void *reader, int place, const char *text, size_t length, cp_error *err);

    /* If set, the file is a series of documents, and this counts a last one that is cut short. */
    size_t *cut_short;
} cp_json_schema;

/* Reads the whole file. Every error gets the file's name and a line. */
cp_status cp_json_stream(const cp_trace_file *file, const cp_json_schema *schema,
                         cp_json_values *values, void *reader, cp_error *err);

static inline bool cp_json_has(const cp_json_values *values, int place)
{
    return (values->present >> (unsigned)place & 1U) != 0;
}

/* Returns "" for a value that is absent. */
static inline const char *cp_json_text(const cp_json_values *values, int place)
{
    return cp_json_has(values, place) ? values->text[place] : "";
}

/* Forgets the values from one place to another, inclusive. */
static inline void cp_json_forget(cp_json_values *values, int first, int last)
{
    values->present &= ~((UINT64_C(2) << (unsigned)last) - (UINT64_C(1) << (unsigned)first));
}

/* These read a number, which may be in quotes, and fail if it is absent or out of range. */
cp_status cp_json_number(const cp_json_values *values, int place, double least, double most,
                         double *number, cp_error *err);
cp_status cp_json_whole(const cp_json_values *values, int place, int64_t least, int64_t most,
                        int64_t *number, cp_error *err);

/* This leaves the number as it is if the value is absent. */
cp_status cp_json_optional_int(const cp_json_values *values, int place, int least, int most,
                               int *number, cp_error *err);

/* Copies a name. Control characters and bytes that are not UTF-8 become '?'. */
void cp_json_copy(const cp_json_values *values, int place, char *name, size_t size);

#endif
