#include "model/schedule/group.h"

enum {
    MAX_LEVELS = 3
};

typedef struct {
    const cp_group_pattern *pattern;
    int members;
    int stride; /* ranks from one member to the next */
    int rounds;
} level;

/* The levels that have anything to do, innermost first. */
typedef struct {
    level levels[MAX_LEVELS];
    int count;
    int ranks;  /* that they span so far */
    int rounds; /* of one half */
} level_list;

static void add_level(level_list *n, const cp_schedule_spec *spec, const cp_group_pattern *pattern,
                      int span)
{
    if (!pattern || span <= n->ranks)
        return;
    int members = span / n->ranks;
    int rounds = pattern->rounds(spec, members);

    n->levels[n->count++] = (level){pattern, members, n->ranks, rounds};
    n->ranks = span;
    n->rounds += rounds;
}

static void find_levels(const cp_schedule_spec *spec, const cp_levels *levels, level_list *n)
{
    n->count = 0;
    n->ranks = 1;
    n->rounds = 0;
    if (levels->chip &&
        (levels->domain ? spec->ranks_per_domain : spec->ranks) % spec->ranks_per_chip == 0)
        add_level(n, spec, levels->chip, spec->ranks_per_chip);
    add_level(n, spec, levels->domain, spec->ranks_per_domain);
    add_level(n, spec, levels->all, spec->ranks);
}

/* A lone rank takes one round, to copy. */
static uint64_t rounds_per_chunk(const cp_schedule_spec *spec, const level_list *n)
{
    return n->count == 0 ? 1 : (uint64_t)n->rounds * (spec->collective == CP_ALLREDUCE ? 2 : 1);
}

const char *cp_levels_plan(cp_schedule *schedule, const cp_levels *levels)
{
    const cp_schedule_spec *spec = &schedule->spec;
    uint64_t block = cp_extent_part(spec->count, spec->channels, 0).length;
    level_list n;

    if (levels->domain && spec->ranks % spec->ranks_per_domain != 0)
        return "needs the same number of ranks on every node";
    if (spec->collective == CP_ALLREDUCE)
        block = cp_divide_up(block, (uint64_t)spec->ranks);
    find_levels(spec, levels, &n);
    schedule->rounds = cp_schedule_cut(schedule, block) * rounds_per_chunk(spec, &n);
    if (spec->collective == CP_REDUCESCATTER)
        schedule->length[CP_BUFFER_SCRATCH] =
            spec->chunk * (uint64_t)spec->ranks * (uint64_t)spec->channels;
    return NULL;
}

/* Sets the lengths and the buffers as for a single level. */
static void place_chunk(cp_group *group, uint64_t chunk)
{
    const cp_round_writer *writer = group->writer;
    const cp_schedule_spec *spec = &writer->schedule->spec;
    uint64_t ranks = (uint64_t)spec->ranks;
    cp_extent part = cp_extent_part(spec->count, spec->channels, writer->lane);

    if (spec->collective == CP_ALLREDUCE) {
        cp_extent piece = cp_extent_piece(part, spec->chunk * ranks, chunk);

        group->block_length = cp_divide_up(piece.length, ranks);
        group->total_length = piece.length;
        group->contiguous = true;
        group->from = (cp_blocks){CP_BUFFER_INPUT, piece.offset, group->block_length};
        group->to = (cp_blocks){CP_BUFFER_OUTPUT, piece.offset, group->block_length};
        group->partial = group->to;
        return;
    }
    cp_extent piece = cp_extent_piece(part, spec->chunk, chunk);
    bool gathers = spec->collective == CP_ALLGATHER;

    group->block_length = piece.length;
    group->total_length = piece.length * ranks;
    group->contiguous = piece.length == spec->count;
    group->from = (cp_blocks){CP_BUFFER_INPUT, piece.offset, gathers ? 0 : spec->count};
    group->to = (cp_blocks){CP_BUFFER_OUTPUT, piece.offset, gathers ? spec->count : 0};
    group->partial = gathers
                         ? group->to
                         : (cp_blocks){CP_BUFFER_SCRATCH,
                                       (uint64_t)writer->lane * spec->chunk * ranks, piece.length};
}

/* All-reduce may give any rank any block, and keeps each share in one piece. In the others block r
 * is rank r's. */
static void place_group(cp_group *group, const level_list *n, int depth)
{
    const cp_round_writer *writer = group->writer;
    const cp_schedule_spec *spec = &writer->schedule->spec;
    const level *at = &n->levels[depth];
    int rank = writer->endpoint;
    int span = at->stride * at->members;

    group->members = at->members;
    group->me = n->count == 1 ? rank : rank / at->stride % at->members;
    group->first_rank = rank - group->me * at->stride;
    group->rank_stride = at->stride;
    group->order = (cp_order){0};
    if (at->stride == 1 && (span == spec->ranks || span == spec->ranks_per_domain))
        group->order = cp_channel_order(writer->schedule, writer->lane);

    group->share_blocks = spec->ranks / span;
    if (spec->collective != CP_ALLREDUCE) {
        group->first_block = rank % at->stride;
        group->member_stride = at->stride;
        group->share_stride = span;
        return;
    }
    group->first_block = 0;
    group->member_stride = group->share_blocks;
    group->share_stride = 1;
    for (const level *inner = n->levels; inner < at; inner++)
        group->first_block += rank / inner->stride % inner->members *
                              (spec->ranks / (inner->stride * inner->members));
}

static void write_reduce_scatter(cp_group *group, const level_list *n, int round)
{
    int depth = 0;

    while (depth < n->count - 1 && round >= n->levels[depth].rounds)
        round -= n->levels[depth++].rounds;
    place_group(group, n, depth);
    if (depth > 0)
        group->from = group->partial;
    if (depth < n->count - 1) {
        group->to = group->partial;
        group->gathers_next = false;
    }
    n->levels[depth].pattern->reduce_scatter(group, round);
}

static void write_all_gather(cp_group *group, const level_list *n, int round)
{
    int depth = n->count - 1;

    while (depth > 0 && round >= n->levels[depth].rounds)
        round -= n->levels[depth--].rounds;
    place_group(group, n, depth);
    if (group->gathers_next || depth < n->count - 1)
        group->from = group->to;
    if (depth < n->count - 1)
        group->gathers_next = false;
    n->levels[depth].pattern->all_gather(group, round);
}

static cp_place place_of(const cp_blocks *blocks, int block)
{
    return (cp_place){blocks->buffer, blocks->offset + (uint64_t)block * blocks->stride};
}

void cp_levels_write(cp_round_writer *writer, const cp_levels *levels)
{
    const cp_schedule_spec *spec = &writer->schedule->spec;
    cp_group group;
    level_list n;

    find_levels(spec, levels, &n);
    uint64_t period = rounds_per_chunk(spec, &n);
    int round = (int)(writer->index % period);

    group.writer = writer;
    group.gathers_next = spec->collective == CP_ALLREDUCE;
    place_chunk(&group, writer->index / period);
    if (n.count == 0)
        cp_emit_copy(writer, place_of(&group.from, 0), place_of(&group.to, 0), group.total_length);
    else if (spec->collective == CP_ALLGATHER)
        write_all_gather(&group, &n, round);
    else if (round < n.rounds)
        write_reduce_scatter(&group, &n, round);
    else
        write_all_gather(&group, &n, round - n.rounds);
}

/* One kind of step, to be written for some blocks. */
typedef struct {
    cp_step_kind kind;
    int member;
    const cp_blocks *source, *target;
} transfer;

static inline void write_run(const cp_group *group, transfer t, int first, int blocks)
{
    cp_round_writer *writer = group->writer;
    int peer = group->first_rank + t.member * group->rank_stride;
    cp_place source = place_of(t.source, first);
    cp_place target = place_of(t.target, first);
    uint64_t start = (uint64_t)first * group->block_length;
    uint64_t length = (uint64_t)blocks * group->block_length;

    if (start >= group->total_length)
        return;
    if (length > group->total_length - start)
        length = group->total_length - start;
    if (t.kind == CP_STEP_SEND)
        cp_emit_send(writer, peer, writer->lane, source, length);
    else if (t.kind == CP_STEP_RECEIVE)
        cp_emit_receive(writer, peer, target, length);
    else if (t.kind == CP_STEP_RECEIVE_REDUCE)
        cp_emit_receive_reduce(writer, peer, source, target, length);
    else
        cp_emit_copy(writer, source, target, length);
}

static inline void write_shares(const cp_group *group, transfer t, cp_shares shares)
{
    int first = group->first_block + shares.first * group->member_stride;
    int members = shares.end - shares.first;

    if (group->contiguous && group->share_stride == 1) {
        write_run(group, t, first, members * group->share_blocks);
        return;
    }
    for (int i = 0; i < group->share_blocks; i++, first += group->share_stride) {
        if (group->contiguous && group->member_stride == 1)
            write_run(group, t, first, members);
        else
            for (int member = 0; member < members; member++)
                write_run(group, t, first + member * group->member_stride, 1);
    }
}

void cp_group_send(const cp_group *group, int member, cp_shares shares, const cp_blocks *source)
{
    write_shares(group, (transfer){CP_STEP_SEND, member, source, source}, shares);
}

void cp_group_receive(const cp_group *group, int member, cp_shares shares, const cp_blocks *target)
{
    write_shares(group, (transfer){CP_STEP_RECEIVE, member, target, target}, shares);
}

void cp_group_receive_reduce(const cp_group *group, int member, cp_shares shares,
                             const cp_blocks *source, const cp_blocks *target)
{
    write_shares(group, (transfer){CP_STEP_RECEIVE_REDUCE, member, source, target}, shares);
}

void cp_group_copy(const cp_group *group, cp_shares shares, const cp_blocks *source,
                   const cp_blocks *target)
{
    write_shares(group, (transfer){CP_STEP_COPY, group->me, source, target}, shares);
}
