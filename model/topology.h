/* Where a communicator's ranks sit in a cluster, and the links that they can use. */
#ifndef COLLPLAN_MODEL_TOPOLOGY_H
#define COLLPLAN_MODEL_TOPOLOGY_H

#include "hwdb/platform.h"

#define CP_MAX_NODES 65536

typedef struct {
    int nodes;
    /* Each communicator's ranks are spread evenly over the nodes. 0 asks for as many as fit. */
    int ranks;
    int groups; /* how many such communicators run at once on those nodes */
} cp_shape;

/* Orders kinds of call, by collective and then by shape, as strcmp() does. */
int cp_kind_order(cp_collective a, cp_shape a_shape, cp_collective b, cp_shape b_shape);

/* The switches that lie between a communicator's domains. model/tiers.h prices them. */
typedef struct {
    int domains_per_leaf;
    /* How many adapters at their full rate fill a rail's uplinks. It is 0 if the communicator meets
     * no oversubscribed ones. */
    double uplinks;
    double tree_streams; /* how many adapters' traffic a double binary tree sends out of a leaf */
    bool forwards;       /* traffic for another rail must first cross the scale-up link */
    bool unmeasured;     /* uplinks or forwarding bear on answers, so their basis is datasheet */
} cp_tiers;

/* Rates are the datasheet's, before any efficiency. None falls when a link gets faster. */
typedef struct {
    const cp_hardware *hardware;
    cp_shape shape; /* with ranks filled in */
    int ranks_per_node;

    /* A scale-up domain is what NCCL calls a node. The nodes are split evenly over the fewest
     * domains that hold them. */
    int domains;
    int ranks_per_domain; /* in the fullest domain */
    int nodes_per_domain;

    double scale_up_rate; /* from one rank to the others of its domain together */
    double peer_rate;     /* from one rank to a single one of them */

    /* An adapter is the NICs next to one accelerator, which NCCL sees as one; each is a rail. */
    int adapters;              /* how many the communicator uses in its emptiest domain */
    double rails;              /* per adapter, at least 1 */
    double adapter_rate;       /* this communicator's share of one, after every limit on the way */
    const char *adapter_limit; /* the tightest limit: "NIC", "PCIe", "oversubscribed fabric"... */

    cp_tiers tiers;
} cp_topology;

/* The links of one node, whoever uses them. */
typedef struct {
    int adapters; /* spread evenly over the accelerators, at most one each */
    double rails;
    double nic_rate;    /* of one adapter's NICs together */
    double fabric_rate; /* nic_rate after any oversubscription that has no leaves to describe it */
    double pcie_rate;   /* of an accelerator's or an adapter's link; infinite if not stated */
    int scale_up_links; /* per accelerator: one to a switch, or one to each neighbour */
    double scale_up_link_rate;
} cp_node_links;

cp_node_links cp_node_links_of(const cp_hardware *hardware);

/* An accelerator is one rank. On Trainium several share a chip, and a layout's accelerators are
 * the chips. */
int cp_cores_per_chip(const cp_hardware *hardware);
int cp_chip_count(const cp_hardware *hardware); /* per node */

/* Returns the adapter next to an accelerator. Both are counted from 0 within their node. */
int cp_adapter_of(const cp_hardware *hardware, int accelerator);

/* Places a communicator's ranks, and fails if the shape does not fit. The topology borrows
 * hardware. */
cp_status cp_topology_init(const cp_hardware *hardware, cp_shape shape, cp_topology *topology,
                           cp_error *err);

#endif
