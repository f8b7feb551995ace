/* One node as a graph of its parts and the links between them. */
#ifndef COLLPLAN_MODEL_LAYOUT_H
#define COLLPLAN_MODEL_LAYOUT_H

#include "model/topology.h"

typedef enum {
    CP_PART_SOCKET,
    CP_PART_PCIE_SWITCH, /* those under the sockets come first, then any nested ones */
    CP_PART_ACCELERATOR,
    CP_PART_SCALE_UP_SWITCH, /* all of a domain's switches as one */
    CP_PART_ADAPTER,
    CP_PART_NIC,
    CP_PART_NETWORK, /* everything beyond the NICs */
    CP_PART_KIND_COUNT
} cp_part_kind;

typedef enum {
    CP_LINK_SOCKET,
    CP_LINK_PCIE,
    CP_LINK_SCALE_UP,
    CP_LINK_RAIL,   /* from an adapter to a NIC, or to its share of one */
    CP_LINK_NETWORK /* from a NIC, at what oversubscription leaves of its rate */
} cp_link_kind;

typedef struct {
    cp_part_kind kind;
    int index; /* among the parts of its kind */
} cp_part;

typedef struct {
    cp_link_kind kind;
    cp_part a, b;
    double rate; /* in each direction; infinite if the platform does not state it */
} cp_link;

typedef struct {
    int part_count[CP_PART_KIND_COUNT];
    cp_link *links;
    size_t link_count;
} cp_layout;

/* Builds the graph of one node. Direct links to other nodes of a scale-up domain are left out. On
 * CP_OK the caller releases *layout with cp_layout_free(). */
cp_status cp_layout_init(const cp_hardware *hardware, cp_layout *layout, cp_error *err);
void cp_layout_free(cp_layout *layout);

/* Returns a name for people to read, such as "socket" or "PCIe switch". */
const char *cp_part_kind_name(cp_part_kind kind);

#endif
