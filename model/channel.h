/* How NCCL cuts a call into channels and chunks. These are facts of its scheduler, not fitted. */
#ifndef COLLPLAN_MODEL_CHANNEL_H
#define COLLPLAN_MODEL_CHANNEL_H

#include "model/algorithm.h"

/* Returns how many channels carry a call when each must get at least min_bytes. The count is
 * fractional where the last channel is partly filled, so that bytes / count is the fullest one's
 * share. */
double cp_channels_used(const cp_call *call, double min_bytes);

/* Returns the bytes that occupy all of a channel's threads. Ring and tree give a channel no
 * less. */
double cp_channel_min_bytes(cp_protocol protocol);

/* Returns the bytes of data that fit in one buffer slot. */
double cp_slot_bytes(const cp_call *call);

/* Halves chunk, though not to below least, until bytes make at least count of them. */
double cp_shrink_chunk(double chunk, double least, double bytes, double count);

/* Records the channel count and the chunk size in the cost, for explanations and the simulator. */
void cp_note_channels(cp_cost *cost, double channels, double chunk);

/* These return the channel count that NCCL gives most algorithms, and the one that it gives
 * NVLS. */
int cp_collective_channels(const cp_comm *comm);
int cp_nvls_channels(const cp_comm *comm);

/* Returns the least k with 2^k >= count. */
int cp_log2_ceil(int count);

#endif
