#include "model/schedule/relay.h"

/* A lane fills one slot of scratch while it sends from the other. */
enum {
    SLOTS = 2
};

void cp_relay_keep(cp_relay *relay, uint64_t offset)
{
    relay->target = (cp_place){CP_BUFFER_OUTPUT, offset};
}

void cp_relay_contribute(cp_relay *relay, uint64_t offset)
{
    relay->value = (cp_place){CP_BUFFER_INPUT, offset};
    relay->has_value = true;
}

void cp_relay_from(cp_relay *relay, int peer)
{
    if (!relay->sending && relay->has_value)
        cp_emit_receive_reduce(relay->writer, peer, relay->value, relay->target, relay->length);
    else if (!relay->sending)
        cp_emit_receive(relay->writer, peer, relay->target, relay->length);
    relay->value = relay->target;
    relay->has_value = true;
}

void cp_relay_to(cp_relay *relay, int peer, int lane)
{
    if (relay->sending)
        cp_emit_send(relay->writer, peer, lane, relay->value, relay->length);
}

void cp_relays_plan(cp_schedule *schedule, int lanes_per_channel, uint64_t pieces)
{
    schedule->lanes = schedule->spec.channels * lanes_per_channel;
    schedule->rounds = pieces + 1;
    schedule->length[CP_BUFFER_SCRATCH] = (uint64_t)schedule->lanes * SLOTS * schedule->spec.chunk;
}

static void write_piece(cp_round_writer *writer, void (*describe)(cp_relay *relay), bool sending)
{
    uint64_t piece = writer->index - sending;
    uint64_t slot = (uint64_t)writer->lane * SLOTS + piece % SLOTS;
    cp_relay relay = {
        .schedule = writer->schedule,
        .endpoint = writer->endpoint,
        .lane = writer->lane,
        .piece = piece,
        .writer = writer,
        .sending = sending,
        .target = {CP_BUFFER_SCRATCH, slot * writer->schedule->spec.chunk},
    };

    describe(&relay);
    /* A piece that is kept but came from no peer is copied, while it is being sent. */
    if (sending && relay.has_value && relay.target.buffer == CP_BUFFER_OUTPUT)
        cp_emit_copy(writer, relay.value, relay.target, relay.length);
}

void cp_relays_write(cp_round_writer *writer, void (*describe)(cp_relay *relay))
{
    if (writer->index > 0)
        write_piece(writer, describe, true);
    if (writer->index + 1 < writer->schedule->rounds)
        write_piece(writer, describe, false);
}
