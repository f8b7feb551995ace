/* `collplan whatif --workload`: one step by call and by group, and the ranking of layouts. */
#include <string.h>

#include "cli/print/whatif/whatif.h"

#define LAYOUTS_SHOWN 20
#define MAX_FIELDS 32

/* Ends a row with the times of one scenario, or of two if after is not NULL. */
static void print_times(cp_output *out, const char *key, cp_field *fields, size_t count,
                        const cp_workload_step_time *a, const cp_workload_step_time *after)
{
    const cp_workload_step_time *b = after ? after : a;
    bool call = strcmp(key, "calls") == 0;
    cp_text picks[] = {call ? cp_pair_name(a->candidate) : (cp_text){""},
                       call ? cp_pair_name(b->candidate) : (cp_text){""}};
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
        {{"before_us", "Before"}, cp_cell_time(a->us)},
        {{"after_us", "After"}, cp_cell_time(b->us)},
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
    cp_output_fields(out, key, fields, count + (after ? CP_COUNT(two) : CP_COUNT(one)));
}

static void print_call(cp_output *out, const cp_workload_step_item *item,
                       const cp_workload_step_item *after)
{
    const cp_workload_call *call = &item->call;
    cp_field fields[MAX_FIELDS] = {
        {{"group", "Group"}, cp_cell_text(call->group)},
        {{"ranks", "Ranks"}, cp_cell_integer(item->shape.ranks)},
        {{"nodes", "Nodes"}, cp_cell_integer(item->shape.nodes)},
        {{"purpose", "For"}, cp_cell_text(call->purpose)},
        {{"collective", "Collective"}, cp_cell_text(cp_collective_name(call->collective))},
        {{"bytes", "Size"}, cp_cell_size(call->bytes)},
        {{"count", "Calls"}, cp_cell_number(call->count)},
    };

    print_times(out, "calls", fields, 7, &item->time, after ? &after->time : NULL);
}

static void print_group(cp_output *out, const char *group, const cp_workload_step *step,
                        const cp_workload_step *after)
{
    cp_field fields[MAX_FIELDS] = {{{"group", "Group"}, cp_cell_text(group ? group : "total")}};
    cp_workload_step_time a = cp_workload_step_sum(step, group);
    cp_workload_step_time b = after ? cp_workload_step_sum(after, group) : a;

    print_times(out, "groups", fields, 1, &a, after ? &b : NULL);
}

void cli_print_step(cp_output *out, const cp_workload_step *step, const cp_workload_step *after)
{
    cp_parallelism l = step->layout;

    if (l.tp)
        cp_output_paragraph(out, "Layout: tp=%d, pp=%d, dp=%d, ep=%d, sharding=%s.", l.tp, l.pp,
                            l.dp, l.ep, cp_sharding_names[l.sharding]);
    for (size_t i = 0; i < step->count; i++)
        print_call(out, &step->items[i], after ? &after->items[i] : NULL);
    for (size_t i = 0; i < step->count; i++) {
        size_t first = 0;

        while (strcmp(step->items[first].call.group, step->items[i].call.group) != 0)
            first++;
        if (first == i)
            print_group(out, step->items[i].call.group, step, after);
    }
    print_group(out, NULL, step, after);
    if (step->count == 0)
        cp_output_paragraph(out, "This layout needs no communication.");
    else if (after)
        cp_output_paragraph(out, "The total's range is %s before, and %s after.",
                            cli_time_range(step->time.low_us, step->time.high_us).text,
                            cli_time_range(after->time.low_us, after->time.high_us).text);
}

static void print_layout(cp_output *out, const cp_ranked_layout *ranked)
{
    cp_parallelism l = ranked->layout;
    cp_field fields[MAX_FIELDS] = {
        {{"tp", "TP"}, cp_cell_integer(l.tp)},
        {{"pp", "PP"}, cp_cell_integer(l.pp)},
        {{"dp", "DP"}, cp_cell_integer(l.dp)},
        {{"ep", "EP"}, cp_cell_integer(l.ep)},
        {{"sharding", "Sharding"}, cp_cell_text(cp_sharding_names[l.sharding])},
        {{"state_bytes", "State"}, cp_cell_size((uint64_t)ranked->state_bytes)},
        {{"bubble_percent", "Bubble"}, cp_cell_percent(ranked->bubble)},
    };

    print_times(out, "layouts", fields, 7, &ranked->time, NULL);
}

void cli_print_layouts(cp_output *out, const cp_ranking *ranking)
{
    bool all = cp_output_format(out) != CP_FORMAT_TABLE;

    for (size_t i = 0; i < ranking->count && (all || i < LAYOUTS_SHOWN); i++)
        print_layout(out, &ranking->items[i]);
    cp_output_paragraph(
        out,
        "Valid layouts: %zu, all listed by --format csv; too large for memory: %zu. State is "
        "weights, gradients and optimizer on one accelerator; activations and caches need more. "
        "The bubble is the share of a step that a pipeline stage idles, which the time leaves out.",
        ranking->count, ranking->too_large);
}
