/* NVLS: the NVSwitch sums and multicasts within a domain, and the network's switch between them. */
#include "model/schedule/heads.h"

static void describe(cp_relay *relay)
{
    cp_heads_describe(relay, (cp_head_scheme){.domain_switch = true, .tree = false});
}

static void write_round(cp_round_writer *writer)
{
    cp_relays_write(writer, describe);
}

const cp_builder cp_nvls_builder = {CP_BLOCK_COLLECTIVES, cp_heads_plan, write_round};
