/* A line of a log as words, and words as the numbers that a tool printed. */
#ifndef COLLPLAN_HWDB_LOGS_WORDS_H
#define COLLPLAN_HWDB_LOGS_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CP_MAX_WORDS 64

/* A word points into its line, and does not end in a NUL. */
typedef struct {
    const char *text;
    size_t length;
} cp_word;

typedef struct {
    cp_word at[CP_MAX_WORDS];
    size_t count;
} cp_words;

/* Removes colour codes, and turns no-break spaces into plain ones. */
void cp_clean_line(char *line, size_t length);

/* Splits at spaces, and at the bars and quotes that tables and log collectors add. */
void cp_split_words(const char *text, size_t length, cp_words *words);

bool cp_word_is(cp_word word, const char *text);
bool cp_word_starts(cp_word word, const char *text);

/* Whether the word is name, perhaps with another writer's "host:pid" or "[1,0]<stdout>:" after it.
 */
bool cp_word_names(cp_word word, const char *name);

/* Returns the index of the first word that is text, or words->count if there is none. */
size_t cp_find_word(const cp_words *words, const char *text);

static inline bool cp_has_word(const cp_words *words, const char *text)
{
    return cp_find_word(words, text) < words->count;
}

/* Copies as much of the word as fits in size bytes, with a NUL after it. */
void cp_word_copy(cp_word word, char *into, size_t size);

/* Whether the word is 1 to 18 digits; if so, sets *value. */
bool cp_word_count(cp_word word, uint64_t *value);

/* Returns the number of at most 9 digits that follows label and any spaces in text, or -1. */
int cp_count_after(const char *text, const char *label);

/* A number as a tool printed it, with its precision. */
typedef struct {
    double value; /* NaN for "N/A" */
    double slack; /* the most that rounding can have changed it */
    bool glued;   /* other text follows it without a space, as when two writers share a line */
} cp_printed;

/* Whether the word starts with a number or "N/A". */
bool cp_word_number(cp_word word, cp_printed *number);

/* Whether the word is a number or "N/A" with nothing after it; if so, sets *value. */
bool cp_word_figure(cp_word word, double *value);

/* Whether there is a word with that index, and it is a number of 0 or more with nothing after it.
 */
bool cp_plain_number_at(const cp_words *words, size_t at, cp_printed *number);

#endif
