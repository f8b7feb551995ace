/* Makes a plugin that carries a table, from a blank one that is embedded here. */
#ifndef COLLPLAN_POLICY_TUNER_PACK_PACK_H
#define COLLPLAN_POLICY_TUNER_PACK_PACK_H

#include "policy/table/table.h"

typedef struct {
    const char *table;  /* a table's file, or a packed plugin whose table is taken */
    const char *next;   /* the next tuner, as NCCL_TUNER_PLUGIN would name it, or NULL */
    const char *output; /* written whole or not at all */
    cp_warnings warnings;
} cp_pack_request;

/* The same lines of a table give the same bytes, however they were saved. On CP_OK *table is what
 * was packed, and the caller calls cp_table_free(). */
cp_status cp_table_pack(const cp_pack_request *request, cp_table *table, cp_error *err);

#endif
