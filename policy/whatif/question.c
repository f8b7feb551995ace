#include "policy/whatif/question.h"

#include <stdio.h>
#include <string.h>

#include "base/phrase.h"
#include "base/units.h"
#include "model/step/demand.h"
#include "policy/whatif/caps.h"

static const cp_platform *platform_of(const cp_whatif *question, int which)
{
    return question->scenarios[which].platform;
}

void cp_whatif_free(cp_whatif *question)
{
    for (int which = 0; which < CP_SCENARIO_COUNT; which++) {
        cp_step_predictor_close(question->predictors[which]);
        question->predictors[which] = NULL;
    }
}

cp_status cp_whatif_add_axis(cp_whatif *question, const char *text, cp_error *err)
{
    if (question->axis_count == CP_MAX_AXES)
        return cp_fail(err, CP_ERR_INPUT, "expected one or two keys");

    cp_sweep_axis *axis = &question->axes[question->axis_count];

    if (cp_sweep_axis_parse(text, platform_of(question, CP_AFTER), axis, err) != CP_OK)
        return CP_ERR_INPUT;
    if (question->axis_count > 0 && strcmp(axis->key, question->axes[0].key) == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s is swept twice", axis->key);
    question->axis_count++;
    for (int which = 0; which < CP_SCENARIO_COUNT && cp_sweep_axis_nodes(axis, 0); which++)
        question->scenarios[which].shape.nodes = cp_sweep_axis_nodes(axis, 0);
    return CP_OK;
}

void cp_whatif_follow_table(cp_whatif *question, const cp_table *table, const char *name,
                            const cp_warnings *warnings)
{
    cp_scenario *after = &question->scenarios[CP_AFTER];

    question->compares = true;
    question->table_name = name;
    after->query = cp_query_steered(table, &question->steering);
    cp_scenario_warn_of_table(after, table, name, cp_whatif_sweeps_nodes(question), warnings);
}

void cp_whatif_name_sides(cp_whatif *question)
{
    cp_scenario *before = &question->scenarios[CP_BEFORE];
    cp_scenario *after = &question->scenarios[CP_AFTER];
    const bool twins = strcmp(before->platform->name, after->platform->name) == 0;
    const char *change = question->table_name ? " + table" : " (changed)";

    (void)snprintf(before->name, sizeof before->name, "%s", before->platform->name);
    (void)snprintf(after->name, sizeof after->name, "%s%s", after->platform->name,
                   twins && question->compares ? change : "");
}

bool cp_whatif_sweeps_nodes(const cp_whatif *question)
{
    for (size_t i = 0; i < question->axis_count; i++)
        if (cp_sweep_axis_nodes(&question->axes[i], 0))
            return true;
    return false;
}

bool cp_whatif_changes_hardware(const cp_whatif *question)
{
    return question->compares || question->axis_count > 1 || !cp_whatif_sweeps_nodes(question);
}

void cp_whatif_time_collective(cp_whatif *question, cp_collective collective, uint64_t bytes)
{
    const uint64_t sizes[CP_MAX_SUBJECTS] = {bytes ? bytes : 64 * CP_KIB, 16 * CP_MIB, CP_GIB};
    const size_t count = bytes ? 1 : CP_MAX_SUBJECTS;

    question->subject_count = count;
    for (size_t i = 0; i < count; i++) {
        question->calls[i] =
            (cp_workload_call){.collective = collective, .bytes = sizes[i], .count = 1};
        question->subjects[i] = (cp_workload){.calls = &question->calls[i], .count = 1};
        (void)snprintf(question->subjects[i].name, CP_NAME_SIZE, "%s of %s",
                       cp_collective_name(collective), cp_format_size(sizes[i]).text);
    }
}

void cp_whatif_time_workload(cp_whatif *question, cp_workload *workload, int steps)
{
    const cp_hardware *first = &platform_of(question, CP_BEFORE)->hardware;

    if (workload->logged)
        cp_workload_settle_log(workload, first->accelerator.count, steps);
    for (int which = 0; which < CP_SCENARIO_COUNT; which++)
        question->scenarios[which].kept = &question->predictors[which];
    question->workload = workload;
    question->subjects[0] = *workload;
    question->subject_count = 1;
    if (!cp_whatif_sweeps_nodes(question))
        question->scenarios[CP_AFTER].chips =
            cp_chip_count(first) * question->scenarios[CP_BEFORE].shape.nodes;
}

static void warn_if_no_step(const cp_whatif *question, const cp_warnings *warnings)
{
    cp_step_device device;
    cp_error why;

    for (int which = 0; which < CP_SCENARIO_COUNT; which++) {
        if (cp_step_device_of(platform_of(question, which), &question->workload->recipe, &device,
                              &why) != CP_OK) {
            cp_warn(warnings, "only communication is timed: %s", why.message);
            return;
        }
    }
}

void cp_whatif_warn_of_inputs(const cp_whatif *question, const cp_warnings *warnings)
{
    const cp_hardware *before = &platform_of(question, CP_BEFORE)->hardware;
    const cp_hardware *after = &platform_of(question, CP_AFTER)->hardware;

    cp_caps_warn(after, warnings);
    if (cp_has_faults(&before->faults) || cp_has_faults(&after->faults))
        cp_warn(warnings, "the closed form ignores faults; 'collplan simulate' applies them");
    if (question->workload && *question->workload->caveat)
        cp_warn(warnings, "%s", question->workload->caveat);
    if (cp_workload_trains(question->workload))
        warn_if_no_step(question, warnings);
}

void cp_whatif_warn_of_differences(const cp_whatif *question,
                                   const cp_comm comms[CP_SCENARIO_COUNT],
                                   const cp_warnings *warnings)
{
    const cp_profile *a = comms[CP_BEFORE].profile;
    const cp_profile *b = comms[CP_AFTER].profile;
    int before = comms[CP_BEFORE].topology.shape.ranks;
    int after = comms[CP_AFTER].topology.shape.ranks;

    if (!question->workload && before != after)
        cp_warn(warnings, "the sides have as many nodes, but %d ranks against %d", before, after);
    if (question->workload && question->workload->calls && before != after)
        cp_warn(warnings,
                "the sides have as many chips, but %d ranks against %d, and each rank makes all "
                "the listed calls",
                before, after);
    if (!question->compares_profiles &&
        (a->rows != b->rows || strcmp(a->fitted_to, b->fitted_to) != 0))
        cp_warn(warnings,
                "the sides were fitted to different runs, so their software differs too; "
                "%s compares the hardware alone",
                platform_of(question, CP_AFTER)->override_origin);
}

cp_status cp_whatif_time_job(const cp_whatif *question, const cp_warnings *warnings,
                             cp_whatif_job *job, cp_error *err)
{
    cp_status status = CP_OK;

    job->count = question->compares ? CP_SCENARIO_COUNT : 1;
    job->has_steps = cp_workload_trains(question->workload);
    for (size_t which = 0; which < job->count && status == CP_OK; which++) {
        const cp_scenario *scenario = &question->scenarios[which];
        const double memory = cp_accelerator_memory(&scenario->platform->hardware);

        status = cp_scenario_step(scenario, question->workload, &job->calls[which], err);
        if (job->calls[which].state_bytes > memory)
            cp_warn(warnings, "the layout keeps %s of state on each accelerator, but %s has %s",
                    cp_format_size((uint64_t)job->calls[which].state_bytes).text,
                    scenario->platform->name, cp_format_size((uint64_t)memory).text);
        job->has_steps =
            job->has_steps && cp_side_answer(scenario, question->workload, CP_LAYOUT_GIVEN, NULL,
                                             &job->sides[which]) == CP_OK;
    }
    return status;
}

cp_status cp_whatif_layouts(const cp_whatif *question, const cp_warnings *warnings, cp_side *side,
                            cp_error *err)
{
    const cp_scenario *scenario = &question->scenarios[CP_AFTER];
    const cp_status status =
        cp_side_answer(scenario, question->workload, CP_LAYOUT_RANKED, NULL, side);

    if (status != CP_OK)
        *err = side->refusal;
    else if (!scenario->platform->hardware.accelerator.memory)
        cp_warn(warnings, "%s has no accelerator.memory, so some layouts may not fit",
                scenario->platform->name);
    return status;
}

/* Passes each point on, and counts those that have no answer. */
typedef struct {
    void (*visit)(void *context, const cp_sweep_point *point);
    void *context;
    int refused;
    cp_error first_refusal;
} refusal_counter;

static void count_refusal(void *context, const cp_sweep_point *point)
{
    refusal_counter *counter = context;

    if (point->refusal && counter->refused++ == 0)
        cp_error_set(&counter->first_refusal, "%s", point->refusal);
    counter->visit(counter->context, point);
}

cp_status cp_whatif_sweep(const cp_whatif *question,
                          void (*visit)(void *context, const cp_sweep_point *point), void *context,
                          cp_error *err)
{
    refusal_counter counter = {.visit = visit, .context = context};

    for (size_t i = 0; i < question->subject_count; i++)
        cp_sweep_grid(question->scenarios, &question->subjects[i], question->axes,
                      question->axis_count, count_refusal, &counter);
    if (counter.refused)
        return cp_fail(err, CP_ERR_INPUT, "no answer at %s; the first: %s",
                       cp_counted(counter.refused, "point").text, counter.first_refusal.message);
    return CP_OK;
}
