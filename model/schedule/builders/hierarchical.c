/* The hierarchical forms. Reduce-scatter runs within each domain first and all-gather last; in
 * between, each rank takes its part across the domains. A form is named after that level. */
#include "model/schedule/group.h"

static cp_levels levels_of(const cp_schedule *schedule);

static const char *plan(cp_schedule *schedule)
{
    cp_levels levels = levels_of(schedule);

    return cp_levels_plan(schedule, &levels);
}

static void write_round(cp_round_writer *draft)
{
    cp_levels levels = levels_of(draft->schedule);

    cp_levels_write(draft, &levels);
}

const cp_builder cp_hier_ring_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
const cp_builder cp_hier_mesh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};
const cp_builder cp_hier_rdh_builder = {CP_BLOCK_COLLECTIVES, plan, write_round};

static cp_levels levels_of(const cp_schedule *schedule)
{
    cp_levels levels = {.all = &cp_ring_pattern};

    if (schedule->builder == &cp_hier_mesh_builder)
        levels.all = &cp_mesh_pattern;
    if (schedule->builder == &cp_hier_rdh_builder)
        levels.all = &cp_rdh_pattern;
    const cp_group_pattern *const patterns[] = {[CP_LOCAL_ALIKE] = levels.all,
                                                [CP_LOCAL_MESH] = &cp_mesh_pattern,
                                                [CP_LOCAL_RDH] = &cp_rdh_pattern,
                                                [CP_LOCAL_RING] = &cp_ring_pattern};

    levels.domain = patterns[schedule->spec.local];
    if (levels.domain != &cp_ring_pattern)
        levels.chip = &cp_mesh_pattern;
    return levels;
}
