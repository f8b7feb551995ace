/* Point to point. In all-to-all a rank sends to the rank at each distance ahead of it and receives
 * from the one as far behind, a batch of distances at a time. Send/receive has only distance 1.
 *
 * Sends and receives have a lane each, as neither waits for the other. */
#include "model/schedule/builder.h"

static uint64_t chunks_per_block(const cp_schedule_spec *spec)
{
    return cp_divide_up(cp_extent_part(spec->count, spec->channels, 0).length, spec->chunk);
}

static const char *plan(cp_schedule *schedule)
{
    const cp_schedule_spec *spec = &schedule->spec;

    schedule->lanes = 2 * spec->channels;
    schedule->rounds =
        cp_schedule_cut(schedule, cp_extent_part(spec->count, spec->channels, 0).length);
    if (spec->collective == CP_ALLTOALL)
        schedule->rounds *= cp_divide_up((uint64_t)spec->ranks, (uint64_t)spec->batch);
    return NULL;
}

static void exchange(cp_round_writer *writer, cp_extent piece, int distance)
{
    const cp_schedule_spec *spec = &writer->schedule->spec;
    bool sends = writer->lane % 2 == 0;
    int peer = cp_wrap(writer->endpoint + (sends ? distance : -distance), spec->ranks);
    uint64_t block = spec->collective == CP_ALLTOALL ? (uint64_t)peer * spec->count : 0;
    cp_place input = {CP_BUFFER_INPUT, block + piece.offset};
    cp_place output = {CP_BUFFER_OUTPUT, block + piece.offset};

    if (peer != writer->endpoint && sends)
        cp_emit_send(writer, peer, writer->lane + 1, input, piece.length);
    else if (peer != writer->endpoint)
        cp_emit_receive(writer, peer, output, piece.length);
    else if (!sends)
        cp_emit_copy(writer, input, output, piece.length);
}

static void write_round(cp_round_writer *writer)
{
    const cp_schedule_spec *spec = &writer->schedule->spec;
    uint64_t chunks = chunks_per_block(spec);
    cp_extent part = cp_extent_part(spec->count, spec->channels, writer->lane / 2);
    cp_extent piece = cp_extent_piece(part, spec->chunk, writer->index % chunks);

    if (spec->collective == CP_SENDRECV) {
        exchange(writer, piece, 1);
        return;
    }
    /* A batch mixes near peers with far ones, so that no kind of link stands idle. */
    int batches = (spec->ranks - 1) / spec->batch + 1;

    for (int distance = (int)(writer->index / chunks); distance < spec->ranks; distance += batches)
        exchange(writer, piece, distance);
}

const cp_builder cp_p2p_builder = {CP_ONLY(CP_ALLTOALL) | CP_ONLY(CP_SENDRECV), plan, write_round};
