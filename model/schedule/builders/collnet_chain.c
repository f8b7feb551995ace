/* CollNet chain: a chain within each domain, whose heads the network's switch joins. */
#include "model/schedule/chain.h"

static const char *plan(cp_schedule *schedule)
{
    cp_chains_plan(schedule);
    schedule->endpoints = cp_network_switch(schedule) + 1;
    return NULL;
}

static void describe(cp_relay *relay)
{
    const cp_schedule *schedule = relay->schedule;

    if (relay->endpoint < schedule->spec.ranks) {
        cp_neighbours neighbours = cp_chain_neighbours(relay);

        if (neighbours.parent < 0)
            neighbours.parent = cp_network_switch(schedule);
        cp_chain_describe(relay, &neighbours);
    } else if (relay->endpoint == cp_network_switch(schedule) && relay->lane % 2 == 0) {
        cp_chain_piece(relay);
        for (int domain = 0; domain < schedule->domains; domain++)
            cp_relay_from(relay, cp_chain_head(relay, domain));
        for (int domain = 0; domain < schedule->domains; domain++)
            cp_relay_to(relay, cp_chain_head(relay, domain), relay->lane + 1);
    }
}

static void write_round(cp_round_writer *writer)
{
    cp_relays_write(writer, describe);
}

const cp_builder cp_collnet_chain_builder = {CP_ONLY(CP_ALLREDUCE), plan, write_round};
