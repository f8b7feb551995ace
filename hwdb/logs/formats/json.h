/* What the formats that are JSON share. Private to this folder. */
#ifndef COLLPLAN_HWDB_LOGS_FORMATS_JSON_H
#define COLLPLAN_HWDB_LOGS_FORMATS_JSON_H

#include <jansson.h>

#include "base/lines.h"
#include "hwdb/logs/words.h"

/* It starts zeroed, and its owner frees the text. */
typedef struct {
    char *text; /* with room after it for two more brackets */
    size_t length, capacity;
} cp_log_json_text;

/* Appends the rest of a file, with '\n' after each line. */
cp_status cp_log_json_read(cp_lines *lines, cp_log_json_text *all, cp_error *err);

/* These give a member of an object. One that is missing or of another kind is "", or absent. */
cp_word cp_log_json_word(const json_t *object, const char *key);
double cp_log_json_number(const json_t *object, const char *key, double absent);
int cp_log_json_count(const json_t *object, const char *key, int absent);

#endif
