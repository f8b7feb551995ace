/* Algorithms that cut the data into one block for each rank.
 *
 * A pattern says how a group reduce-scatters and how it all-gathers. All-reduce is one and then
 * the other. Groups nest in levels, such as chip, node and cluster: reduce-scatter works outwards
 * and all-gather inwards. Each channel is one lane, and goes through every level once for each
 * chunk of its blocks. */
#ifndef COLLPLAN_MODEL_SCHEDULE_GROUP_H
#define COLLPLAN_MODEL_SCHEDULE_GROUP_H

#include "model/schedule/builder.h"

/* Where the current chunk of each block lies. */
typedef struct {
    cp_buffer buffer;
    uint64_t offset, stride;
} cp_blocks;

/* One reduce-scatter or all-gather, as one member of its group sees it. A member's share is the
 * blocks that it ends or starts with. */
typedef struct {
    cp_round_writer *writer;
    int members, me;
    cp_order order;     /* of the members, for rings; NULL tables stand for member order */
    bool gathers_next;  /* the all-gather of the same group follows the reduce-scatter at once */
    cp_blocks from, to; /* what this member brings, and where its results go */
    cp_blocks partial;  /* room for unfinished sums */

    /* The rest is for group.c. */
    int first_rank, rank_stride;
    int first_block, member_stride, share_blocks, share_stride;
    uint64_t block_length, total_length;
    bool contiguous;
} cp_group;

typedef struct cp_group_pattern {
    int (*rounds)(const cp_schedule_spec *spec, int members); /* of either half; members > 1 */
    void (*reduce_scatter)(const cp_group *group, int round);
    void (*all_gather)(const cp_group *group, int round);
    /* When a domain runs this pattern, each chip first runs that one. It is NULL if they do not. */
    const struct cp_group_pattern *within_chip;
} cp_group_pattern;

extern const cp_group_pattern cp_ring_pattern, cp_mesh_pattern, cp_rdh_pattern;

/* The shares of the members from first up to, but not including, end. */
typedef struct {
    int first, end;
} cp_shares;

static inline cp_shares cp_share(int member)
{
    return (cp_shares){member, member + 1};
}

static inline int cp_group_position(const cp_group *group)
{
    return group->order.position_of ? group->order.position_of[group->me] : group->me;
}

static inline int cp_group_member_at(const cp_group *group, int position)
{
    position = cp_wrap(position, group->members);
    return group->order.rank_at ? group->order.rank_at[position] : position;
}

/* These add steps for some members' shares. Blocks that are neighbours in memory travel as one
 * message, and others as one each. */
void cp_group_send(const cp_group *group, int member, cp_shares shares, const cp_blocks *source);
void cp_group_receive(const cp_group *group, int member, cp_shares shares, const cp_blocks *target);
void cp_group_receive_reduce(const cp_group *group, int member, cp_shares shares,
                             const cp_blocks *source, const cp_blocks *target);
void cp_group_copy(const cp_group *group, cp_shares shares, const cp_blocks *source,
                   const cp_blocks *target);

/* The pattern at each level. Where chip or domain is NULL, the next level takes in its ranks. */
typedef struct {
    const cp_group_pattern *chip, *domain, *all;
} cp_levels;

/* These are a cp_builder's two functions, for an algorithm that has these levels. */
const char *cp_levels_plan(cp_schedule *schedule, const cp_levels *levels);
void cp_levels_write(cp_round_writer *writer, const cp_levels *levels);

#endif
