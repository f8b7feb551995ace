#include "model/schedule/builder.h"

#include <stdlib.h>

uint64_t cp_schedule_cut(cp_schedule *schedule, uint64_t length)
{
    uint64_t *chunk = &schedule->spec.chunk;

    if (*chunk == 0 || *chunk > length)
        *chunk = length > 0 ? length : 1;
    return cp_divide_up(length, *chunk);
}

int cp_domain_size(const cp_schedule *schedule, int domain)
{
    int full = schedule->spec.ranks_per_domain;
    int left = schedule->spec.ranks - domain * full;

    return left < full ? left : full;
}

cp_order cp_channel_order(const cp_schedule *schedule, int channel)
{
    size_t start = (size_t)(channel % schedule->spec.order_count) * (size_t)schedule->spec.ranks;

    return (cp_order){schedule->rank_at + start, schedule->position_of + start};
}

static bool grow(cp_round *round)
{
    size_t capacity = 2 * round->capacity + 8;
    cp_step *steps = realloc(round->steps, capacity * sizeof *steps);

    if (!steps)
        return false;
    round->steps = steps;
    round->capacity = capacity;
    return true;
}

static inline void add(cp_round_writer *draft, cp_step_kind kind, int peer, int lane,
                       cp_place source, cp_place target, uint64_t length)
{
    cp_round *round = draft->round;

    if (length == 0)
        return;
    if (round->count == round->capacity && !grow(round))
        draft->out_of_memory = true;
    else
        round->steps[round->count++] = (cp_step){kind, peer, lane, source, target, length};
}

void cp_emit_send(cp_round_writer *draft, int peer, int lane, cp_place source, uint64_t length)
{
    add(draft, CP_STEP_SEND, peer, lane, source, source, length);
}

void cp_emit_receive(cp_round_writer *draft, int peer, cp_place target, uint64_t length)
{
    add(draft, CP_STEP_RECEIVE, peer, draft->lane, target, target, length);
}

void cp_emit_receive_reduce(cp_round_writer *draft, int peer, cp_place source, cp_place target,
                            uint64_t length)
{
    add(draft, CP_STEP_RECEIVE_REDUCE, peer, draft->lane, source, target, length);
}

void cp_emit_copy(cp_round_writer *draft, cp_place source, cp_place target, uint64_t length)
{
    if (source.buffer != target.buffer || source.offset != target.offset)
        add(draft, CP_STEP_COPY, draft->endpoint, draft->lane, source, target, length);
}

void cp_emit_reduce(cp_round_writer *draft, cp_place source, cp_place target, uint64_t length)
{
    add(draft, CP_STEP_REDUCE, draft->endpoint, draft->lane, source, target, length);
}
