/* KangaRing: neighbours on the ring pair up. Only the first of each pair is on the ring, which is
 * therefore half as long, and it serves the second. With an odd count the last has no partner. */
#include "model/schedule/group.h"

typedef struct {
    int pairs, pair;
    bool on_ring;
    int partner;        /* -1: none */
    int previous, next; /* on the ring */
} ring_slot;

static int rounds(const cp_schedule_spec *spec, int members)
{
    (void)spec;
    return (members + 1) / 2 + 1;
}

static ring_slot slot_of(const cp_group *group)
{
    int at = cp_group_position(group);
    ring_slot s = {.pairs = (group->members + 1) / 2, .pair = at / 2, .on_ring = at % 2 == 0};

    s.partner = (at ^ 1) < group->members ? cp_group_member_at(group, at ^ 1) : -1;
    s.previous = cp_group_member_at(group, 2 * cp_wrap(s.pair - 1, s.pairs));
    s.next = cp_group_member_at(group, 2 * cp_wrap(s.pair + 1, s.pairs));
    return s;
}

/* Lists the members of the pair that lies some way back along the ring; returns how many. */
static int pair_behind(const cp_group *group, const ring_slot *s, int distance, int members[2])
{
    int first = 2 * cp_wrap(s->pair - distance, s->pairs);

    members[0] = cp_group_member_at(group, first);
    members[1] = cp_group_member_at(group, first + 1);
    return first + 1 < group->members ? 2 : 1;
}

static void hand_back(const cp_group *group, const ring_slot *s)
{
    if (!s->on_ring) {
        cp_group_receive(group, s->partner, cp_share(group->me), &group->to);
        return;
    }
    if (s->partner >= 0)
        cp_group_send(group, s->partner, cp_share(s->partner), &group->partial);
    cp_group_copy(group, cp_share(group->me), &group->partial, &group->to);
}

static void reduce_scatter(const cp_group *group, int round)
{
    ring_slot s = slot_of(group);
    const cp_blocks *own = s.partner >= 0 ? &group->partial : &group->from;
    int members[2];

    if (round == s.pairs) {
        if (!group->gathers_next)
            hand_back(group, &s);
        return;
    }
    if (s.on_ring && round > 0)
        for (int i = 0, count = pair_behind(group, &s, round, members); i < count; i++)
            cp_group_send(group, s.next, cp_share(members[i]), round == 1 ? own : &group->partial);
    for (int i = 0, count = pair_behind(group, &s, round + 1, members); i < count; i++) {
        cp_shares share = cp_share(members[i]);

        if (!s.on_ring)
            cp_group_send(group, s.partner, share, &group->from);
        else if (s.partner >= 0)
            cp_group_receive_reduce(group, s.partner, share, &group->from, &group->partial);
        if (s.on_ring && round > 0)
            cp_group_receive_reduce(group, s.previous, share, own, &group->partial);
    }
}

static void hand_in(const cp_group *group, const ring_slot *s)
{
    if (!s->on_ring)
        cp_group_send(group, s->partner, cp_share(group->me), &group->from);
    else if (s->partner >= 0)
        cp_group_receive(group, s->partner, cp_share(s->partner), &group->to);
    cp_group_copy(group, cp_share(group->me), &group->from, &group->to);
}

static void all_gather(const cp_group *group, int round)
{
    ring_slot s = slot_of(group);
    int second = s.on_ring ? s.partner : group->me;
    int members[2];

    if (round == 0) {
        if (!group->gathers_next)
            hand_in(group, &s);
        return;
    }
    for (int i = 0, count = pair_behind(group, &s, round - 1, members); i < count; i++) {
        cp_shares share = cp_share(members[i]);

        if (s.on_ring && round < s.pairs)
            cp_group_send(group, s.next, share, &group->to);
        if (second < 0 || (members[i] == second && !group->gathers_next))
            continue;
        if (s.on_ring)
            cp_group_send(group, second, share, &group->to);
        else
            cp_group_receive(group, s.partner, share, &group->to);
    }
    if (s.on_ring && round < s.pairs)
        for (int i = 0, count = pair_behind(group, &s, round, members); i < count; i++)
            cp_group_receive(group, s.previous, cp_share(members[i]), &group->to);
}

static const cp_group_pattern pattern = {rounds, reduce_scatter, all_gather, NULL};

static const cp_levels levels = {.all = &pattern};

static const char *plan(cp_schedule *schedule)
{
    return cp_levels_plan(schedule, &levels);
}

static void write_round(cp_round_writer *writer)
{
    cp_levels_write(writer, &levels);
}

const cp_builder cp_kangaring_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
