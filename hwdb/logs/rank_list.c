#include "hwdb/logs/rank_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define MOST_PER_NODE 128

typedef struct cp_rank_list_entry {
    char host[CP_NAME_SIZE];
    int rank, group, device;
} entry;

/* Returns the number after a word, or -1. */
static int number_after(const cp_words *words, const char *label)
{
    const size_t at = cp_find_word(words, label) + 1;
    uint64_t number = 0;

    return at < words->count && cp_word_count(words->at[at], &number) && number <= INT32_MAX / 2
               ? (int)number
               : -1;
}

bool cp_is_rank_list_line(const cp_words *words)
{
    return number_after(words, "Rank") >= 0 && number_after(words, "device") >= 0 &&
           cp_find_word(words, "on") + 1 < words->count;
}

cp_status cp_rank_list_read(cp_rank_list *list, const cp_words *words, cp_error *err)
{
    const size_t name = cp_find_word(words, "device") + 3;
    const int group = number_after(words, "Group");

    if (list->count == 0 && name < words->count) {
        const cp_word first = words->at[name];
        const cp_word last = words->at[words->count - 1];

        cp_word_copy((cp_word){first.text, (size_t)(last.text - first.text) + last.length},
                     list->device, sizeof list->device);
    }
    return cp_rank_list_add(list, number_after(words, "Rank"), group < 0 ? 0 : group,
                            number_after(words, "device"), words->at[cp_find_word(words, "on") + 1],
                            err);
}

cp_status cp_rank_list_add(cp_rank_list *list, int rank, int group, int device, cp_word host,
                           cp_error *err)
{
    list->jobs += rank == 0 && group == 0;
    if (list->jobs > 1)
        return CP_OK;
    if (list->count == CP_MAX_LISTED_RANKS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d ranks in one list",
                       CP_MAX_LISTED_RANKS);
    if (!CP_RESERVE(list->entries, list->capacity, list->count + 1))
        return cp_out_of_memory(err);

    entry *added = &list->entries[list->count++];
    *added = (entry){.rank = rank, .group = group, .device = device};
    cp_word_copy(host, added->host, sizeof added->host);
    if (rank > list->highest)
        list->highest = rank;
    return CP_OK;
}

void cp_rank_list_free(cp_rank_list *list)
{
    free(list->entries);
    *list = (cp_rank_list){0};
}

static int by_host(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->host, ((const entry *)b)->host);
}

bool cp_rank_list_spans_hosts(const cp_rank_list *list)
{
    return list->count > 1 && by_host(list->entries, &list->entries[list->count - 1]) != 0;
}

cp_status cp_rank_list_hosts(const cp_rank_list *list, cp_host_list *hosts, cp_error *err)
{
    cp_status status = CP_OK;

    if (list->jobs != 1 || list->count <= (size_t)list->highest)
        return CP_OK;
    for (const entry *at = list->entries; at < list->entries + list->count && status == CP_OK; at++)
        status = cp_host_list_add(hosts, (cp_word){at->host, strlen(at->host)}, err);
    return status;
}

static int by_rank(const void *a, const void *b)
{
    return CP_ORDER(((const entry *)a)->rank, ((const entry *)b)->rank);
}

/* Whether ranks placed in order, so many to a node, would be on the hosts and devices listed. A
 * launcher that shows each rank only its own GPU makes every device 0. */
static bool fits(const cp_rank_list *list, int per_node, bool numbered)
{
    for (const entry *at = list->entries; at < list->entries + list->count; at++)
        if (at->group != 0 || (numbered && at->device != at->rank % per_node) ||
            (at > list->entries &&
             (by_host(at - 1, at) == 0) != (at[-1].rank / per_node == at->rank / per_node)))
            return false;
    return true;
}

/* People shorten a list to a few ranks at each end. It tells the shape if only one fits. */
static cp_rank_list_shape shape_of_shortened(cp_rank_list *list)
{
    const int ranks = list->highest + 1;
    cp_rank_list_shape shape = {0};
    bool numbered = false;
    int found = 0;

    qsort(list->entries, list->count, sizeof *list->entries, by_rank);
    for (size_t i = 0; i < list->count; i++)
        numbered |= list->entries[i].device > 0;
    for (int per_node = 1; per_node <= ranks && per_node <= MOST_PER_NODE; per_node++) {
        if (ranks % per_node == 0 && fits(list, per_node, numbered)) {
            shape = (cp_rank_list_shape){ranks, ranks / per_node, 1, true};
            found++;
        }
    }
    return found == 1 && list->count > 1 ? shape : (cp_rank_list_shape){0};
}

cp_rank_list_shape cp_rank_list_shape_of(cp_rank_list *list)
{
    cp_rank_list_shape shape = {0};

    if (list->count == 0)
        return shape;
    if (list->count <= (size_t)list->highest)
        return shape_of_shortened(list);

    const int group = list->entries[0].group;
    const entry *end = list->entries + list->count;
    qsort(list->entries, list->count, sizeof *list->entries, by_host);
    for (const entry *first = list->entries, *next = first; first < end; first = next) {
        int members = 0;

        for (; next < end && by_host(first, next) == 0; next++)
            members += next->group == group;
        if (members == 0)
            continue;
        shape.nodes++;
        shape.ranks += members;
        shape.groups = (int)(next - first) / members;
    }
    return shape;
}
