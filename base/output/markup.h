/* Writes text inside HTML or SVG. */
#ifndef COLLPLAN_BASE_OUTPUT_MARKUP_H
#define COLLPLAN_BASE_OUTPUT_MARKUP_H

#include <stdio.h>

/* Writes text so that it stays text, between tags or in a quoted attribute. A control character
 * becomes a space, and a byte that is not UTF-8 becomes '?'. */
void cp_write_escaped(FILE *stream, const char *text);

/* Writes <tag>text</tag> and a line end. */
void cp_write_element(FILE *stream, const char *tag, const char *text);

#endif
