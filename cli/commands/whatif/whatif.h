/* What the parts of `collplan whatif` share. */
#ifndef COLLPLAN_CLI_COMMANDS_WHATIF_WHATIF_H
#define COLLPLAN_CLI_COMMANDS_WHATIF_WHATIF_H

#include "cli/print/answer.h"
#include "cli/rules.h"
#include "policy/whatif/sweep.h"

#define CLI_WHATIF_SIZES 3

/* It points into itself, so it must not be copied. */
typedef struct {
    const cli_args *args;
    cli_policy policy;
    cp_platform *platforms[CP_SIDE_COUNT];
    cp_side sides[CP_SIDE_COUNT];
    bool two_sided; /* otherwise the second side is the same as the first */
    cp_collective collective;

    /* What is timed: the workload, or else the collective at -s or at a few sizes. */
    cp_workload subjects[CLI_WHATIF_SIZES];
    size_t subject_count;
    cp_workload loaded;
    cp_workload_call calls[CLI_WHATIF_SIZES];

    cp_sweep_axis axes[CP_MAX_AXES];
    size_t axis_count;
} cli_whatif;

/* Each works out one kind of answer and prints it. */
cp_status cli_whatif_sizes(const cli_whatif *w, cp_error *err);
cp_status cli_whatif_step(const cli_whatif *w, cp_error *err);
cp_status cli_whatif_layouts(const cli_whatif *w, cp_error *err);
cp_status cli_whatif_sweep(const cli_whatif *w, cp_error *err);
cp_status cli_whatif_sensitivity(const cli_whatif *w, cp_error *err);
cp_status cli_whatif_goal(const cli_whatif *w, cp_error *err);

bool cli_whatif_sweeps_nodes(const cli_whatif *w);

/* How far a communicator is from the runs that its profile was fitted to. */
cp_phrase cli_whatif_ground(const cp_comm *comm);

/* Opens the output. In a table it then describes the sides, from first on, and the workload. */
cp_status cli_whatif_open(const cli_whatif *w, int first, cp_output **out, cp_error *err);

/* Ends a table with what the figures leave out, and closes the output. */
cp_status cli_whatif_close(const cli_whatif *w, cp_output *out, cp_error *err);

/* "1.52x", or empty if either time is unknown. */
cp_text cli_speedup(double before_us, double after_us);

/* "NIC -> PCIe", or one of them if they are the same. */
cp_phrase cli_before_after(const char *before, const char *after);

/* "1.2 ms to 3.4 ms", or empty. */
cp_phrase cli_time_range(double low_us, double high_us);

#endif
