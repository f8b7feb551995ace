/* The file of NVIDIA's example tuner. A line is a rule:
 *   collective,min_bytes,max_bytes,algorithm,protocol,channels,nodes,ranks[,pipe_ops[,reg_buff]]
 * -1 matches anything, and the first rule that matches and that NCCL has enabled wins. */
#ifndef COLLPLAN_POLICY_TABLE_IMPORT_CONF_H
#define COLLPLAN_POLICY_TABLE_IMPORT_CONF_H

#include "policy/table/table.h"

#define CP_CONF_MAX_RULES 20000

typedef struct {
    cp_collective collective;
    uint64_t first, last; /* inclusive */
    cp_candidate pick;
    int nodes, ranks;       /* 0: any */
    int pipe_ops, reg_buff; /* -1: any, which is all that a table can hold */
} cp_conf_rule;

typedef struct {
    cp_conf_rule *rules;
    size_t count;
    size_t open_channels; /* rules with channels -1, which that tuner runs on one channel */
} cp_conf;

/* Only the path is required, and the other members may be left zero. */
typedef struct {
    const char *path;
    /* A rule that a table cannot hold is an error. With skip it is left out, with a warning. */
    bool skip;
    const char *skip_label; /* the caller's way of asking for that, for messages */
    cp_warnings warnings;
} cp_conf_request;

/* Reads the rules. Unlike NVIDIA's tuner, it refuses what it does not understand.
 * On CP_OK the caller frees conf->rules. */
cp_status cp_conf_read(const cp_conf_request *request, cp_conf *conf, cp_error *err);

/* Adds bands that decide as the rules do. Sizes that no rule matches are left to the baseline. */
cp_status cp_conf_to_table(const cp_conf *conf, cp_table *table, cp_error *err);

/* Reads a file of rules and makes the table that decides as they do, with notes of its origin. On
 * CP_OK the caller calls cp_table_free(). */
cp_status cp_table_import(const cp_conf_request *request, cp_table *table, cp_error *err);

#endif
