/* The hierarchical forms. Reduce-scatter runs within each domain first and all-gather last; in
 * between, each rank takes its part across the domains. A form is named after that level. */
#include "model/schedule/group.h"

static cp_levels levels_of(const cp_schedule *schedule, const cp_group_pattern *across)
{
    const cp_group_pattern *const patterns[] = {[CP_LOCAL_ALIKE] = across,
                                                [CP_LOCAL_MESH] = &cp_mesh_pattern,
                                                [CP_LOCAL_RDH] = &cp_rdh_pattern,
                                                [CP_LOCAL_RING] = &cp_ring_pattern};
    const cp_group_pattern *within = patterns[schedule->spec.local];

    return (cp_levels){.chip = within->within_chip, .domain = within, .all = across};
}

#define FORM(name, across)                                                                         \
    static const char *plan_##name(cp_schedule *schedule)                                          \
    {                                                                                              \
        cp_levels levels = levels_of(schedule, &(across));                                         \
        return cp_levels_plan(schedule, &levels);                                                  \
    }                                                                                              \
    static void write_##name(cp_round_writer *writer)                                              \
    {                                                                                              \
        cp_levels levels = levels_of(writer->schedule, &(across));                                 \
        cp_levels_write(writer, &levels);                                                          \
    }                                                                                              \
    const cp_builder cp_##name##_builder = {CP_BLOCK_COLLECTIVES, plan_##name, write_##name}

FORM(hier_ring, cp_ring_pattern);
FORM(hier_mesh, cp_mesh_pattern);
FORM(hier_rdh, cp_rdh_pattern);
