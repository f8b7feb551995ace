/* Ring: in each round every rank passes one block to the next. Broadcast and reduce cut the ring
 * open at the root, and stream chunks along it. */
#include "model/schedule/group.h"
#include "model/schedule/relay.h"

static int rounds(const cp_schedule_spec *spec, int members)
{
    (void)spec;
    return members - 1;
}

static void reduce_scatter(const cp_group *group, int round)
{
    int at = cp_group_position(group);
    int sent = cp_group_member_at(group, at - 1 - round);
    int received = cp_group_member_at(group, at - 2 - round);

    cp_group_send(group, cp_group_member_at(group, at + 1), cp_share(sent),
                  round == 0 ? &group->from : &group->partial);
    cp_group_receive_reduce(group, cp_group_member_at(group, at - 1), cp_share(received),
                            &group->from, received == group->me ? &group->to : &group->partial);
}

static void all_gather(const cp_group *group, int round)
{
    int at = cp_group_position(group);
    int sent = cp_group_member_at(group, at - round);
    int received = cp_group_member_at(group, at - 1 - round);

    cp_group_send(group, cp_group_member_at(group, at + 1), cp_share(sent),
                  round == 0 ? &group->from : &group->to);
    if (round == 0)
        cp_group_copy(group, cp_share(group->me), &group->from, &group->to);
    cp_group_receive(group, cp_group_member_at(group, at - 1), cp_share(received), &group->to);
}

const cp_group_pattern cp_ring_pattern = {rounds, reduce_scatter, all_gather, NULL};

static const cp_levels levels = {.all = &cp_ring_pattern};

static void describe_chain(cp_relay *relay)
{
    const cp_schedule_spec *spec = &relay->schedule->spec;
    cp_order order = cp_channel_order(relay->schedule, relay->lane);
    cp_extent part = cp_extent_part(spec->count, spec->channels, relay->lane);
    cp_extent piece = cp_extent_piece(part, spec->chunk, relay->piece);
    int at = order.position_of[relay->endpoint];
    int previous = order.rank_at[cp_wrap(at - 1, spec->ranks)];
    int next = order.rank_at[cp_wrap(at + 1, spec->ranks)];
    bool reduces = spec->collective == CP_REDUCE;
    bool is_first = (reduces ? previous : relay->endpoint) == spec->root;
    bool is_last = (reduces ? relay->endpoint : next) == spec->root;

    relay->length = piece.length;
    if (!reduces || is_last)
        cp_relay_keep(relay, piece.offset);
    if (reduces || is_first)
        cp_relay_contribute(relay, piece.offset);
    if (!is_first)
        cp_relay_from(relay, previous);
    if (!is_last)
        cp_relay_to(relay, next, relay->lane);
}

static bool is_chain(const cp_schedule *schedule)
{
    return schedule->spec.collective == CP_BROADCAST || schedule->spec.collective == CP_REDUCE;
}

static const char *plan(cp_schedule *schedule)
{
    const cp_schedule_spec *spec = &schedule->spec;

    schedule->channels_alike = true;
    if (!is_chain(schedule))
        return cp_levels_plan(schedule, &levels);
    cp_relays_plan(
        schedule, 1,
        cp_schedule_cut(schedule, cp_extent_part(spec->count, spec->channels, 0).length));
    return NULL;
}

static void write_round(cp_round_writer *writer)
{
    if (is_chain(writer->schedule))
        cp_relays_write(writer, describe_chain);
    else
        cp_levels_write(writer, &levels);
}

const cp_builder cp_ring_builder = {
    CP_BLOCK_COLLECTIVES | CP_ONLY(CP_BROADCAST) | CP_ONLY(CP_REDUCE), plan, write_round};
