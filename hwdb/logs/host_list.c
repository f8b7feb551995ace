#include "hwdb/logs/host_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

cp_status cp_host_list_add(cp_host_list *list, cp_word name, cp_error *err)
{
    cp_host_name added = {""};

    cp_word_copy(name, added.text, sizeof added.text);
    if (!*added.text || (list->count && !strcmp(list->names[list->count - 1].text, added.text)))
        return CP_OK;
    if (list->count == CP_MAX_LISTED_HOSTS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d hosts", CP_MAX_LISTED_HOSTS);
    if (!CP_RESERVE(list->names, list->capacity, list->count + 1))
        return cp_out_of_memory(err);
    list->names[list->count++] = added;
    return CP_OK;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const cp_host_name *)a)->text, ((const cp_host_name *)b)->text);
}

void cp_host_list_sort(cp_host_list *list)
{
    list->count = cp_sort_distinct(list->names, list->count, sizeof *list->names, by_name);
}

void cp_host_list_free(cp_host_list *list)
{
    free(list->names);
    *list = (cp_host_list){0};
}
