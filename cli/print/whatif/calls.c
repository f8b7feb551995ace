/* `collplan whatif --workload`: one step by call and by group, and the ranking of layouts. */
#include <math.h>
#include <string.h>

#include "cli/print/whatif/whatif.h"
#include "cli/report/report.h"

#define MAX_FIELDS 40

/* Writes a row: the count fields at its start, the times of one scenario or of two if after is not
 * NULL, and the fields of the tail. */
static void print_times(const cli_whatif *answer, const char *key, cp_field *fields, size_t count,
                        const cp_workload_step_time *a, const cp_workload_step_time *after,
                        const cp_field *tail, size_t tail_count)
{
    const cp_workload_step_time *b = after ? after : a;
    bool call = strcmp(key, "calls") == 0;
    cp_text picks[] = {call && a->candidate.algorithm ? cp_pair_name(a->candidate) : (cp_text){""},
                       call && b->candidate.algorithm ? cp_pair_name(b->candidate) : (cp_text){""}};
    cp_text speedup = cli_speedup(a->us, b->us);
    cp_phrase range = cli_time_range(a->low_us, a->high_us);
    cp_phrase pick = cli_before_after(picks[0].text, picks[1].text);
    cp_phrase limit = cli_before_after(a->bottleneck, b->bottleneck);
    cp_phrase basis = cli_before_after(cp_basis_name(a->basis), cp_basis_name(b->basis));
    const cp_field one[] = {
        {{"time_us", "Time"}, cp_cell_time(a->us)},
        {{NULL, call ? NULL : "Range"}, cp_cell_text(range.text)},
        {{"low_us", NULL}, cp_cell_time(a->low_us)},
        {{"high_us", NULL}, cp_cell_time(a->high_us)},
        {{call ? "pick" : NULL, "Pick"}, cp_cell_text(pick.text)},
        {{"bottleneck", call ? NULL : "Bottleneck"}, cp_cell_text(limit.text)},
        {{"basis", call ? NULL : "Basis"}, cp_cell_text(basis.text)},
    };
    const cp_field two[] = {
        {{"before_us", answer->w->scenarios[CP_BEFORE].name}, cp_cell_time(a->us)},
        {{"after_us", answer->w->scenarios[CP_AFTER].name}, cp_cell_time(b->us)},
        {{"speedup", NULL}, cp_cell_number(a->us / b->us)},
        {{NULL, call ? NULL : "Speed-up"}, cp_cell_numeral(speedup.text)},
        {{NULL, "Pick"}, cp_cell_text(pick.text)},
        {{NULL, call ? NULL : "Bottleneck"}, cp_cell_text(limit.text)},
        {{NULL, call ? NULL : "Basis"}, cp_cell_text(basis.text)},
        {{call ? "before_pick" : NULL, NULL}, cp_cell_text(picks[0].text)},
        {{"before_low_us", NULL}, cp_cell_time(a->low_us)},
        {{"before_high_us", NULL}, cp_cell_time(a->high_us)},
        {{"before_bottleneck", NULL}, cp_cell_text(a->bottleneck)},
        {{"before_basis", NULL}, cp_cell_text(cp_basis_name(a->basis))},
        {{call ? "after_pick" : NULL, NULL}, cp_cell_text(picks[1].text)},
        {{"after_low_us", NULL}, cp_cell_time(b->low_us)},
        {{"after_high_us", NULL}, cp_cell_time(b->high_us)},
        {{"after_bottleneck", NULL}, cp_cell_text(b->bottleneck)},
        {{"after_basis", NULL}, cp_cell_text(cp_basis_name(b->basis))},
    };

    memcpy(fields + count, after ? two : one, after ? sizeof two : sizeof one);
    count += after ? CP_COUNT(two) : CP_COUNT(one);
    for (size_t i = 0; i < tail_count; i++)
        fields[count++] = tail[i];
    cp_output_fields(answer->out, key, fields, count);
}

/* A log's count per step may be a fraction. */
static cp_cell count_cell(double count)
{
    return count == floor(count) && count < 1e18 ? cp_cell_integer((int64_t)count)
                                                 : cp_cell_number(count);
}

/* The sides' calls may differ in size and count, as when a chip is several ranks. Then the second
 * side's are shown as well. */
static void print_call(const cli_whatif *a, const cp_workload_step_item *item,
                       const cp_workload_step_item *after, bool unlike)
{
    const cp_workload_call *call = &item->call;
    const cp_workload_step_item *other = after ? after : item;
    cp_field fields[MAX_FIELDS] = {
        {{"group", "Group"}, cp_cell_text(call->group)},
        {{"ranks", "Ranks"}, cp_cell_integer(item->shape.ranks)},
        {{"nodes", "Nodes"}, cp_cell_integer(item->shape.nodes)},
        {{"purpose", "For"}, cp_cell_text(call->purpose)},
        {{"collective", "Collective"}, cp_cell_text(cp_collective_name(call->collective))},
        {{"bytes", "Size"}, cp_cell_size(call->bytes)},
        {{"count", "Calls"}, count_cell(call->count)},
    };
    const cp_field tail[] = {
        {{"after_ranks", NULL}, cp_cell_integer(other->shape.ranks)},
        {{"after_bytes", NULL}, cp_cell_size(other->call.bytes)},
        {{"after_count", unlike ? "Its calls" : NULL}, count_cell(other->call.count)}};

    print_times(a, "calls", fields, 7, &item->time, after ? &after->time : NULL, tail,
                after ? CP_COUNT(tail) : 0);
}

/* Returns a step's item for a call that the other side makes, or NULL. Only calls that are derived
 * from a model have a purpose, and other lists are the same on both sides. */
static const cp_workload_step_item *twin(const cp_workload_step *step,
                                         const cp_workload_step *other, size_t index)
{
    const cp_workload_call *call = &other->items[index].call;

    if (step->accelerators == other->accelerators || !step->layout.tp)
        return &step->items[index];
    for (const cp_workload_step_item *at = step->items; at < step->items + step->count; at++)
        if (strcmp(at->call.group, call->group) == 0 && at->call.collective == call->collective &&
            strcmp(at->call.purpose, call->purpose) == 0)
            return at;
    return NULL;
}

static cp_workload_step_item never_made(const cp_workload_step_item *item)
{
    cp_workload_step_item none = {.call = item->call};

    none.call.count = 0;
    return none;
}

static void print_calls(const cli_whatif *a, const cp_workload_step *step,
                        const cp_workload_step *after)
{
    const bool unlike = after && after->accelerators != step->accelerators;

    for (size_t i = 0; i < step->count; i++) {
        const cp_workload_step_item none = never_made(&step->items[i]);
        const cp_workload_step_item *other = after ? twin(after, step, i) : NULL;

        print_call(a, &step->items[i], after && !other ? &none : other, unlike);
    }
    for (size_t i = 0; after && i < after->count; i++) {
        const cp_workload_step_item none = never_made(&after->items[i]);

        if (!twin(step, after, i))
            print_call(a, &none, &after->items[i], unlike);
    }
}

/* Adds the columns of the whole step, which are empty except in the total's row. */
static size_t add_step_fields(cp_field *fields, const cp_whatif_job *job, bool total)
{
    static const char *const keys[][5] = {
        {"step_us", "step_low_us", "step_high_us", "step_basis", "step_fits"},
        {"step_before_us", "step_before_low_us", "step_before_high_us", "step_before_basis",
         "step_before_fits"},
        {"step_after_us", "step_after_low_us", "step_after_high_us", "step_after_basis",
         "step_after_fits"}};
    size_t count = 0;

    for (size_t side = 0; side < job->count; side++) {
        const cp_step_prediction *p = &job->sides[side].chosen.step;
        const cp_cell cells[] = {cp_cell_time(p->us), cp_cell_time(p->low_us),
                                 cp_cell_time(p->high_us), cp_cell_text(cp_basis_name(p->basis)),
                                 cp_cell_text(cp_fits_word(&p->memory))};

        for (size_t i = 0; i < CP_COUNT(cells); i++)
            fields[count++] = (cp_field){{keys[job->count - 1 + side][i], NULL},
                                         total ? cells[i] : cp_cell_empty()};
    }
    return count;
}

static void print_group(const cli_whatif *a, const char *group, const cp_whatif_job *job)
{
    cp_field fields[MAX_FIELDS] = {{{"group", "Group"}, cp_cell_text(group ? group : "total")}};
    cp_field tail[MAX_FIELDS];
    cp_workload_step_time first = cp_workload_step_sum(&job->calls[CP_BEFORE], group);
    cp_workload_step_time last = cp_workload_step_sum(&job->calls[job->count - 1], group);

    print_times(a, "groups", fields, 1, &first, job->count > 1 ? &last : NULL, tail,
                job->has_steps ? add_step_fields(tail, job, !group) : 0);
}

static void print_groups(const cli_whatif *a, const cp_whatif_job *job)
{
    const cp_workload_step *step = &job->calls[CP_BEFORE];
    const cp_workload_step *after = &job->calls[CP_AFTER];

    for (size_t i = 0; i < step->count; i++)
        if (cp_first_of_its_group(step, i))
            print_group(a, step->items[i].call.group, job);
    for (size_t i = 0; job->count > 1 && i < after->count; i++)
        if (cp_first_of_its_group(after, i) &&
            !cp_workload_step_sum(step, after->items[i].call.group).bottleneck &&
            !twin(step, after, i))
            print_group(a, after->items[i].call.group, job);
    print_group(a, NULL, job);
}

static void conclude_calls(const cli_whatif *a, const cp_whatif_job *job)
{
    const cp_scenario *sides = a->w->scenarios;
    const cp_workload_step_time *first = &job->calls[CP_BEFORE].time;
    const cp_workload_step_time *last = &job->calls[job->count - 1].time;
    const char *what = job->has_steps ? "Its communication alone" : "A step's communication";

    if (first->us + last->us == 0)
        cp_output_paragraph(a->out, "This layout needs no communication.");
    else if (job->count == 1)
        cp_output_paragraph(a->out, "%s takes %s (%s) on %s.", what, cp_format_time(first->us).text,
                            cli_time_range(first->low_us, first->high_us).text, sides->name);
    else
        cp_output_paragraph(
            a->out, "%s takes %s (%s) on %s, which is %s %s at %s (%s).", what,
            cp_format_time(last->us).text, cli_time_range(last->low_us, last->high_us).text,
            sides[CP_AFTER].name, cli_as_fast_as(first->us, last->us).text, sides->name,
            cp_format_time(first->us).text, cli_time_range(first->low_us, first->high_us).text);
}

/* Only JSON has a part for the steps, since scripts take the last line of the CSV for the total. */
void cli_print_workload(const cli_whatif *a, const cp_whatif_job *job)
{
    const cp_workload_step *step = &job->calls[CP_BEFORE];
    const cp_workload_step *after = job->count > 1 ? &job->calls[CP_AFTER] : NULL;
    const cp_parallelism l = step->layout;

    if (job->has_steps)
        cli_conclude_sides(a->out, job->sides, job->count);
    conclude_calls(a, job);
    cli_warn_of_whatif(a);
    if (job->has_steps) {
        cli_report_sides(a->out, job->sides, job->count);
        cli_print_sides(a->out, job->sides, job->count);
    } else {
        cli_report_calls(a->out, a->w, job);
    }
    if (l.tp && !job->has_steps)
        cp_output_paragraph(a->out, "Layout: tp=%d, pp=%d, dp=%d, ep=%d, sharding=%s.", l.tp, l.pp,
                            l.dp, l.ep, cp_sharding_names[l.sharding]);
    print_calls(a, step, after);
    print_groups(a, job);
    if (job->has_steps && cp_output_format(a->out) == CP_FORMAT_JSON)
        cp_write_steps(a->out, "steps", job->sides, job->count, false);
}

static void write_layout(const cli_whatif *a, const cp_side *side, size_t index)
{
    const cp_ranked_layout *ranked = &side->ranking.items[index];
    const cp_step_prediction *p = &ranked->step;
    const cp_parallelism l = p->arranged.layout;
    const double bubble = (l.pp - 1.0) / ((double)p->arranged.micro_batches * l.vp + l.pp - 1);
    cp_field fields[MAX_FIELDS] = {
        {{"tp", NULL}, cp_cell_integer(l.tp)},
        {{"pp", NULL}, cp_cell_integer(l.pp)},
        {{"dp", NULL}, cp_cell_integer(l.dp)},
        {{"ep", NULL}, cp_cell_integer(l.ep)},
        {{"sharding", NULL}, cp_cell_text(cp_sharding_names[l.sharding])},
        {{"state_bytes", NULL}, cp_cell_size((uint64_t)ranked->state_bytes)},
        {{"bubble_percent", NULL}, cp_cell_percent(side->recipe.decode ? NAN : bubble)},
    };
    const cp_field tail[] = {
        {{"vp", NULL}, cp_cell_integer(l.vp)},
        {{"cp", NULL}, cp_cell_integer(l.cp)},
        {{"recompute", NULL}, cp_cell_text(cp_recompute_names[l.recompute])},
        {{"micro_batch", NULL}, cp_cell_integer(ranked->micro_batch)},
        {{"step_us", NULL}, cp_cell_time(p->us)},
        {{"step_low_us", NULL}, cp_cell_time(p->low_us)},
        {{"step_high_us", NULL}, cp_cell_time(p->high_us)},
        {{"step_basis", NULL}, cp_cell_text(cp_basis_name(p->basis))},
        {{"memory_bytes", NULL}, cp_cell_size((uint64_t)cp_min(p->memory.bytes, 1e18))},
        {{"fits", NULL}, cp_cell_text(cp_fits_word(&p->memory))},
        {{"tie", NULL}, cp_cell_bool(side->ranking.ties > 1 && index < side->ranking.ties)},
    };

    print_times(a, "layouts", fields, 7, &ranked->communication, NULL, tail,
                side->ranking.by_step ? CP_COUNT(tail) : 0);
}

void cli_print_layouts(const cli_whatif *a, const cp_side *side)
{
    cli_conclude_ranking(a->out, side);
    cli_warn_of_whatif(a);
    if (side->ranking.by_step)
        cli_report_sides(a->out, side, 1);
    cli_print_ranking(a->out, side);
    for (size_t i = 0; cp_output_format(a->out) != CP_FORMAT_TABLE && i < side->ranking.count; i++)
        write_layout(a, side, i);
    if (side->ranking.by_step)
        cp_output_paragraph(a->out, "'collplan step --search' also varies cp, tries more kinds of "
                                    "sharding, finds the fastest layout with memory to spare, and "
                                    "prints the trainers' settings.");
}
