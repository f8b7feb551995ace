/* The processes that wrote a log's lines.
 *
 * Nothing parts a host's name from other output that is glued before it, so "node0" may show as
 * "sumnode0", or after a tear as "de0". Such a name is rare beside the true one with the same pid.
 */
#ifndef COLLPLAN_HWDB_LOGS_JOB_WRITERS_H
#define COLLPLAN_HWDB_LOGS_JOB_WRITERS_H

#include "hwdb/logs/words.h"
#include "hwdb/profile.h"

#define CP_MAX_WRITERS 262144

typedef struct {
    char host[CP_NAME_SIZE]; /* "" if its lines name none */
    int pid, device;
    size_t lines;
    size_t same_as; /* the writer that it really is; usually itself */
    size_t note;    /* for the owner's use; 0 at first */
} cp_log_writer;

/* It starts zeroed. */
typedef struct {
    cp_log_writer *items;
    size_t count, capacity;
    struct json_t *by_name;
} cp_log_writers;

/* Counts one line of a writer, and gives its index. Of a long name, the end is kept. */
cp_status cp_log_writers_add(cp_log_writers *writers, cp_word host, int pid, int device,
                             size_t *index, cp_error *err);

/* Whether two writers have one pid and device, and the name of one ends with that of the other. */
bool cp_log_writers_resemble(const cp_log_writer *a, const cp_log_writer *b);

/* Sets each writer's same_as, by all the lines so far. */
void cp_log_writers_settle(cp_log_writers *writers);
void cp_log_writers_free(cp_log_writers *writers);

#endif
