#include "hwdb/logs/job/writers.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "base/array.h"

typedef struct {
    int pid, device;
    char host[CP_NAME_SIZE];
} key;

static size_t make_key(cp_word host, int pid, int device, key *made)
{
    made->pid = pid;
    made->device = device;
    memcpy(made->host, host.text, host.length);
    return offsetof(key, host) + host.length;
}

/* Returns the count of writers if there is no such one. */
static size_t find(const cp_log_writers *writers, cp_word host, int pid, int device)
{
    key name;
    const size_t length = make_key(host, pid, device, &name);
    const json_t *found = json_object_getn(writers->by_name, (const char *)&name, length);

    return found ? (size_t)json_integer_value(found) : writers->count;
}

static cp_status append(cp_log_writers *writers, cp_word host, int pid, int device, cp_error *err)
{
    key name;
    const size_t length = make_key(host, pid, device, &name);

    if (writers->count == CP_MAX_WRITERS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d processes", CP_MAX_WRITERS);
    if (!writers->by_name)
        writers->by_name = json_object();
    if (!CP_RESERVE(writers->items, writers->capacity, writers->count + 1) ||
        json_object_setn_new_nocheck(writers->by_name, (const char *)&name, length,
                                     json_integer((json_int_t)writers->count)) != 0)
        return cp_out_of_memory(err);

    cp_log_writer *added = &writers->items[writers->count];
    *added = (cp_log_writer){.pid = pid, .device = device, .same_as = writers->count++};
    cp_word_copy(host, added->host, sizeof added->host);
    return CP_OK;
}

cp_status cp_log_writers_add(cp_log_writers *writers, cp_word host, int pid, int device,
                             size_t *index, cp_error *err)
{
    if (host.length >= CP_NAME_SIZE)
        host = (cp_word){host.text + host.length - (CP_NAME_SIZE - 1), CP_NAME_SIZE - 1};
    *index = find(writers, host, pid, device);

    const cp_status status =
        *index < writers->count ? CP_OK : append(writers, host, pid, device, err);
    if (status == CP_OK)
        writers->items[*index].lines++;
    return status;
}

bool cp_log_writers_resemble(const cp_log_writer *a, const cp_log_writer *b)
{
    if (a->pid != b->pid || a->device != b->device)
        return false;

    const size_t a_length = strlen(a->host), b_length = strlen(b->host);
    const size_t shared = a_length < b_length ? a_length : b_length;
    return strcmp(a->host + a_length - shared, b->host + b_length - shared) == 0;
}

/* Makes a the same as b if it has at most half as many lines, and has no better match yet. */
static void merge_if_rare(cp_log_writers *writers, size_t a, size_t b)
{
    cp_log_writer *all = writers->items;

    if (2 * all[a].lines <= all[b].lines && all[all[a].same_as].lines < all[b].lines)
        all[a].same_as = b;
}

void cp_log_writers_settle(cp_log_writers *writers)
{
    cp_log_writer *all = writers->items;

    for (size_t i = 0; i < writers->count; i++) {
        const size_t length = strlen(all[i].host);

        for (size_t cut = 1; cut <= length; cut++) {
            const size_t shorter = find(writers, (cp_word){all[i].host + cut, length - cut},
                                        all[i].pid, all[i].device);

            if (shorter == writers->count)
                continue;
            if (cut < length)
                merge_if_rare(writers, i, shorter);
            merge_if_rare(writers, shorter, i);
        }
    }
    for (size_t i = 0; i < writers->count; i++)
        while (all[all[i].same_as].same_as != all[i].same_as)
            all[i].same_as = all[all[i].same_as].same_as;
}

void cp_log_writers_free(cp_log_writers *writers)
{
    free(writers->items);
    json_decref(writers->by_name);
    *writers = (cp_log_writers){0};
}
