/* CollNet direct: ranks deal with each head directly, and the network's switch joins the heads. */
#include "model/schedule/heads.h"

static void describe(cp_relay *relay)
{
    cp_heads_describe(relay, (cp_head_scheme){.domain_switch = false, .tree = false});
}

static void write_round(cp_round_writer *writer)
{
    cp_relays_write(writer, describe);
}

const cp_builder cp_collnet_direct_builder = {CP_BLOCK_COLLECTIVES, cp_heads_plan, write_round};
