/* The switches above the NICs, and what each pattern of traffic loses to them.
 *
 * A rail is the adapter in the same place of every domain. Neighbouring domains share a leaf
 * switch, which is non-blocking, and each rail leaves it through uplinks of its own. The job starts
 * at a leaf's first domain and has the uplinks to itself. None of this was measured. */
#ifndef COLLPLAN_MODEL_TIERS_H
#define COLLPLAN_MODEL_TIERS_H

#include "base/names.h"
#include "model/topology.h"

/* Who sends to whom between domains. */
typedef enum {
    CP_TRAFFIC_DIRECT,  /* each to every other; in send/receive only to the next */
    CP_TRAFFIC_RING,    /* each to the next, or to a switch that adds: one stream leaves a leaf */
    CP_TRAFFIC_TREE,    /* along the double binary tree */
    CP_TRAFFIC_PAT,     /* half of the data goes 1 domain ahead, a quarter 2, an eighth 4... */
    CP_TRAFFIC_HALVING, /* half of the data goes half-way across, a quarter half as far... */
} cp_traffic_pattern;

/* Finds the tiers of a topology whose other members are set. */
cp_tiers cp_tiers_of(const cp_topology *topology);

/* Lowers a topology's rates to what its tiers leave to a pattern. An algorithm that is priced on
 * the result need know nothing of switches. */
void cp_tiers_limit(cp_topology *topology, cp_traffic_pattern traffic, cp_collective collective);

/* Returns why the switches cannot carry a collective, or NULL if they can. */
const char *cp_tiers_obstacle(const cp_topology *topology, cp_collective collective);

/* Returns what an answer assumes of the job's place among the switches, or "" if that does not
 * matter. The text is static, and the part before a semicolon can stand alone. */
const char *cp_tiers_note(const cp_topology *topology);

#endif
