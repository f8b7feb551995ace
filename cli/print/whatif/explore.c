/* `collplan whatif` with --sweep, --sensitivity or --goal. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "cli/print/whatif/whatif.h"
#include "cli/report/report.h"

/* Rows for scripts stream out. For people the points are kept, since the conclusion comes first. */
typedef struct {
    const cp_whatif *w;
    cp_output *out;
    cp_sweep_point *points; /* each owns its refusal */
    size_t count, capacity;
    bool failed;
} sweep_printer;

/* Writes a row whose last fields are of the step, without those unless the job is training. A table
 * has the step before the notes, and scripts have it after the columns that were released. */
static void print_row(cp_output *out, const cp_whatif *w, cp_field *fields, size_t count,
                      size_t step_fields, size_t note_fields)
{
    const size_t notes_at = count - step_fields - note_fields;

    if (!cp_workload_trains(w->workload))
        count -= step_fields;
    else if (cp_output_format(out) == CP_FORMAT_TABLE)
        for (size_t i = 0; i < note_fields; i++) {
            const cp_field note = fields[notes_at];

            memmove(&fields[notes_at], &fields[notes_at + 1], (count - notes_at - 1) * sizeof note);
            fields[count - 1] = note;
        }
    cp_output_fields(out, NULL, fields, count);
}

static const char *time_title(const cp_whatif *w)
{
    return cp_workload_trains(w->workload) ? "Communication" : "Time";
}

/* Returns the time that a conclusion is about: the step's if there is one. */
static const cp_workload_step_time *main_time(const cp_scenario_result *result)
{
    return isnan(result->step.us) ? &result->time : &result->step;
}

static cp_phrase subject_of(const cp_whatif *w, const cp_workload *subject, bool step)
{
    return cp_phrase_of("%s%s",
                        step          ? "a step of "
                        : w->workload ? "the communication of "
                                      : "",
                        subject->name);
}

static cp_cell step_basis(const cp_scenario_result *result)
{
    return cp_cell_text(isnan(result->step.us) ? NULL : cp_basis_name(result->step.basis));
}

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
    const cp_workload_step_time *step = &point->result.step;
    cp_text gain =
        cli_speedup(cp_whatif_changes_hardware(w) ? point->before_step_us : NAN, step->us);
    bool picked = time->candidate.algorithm && !w->workload;
    cp_text pick = picked ? cp_pair_name(time->candidate) : (cp_text){""};
    cp_phrase note = note_on(&point->result);
    cp_field fields[] = {
        {subject_column(w), cp_cell_text(point->workload->name)},
        {{w->axes[0].key, w->axes[0].key}, cp_cell_numeral(point->values[0])},
        {{second, second}, cp_cell_numeral(point->values[1])},
        {{"time_us", time_title(w)}, cp_cell_time(time->us)},
        {{"low_us", NULL}, cp_cell_time(time->low_us)},
        {{"high_us", NULL}, cp_cell_time(time->high_us)},
        {{"speedup", NULL}, cp_cell_number(point->before_us / time->us)},
        {{NULL, "Speed-up"}, cp_cell_numeral(speedup.text)},
        {{"pick", "Pick"}, cp_cell_text(pick.text)},
        {{"bottleneck", "Bottleneck"}, cp_cell_text(time->bottleneck)},
        {{"basis", "Basis"}, cp_cell_text(point->refusal ? NULL : cp_basis_name(time->basis))},
        {{"note", "Note"}, cp_cell_text(point->refusal ? point->refusal : note.text)},
        {{"step_us", "Step"}, cp_cell_time(step->us)},
        {{"step_low_us", NULL}, cp_cell_time(step->low_us)},
        {{"step_high_us", NULL}, cp_cell_time(step->high_us)},
        {{"step_speedup", NULL}, cp_cell_number(point->before_step_us / step->us)},
        {{NULL, "Speed-up"}, cp_cell_numeral(gain.text)},
        {{"tokens_per_s", NULL}, cp_cell_number(point->result.tokens_per_s)},
        {{"step_basis", "Its basis"}, step_basis(&point->result)},
    };

    print_row(p->out, w, fields, CP_COUNT(fields), 7, 1);
}

static void keep_point(void *context, const cp_sweep_point *point)
{
    sweep_printer *p = context;
    char *refusal = point->refusal ? strdup(point->refusal) : NULL;

    p->failed |= (point->refusal && !refusal) || !CP_RESERVE(p->points, p->capacity, p->count + 1);
    if (p->failed) {
        free(refusal);
        return;
    }
    p->points[p->count] = *point;
    p->points[p->count++].refusal = refusal;
}

static cp_phrase point_name(const cp_whatif *w, const cp_sweep_point *point)
{
    const cp_phrase first = cp_phrase_of("%s=%s", w->axes[0].key, point->values[0]);

    return w->axis_count > 1
               ? cp_phrase_of("%s and %s=%s", first.text, w->axes[1].key, point->values[1])
               : first;
}

static const char *unless_it_fits(const cp_scenario_result *result)
{
    return result->too_large ? " The layout does not fit in memory." : "";
}

/* Points that do not fit in memory count only if none does. */
static void conclude_sweep(cp_output *out, const cp_whatif *w, const cp_sweep_point *points,
                           size_t count)
{
    const cp_sweep_point *best = NULL;
    const cp_sweep_point *worst = NULL;
    bool any_fits = false;
    int left_out = 0;

    for (const cp_sweep_point *at = points; at < points + count; at++)
        any_fits |= !at->refusal && !at->result.too_large;
    for (const cp_sweep_point *at = points; at < points + count; at++) {
        const bool too_large = !at->refusal && any_fits && at->result.too_large;

        left_out += too_large;
        if (at->refusal || too_large)
            continue;
        best = !best || main_time(&at->result)->us < main_time(&best->result)->us ? at : best;
        worst = !worst || main_time(&at->result)->us > main_time(&worst->result)->us ? at : worst;
    }
    if (!best || !worst)
        return;

    const bool step = !isnan(best->result.step.us);
    const double us = main_time(&best->result)->us;
    const double before = step ? best->before_step_us : best->before_us;
    const cp_phrase most =
        cp_phrase_of(", to %s, with %s", cp_format_time(main_time(&worst->result)->us).text,
                     point_name(w, worst).text);

    cp_output_paragraph(
        out, "On %s, %s takes %s%s, with %s%s.%s%s", w->scenarios[CP_AFTER].name,
        subject_of(w, best->workload, step).text, best != worst ? "from " : "",
        cp_format_time(us).text, point_name(w, best).text, best != worst ? most.text : "",
        cp_whatif_changes_hardware(w) && !isnan(before)
            ? cp_phrase_of(" The best is %s %s as it is.", cli_as_fast_as(before, us).text,
                           w->scenarios[CP_BEFORE].name)
                  .text
            : "",
        left_out ? cp_phrase_of(" That leaves out %s where the layout does not fit in memory.",
                                cp_counted(left_out, "point").text)
                       .text
                 : unless_it_fits(&best->result));
}

cp_status cli_print_sweep(const cli_whatif *a, cp_error *err)
{
    const cp_whatif *w = a->w;
    const bool people = cp_output_format(a->out) == CP_FORMAT_TABLE;
    sweep_printer p = {.w = w, .out = a->out};
    const cp_status status = cp_whatif_sweep(w, people ? keep_point : print_point, &p, err);
    const size_t each = p.failed ? 0 : p.count / w->subject_count;

    for (size_t i = 0; each && i < w->subject_count; i++)
        conclude_sweep(a->out, w, p.points + i * each, each);
    cli_warn_of_whatif(a);
    if (each)
        cli_report_sweep(a->out, w, p.points);
    for (size_t i = 0; i < p.count; i++) {
        print_point(&p, &p.points[i]);
        free((char *)p.points[i].refusal);
    }
    free(p.points);
    if (cp_whatif_changes_hardware(w))
        cp_output_paragraph(a->out, "A speed-up is over %s as it is.",
                            w->scenarios[CP_BEFORE].name);
    if (p.failed)
        return cp_out_of_memory(err);
    return status;
}

static void print_effect(cp_output *out, const cp_whatif *w, const cp_workload *subject,
                         const cp_effect *e)
{
    bool step = !isnan(e->better.result.step.us) || !isnan(e->worse.result.step.us);
    bool better = *e->better.value.text;
    bool worse = *e->worse.value.text;
    cp_phrase note = note_on(better ? &e->better.result : &e->worse.result);
    cp_field fields[] = {
        {subject_column(w), cp_cell_text(subject->name)},
        {{"key", "Figure"}, cp_cell_text(e->key)},
        {{"value", "Now"}, cp_cell_numeral(e->value)},
        {{"better_value", "Twice as good"}, cp_cell_numeral(e->better.value.text)},
        {{"better_us", NULL}, cp_cell_time(e->better.result.time.us)},
        {{"saved_percent", step ? "Communication saved" : "Saves"},
         cp_cell_percent(better ? e->gain : NAN)},
        {{"worse_value", NULL}, cp_cell_numeral(e->worse.value.text)},
        {{"worse_us", NULL}, cp_cell_time(e->worse.result.time.us)},
        {{"added_percent", step ? NULL : "Half as good adds"},
         cp_cell_percent(worse ? e->loss : NAN)},
        {{"next_bottleneck", NULL}, cp_cell_text(e->better.result.time.bottleneck)},
        {{"note", "Note"}, cp_cell_text(note.text)},
        {{"step_better_us", NULL}, cp_cell_time(e->better.result.step.us)},
        {{"step_saved_percent", "Step saved"},
         cp_cell_percent(better && step ? e->step_gain : NAN)},
        {{"step_worse_us", NULL}, cp_cell_time(e->worse.result.step.us)},
        {{"step_added_percent", "Half as good adds"},
         cp_cell_percent(worse && step ? e->step_loss : NAN)},
    };

    print_row(out, w, fields, CP_COUNT(fields), 4, 1);
}

static cp_phrase describe_now(const cp_whatif *w, const cp_workload *subject,
                              const cp_scenario_result *now, bool step)
{
    const cp_workload_step_time *time = step ? &now->step : &now->time;

    return cp_phrase_of("Now %s takes %s (%s; %s: %s).%s", subject_of(w, subject, step).text,
                        cp_format_time(time->us).text, cp_basis_name(time->basis),
                        step ? "largest term" : "bottleneck",
                        time->bottleneck ? time->bottleneck : "none", unless_it_fits(now));
}

void cli_print_sensitivities(const cli_whatif *a, const cp_sensitivity *sensitivities)
{
    const cp_whatif *w = a->w;

    for (size_t s = 0; s < w->subject_count; s++) {
        const cp_effect *top = sensitivities[s].effects;
        const bool step = !isnan(sensitivities[s].now.step.us);
        const cp_phrase now = describe_now(w, &w->subjects[s], &sensitivities[s].now, step);
        const double gain = step ? top->step_gain : top->gain;

        if (gain > 0)
            cp_output_paragraph(a->out, "%s matters most: twice as good, it saves %.0f%%. %s",
                                top->key, 100 * gain, now.text);
        else
            cp_output_paragraph(a->out, "No figure saves any time when it is twice as good. %s",
                                now.text);
    }
    cli_warn_of_whatif(a);
    for (size_t s = 0; s < w->subject_count; s++)
        for (size_t i = 0; i < sensitivities[s].count; i++)
            print_effect(a->out, w, &w->subjects[s], &sensitivities[s].effects[i]);
    cp_output_paragraph(a->out, "Each figure changes alone, and then the basis is datasheet.");
}

static void print_goal(cp_output *out, const cp_whatif *w, const cp_goal *goal)
{
    const cp_scenario_result *result = &goal->needed.result;
    const char *value = goal->needed.value.text;
    cp_phrase note = note_on(result);
    const char *verdict = goal->by_any ? "any value" : value;
    cp_field fields[] = {
        {{"key", "Figure"}, cp_cell_text(goal->key)},
        {{"value", "Now"}, cp_cell_numeral(goal->value)},
        {{"reached", NULL}, cp_cell_bool(goal->reached)},
        {{"needed_value", NULL}, cp_cell_numeral(goal->reached ? value : NULL)},
        {{NULL, "Needed"}, cp_cell_numeral(goal->reached ? verdict : "none is enough")},
        {{"time_us", time_title(w)}, cp_cell_time(result->time.us)},
        {{"low_us", NULL}, cp_cell_time(result->time.low_us)},
        {{"high_us", NULL}, cp_cell_time(result->time.high_us)},
        {{"bottleneck", "Bottleneck then"}, cp_cell_text(result->time.bottleneck)},
        {{"basis", "Basis"}, cp_cell_text(cp_basis_name(result->time.basis))},
        {{"note", "Note"}, cp_cell_text(note.text)},
        {{"step_us", "Step"}, cp_cell_time(result->step.us)},
        {{"step_low_us", NULL}, cp_cell_time(result->step.low_us)},
        {{"step_high_us", NULL}, cp_cell_time(result->step.high_us)},
        {{"step_basis", NULL}, step_basis(result)},
    };

    print_row(out, w, fields, CP_COUNT(fields), 4, 4);
}

void cli_print_goals(const cli_whatif *a, const cli_goals *found)
{
    const cp_scenario_result *now = &found->now;
    const cp_phrase state = describe_now(a->w, a->w->subjects, now, found->of_step);
    const cp_goal *first = NULL;
    int ways = 0;

    for (const cp_goal *goal = found->goals; goal < found->goals + found->count; goal++)
        if (goal->reached && ways++ == 0)
            first = goal;
    if ((found->of_step ? now->step.us : now->time.us) <= found->us)
        cp_output_paragraph(a->out, "The goal of %s is met already. %s",
                            cp_format_time(found->us).text, state.text);
    else if (first)
        cp_output_paragraph(
            a->out, "%s of %s reaches the goal of %s%s. %s", first->key, first->needed.value.text,
            cp_format_time(found->us).text,
            ways > 1
                ? cp_phrase_of(", and so can %s", cp_counted(ways - 1, "other figure").text).text
                : "",
            state.text);
    else
        cp_output_paragraph(a->out, "No figure that was tried reaches the goal of %s alone. %s",
                            cp_format_time(found->us).text, state.text);
    cli_warn_of_whatif(a);
    for (size_t i = 0; i < found->count; i++)
        print_goal(a->out, a->w, &found->goals[i]);
    cp_output_paragraph(a->out, "Each figure changes alone. Where no value is enough, the time is "
                                "the least that the figure can give.");
}
