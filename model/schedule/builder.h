/* What an algorithm provides to have a schedule. Each is one file under builders/ and one row in
 * schedule.c. Most are written for groups (group.h) or as relays (relay.h). */
#ifndef COLLPLAN_MODEL_SCHEDULE_BUILDER_H
#define COLLPLAN_MODEL_SCHEDULE_BUILDER_H

#include "model/schedule/schedule.h"

#define CP_ONLY(collective) (1U << (unsigned)(collective))
#define CP_BLOCK_COLLECTIVES                                                                       \
    (CP_ONLY(CP_ALLREDUCE) | CP_ONLY(CP_ALLGATHER) | CP_ONLY(CP_REDUCESCATTER))

/* A builder writes one round of one lane through this. */
typedef struct {
    const cp_schedule *schedule;
    int endpoint, lane;
    uint64_t index;
    cp_round *round;
    bool out_of_memory;
} cp_round_writer;

struct cp_builder {
    unsigned collectives;
    /* Sets the lanes, rounds, scratch length and any switches. Returns why it cannot, or NULL. */
    const char *(*plan)(cp_schedule *schedule);
    void (*write)(cp_round_writer *writer);
};

typedef struct {
    uint64_t offset, length;
} cp_extent;

/* Cuts whole every size elements, and returns one piece. Pieces past the end are empty. */
static inline cp_extent cp_extent_piece(cp_extent whole, uint64_t size, uint64_t index)
{
    uint64_t start = index * size < whole.length ? index * size : whole.length;
    uint64_t left = whole.length - start;

    return (cp_extent){whole.offset + start, left < size ? left : size};
}

/* Cuts count elements into so many parts, of which only the last ones are short, and returns
 * one. */
static inline cp_extent cp_extent_part(uint64_t count, int parts, int index)
{
    return cp_extent_piece((cp_extent){0, count}, cp_divide_up(count, (uint64_t)parts),
                           (uint64_t)index);
}

/* Returns value modulo size, for a value from -size to 2 * size - 1. */
static inline int cp_wrap(int value, int size)
{
    if (value < 0)
        return value + size;
    return value < size ? value : value - size;
}

/* Lowers the spec's chunk to length, and returns how many chunks make up length. */
uint64_t cp_schedule_cut(cp_schedule *schedule, uint64_t length);

/* Returns how many ranks a domain has. Only the last can have fewer than the others. */
int cp_domain_size(const cp_schedule *schedule, int domain);

/* The order in which a channel visits all ranks, domain after domain. */
typedef struct {
    const int *rank_at, *position_of;
} cp_order;

cp_order cp_channel_order(const cp_schedule *schedule, int channel);

/* Each of these adds a step to the round, unless the step would do nothing. */
void cp_emit_send(cp_round_writer *writer, int peer, int lane, cp_place source, uint64_t length);
void cp_emit_receive(cp_round_writer *writer, int peer, cp_place target, uint64_t length);
void cp_emit_receive_reduce(cp_round_writer *writer, int peer, cp_place source, cp_place target,
                            uint64_t length);
void cp_emit_copy(cp_round_writer *writer, cp_place source, cp_place target, uint64_t length);
void cp_emit_reduce(cp_round_writer *writer, cp_place source, cp_place target, uint64_t length);

#endif
