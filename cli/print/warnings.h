/* Warnings of which hundreds of like files would each give one. */
#ifndef COLLPLAN_CLI_PRINT_WARNINGS_H
#define COLLPLAN_CLI_PRINT_WARNINGS_H

#include "base/phrase.h"

/* It starts zeroed. */
typedef struct {
    struct {
        cp_phrase text; /* without its file and line */
        size_t count;
    } seen[32];
    size_t count;
} cli_repeats;

/* Returns warnings that print only the first few with the same text, wherever they are from. */
cp_warnings cli_warnings_without_repeats(cli_repeats *repeats);

/* Says how many of each were left out. */
void cli_warn_of_repeats(const cli_repeats *repeats);

#endif
