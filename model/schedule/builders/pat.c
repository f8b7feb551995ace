/* PAT, parallel aggregated trees: each block spreads along a binomial tree from its owner, over
 * the longest distance first. All the trees have one shape, so in a round a rank has one peer.
 *
 * Blocks double from round to round until they fill a batch. The subtrees that are left are then
 * walked side by side, depth first, one edge in a round. Reduce-scatter is all-gather reversed.
 * A block's place in its tree is its holder's distance past its owner. */
#include "model/schedule/group.h"

/* The edges of one round: into first, first + spacing... from distance before each. */
typedef struct {
    int first, spacing, distance;
} edges;

typedef struct {
    int span;      /* of the whole tree: a power of two */
    int doublings; /* rounds before the batch is full */
    int subtree;   /* span of each that is left then */
} shape;

static shape shape_of(const cp_schedule_spec *spec, int members)
{
    shape s = {.span = 1};

    while (s.span < members)
        s.span *= 2;
    s.subtree = s.span;
    while (s.subtree > 1 && (members - 1) / (s.subtree / 2) < spec->batch) {
        s.subtree /= 2;
        s.doublings++;
    }
    return s;
}

static int rounds(const cp_schedule_spec *spec, int members)
{
    shape s = shape_of(spec, members);

    return s.doublings + s.subtree - 1;
}

static edges edges_of(const cp_group *group, int round)
{
    shape s = shape_of(&group->writer->schedule->spec, group->members);

    if (round < s.doublings)
        return (edges){s.span >> (round + 1), s.span >> round, s.span >> (round + 1)};
    /* A child at some distance heads a subtree of that many nodes. */
    edges e = {.spacing = s.subtree, .distance = s.subtree / 2};

    for (int left = round - s.doublings; left > 0; e.distance /= 2) {
        if (left < e.distance) {
            e.first += e.distance;
            left--;
        } else {
            left -= e.distance;
        }
    }
    e.first += e.distance;
    return e;
}

static int behind(const cp_group *group, int distance)
{
    return cp_wrap(group->me - distance, group->members);
}

static void all_gather(const cp_group *group, int round)
{
    edges e = edges_of(group, round);

    for (int child = e.first; child < group->members; child += e.spacing)
        cp_group_send(group, behind(group, -e.distance),
                      cp_share(behind(group, child - e.distance)),
                      child == e.distance ? &group->from : &group->to);
    if (round == 0)
        cp_group_copy(group, cp_share(group->me), &group->from, &group->to);
    for (int child = e.first; child < group->members; child += e.spacing)
        cp_group_receive(group, behind(group, e.distance), cp_share(behind(group, child)),
                         &group->to);
}

static void reduce_scatter(const cp_group *group, int round)
{
    int last = rounds(&group->writer->schedule->spec, group->members) - 1;
    edges e = edges_of(group, last - round);

    for (int child = e.first; child < group->members; child += e.spacing) {
        bool is_leaf = e.distance == 1 || child + 1 == group->members;

        cp_group_send(group, behind(group, e.distance), cp_share(behind(group, child)),
                      is_leaf ? &group->from : &group->partial);
    }
    for (int child = e.first; child < group->members; child += e.spacing)
        cp_group_receive_reduce(group, behind(group, -e.distance),
                                cp_share(behind(group, child - e.distance)),
                                e.distance == 1 ? &group->from : &group->partial,
                                round == last ? &group->to : &group->partial);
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

const cp_builder cp_pat_builder = {CP_ONLY(CP_ALLGATHER) | CP_ONLY(CP_REDUCESCATTER), plan,
                                   write_round};
