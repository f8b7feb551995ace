/* Recursive halving, then doubling (Rabenseifner). Ranks that share a chip first form a mesh.
 *
 * The exchanges need a power of two of players. Surplus members pair up with a neighbour, which
 * plays for both, at the cost of one round before and one after. */
#include "model/schedule/group.h"

typedef struct {
    int exchanges;
    int pairs; /* the first players stand for two members each */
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

static game game_of(const cp_group *group, int round)
{
    game g = {.exchanges = log2_floor(group->members)};

    g.pairs = group->members - (1 << g.exchanges);
    g.paired = group->me < 2 * g.pairs;
    g.sits_out = g.paired && group->me % 2 == 1;
    g.player = g.paired ? group->me / 2 : group->me - g.pairs;
    g.exchange = round - (g.pairs > 0);
    return g;
}

static int member_of(const game *g, int player)
{
    return player + (player < g->pairs ? player : g->pairs);
}

/* The shares of the aligned run of width players that holds player. */
static cp_shares shares_around(const game *g, int player, int width)
{
    int first = player & -width;

    return (cp_shares){member_of(g, first), member_of(g, first + width)};
}

static void halve(const cp_group *group, const game *g)
{
    int width = 1 << (g->exchanges - 1 - g->exchange);
    int other = g->player ^ width;
    const cp_blocks *source = g->exchange == 0 && !g->paired ? &group->from : &group->partial;

    cp_group_send(group, member_of(g, other), shares_around(g, other, width), source);
    cp_group_receive_reduce(group, member_of(g, other), shares_around(g, g->player, width), source,
                            width == 1 && !g->paired ? &group->to : &group->partial);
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

    cp_group_send(group, member_of(g, other), shares_around(g, g->player, width),
                  width == 1 && !g->paired ? &group->from : &group->to);
    cp_group_receive(group, member_of(g, other), shares_around(g, other, width), &group->to);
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

static void write_round(cp_draft *draft)
{
    cp_levels_write(draft, &levels);
}

const cp_builder cp_rdh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
