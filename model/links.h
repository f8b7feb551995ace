/* What the links and the software that drives them cost, whichever algorithm uses them. Sizes are
 * of data; the protocol's flags are added here. */
#ifndef COLLPLAN_MODEL_LINKS_H
#define COLLPLAN_MODEL_LINKS_H

#include "model/algorithm.h"

/* Several algorithms share these names of terms, which costs compare by address. */
extern const char cp_channel_rate_name[];
extern const char cp_flow_control_name[];
extern const char cp_fill_name[];

/* Returns the bytes that travel for so much data, with the protocol's flags. */
double cp_on_wire(const cp_call *call, double bytes);

/* These add the time to start and end a kernel, and that together with waking the proxy. */
void cp_add_kernel_launch(const cp_call *call, cp_cost *cost);
void cp_add_launch(const cp_call *call, cp_cost *cost);

/* Returns how many of the channels share the busiest adapter. */
double cp_channels_per_adapter(const cp_call *call, double channels);

/* Returns the time from posting a message until its receiver can read it, when sharers channels use
 * the same adapter. */
double cp_net_hop(const cp_call *call, double bytes, double sharers);

/* Returns the time from reading a message until its sender learns that the slot is free. */
double cp_net_credit(const cp_call *call);

/* Returns the time that an adapter takes to post and complete messages, whatever their size. */
cp_term cp_message_limit(const cp_call *call, double messages);

/* Returns the time for bytes to leave through one adapter. */
cp_term cp_adapter_limit(const cp_call *call, double bytes);

/* Returns a node's rate for traffic that its CPUs handle. */
double cp_host_rate(const cp_comm *comm);

/* Returns the time for a domain's outgoing bytes to pass through host memory, which its groups
 * share. It is zero unless the protocol or the platform stages them there. */
cp_term cp_host_limit(const cp_call *call, double bytes);

/* Returns the share of the scale-up link's rate that carries data. */
double cp_scale_up_efficiency(const cp_comm *comm);

/* Returns the time for one accelerator to send bytes within its domain, as one of so many equal
 * steps. Channels that share the link drift apart like a random walk, and the call ends with the
 * last of them, so a transfer of length t overruns by the square root of t times a constant. */
cp_term cp_scale_up_limit(const cp_call *call, double bytes, double steps);

/* Returns the time that cp_scale_up_limit() does, for bytes that the switch multicasts or
 * reduces. */
cp_term cp_multicast_limit(const cp_call *call, double bytes, double steps);

#endif
