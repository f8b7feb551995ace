/* Recursive halving, then doubling (Rabenseifner). Ranks that share a chip first form a mesh.
 *
 * The exchanges run along the axes of a hypercube, which has a power of two of vertices. Surplus
 * members pair up with a neighbour, whose vertex stands for both, at the cost of one round before
 * and one after.
 *
 * Within a domain, the ranks of a chip start on different axes of the hypercube, so that the first
 * and largest exchanges do not all cross one link of a torus. */
#include "model/schedule/group.h"

typedef struct {
    int exchanges;
    int pairs;    /* the first vertices stand for two members each */
    int rotation; /* a vertex's number is its member's, with the bits rotated left by this many */
    int vertex;
    bool paired, idle;
    int exchange; /* in this round: -1 before them, and exchanges after them */
} hypercube;

static int log2_floor(int value)
{
    int log = 0;

    while (value >> (log + 1))
        log++;
    return log;
}

static int rounds(const cp_schedule_spec *spec, int members)
{
    (void)spec;
    return log2_floor(members) + (members & (members - 1) ? 2 : 0);
}

static int rotate(int value, int by, int bits)
{
    return (value << by | value >> (bits - by)) & ((1 << bits) - 1);
}

static int rotation_of(const cp_group *group, const hypercube *cube)
{
    const cp_schedule_spec *spec = &group->writer->schedule->spec;
    int cores = group->rank_stride;

    if (cube->pairs > 0 || cores != spec->ranks_per_chip ||
        cores * group->members > spec->ranks_per_domain)
        return 0;
    return group->first_rank % cores * cube->exchanges / cores;
}

static hypercube hypercube_of(const cp_group *group, int round)
{
    hypercube cube = {.exchanges = log2_floor(group->members)};

    cube.pairs = group->members - (1 << cube.exchanges);
    cube.paired = group->me < 2 * cube.pairs;
    cube.idle = cube.paired && group->me % 2 == 1;
    cube.vertex = cube.paired ? group->me / 2 : group->me - cube.pairs;
    cube.rotation = rotation_of(group, &cube);
    cube.vertex = rotate(cube.vertex, cube.rotation, cube.exchanges);
    cube.exchange = round - (cube.pairs > 0);
    return cube;
}

static int member_of(const hypercube *cube, int vertex)
{
    if (cube->rotation > 0)
        return rotate(vertex, cube->exchanges - cube->rotation, cube->exchanges);
    return vertex + (vertex < cube->pairs ? vertex : cube->pairs);
}

/* The shares of an aligned run of width vertices lie together, unless the numbers are rotated. */
static int pieces_of(const hypercube *cube, int width)
{
    return cube->rotation > 0 ? width : 1;
}

/* Returns one piece of the shares of the run that holds a vertex. */
static cp_shares shares_around(const hypercube *cube, int vertex, int width, int piece)
{
    int first = vertex & -width;

    if (cube->rotation > 0)
        return cp_share(member_of(cube, first + piece));
    return (cp_shares){member_of(cube, first), member_of(cube, first + width)};
}

static void halve(const cp_group *group, const hypercube *cube)
{
    int width = 1 << (cube->exchanges - 1 - cube->exchange);
    int other = cube->vertex ^ width;
    int peer = member_of(cube, other);
    const cp_blocks *source = cube->exchange == 0 && !cube->paired ? &group->from : &group->partial;
    const cp_blocks *target = width == 1 && !cube->paired ? &group->to : &group->partial;

    for (int i = 0; i < pieces_of(cube, width); i++)
        cp_group_send(group, peer, shares_around(cube, other, width, i), source);
    for (int i = 0; i < pieces_of(cube, width); i++)
        cp_group_receive_reduce(group, peer, shares_around(cube, cube->vertex, width, i), source,
                                target);
}

static void reduce_scatter(const cp_group *group, int round)
{
    hypercube cube = hypercube_of(group, round);
    cp_shares all = {0, group->members};
    int partner = group->me ^ 1;

    if (cube.exchange >= 0 && cube.exchange < cube.exchanges) {
        if (!cube.idle)
            halve(group, &cube);
    } else if (cube.paired && cube.exchange < 0) {
        if (cube.idle)
            cp_group_send(group, partner, all, &group->from);
        else
            cp_group_receive_reduce(group, partner, all, &group->from, &group->partial);
    } else if (cube.paired && !group->gathers_next) {
        if (cube.idle) {
            cp_group_receive(group, partner, cp_share(group->me), &group->to);
        } else {
            cp_group_send(group, partner, cp_share(partner), &group->partial);
            cp_group_copy(group, cp_share(group->me), &group->partial, &group->to);
        }
    }
}

static void double_up(const cp_group *group, const hypercube *cube)
{
    int width = 1 << cube->exchange;
    int other = cube->vertex ^ width;
    int peer = member_of(cube, other);
    const cp_blocks *source = width == 1 && !cube->paired ? &group->from : &group->to;

    for (int i = 0; i < pieces_of(cube, width); i++)
        cp_group_send(group, peer, shares_around(cube, cube->vertex, width, i), source);
    for (int i = 0; i < pieces_of(cube, width); i++)
        cp_group_receive(group, peer, shares_around(cube, other, width, i), &group->to);
}

static void all_gather(const cp_group *group, int round)
{
    hypercube cube = hypercube_of(group, round);
    cp_shares all = {0, group->members};
    int partner = group->me ^ 1;

    if (cube.exchange >= 0 && cube.exchange < cube.exchanges) {
        if (!cube.idle)
            double_up(group, &cube);
    } else if (cube.paired && cube.exchange >= 0) {
        if (cube.idle)
            cp_group_receive(group, partner, all, &group->to);
        else
            cp_group_send(group, partner, all, &group->to);
    } else if (cube.paired && !group->gathers_next) {
        if (cube.idle)
            cp_group_send(group, partner, cp_share(group->me), &group->from);
        else
            cp_group_receive(group, partner, cp_share(partner), &group->to);
    }
    if (round == 0 && !cube.idle)
        cp_group_copy(group, cp_share(group->me), &group->from, &group->to);
}

const cp_group_pattern cp_rdh_pattern = {rounds, reduce_scatter, all_gather, &cp_mesh_pattern};

static const cp_levels levels = {.chip = &cp_mesh_pattern, .all = &cp_rdh_pattern};

static const char *plan(cp_schedule *schedule)
{
    return cp_levels_plan(schedule, &levels);
}

static void write_round(cp_round_writer *writer)
{
    cp_levels_write(writer, &levels);
}

const cp_builder cp_rdh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
