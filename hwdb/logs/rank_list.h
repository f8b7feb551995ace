/* The list of ranks that nccl-tests prints, and the communicator that it describes. */
#ifndef COLLPLAN_HWDB_LOGS_RANK_LIST_H
#define COLLPLAN_HWDB_LOGS_RANK_LIST_H

#include "hwdb/logs/host_list.h"

#define CP_MAX_LISTED_RANKS 262144

/* A list starts zeroed. If the lines of several jobs are mixed, it keeps only the first job's. */
typedef struct {
    struct cp_rank_list_entry *entries;
    size_t count, capacity;
    int highest; /* the highest rank listed */
    int jobs;
    char device[CP_NAME_SIZE]; /* the first rank's */
} cp_rank_list;

typedef struct {
    int ranks, nodes; /* of the first rank's group; 0 if the list does not tell */
    int groups;       /* that share its nodes */
    bool shortened;   /* the list has gaps, and its highest rank is taken for the last */
} cp_rank_list_shape;

/* Whether the words are like "Rank 0 Group 0 Pid 7 on node0 device 0 [0x10] NVIDIA H100". */
bool cp_is_rank_list_line(const cp_words *words);
cp_status cp_rank_list_read(cp_rank_list *list, const cp_words *words, cp_error *err);

/* device is the GPU's number on its host, or 0 if that is not known. */
cp_status cp_rank_list_add(cp_rank_list *list, int rank, int group, int device, cp_word host,
                           cp_error *err);
void cp_rank_list_free(cp_rank_list *list);

/* Whether the list has ranks on more than one host. */
bool cp_rank_list_spans_hosts(const cp_rank_list *list);

/* Appends the hosts of every group, unless the list has gaps or is of several jobs. */
cp_status cp_rank_list_hosts(const cp_rank_list *list, cp_host_list *hosts, cp_error *err);

/* Works out the communicator that the list describes. This reorders the entries. */
cp_rank_list_shape cp_rank_list_shape_of(cp_rank_list *list);

#endif
