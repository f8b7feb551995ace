/* Changing one entry of a YAML document, and leaving the rest of its text as it was written. */
#ifndef COLLPLAN_BASE_YAML_EDIT_H
#define COLLPLAN_BASE_YAML_EDIT_H

#include <stdio.h>

#include "base/yaml/yaml.h"

/* Writes text as one scalar, quoted unless every reader would take it for that text anyway. Bytes
 * that are not printable UTF-8 become '?'. */
void cp_yaml_write_text(FILE *out, const char *text);

/* Sets the entry at path, a list of keys ending in NULL, and makes any maps that lead to it. value
 * is YAML: one line, or an unindented block whose every line ends in '\n'. The root must be a map.
 * On CP_OK the old *document is freed and replaced. */
cp_status cp_yaml_set(cp_yaml_document **document, const char *const *path, const char *value,
                      cp_error *err);

/* Does what cp_yaml_set() does, for a value that is plain text and is quoted as needed. */
cp_status cp_yaml_set_text(cp_yaml_document **document, const char *const *path, const char *text,
                           cp_error *err);

#endif
