/* Hierarchical mesh: a mesh within each domain, and one across the domains for each local rank. */
#include "model/schedule/group.h"

static const cp_levels levels = {
    .chip = &cp_mesh_pattern, .domain = &cp_mesh_pattern, .all = &cp_mesh_pattern};

static const char *plan(cp_schedule *schedule)
{
    return cp_levels_plan(schedule, &levels);
}

static void write_round(cp_draft *draft)
{
    cp_levels_write(draft, &levels);
}

const cp_builder cp_hier_mesh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
