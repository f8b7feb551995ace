#include "model/schedule/chain.h"

void cp_chains_plan(cp_schedule *schedule)
{
    const cp_schedule_spec *spec = &schedule->spec;

    cp_relays_plan(
        schedule, 2,
        cp_schedule_cut(schedule, cp_extent_part(spec->count, spec->channels, 0).length));
}

int cp_chain_head(const cp_relay *relay, int domain)
{
    int position = domain * relay->schedule->spec.ranks_per_domain;

    return cp_channel_order(relay->schedule, cp_chain_channel(relay)).rank_at[position];
}

cp_neighbours cp_chain_neighbours(const cp_relay *relay)
{
    const cp_schedule_spec *spec = &relay->schedule->spec;
    cp_order order = cp_channel_order(relay->schedule, cp_chain_channel(relay));
    int position = order.position_of[relay->endpoint];
    int local = position % spec->ranks_per_domain;
    cp_neighbours neighbours = {.parent = local > 0 ? order.rank_at[position - 1] : -1};

    if (local + 1 < spec->ranks_per_domain && position + 1 < spec->ranks)
        neighbours.children[neighbours.child_count++] = order.rank_at[position + 1];
    return neighbours;
}

uint64_t cp_chain_piece(cp_relay *relay)
{
    const cp_schedule_spec *spec = &relay->schedule->spec;
    cp_extent part = cp_extent_part(spec->count, spec->channels, cp_chain_channel(relay));
    cp_extent piece = cp_extent_piece(part, spec->chunk, relay->piece);

    relay->length = piece.length;
    return piece.offset;
}

void cp_chain_describe(cp_relay *relay, const cp_neighbours *neighbours)
{
    uint64_t offset = cp_chain_piece(relay);
    int up = 2 * cp_chain_channel(relay);
    bool is_root = neighbours->parent < 0;

    /* The root turns each piece round within its upward lane. */
    if (relay->lane == up) {
        if (is_root)
            cp_relay_keep(relay, offset);
        cp_relay_contribute(relay, offset);
        for (int i = 0; i < neighbours->child_count; i++)
            cp_relay_from(relay, neighbours->children[i]);
        if (!is_root) {
            cp_relay_to(relay, neighbours->parent, up);
            return;
        }
    } else {
        if (is_root)
            return;
        cp_relay_keep(relay, offset);
        cp_relay_from(relay, neighbours->parent);
    }
    for (int i = 0; i < neighbours->child_count; i++)
        cp_relay_to(relay, neighbours->children[i], up + 1);
}
