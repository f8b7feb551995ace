/* `collplan whatif` for one collective: the speed-up by size, and how the crossovers move. */
#include "cli/print/whatif/whatif.h"
#include "cli/report/report.h"

static void print_size(cp_output *out, const cp_scenario *sides, const cp_comparison *c,
                       const cp_compared_size *size)
{
    const cp_prediction *a = &size->on[CP_BEFORE];
    const cp_prediction *b = &size->on[CP_AFTER];
    cp_text speedup = cli_speedup(a->cost.us, b->cost.us);
    cp_phrase pick =
        cli_before_after(cp_pair_name(a->candidate).text, cp_pair_name(b->candidate).text);
    cp_phrase limit = cli_before_after(a->cost.bottleneck, b->cost.bottleneck);
    const cp_field fields[] = {
        {{"collective", NULL}, cp_cell_text(cp_collective_name(c->collective))},
        {{"bytes", "Size"}, cp_cell_size(size->bytes)},
        {{"before_us", sides[CP_BEFORE].name}, cp_cell_time(a->cost.us)},
        {{"after_us", sides[CP_AFTER].name}, cp_cell_time(b->cost.us)},
        {{"speedup", NULL}, cp_cell_number(a->cost.us / b->cost.us)},
        {{NULL, "Speed-up"}, cp_cell_numeral(speedup.text)},
        {{NULL, "Pick"}, cp_cell_text(pick.text)},
        {{NULL, "Bottleneck"}, cp_cell_text(limit.text)},
        {{"before_algorithm", NULL}, cp_cell_text(a->candidate.algorithm->name)},
        {{"before_protocol", NULL}, cp_cell_text(cp_protocol_name(a->candidate.protocol))},
        {{"before_channels", NULL}, cp_cell_integer(a->candidate.channels)},
        {{"before_low_us", NULL}, cp_cell_time(a->low_us)},
        {{"before_high_us", NULL}, cp_cell_time(a->high_us)},
        {{"before_bottleneck", NULL}, cp_cell_text(a->cost.bottleneck)},
        {{"before_basis", NULL}, cp_cell_text(cp_basis_name(a->basis))},
        {{"after_algorithm", NULL}, cp_cell_text(b->candidate.algorithm->name)},
        {{"after_protocol", NULL}, cp_cell_text(cp_protocol_name(b->candidate.protocol))},
        {{"after_channels", NULL}, cp_cell_integer(b->candidate.channels)},
        {{"after_low_us", NULL}, cp_cell_time(b->low_us)},
        {{"after_high_us", NULL}, cp_cell_time(b->high_us)},
        {{"after_bottleneck", NULL}, cp_cell_text(b->cost.bottleneck)},
        {{"after_basis", NULL}, cp_cell_text(cp_basis_name(b->basis))},
    };

    cp_output_fields(out, "sizes", fields, CP_COUNT(fields));
}

/* Gives "calibrated at 9 sizes, extrapolated at 4 sizes, with ranges of up to 1.40x either way". */
static cp_phrase describe_confidence(const cp_confidence *confidence)
{
    const char *run = confidence->narrowing_run;
    cp_phrase text = {""};

    for (cp_basis basis = 0; basis <= CP_BASIS_DATASHEET; basis++)
        if (confidence->sizes[basis])
            text = cp_phrase_of("%s%s at %s, ", text.text, cp_basis_name(basis),
                                cp_counted(confidence->sizes[basis], "size").text);
    return cp_phrase_of("%swith ranges of up to %s either way%s%s", text.text,
                        cli_speedup(confidence->widest, 1).text, run ? "; " : "", run ? run : "");
}

static cp_phrase span_of(cp_range span)
{
    if (!span.max_bytes)
        return (cp_phrase){"never"};
    return cp_phrase_of("%s to %s", cp_format_size(span.min_bytes).text,
                        cp_format_size(span.max_bytes).text);
}

static cp_cell bound(uint64_t bytes)
{
    return bytes ? cp_cell_size(bytes) : cp_cell_empty();
}

static void print_crossover(cp_output *out, const cp_scenario *sides,
                            const cp_compared_pair *compared)
{
    cp_candidate pair = compared->pair;
    cp_range a = compared->spans[CP_BEFORE];
    cp_range b = compared->spans[CP_AFTER];
    cp_text name = cp_pair_name(pair);
    cp_phrase before = span_of(a);
    cp_phrase after = span_of(b);
    const cp_field fields[] = {
        {{"algorithm", NULL}, cp_cell_text(pair.algorithm->name)},
        {{"protocol", NULL}, cp_cell_text(cp_protocol_name(pair.protocol))},
        {{NULL, "First and last win"}, cp_cell_text(name.text)},
        {{NULL, sides[CP_BEFORE].name}, cp_cell_text(before.text)},
        {{NULL, sides[CP_AFTER].name}, cp_cell_text(after.text)},
        {{"before_min_bytes", NULL}, bound(a.min_bytes)},
        {{"before_max_bytes", NULL}, bound(a.max_bytes)},
        {{"after_min_bytes", NULL}, bound(b.min_bytes)},
        {{"after_max_bytes", NULL}, bound(b.max_bytes)},
    };

    cp_output_fields(out, "crossovers", fields, CP_COUNT(fields));
}

static cp_phrase at_size(const cp_compared_size *size, const char *other)
{
    return cp_phrase_of(
        "%s %s at %s", cli_as_fast_as(size->on[CP_BEFORE].cost.us, size->on[CP_AFTER].cost.us).text,
        other, cp_format_size(size->bytes).text);
}

void cli_print_comparison(const cli_whatif *a, const cp_comparison *c)
{
    const cp_scenario *sides = a->w->scenarios;
    const cp_compared_size *last = &c->sizes[c->size_count - 1];
    cp_output *out = a->out;

    cp_output_paragraph(
        out, "For one %s, %s is %s%s%s, where the bottleneck is %s.",
        cp_collective_name(c->collective), sides[CP_AFTER].name,
        at_size(c->sizes, sides[CP_BEFORE].name).text, last > c->sizes ? ", and " : "",
        last > c->sizes ? at_size(last, sides[CP_BEFORE].name).text : "",
        last->on[CP_AFTER].cost.bottleneck ? last->on[CP_AFTER].cost.bottleneck : "none");
    cli_warn_of_whatif(a);
    cli_report_comparison(out, sides, c);
    for (size_t i = 0; i < c->size_count; i++)
        print_size(out, sides, c, &c->sizes[i]);
    for (size_t i = 0; i < c->pair_count && c->size_count > 1; i++)
        print_crossover(out, sides, &c->pairs[i]);
    cp_output_paragraph(out, "%s is %s. %s is %s.", sides[CP_BEFORE].name,
                        describe_confidence(&c->confidence[CP_BEFORE]).text, sides[CP_AFTER].name,
                        describe_confidence(&c->confidence[CP_AFTER]).text);
}
