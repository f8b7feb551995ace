/* Chooses which of a machine's NICs a rank should use. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_AFFINITY_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_AFFINITY_H

#include <stddef.h>

#define CP_MAX_NICS 64

/* A device's place in the PCI tree, as its path in sysfs; "" if that is unknown. */
typedef struct {
    char path[256];
} cp_pci_place;

cp_pci_place cp_pci_place_of(const char *address);

/* users are the machine's GPUs, or ranks in unknown places, and user is one of them. It gets the
 * NICs that share the most bridges with it, split evenly with the users that have the same nearest
 * NICs. Writes their indices, and returns how many: at least 1, unless there are no NICs. */
size_t cp_nearest_nics(const cp_pci_place *nics, size_t nic_count, const cp_pci_place *users,
                       size_t user_count, size_t user, size_t chosen[CP_MAX_NICS]);

#endif
