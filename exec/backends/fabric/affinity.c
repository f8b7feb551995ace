#include "exec/backends/fabric/affinity.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

cp_pci_place cp_pci_place_of(const char *address)
{
    cp_pci_place place = {""};
    char link[64];

    snprintf(link, sizeof link, "/sys/bus/pci/devices/%s", address);
    char *path = *address ? realpath(link, NULL) : NULL;

    if (path)
        snprintf(place.path, sizeof place.path, "%s", path);
    free(path);
    return place;
}

static int shared_folders(const char *a, const char *b)
{
    int count = 0;

    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

/* Returns the set of NICs nearest the user, in which bit i stands for NIC i. */
static uint64_t nearest_set(const cp_pci_place *nics, size_t count, const cp_pci_place *user)
{
    uint64_t set = 0;
    int most = 0;

    for (size_t i = 0; i < count && i < CP_MAX_NICS; i++) {
        int shared = shared_folders(nics[i].path, user->path);

        if (shared > most) {
            most = shared;
            set = 0;
        }
        if (shared == most)
            set |= (uint64_t)1 << i;
    }
    return set;
}

size_t cp_nearest_nics(const cp_pci_place *nics, size_t nic_count, const cp_pci_place *users,
                       size_t user_count, size_t user, size_t chosen[CP_MAX_NICS])
{
    uint64_t set = nearest_set(nics, nic_count, &users[user]);
    size_t near[CP_MAX_NICS], near_count = 0, sharers = 1, before = 0;

    for (size_t i = 0; i < CP_MAX_NICS; i++)
        if (set >> i & 1)
            near[near_count++] = i;
    if (near_count == 0)
        return 0;
    for (size_t other = 0; other < user_count; other++) {
        if (other != user && nearest_set(nics, nic_count, &users[other]) == set) {
            sharers++;
            before += other < user;
        }
    }

    size_t count = near_count > sharers ? near_count / sharers : 1;
    size_t first = before * near_count / sharers;

    for (size_t i = 0; i < count; i++)
        chosen[i] = near[(first + i) % near_count];
    return count;
}
