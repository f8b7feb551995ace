/* The hosts, ranks and paths that a diagnosis blames, whatever kind of input showed them. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_SUSPECTS_H
#define COLLPLAN_EXEC_DIAGNOSE_SUSPECTS_H

#include <stdbool.h>

#include "base/error.h"

#define CP_NO_RANK (-1)

/* What a caller says of a suspect. The list keeps its own copies of the text. */
typedef struct {
    const char *host;       /* NULL if the input names only the rank */
    const char *other_host; /* the far end, if the path is at fault and not the host; else NULL */
    int rank;               /* CP_NO_RANK for a whole host */
    const char *symptom;    /* one snake_case word for scripts, such as "slow" or "hung" */
    /* The evidence shows that this host itself is faulty, so it may be drained. Leave it false if
     * another host could be the one, or if the job's own code or settings could be the cause. */
    bool drain;
    const char *evidence; /* whole sentences */
    char *storage;        /* of the list's copies; a caller leaves it out */
} cp_suspect;

/* It starts zeroed. */
typedef struct {
    cp_suspect *items; /* in the order in which they were added */
    size_t count, capacity;
} cp_suspects;

cp_status cp_suspects_add(cp_suspects *suspects, const cp_suspect *suspect, cp_error *err);
void cp_suspects_free(cp_suspects *suspects);

/* Whether a name means only itself, both to a shell and in Slurm's lists of nodes. */
bool cp_is_plain_host_name(const char *name);

/* Sets *list to the plain names of the suspect hosts, or of only those to drain, each once and with
 * commas between them. It is "" if there are none. On CP_OK the caller frees it. */
cp_status cp_suspects_host_list(const cp_suspects *suspects, bool faulty_only, char **list,
                                cp_error *err);

#endif
