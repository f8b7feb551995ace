/* Mesh: every rank sends each other rank its share directly, all in one round. Ranks that share a
 * chip do so among themselves in a round of their own. */
#include "model/schedule/group.h"

static int rounds(const cp_schedule_spec *spec, int members)
{
    (void)spec;
    (void)members;
    return 1;
}

static void reduce_scatter(const cp_group *group, int round)
{
    (void)round;
    for (int distance = 1; distance < group->members; distance++) {
        int peer = cp_wrap(group->me + distance, group->members);

        cp_group_send(group, peer, cp_share(peer), &group->from);
    }
    for (int distance = 1; distance < group->members; distance++)
        cp_group_receive_reduce(group, cp_wrap(group->me - distance, group->members),
                                cp_share(group->me), distance == 1 ? &group->from : &group->to,
                                &group->to);
}

static void all_gather(const cp_group *group, int round)
{
    (void)round;
    for (int distance = 1; distance < group->members; distance++)
        cp_group_send(group, cp_wrap(group->me + distance, group->members), cp_share(group->me),
                      &group->from);
    cp_group_copy(group, cp_share(group->me), &group->from, &group->to);
    for (int distance = 1; distance < group->members; distance++) {
        int peer = cp_wrap(group->me - distance, group->members);

        cp_group_receive(group, peer, cp_share(peer), &group->to);
    }
}

const cp_group_pattern cp_mesh_pattern = {rounds, reduce_scatter, all_gather, &cp_mesh_pattern};

static const cp_levels levels = {.chip = &cp_mesh_pattern, .all = &cp_mesh_pattern};

static const char *plan(cp_schedule *schedule)
{
    return cp_levels_plan(schedule, &levels);
}

static void write_round(cp_round_writer *writer)
{
    cp_levels_write(writer, &levels);
}

const cp_builder cp_mesh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
