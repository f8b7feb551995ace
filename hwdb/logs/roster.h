/* The list of ranks that nccl-tests prints, and the communicator that it describes. */
#ifndef COLLPLAN_HWDB_LOGS_ROSTER_H
#define COLLPLAN_HWDB_LOGS_ROSTER_H

#include "hwdb/logs/words.h"
#include "hwdb/profile.h"

#define CP_MAX_LISTED_RANKS 262144

/* Starts zeroed. Of several jobs in one list, it keeps the first. */
typedef struct {
    struct cp_roster_entry *entries;
    size_t count, capacity;
    int highest; /* rank */
    int jobs;
    char device[CP_NAME_SIZE]; /* the first rank's */
} cp_roster;

typedef struct {
    int ranks, nodes; /* of the first rank's group; 0 if the list has gaps */
    int groups;       /* that share its nodes */
    char hosts[2][CP_NAME_SIZE];
} cp_roster_shape;

/* Whether the words are like "Rank 0 Group 0 Pid 7 on node0 device 0 [0x10] NVIDIA H100". */
bool cp_is_roster_line(const cp_words *words);
cp_status cp_roster_read(cp_roster *roster, const cp_words *words, cp_error *err);

cp_status cp_roster_add(cp_roster *roster, int rank, int group, cp_word host, cp_error *err);
void cp_roster_free(cp_roster *roster);

/* Reorders the entries. */
cp_roster_shape cp_roster_shape_of(cp_roster *roster);

#endif
