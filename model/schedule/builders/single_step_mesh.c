/* Single-step mesh: every rank sends its whole input to every other, and adds them all up itself.
 * All add in rank order, so that all get the same bits. */
#include "model/schedule/builder.h"

static const char *plan(cp_schedule *schedule)
{
    const cp_schedule_spec *spec = &schedule->spec;
    uint64_t slots = (uint64_t)spec->channels * (uint64_t)spec->ranks;

    schedule->rounds =
        2 * cp_schedule_cut(schedule, cp_extent_part(spec->count, spec->channels, 0).length);
    if (spec->chunk > CP_SCHEDULE_MAX_ELEMENTS / slots)
        return "would need more than 2^50 elements of scratch";
    schedule->length[CP_BUFFER_SCRATCH] = slots * spec->chunk;
    return NULL;
}

/* Where a rank's contribution to the piece lies. */
static cp_place slot(const cp_round_writer *writer, cp_extent piece, int rank)
{
    const cp_schedule_spec *spec = &writer->schedule->spec;
    uint64_t index = (uint64_t)writer->lane * (uint64_t)spec->ranks + (uint64_t)rank;

    if (rank == writer->endpoint)
        return (cp_place){CP_BUFFER_INPUT, piece.offset};
    return (cp_place){CP_BUFFER_SCRATCH, index * spec->chunk};
}

static void write_round(cp_round_writer *writer)
{
    const cp_schedule_spec *spec = &writer->schedule->spec;
    cp_extent part = cp_extent_part(spec->count, spec->channels, writer->lane);
    cp_extent piece = cp_extent_piece(part, spec->chunk, writer->index / 2);
    cp_place output = {CP_BUFFER_OUTPUT, piece.offset};
    int me = writer->endpoint;

    if (writer->index % 2 == 1) {
        cp_emit_copy(writer, slot(writer, piece, 0), output, piece.length);
        for (int rank = 1; rank < spec->ranks; rank++)
            cp_emit_reduce(writer, slot(writer, piece, rank), output, piece.length);
        return;
    }
    for (int distance = 1; distance < spec->ranks; distance++)
        cp_emit_send(writer, cp_wrap(me + distance, spec->ranks), writer->lane,
                     slot(writer, piece, me), piece.length);
    for (int distance = 1; distance < spec->ranks; distance++) {
        int peer = cp_wrap(me - distance, spec->ranks);

        cp_emit_receive(writer, peer, slot(writer, piece, peer), piece.length);
    }
}

const cp_builder cp_single_step_mesh_builder = {CP_ONLY(CP_ALLREDUCE), plan, write_round};
