#include "policy/whatif/question.h"

#include <stdio.h>
#include <string.h>

#include "base/phrase.h"
#include "base/units.h"
#include "policy/whatif/caps.h"

static const cp_platform *platform_of(const cp_whatif *question, int which)
{
    return question->scenarios[which].platform;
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
    const char *made_for = cp_table_noted(table, "platform", 0);
    bool serves = cp_whatif_sweeps_nodes(question);
    cp_error unused;
    cp_comm job;

    question->compares = true;
    question->table_name = name;
    after->query = cp_query_steered(table, &question->steering);
    if (made_for && !cp_platform_answers_to(after->platform, made_for))
        cp_warn(warnings, "%s was made for %s, not %s", name, made_for, after->platform->name);
    if (cp_scenario_comm(after, &job, &unused) != CP_OK)
        return;
    for (size_t i = 0; !job.settings.given && cp_table_noted(table, "job", i); i++)
        if (strncmp(cp_table_noted(table, "job", i), "settings ", strlen("settings ")) == 0)
            cp_warn(warnings, "%s was made for the %s, which the second side does not have", name,
                    cp_table_noted(table, "job", i));
    for (size_t i = 0; i < table->band_count; i++)
        serves |= cp_span_holds(table->bands[i].nodes, job.topology.domains);
    if (!serves)
        cp_warn(warnings, "%s has nothing for %s, so stock NCCL chooses there", name,
                cp_counted(job.topology.domains, "node").text);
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
    const int per_node = platform_of(question, CP_BEFORE)->hardware.accelerator.count;

    if (workload->logged)
        cp_workload_settle_log(workload, per_node, steps);
    question->workload = workload;
    question->subjects[0] = *workload;
    question->subject_count = 1;
    if (!cp_whatif_sweeps_nodes(question))
        question->scenarios[CP_AFTER].accelerators =
            per_node * question->scenarios[CP_BEFORE].shape.nodes;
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
    if (!question->compares_profiles &&
        (a->rows != b->rows || strcmp(a->fitted_to, b->fitted_to) != 0))
        cp_warn(warnings,
                "the sides were fitted to different runs, so their software differs too; "
                "%s compares the hardware alone",
                platform_of(question, CP_AFTER)->override_origin);
}

cp_status cp_whatif_steps(const cp_whatif *question, const cp_warnings *warnings,
                          cp_workload_step steps[CP_SCENARIO_COUNT], cp_error *err)
{
    const int last = question->compares ? CP_AFTER : CP_BEFORE;
    cp_status status = CP_OK;

    for (int which = CP_BEFORE; which <= last && status == CP_OK; which++) {
        const cp_platform *platform = platform_of(question, which);
        double memory = cp_accelerator_memory(&platform->hardware);

        status =
            cp_scenario_step(&question->scenarios[which], question->workload, &steps[which], err);
        if (steps[which].state_bytes > memory)
            cp_warn(warnings, "the layout keeps %s of state on each accelerator, but %s has %s",
                    cp_format_size((uint64_t)steps[which].state_bytes).text, platform->name,
                    cp_format_size((uint64_t)memory).text);
    }
    return status;
}

cp_status cp_whatif_layouts(const cp_whatif *question, const cp_warnings *warnings,
                            cp_ranking *ranking, cp_error *err)
{
    const cp_scenario *scenario = &question->scenarios[CP_AFTER];
    cp_comm job;
    cp_status status = cp_scenario_comm(scenario, &job, err);

    if (status == CP_OK)
        status = cp_layouts_rank(question->workload, &job, scenario->library, &scenario->query,
                                 ranking, err);
    if (status == CP_OK && !scenario->platform->hardware.accelerator.memory)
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
