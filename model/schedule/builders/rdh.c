/* Recursive halving, then doubling (Rabenseifner). Ranks that share a chip first form a mesh.
 *
 * The exchanges need a power of two of players. Surplus members pair up with a neighbour, which
 * plays for both, at the cost of one round before and one after.
 *
 * Within a domain, the ranks of a chip start on different axes of the hypercube, so that the first
 * and largest exchanges do not all cross one link of a torus. */
#include "model/schedule/group.h"

typedef struct {
    int exchanges;
    int pairs; /* the first players stand for two members each */
    int turn;  /* a player's number is its member's, with the bits rotated left by this many */
    int player;
    bool paired, sits_out;
    int exchange; /* in this round: -1 before them, and exchanges after them */
} game;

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

static int turn_of(const cp_group *group, const game *g)
{
    const cp_schedule_spec *spec = &group->draft->schedule->spec;
    int cores = group->rank_stride;

    if (g->pairs > 0 || cores != spec->ranks_per_chip ||
        cores * group->members > spec->ranks_per_domain)
        return 0;
    return group->first_rank % cores * g->exchanges / cores;
}

static game game_of(const cp_group *group, int round)
{
    game g = {.exchanges = log2_floor(group->members)};

    g.pairs = group->members - (1 << g.exchanges);
    g.paired = group->me < 2 * g.pairs;
    g.sits_out = g.paired && group->me % 2 == 1;
    g.player = g.paired ? group->me / 2 : group->me - g.pairs;
    g.turn = turn_of(group, &g);
    g.player = rotate(g.player, g.turn, g.exchanges);
    g.exchange = round - (g.pairs > 0);
    return g;
}

static int member_of(const game *g, int player)
{
    if (g->turn > 0)
        return rotate(player, g->exchanges - g->turn, g->exchanges);
    return player + (player < g->pairs ? player : g->pairs);
}

/* The shares of an aligned run of width players lie together, unless the numbers are rotated. */
static int pieces_of(const game *g, int width)
{
    return g->turn > 0 ? width : 1;
}

/* One piece of the run that holds player. */
static cp_shares shares_around(const game *g, int player, int width, int piece)
{
    int first = player & -width;

    if (g->turn > 0)
        return cp_share(member_of(g, first + piece));
    return (cp_shares){member_of(g, first), member_of(g, first + width)};
}

static void halve(const cp_group *group, const game *g)
{
    int width = 1 << (g->exchanges - 1 - g->exchange);
    int other = g->player ^ width;
    int peer = member_of(g, other);
    const cp_blocks *source = g->exchange == 0 && !g->paired ? &group->from : &group->partial;
    const cp_blocks *target = width == 1 && !g->paired ? &group->to : &group->partial;

    for (int i = 0; i < pieces_of(g, width); i++)
        cp_group_send(group, peer, shares_around(g, other, width, i), source);
    for (int i = 0; i < pieces_of(g, width); i++)
        cp_group_receive_reduce(group, peer, shares_around(g, g->player, width, i), source, target);
}

static void reduce_scatter(const cp_group *group, int round)
{
    game g = game_of(group, round);
    cp_shares all = {0, group->members};
    int partner = group->me ^ 1;

    if (g.exchange >= 0 && g.exchange < g.exchanges) {
        if (!g.sits_out)
            halve(group, &g);
    } else if (g.paired && g.exchange < 0) {
        if (g.sits_out)
            cp_group_send(group, partner, all, &group->from);
        else
            cp_group_receive_reduce(group, partner, all, &group->from, &group->partial);
    } else if (g.paired && !group->turns_round) {
        if (g.sits_out) {
            cp_group_receive(group, partner, cp_share(group->me), &group->to);
        } else {
            cp_group_send(group, partner, cp_share(partner), &group->partial);
            cp_group_copy(group, cp_share(group->me), &group->partial, &group->to);
        }
    }
}

static void redouble(const cp_group *group, const game *g)
{
    int width = 1 << g->exchange;
    int other = g->player ^ width;
    int peer = member_of(g, other);
    const cp_blocks *source = width == 1 && !g->paired ? &group->from : &group->to;

    for (int i = 0; i < pieces_of(g, width); i++)
        cp_group_send(group, peer, shares_around(g, g->player, width, i), source);
    for (int i = 0; i < pieces_of(g, width); i++)
        cp_group_receive(group, peer, shares_around(g, other, width, i), &group->to);
}

static void all_gather(const cp_group *group, int round)
{
    game g = game_of(group, round);
    cp_shares all = {0, group->members};
    int partner = group->me ^ 1;

    if (g.exchange >= 0 && g.exchange < g.exchanges) {
        if (!g.sits_out)
            redouble(group, &g);
    } else if (g.paired && g.exchange >= 0) {
        if (g.sits_out)
            cp_group_receive(group, partner, all, &group->to);
        else
            cp_group_send(group, partner, all, &group->to);
    } else if (g.paired && !group->turns_round) {
        if (g.sits_out)
            cp_group_send(group, partner, cp_share(group->me), &group->from);
        else
            cp_group_receive(group, partner, cp_share(partner), &group->to);
    }
    if (round == 0 && !g.sits_out)
        cp_group_copy(group, cp_share(group->me), &group->from, &group->to);
}

const cp_group_pattern cp_rdh_pattern = {rounds, reduce_scatter, all_gather};

static const cp_levels levels = {.chip = &cp_mesh_pattern, .all = &cp_rdh_pattern};

static const char *plan(cp_schedule *schedule)
{
    return cp_levels_plan(schedule, &levels);
}

static void write_round(cp_round_writer *draft)
{
    cp_levels_write(draft, &levels);
}

const cp_builder cp_rdh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
