/* How sure a prediction is: its basis, its range, and which run would narrow that. */
#ifndef COLLPLAN_MODEL_RANGE_H
#define COLLPLAN_MODEL_RANGE_H

#include "model/predict.h"

/* These are the least spreads of a profile whose runs were made on other people's clusters. Within
 * a domain much of the latency is the host's, which differs more between them than a network. */
#define CP_OTHER_HOST_SPREAD ((cp_spread){.latency = 0.38, .bandwidth = 0.18})
#define CP_OTHER_NETWORK_SPREAD ((cp_spread){.latency = 0.26, .bandwidth = 0.14})

/* Fills in the basis, the range and the doubt of a prediction that has its candidate and cost. */
void cp_set_range(const cp_comm *comm, const cp_query *query, cp_prediction *prediction);

/* Whether the profile was fitted to runs of a candidate around the query's size and scale. */
bool cp_is_covered(const cp_comm *comm, const cp_query *query, cp_candidate candidate);

/* Returns the time that the links need for a collective, whatever the algorithm. */
double cp_wire_time(const cp_comm *comm, cp_collective collective, uint64_t bytes);

/* Says which run would narrow a range that is wide. For any other range it returns "". */
const char *cp_narrowing_run(const cp_prediction *prediction);

#endif
