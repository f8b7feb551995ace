/* A whole what-if question: two scenarios, what is timed in them, and any keys to sweep. */
#ifndef COLLPLAN_POLICY_WHATIF_QUESTION_H
#define COLLPLAN_POLICY_WHATIF_QUESTION_H

#include "policy/table/steer.h"
#include "policy/whatif/side.h"
#include "policy/whatif/sweep.h"

#define CP_MAX_SUBJECTS 3

/* A question starts zeroed. The caller sets its scenarios and adds any axes, and then says what to
 * time. It borrows the platforms and the workload, and points into itself, so it must not be
 * copied. */
typedef struct {
    cp_scenario scenarios[CP_SCENARIO_COUNT];
    bool compares;          /* if not, the second scenario is the same as the first */
    bool compares_profiles; /* the second scenario's profile differs on purpose */

    const char *table_name; /* of the table that the second scenario follows, or NULL */
    cp_filter steering;

    cp_sweep_axis axes[CP_MAX_AXES];
    size_t axis_count;

    /* The subjects are what is timed: one workload, or one collective at a few sizes. */
    const cp_workload *workload; /* NULL if a collective is timed */
    cp_workload subjects[CP_MAX_SUBJECTS];
    size_t subject_count;
    cp_workload_call calls[CP_MAX_SUBJECTS];          /* the collective at each size */
    cp_step_predictor *predictors[CP_SCENARIO_COUNT]; /* which the scenarios keep */
} cp_whatif;

void cp_whatif_free(cp_whatif *question);

/* Adds an axis that is written "KEY=A,B,C", and checks its values on the second scenario's
 * platform. If the key is "nodes", both scenarios take its first value. */
cp_status cp_whatif_add_axis(cp_whatif *question, const char *text, cp_error *err);

/* Has the second scenario follow a table, and warns if that was made for something else. The
 * question borrows the table and its name. */
void cp_whatif_follow_table(cp_whatif *question, const cp_table *table, const char *name,
                            const cp_warnings *warnings);

/* Names the scenarios after their platforms. If those have one name, the second's says what
 * differs. Call it once the scenarios and any table are set. */
void cp_whatif_name_sides(cp_whatif *question);

bool cp_whatif_sweeps_nodes(const cp_whatif *question);

/* Returns whether a sweep's points differ from the first scenario in more than their node count. */
bool cp_whatif_changes_hardware(const cp_whatif *question);

/* Times one call of a collective. If bytes is 0, it is timed at 64 KiB, 16 MiB and 1 GiB. */
void cp_whatif_time_collective(cp_whatif *question, cp_collective collective, uint64_t bytes);

/* Times one step of a workload, on as many chips in both scenarios. A workload from a log is
 * taken to cover so many steps on the first scenario's platform, and is changed to one step. */
void cp_whatif_time_workload(cp_whatif *question, cp_workload *workload, int steps);

/* Warns of what makes the answer doubtful: capped rates, faults, what a log left out,
 * and a step that cannot be predicted. */
void cp_whatif_warn_of_inputs(const cp_whatif *question, const cp_warnings *warnings);

/* Warns of what a speed-up between these communicators holds besides the change of hardware. */
void cp_whatif_warn_of_differences(const cp_whatif *question,
                                   const cp_comm comms[CP_SCENARIO_COUNT],
                                   const cp_warnings *warnings);

/* The workload's calls and its step in the first scenario, and in the second if the question
 * compares them. */
typedef struct {
    cp_workload_step calls[CP_SCENARIO_COUNT];
    cp_side sides[CP_SCENARIO_COUNT];
    size_t count;
    bool has_steps; /* if not, the sides are not set */
} cp_whatif_job;

/* It warns if the layout does not fit in memory. The job starts zeroed, and whatever the result the
 * caller calls cp_workload_step_free() on both its calls. */
cp_status cp_whatif_time_job(const cp_whatif *question, const cp_warnings *warnings,
                             cp_whatif_job *job, cp_error *err);

/* Ranks the workload's layouts in the second scenario, as cp_layouts_rank() does. */
cp_status cp_whatif_layouts(const cp_whatif *question, const cp_warnings *warnings, cp_side *side,
                            cp_error *err);

/* Hands visit every point of the sweep, for each subject in turn. If any point has no answer, it
 * fails after the last one, with the first such point's reason. */
cp_status cp_whatif_sweep(const cp_whatif *question,
                          void (*visit)(void *context, const cp_sweep_point *point), void *context,
                          cp_error *err);

#endif
