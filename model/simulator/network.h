/* Every link of a cluster as a queue, and the routes between a schedule's endpoints.
 *
 * A link serves messages in the order that they were posted. A message occupies all the links of
 * its route at once, as its packets would, and is through when the last of them has served it. */
#ifndef COLLPLAN_MODEL_SIMULATOR_NETWORK_H
#define COLLPLAN_MODEL_SIMULATOR_NETWORK_H

#include "model/algorithms/step_timing.h"
#include "model/simulator/torus.h"

/* A queue serves one direction of a link. */
typedef enum {
    CP_QUEUE_SCALE_UP, /* a chip's ports: to and from a switch, or one to each neighbour */
    CP_QUEUE_UPLINK,   /* a PCIe switch's, up and down, where PCIe joins the accelerators */
    CP_QUEUE_PCIE,     /* an adapter's, out and in */
    CP_QUEUE_NIC,      /* out and in */
    CP_QUEUE_LEAF,     /* a rail's uplinks, up and down; a leaf uses those of its first domain */
    CP_QUEUE_HOST,     /* a node's memory */
    CP_QUEUE_POSTING,  /* an adapter's work for each message */
    CP_QUEUE_KINDS
} cp_queue_kind;

typedef struct {
    double us_per_byte; /* covers the message on every channel that its own stands for */
    double own_share;   /* the share of that time which the message itself takes */
    double free_at, busy_us, bytes;
} cp_queue;

/* The NICs that an adapter's traffic is striped over. */
typedef struct {
    int first_nic; /* counted among all of the node's NICs, a dead one included */
    int count;
    int cursor[2]; /* out and in, which take the rails in turn independently */
} cp_adapter_rails;

typedef struct {
    const cp_topology *topology;
    const cp_step_timing *timing;
    cp_faults faults;
    cp_node_links node;
    cp_torus torus;
    int ports;                     /* of a chip */
    int rails;                     /* of a healthy adapter */
    int first[CP_QUEUE_KINDS + 1]; /* where each kind starts among a node's queues */
    cp_queue *queues;
    cp_adapter_rails *adapters;
    int *hops; /* the queues of all routes, end to end */
    size_t hop_count, hop_room;
} cp_network;

typedef struct {
    uint32_t first_hop, hop_count;
    int adapter[2]; /* out and in, counted over the cluster; -1 for none */
    float latency_us;
    bool remote; /* through the network */
} cp_route;

/* When channels are alike, one is run in place of all. This says how many it stands for on a link
 * within a domain, on an adapter and in a node's memory. */
typedef struct {
    double scale_up, adapter, host;
} cp_multiplicity;

#define CP_SINGLE_CHANNEL ((cp_multiplicity){1, 1, 1})

/* Builds the queues, and borrows the topology and the timing. It fails if a fault names a part that
 * the job does not have. Whatever the result, the caller releases *network with
 * cp_network_free(). */
cp_status cp_network_init(const cp_topology *topology, const cp_step_timing *timing,
                          const cp_faults *faults, cp_multiplicity multiplicity,
                          cp_network *network, cp_error *err);
void cp_network_free(cp_network *network);

/* Finds the route between two endpoints, which are numbered as in a schedule. It returns false if
 * memory is short. */
bool cp_network_route(cp_network *network, int from, int to, cp_route *route);

typedef struct {
    double through_us; /* when the last byte has left the last link */
    double alone_us;   /* the time that the slowest link spent on this message */
} cp_transit;

/* Queues a message. Calls must come in order of time. */
cp_transit cp_network_carry(cp_network *network, const cp_route *route, uint64_t bytes,
                            double now_us);

/* Returns how many channels one stands for on a kind of queue. */
double cp_multiplicity_on(cp_multiplicity multiplicity, cp_queue_kind kind);

size_t cp_network_queue_count(const cp_network *network);
cp_queue_kind cp_network_queue_kind(const cp_network *network, size_t queue);

/* Writes a queue's name, such as "node 3, NIC 5, out". */
void cp_network_queue_name(const cp_network *network, size_t queue, char *name, size_t size);

#endif
