/* The hosts that took part in a run. */
#ifndef COLLPLAN_HWDB_LOGS_HOST_LIST_H
#define COLLPLAN_HWDB_LOGS_HOST_LIST_H

#include "hwdb/logs/words.h"
#include "hwdb/profile.h"

#define CP_MAX_LISTED_HOSTS 262144

typedef struct {
    char text[CP_NAME_SIZE];
} cp_host_name;

/* A list starts zeroed. */
typedef struct {
    cp_host_name *names;
    size_t count, capacity;
} cp_host_list;

/* Appends a name, unless it is empty or the same as the last. */
cp_status cp_host_list_add(cp_host_list *list, cp_word name, cp_error *err);

/* Sorts the names, and keeps one of each. */
void cp_host_list_sort(cp_host_list *list);

void cp_host_list_free(cp_host_list *list);

#endif
