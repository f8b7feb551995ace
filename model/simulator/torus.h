/* A domain's chips as a torus: each node's in its squarest grid, and the nodes in a ring. */
#ifndef COLLPLAN_MODEL_SIMULATOR_TORUS_H
#define COLLPLAN_MODEL_SIMULATOR_TORUS_H

#include "model/topology.h"

#define CP_TORUS_AXES 3 /* along a row, down a column, and between nodes */

/* Chips are numbered along the first axis first. */
typedef struct {
    int size[CP_TORUS_AXES];
} cp_torus;

cp_torus cp_torus_of(const cp_hardware *hardware, int nodes);

/* Returns the chip that a port leads to. Port 2a goes forwards along axis a, and port 2a + 1
 * backwards. */
int cp_torus_neighbour(const cp_torus *torus, int chip, int port);

/* Returns the port by which a message leaves chip for another. It travels axis by axis, the shorter
 * way round. Where both ways are as long, even coordinates go forwards and odd ones backwards. */
int cp_torus_port(const cp_torus *torus, int chip, int destination);

/* Returns how many cycles through a node's first chips share no link, in either direction: two in a
 * whole square grid, and otherwise one. */
int cp_torus_cycles(const cp_torus *torus, int chips);

/* Returns the chip at a position along one of those cycles. */
int cp_torus_cycle(const cp_torus *torus, int chips, int cycle, int position);

#endif
