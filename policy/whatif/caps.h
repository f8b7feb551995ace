/* Rates of a platform that another of its figures keeps out of reach, such as NICs that are faster
 * than their PCIe link. */
#ifndef COLLPLAN_POLICY_WHATIF_CAPS_H
#define COLLPLAN_POLICY_WHATIF_CAPS_H

#include "model/topology.h"

/* Gives a warning for each capped rate, and returns how many there are. */
size_t cp_caps_warn(const cp_hardware *hardware, const cp_warnings *warnings);

/* Returns the key that caps a rate which one of the "KEY=VALUE" changes sets, or NULL. The hardware
 * already has those changes. */
const char *cp_cap_on_changes(const cp_hardware *hardware, const char *const *changes,
                              size_t count);

#endif
