/* `collplan whatif` with --sweep, --sensitivity or --goal. */
#include <math.h>
#include <string.h>

#include "cli/print/whatif/whatif.h"

typedef struct {
    const cp_whatif *w;
    cp_output *out;
} sweep_printer;

static cp_column subject_column(const cp_whatif *w)
{
    return (cp_column){"subject", w->workload ? NULL : "Of"};
}

static cp_phrase note_on(const cp_scenario_result *result)
{
    if (result->too_large)
        return (cp_phrase){"does not fit accelerator.memory"};
    const char *tiers = result->tiers_note ? result->tiers_note : "";
    cp_phrase cap = result->capped_by
                        ? cp_phrase_of("capped by %s%s", result->capped_by, *tiers ? "; " : "")
                        : (cp_phrase){""};

    return cp_phrase_of("%s%.*s", cap.text, (int)strcspn(tiers, ";"), tiers);
}

static void print_point(void *context, const cp_sweep_point *point)
{
    sweep_printer *p = context;
    const cp_whatif *w = p->w;
    const cp_workload_step_time *time = &point->result.time;
    const char *second = w->axis_count > 1 ? w->axes[1].key : NULL;
    cp_text speedup = cli_speedup(cp_whatif_changes_hardware(w) ? point->before_us : NAN, time->us);
    bool picked = time->candidate.algorithm && !w->workload;
    cp_text pick = picked ? cp_pair_name(time->candidate) : (cp_text){""};
    cp_phrase note = note_on(&point->result);
    const cp_field fields[] = {
        {subject_column(w), cp_cell_text(point->workload->name)},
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

    cp_output_fields(p->out, NULL, fields, CP_COUNT(fields));
}

cp_status cli_print_sweep(cp_output *out, const cp_whatif *w, cp_error *err)
{
    cp_status status = cp_whatif_sweep(w, print_point, &(sweep_printer){w, out}, err);

    if (cp_whatif_changes_hardware(w))
        cp_output_paragraph(out, "A speed-up is over %s as it is.",
                            w->scenarios[CP_BEFORE].platform->name);
    return status;
}

static void print_effect(cp_output *out, const cp_whatif *w, const cp_workload *subject,
                         const cp_effect *e)
{
    bool better = *e->better.value.text;
    bool worse = *e->worse.value.text;
    cp_phrase note = note_on(better ? &e->better.result : &e->worse.result);
    const cp_field fields[] = {
        {subject_column(w), cp_cell_text(subject->name)},
        {{"key", "Figure"}, cp_cell_text(e->key)},
        {{"value", "Now"}, cp_cell_numeral(e->value)},
        {{"better_value", "Twice as good"}, cp_cell_numeral(e->better.value.text)},
        {{"better_us", NULL}, cp_cell_time(e->better.result.time.us)},
        {{"saved_percent", "Saves"}, cp_cell_percent(better ? e->gain : NAN)},
        {{"worse_value", NULL}, cp_cell_numeral(e->worse.value.text)},
        {{"worse_us", NULL}, cp_cell_time(e->worse.result.time.us)},
        {{"added_percent", "Half as good adds"}, cp_cell_percent(worse ? e->loss : NAN)},
        {{"next_bottleneck", NULL}, cp_cell_text(e->better.result.time.bottleneck)},
        {{"note", "Note"}, cp_cell_text(note.text)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

static void print_now(cp_output *out, const cp_workload *subject, const cp_scenario_result *now)
{
    if (now->time.bottleneck)
        cp_output_paragraph(out, "Now %s takes %s (%s; bottleneck: %s).", subject->name,
                            cp_format_time(now->time.us).text, cp_basis_name(now->time.basis),
                            now->time.bottleneck);
}

void cli_print_sensitivities(cp_output *out, const cp_whatif *w,
                             const cp_sensitivity *sensitivities)
{
    for (size_t s = 0; s < w->subject_count; s++) {
        print_now(out, &w->subjects[s], &sensitivities[s].now);
        for (size_t i = 0; i < sensitivities[s].count; i++)
            print_effect(out, w, &w->subjects[s], &sensitivities[s].effects[i]);
    }
    cp_output_paragraph(out, "Each figure changes alone, and then the basis is datasheet.");
}

static void print_goal(cp_output *out, const cp_goal *goal)
{
    const cp_scenario_result *result = &goal->needed.result;
    const char *value = goal->needed.value.text;
    cp_phrase note = note_on(result);
    const char *verdict = goal->by_any ? "any value" : value;
    const cp_field fields[] = {
        {{"key", "Figure"}, cp_cell_text(goal->key)},
        {{"value", "Now"}, cp_cell_numeral(goal->value)},
        {{"reached", NULL}, cp_cell_bool(goal->reached)},
        {{"needed_value", NULL}, cp_cell_numeral(goal->reached ? value : NULL)},
        {{NULL, "Needed"}, cp_cell_numeral(goal->reached ? verdict : "none is enough")},
        {{"time_us", "Time"}, cp_cell_time(result->time.us)},
        {{"low_us", NULL}, cp_cell_time(result->time.low_us)},
        {{"high_us", NULL}, cp_cell_time(result->time.high_us)},
        {{"bottleneck", "Bottleneck then"}, cp_cell_text(result->time.bottleneck)},
        {{"basis", "Basis"}, cp_cell_text(cp_basis_name(result->time.basis))},
        {{"note", "Note"}, cp_cell_text(note.text)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

void cli_print_goals(cp_output *out, const cp_whatif *w, const cp_scenario_result *now,
                     double goal_us, const cp_goal *goals, size_t count)
{
    print_now(out, w->subjects, now);
    for (size_t i = 0; i < count; i++)
        print_goal(out, &goals[i]);
    cp_output_paragraph(out,
                        "The goal is %s, and each figure changes alone. Where no value is enough, "
                        "the time is the least that the figure can give.",
                        cp_format_time(goal_us).text);
}
