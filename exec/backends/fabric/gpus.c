#include "exec/backends/fabric/gpus.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cp_device_info device; /* first, for compare_uuids() */
    int machine;
} rank_gpu;

static int compare_uuids(const void *a, const void *b)
{
    const cp_device_info *left = a, *right = b;

    return memcmp(left->uuid, right->uuid, sizeof left->uuid);
}

static int compare_places(const void *a, const void *b)
{
    const cp_device_info *left = a, *right = b;
    int order = strcmp(left->pci_address, right->pci_address);

    return order ? order : compare_uuids(a, b);
}

/* Returns the device's index, or the count if it is not listed. */
static int index_of(const cp_gpu *gpu, const cp_device_info *device)
{
    int at = 0;

    while (at < gpu->count && compare_uuids(&gpu->all[at], device) != 0)
        at++;
    return at;
}

static void add_others(const cp_team *team, const rank_gpu *mine, rank_gpu *ranks, cp_gpu *gpu)
{
    qsort(ranks, (size_t)team->ranks, sizeof *ranks, compare_uuids);
    for (int i = 0; i < team->ranks; i++) {
        gpu->shared |= i > 0 && compare_uuids(&ranks[i - 1], &ranks[i]) == 0;
        if (ranks[i].machine == mine->machine && gpu->count < CP_MAX_DEVICES &&
            index_of(gpu, &ranks[i].device) == gpu->count)
            gpu->all[gpu->count++] = ranks[i].device;
    }
    qsort(gpu->all, (size_t)gpu->count, sizeof *gpu->all, compare_places);
    gpu->index = index_of(gpu, &mine->device);
}

cp_status cp_choose_gpu(const cp_device *device, const cp_team *team, cp_gpu *gpu, cp_error *err)
{
    cp_status status = device->list(gpu->all, &gpu->count, err);

    if (status != CP_OK)
        return status;
    gpu->ops = device;
    gpu->ordinal = team->local_rank % gpu->count;

    const rank_gpu mine = {gpu->all[gpu->ordinal], team->machine};
    rank_gpu *ranks = calloc((size_t)team->ranks, sizeof *ranks);

    if (!ranks)
        return cp_out_of_memory(err);
    status = team->allgather(team, &mine, sizeof mine, ranks, err);
    if (status == CP_OK)
        add_others(team, &mine, ranks, gpu);
    free(ranks);
    return status == CP_OK ? device->select(gpu->ordinal, err) : status;
}
