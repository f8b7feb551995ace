/* `collplan whatif` with --sweep, --sensitivity or --goal. */
#include <math.h>
#include <string.h>

#include "cli/commands/whatif/whatif.h"
#include "cli/report/report.h"
#include "policy/whatif/levers.h"

typedef struct {
    const cli_whatif *w;
    const cp_workload *subject;
    cp_output *out;
    size_t refused;
    cp_error first_refusal;
} sweep_printer;

static cp_column subject_column(const cli_whatif *w)
{
    return (cp_column){"subject", *w->loaded.name ? NULL : "Of"};
}

static cp_phrase note_on(const cp_scenario *trial)
{
    if (trial->too_large)
        return (cp_phrase){"does not fit accelerator.memory"};
    return trial->capped_by ? cp_phrase_of("capped by %s", trial->capped_by) : (cp_phrase){""};
}

static bool changes_hardware(const cli_whatif *w)
{
    return w->two_sided || w->axis_count > 1 || !cli_whatif_sweeps_nodes(w);
}

static void print_point(void *context, const cp_sweep_point *point)
{
    sweep_printer *p = context;
    const cli_whatif *w = p->w;
    const cp_workload_step_time *time = &point->trial.time;
    const char *second = w->axis_count > 1 ? w->axes[1].key : NULL;
    cp_text speedup = cli_speedup(changes_hardware(w) ? point->before_us : NAN, time->us);
    bool picked = time->candidate.algorithm && !*w->loaded.name;
    cp_text pick = picked ? cp_pair_name(time->candidate) : (cp_text){""};
    cp_phrase note = note_on(&point->trial);
    const cp_field fields[] = {
        {subject_column(w), cp_cell_text(p->subject->name)},
        {{w->axes[0].key, w->axes[0].key}, cp_cell_numeral(point->values[0])},
        {{second, second}, cp_cell_numeral(point->values[1])},
        {{"time_us", "Time"}, cp_cell_time(time->us)},
        {{"low_us", NULL}, cp_cell_time(time->low_us)},
        {{"high_us", NULL}, cp_cell_time(time->high_us)},
        {{"speedup", NULL}, cp_cell_number(point->before_us / time->us)},
        {{NULL, "Speed-up"}, cp_cell_numeral(speedup.text)},
        {{"pick", "Pick"}, cp_cell_text(pick.text)},
        {{"bottleneck", "Bottleneck"}, cp_cell_text(time->bottleneck)},
        {{"basis", "Basis"}, cp_cell_text(point->refusal ? NULL : cp_basis_name(time->basis))},
        {{"note", "Note"}, cp_cell_text(point->refusal ? point->refusal : note.text)},
    };

    if (point->refusal && p->refused++ == 0)
        cp_error_set(&p->first_refusal, "%s", point->refusal);
    cp_output_fields(p->out, NULL, fields, CP_COUNT(fields));
}

cp_status cli_whatif_sweep(const cli_whatif *w, cp_error *err)
{
    sweep_printer p = {.w = w};
    cp_status status = cli_whatif_open(w, CP_BEFORE, &p.out, err);

    if (status != CP_OK)
        return status;
    cli_report_sweep(p.out, w->sides, w->subjects, w->subject_count, w->axes, w->axis_count);
    for (p.subject = w->subjects; p.subject < w->subjects + w->subject_count; p.subject++)
        cp_sweep_grid(w->sides, p.subject, w->axes, w->axis_count, print_point, &p);
    if (changes_hardware(w))
        cp_output_paragraph(p.out, "A speed-up is over %s as it is.",
                            w->platforms[CP_BEFORE]->name);
    status = cli_whatif_close(w, p.out, err);
    if (status == CP_OK && p.refused)
        return cp_fail(err, CP_ERR_INPUT, "no answer at %s; the first: %s",
                       cp_counted((int)p.refused, "point").text, p.first_refusal.message);
    return status;
}

static void print_effect(cp_output *out, const cli_whatif *w, const cp_workload *subject,
                         const cp_effect *e)
{
    bool better = *e->better.value.text;
    bool worse = *e->worse.value.text;
    cp_phrase note = note_on(&e->better.trial);
    const cp_field fields[] = {
        {subject_column(w), cp_cell_text(subject->name)},
        {{"key", "Figure"}, cp_cell_text(e->key)},
        {{"value", "Now"}, cp_cell_numeral(e->value)},
        {{"better_value", "Twice as good"}, cp_cell_numeral(e->better.value.text)},
        {{"better_us", NULL}, cp_cell_time(e->better.trial.time.us)},
        {{"saved_percent", "Saves"}, cp_cell_percent(better ? e->gain : NAN)},
        {{"worse_value", NULL}, cp_cell_numeral(e->worse.value.text)},
        {{"worse_us", NULL}, cp_cell_time(e->worse.trial.time.us)},
        {{"added_percent", "Half as good adds"}, cp_cell_percent(worse ? e->loss : NAN)},
        {{"next_bottleneck", NULL}, cp_cell_text(e->better.trial.time.bottleneck)},
        {{"note", "Note"}, cp_cell_text(note.text)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

static void print_now(cp_output *out, const cp_workload *subject, const cp_scenario *now)
{
    if (now->time.bottleneck)
        cp_output_paragraph(out, "Now %s takes %s (%s; bottleneck: %s).", subject->name,
                            cp_format_time(now->time.us).text, cp_basis_name(now->time.basis),
                            now->time.bottleneck);
}

cp_status cli_whatif_sensitivity(const cli_whatif *w, cp_error *err)
{
    const cp_side *side = &w->sides[CP_AFTER];
    cp_effect effects[CLI_WHATIF_SIZES][CP_LEVER_COUNT];
    size_t counts[CLI_WHATIF_SIZES] = {0};
    cp_scenario now[CLI_WHATIF_SIZES] = {0};
    cp_output *out = NULL;

    for (size_t s = 0; s < w->subject_count; s++)
        if (cp_side_try(side, NULL, 0, &w->subjects[s], &now[s], err) ||
            cp_sensitivity(side, &w->subjects[s], effects[s], &counts[s], err))
            return CP_ERR_INPUT;

    cp_status status = cli_whatif_open(w, CP_AFTER, &out, err);
    if (status != CP_OK)
        return status;
    for (size_t s = 0; s < w->subject_count; s++) {
        print_now(out, &w->subjects[s], &now[s]);
        for (size_t i = 0; i < counts[s]; i++)
            print_effect(out, w, &w->subjects[s], &effects[s][i]);
    }
    cp_output_paragraph(out, "Each figure changes alone, and then the basis is datasheet.");
    return cli_whatif_close(w, out, err);
}

static void print_goal(cp_output *out, const cp_goal *goal)
{
    const cp_scenario *trial = &goal->needed.trial;
    const char *value = goal->needed.value.text;
    cp_phrase note = note_on(trial);
    const char *verdict = goal->by_any ? "any value" : value;
    const cp_field fields[] = {
        {{"key", "Figure"}, cp_cell_text(goal->key)},
        {{"value", "Now"}, cp_cell_numeral(goal->value)},
        {{"reached", NULL}, cp_cell_bool(goal->reached)},
        {{"needed_value", NULL}, cp_cell_numeral(goal->reached ? value : NULL)},
        {{NULL, "Needed"}, cp_cell_numeral(goal->reached ? verdict : "none is enough")},
        {{"time_us", "Time"}, cp_cell_time(trial->time.us)},
        {{"low_us", NULL}, cp_cell_time(trial->time.low_us)},
        {{"high_us", NULL}, cp_cell_time(trial->time.high_us)},
        {{"bottleneck", "Bottleneck then"}, cp_cell_text(trial->time.bottleneck)},
        {{"basis", "Basis"}, cp_cell_text(cp_basis_name(trial->time.basis))},
        {{"note", "Note"}, cp_cell_text(note.text)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

cp_status cli_whatif_goal(const cli_whatif *w, cp_error *err)
{
    const cp_side *side = &w->sides[CP_AFTER];
    const char *text = cli_text(w->args, "goal");
    const char *equals = strchr(text, '=');
    cp_phrase key = cp_phrase_of("%.*s", (int)strcspn(text, "="), text);
    cp_goal goals[CP_LEVER_COUNT];
    cp_output *out = NULL;
    size_t count = 0;
    double goal_us = 0;
    cp_scenario now;

    if (cli_blame(cp_parse_time(equals ? equals + 1 : text, &goal_us, err), "goal", err) ||
        cp_side_try(side, NULL, 0, w->subjects, &now, err) ||
        cli_blame(
            cp_goals_find(side, w->subjects, equals ? key.text : NULL, goal_us, goals, &count, err),
            "goal", err))
        return CP_ERR_INPUT;

    cp_status status = cli_whatif_open(w, CP_AFTER, &out, err);
    if (status != CP_OK)
        return status;
    print_now(out, w->subjects, &now);
    for (size_t i = 0; i < count; i++)
        print_goal(out, &goals[i]);
    cp_output_paragraph(out,
                        "The goal is %s, and each figure changes alone. Where no value is enough, "
                        "the time is the least that the figure can give.",
                        cp_format_time(goal_us).text);
    return cli_whatif_close(w, out, err);
}
