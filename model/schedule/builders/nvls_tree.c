/* NVLS tree: the NVSwitch sums and multicasts within a domain, and a double binary tree joins the
 * heads. Channels take the two trees in turn. */
#include "model/schedule/heads.h"

static void describe(cp_relay *relay)
{
    cp_heads_describe(relay, (cp_head_scheme){.domain_switch = true, .tree = true});
}

static void write_round(cp_round_writer *writer)
{
    cp_relays_write(writer, describe);
}

const cp_builder cp_nvls_tree_builder = {CP_ONLY(CP_ALLREDUCE), cp_heads_plan, write_round};
