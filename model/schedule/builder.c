#include "model/schedule/builder.h"

#include "base/array.h"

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

/* This is kept out of line, so that adding to a round that has room calls nothing. */
__attribute__((noinline, cold)) static void grow_and_add(cp_round_writer *writer, cp_step step)
{
    cp_round *round = writer->round;

    if (CP_RESERVE(round->steps, round->capacity, round->count + 8))
        round->steps[round->count++] = step;
    else
        writer->out_of_memory = true;
}

static inline void add(cp_round_writer *writer, cp_step_kind kind, int peer, int lane,
                       cp_place source, cp_place target, uint64_t length)
{
    cp_round *round = writer->round;

    if (length == 0)
        return;
    if (round->count == round->capacity)
        grow_and_add(writer, (cp_step){kind, peer, lane, source, target, length});
    else
        round->steps[round->count++] = (cp_step){kind, peer, lane, source, target, length};
}

void cp_emit_send(cp_round_writer *writer, int peer, int lane, cp_place source, uint64_t length)
{
    add(writer, CP_STEP_SEND, peer, lane, source, source, length);
}

void cp_emit_receive(cp_round_writer *writer, int peer, cp_place target, uint64_t length)
{
    add(writer, CP_STEP_RECEIVE, peer, writer->lane, target, target, length);
}

void cp_emit_receive_reduce(cp_round_writer *writer, int peer, cp_place source, cp_place target,
                            uint64_t length)
{
    add(writer, CP_STEP_RECEIVE_REDUCE, peer, writer->lane, source, target, length);
}

void cp_emit_copy(cp_round_writer *writer, cp_place source, cp_place target, uint64_t length)
{
    if (source.buffer != target.buffer || source.offset != target.offset)
        add(writer, CP_STEP_COPY, writer->endpoint, writer->lane, source, target, length);
}

void cp_emit_reduce(cp_round_writer *writer, cp_place source, cp_place target, uint64_t length)
{
    add(writer, CP_STEP_REDUCE, writer->endpoint, writer->lane, source, target, length);
}
