/* Folding runs a few channels in place of all. Each then loads a link for the channels
 * that it stands for. */
#ifndef COLLPLAN_MODEL_SIMULATOR_FOLD_H
#define COLLPLAN_MODEL_SIMULATOR_FOLD_H

#include "model/simulator/network.h"

/* Cuts the spec of a schedule down to fewer channels. Of those that repeat, one period is kept. Of
 * a ring's, those that meet a faulty link are kept, as the call ends with them, or else one; their
 * orders move to the front of orders, which are the spec's. It returns false, and changes nothing,
 * if no fewer channels can stand for all. */
bool cp_fold(const cp_topology *topology, const cp_schedule *schedule, cp_schedule_spec *spec,
             int *orders, cp_multiplicity *multiplicity);

#endif
