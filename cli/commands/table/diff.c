/* `collplan table diff`. */
#include "policy/table/diff.h"
#include "cli/commands/table/common.h"
#include "policy/table/file.h"

static const cp_column columns[] = {{"collective", "Collective"},
                                    {"per_node", "Per node"},
                                    {"nodes", "Nodes"},
                                    {"min_bytes", "From"},
                                    {"max_bytes", "Below"},
                                    {"a", "A"},
                                    {"b", "B"}};

typedef struct {
    cp_output *out;
    size_t count;
} printer;

static cp_phrase describe(const cp_region *region)
{
    return region ? cp_region_words(region) : cp_phrase_of("(no band)");
}

/* Scripts get the inclusive end, and people the size above it. */
static cp_cell last_size_cell(const cp_output *out, uint64_t last)
{
    if (cp_output_format(out) != CP_FORMAT_TABLE)
        return last == UINT64_MAX ? cp_cell_empty() : cp_cell_size(last);
    return last == UINT64_MAX ? cp_cell_numeral("max") : cp_cell_size(last + 1);
}

static void print_difference(void *context, const cp_difference *difference)
{
    printer *p = context;
    cp_text per_node = cp_span_name(difference->per_node);
    cp_text nodes = cp_span_name(difference->nodes);
    cp_phrase a = describe(difference->sides[0]);
    cp_phrase b = describe(difference->sides[1]);
    const cp_cell cells[CP_COUNT(columns)] = {
        cp_cell_text(cp_collective_name(difference->collective)),
        cp_cell_text(per_node.text),
        cp_cell_text(nodes.text),
        cp_cell_size(difference->first),
        last_size_cell(p->out, difference->last),
        cp_cell_text(a.text),
        cp_cell_text(b.text),
    };

    if (p->count++ == 0)
        cp_output_list(p->out, NULL, columns, CP_COUNT(columns));
    cp_output_row(p->out, cells);
}

static cp_status compare(const cli_args *args, const cp_table tables[2], cp_error *err)
{
    printer p = {0};
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &p.out, err);

    if (status != CP_OK)
        return status;
    status = cp_table_diff(tables, print_difference, &p, err);
    if (p.count == 0 && cp_output_format(p.out) != CP_FORMAT_TABLE)
        cp_output_list(p.out, NULL, columns, CP_COUNT(columns));
    if (p.count == 0)
        cp_output_paragraph(p.out, "The tables decide alike.");
    status = cli_output_close(p.out, status, err);
    if (status == CP_OK && p.count > 0 && cli_has(args, "exit-code"))
        return cp_fail(err, CP_ERR_FAILED, "the tables differ");
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_table tables[2] = {0};
    cp_status status = cp_table_load(args->operands[0], &tables[0], err);

    if (status == CP_OK)
        status = cp_table_load(args->operands[1], &tables[1], err);
    cli_warn_of_table(args, &tables[0]);
    cli_warn_of_table(args, &tables[1]);
    if (status == CP_OK)
        status = compare(args, tables, err);
    cp_table_free(&tables[0]);
    cp_table_free(&tables[1]);
    return status;
}

static const cli_option options[] = {
    {"exit-code", NULL, "exit with status 1 if they differ", 0, false}, {0}};

const cli_command cli_table_diff = {
    .name = "diff",
    .summary = "list the shapes and sizes at which two tables decide differently",
    .usage = "A B [OPTION...]",
    .example = "collplan table diff old.table new.table",
    .options = {options, cli_format_options},
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
