#include "api/plan.h"

#include <math.h>

#define DEFAULT_MAX_BYTES (16 * CP_GIB)
#define NEURON_NOTE                                                                                \
    "Neuron offers no way to force an algorithm, so use this plan for the time, the algorithm to " \
    "expect and the choice of group layout"

static cp_status read_sizes(const cp_options *options, uint64_t *min_bytes, uint64_t *max_bytes,
                            cp_error *err)
{
    const cp_text min_name = cp_option_name(options, "min-size");

    if (cp_option_size(options, "min-size", min_bytes, err) ||
        cp_option_size(options, "max-size", max_bytes, err))
        return CP_ERR_INPUT;
    if (*min_bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected at least 1 byte, got 0", min_name.text);
    if (*min_bytes > *max_bytes)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected at least %s, %s, got %s",
                       cp_option_name(options, "max-size").text, min_name.text,
                       cp_format_size(*min_bytes).text, cp_format_size(*max_bytes).text);
    return CP_OK;
}

cp_status cp_plans_make(const cp_prepared_comm *prepared, const cp_options *options,
                        cp_plans *plans, cp_error *err)
{
    const cp_comm *comm = &prepared->comm;
    const char *name = cp_option_text(options, "collective");
    const bool neuron = comm->platform->hardware.runtime.kind == CP_RUNTIME_NEURON;
    uint64_t min_bytes = 1, max_bytes = DEFAULT_MAX_BYTES;
    cp_collective only = CP_ALLREDUCE;

    *plans = (cp_plans){.note = cp_answer_note(comm, neuron ? NEURON_NOTE : "")};
    if (name && cp_parse_collective(name, &only, err) != CP_OK)
        return cp_option_blame(options, "collective", CP_ERR_INPUT, err);

    cp_status status = read_sizes(options, &min_bytes, &max_bytes, err);
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT && status == CP_OK; c++) {
        cp_query query = cp_query_best(c, min_bytes);

        query.filter = &prepared->policy.filter;
        if (!name || c == only)
            status = cp_plan_make(comm, &query, min_bytes, max_bytes, &plans->of[c], err);
    }
    return status;
}

void cp_plans_free(cp_plans *plans)
{
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
        cp_plan_free(&plans->of[c]);
}

static void write_row(cp_output *out, const cp_comm *comm, cp_collective collective,
                      const cp_plan_row *row, const char *note)
{
    const cp_algorithm *second = row->runner_up.algorithm;
    const cp_algorithm *nccl = row->nccl.algorithm;
    const cp_algorithm *usual = row->usual.algorithm;
    cp_text library = cp_library_name(comm);
    const cp_field fields[] = {
        {{"platform", NULL}, cp_cell_text(comm->platform->name)},
        {{"nodes", NULL}, cp_cell_integer(comm->topology.shape.nodes)},
        {{"ranks", NULL}, cp_cell_integer(comm->topology.shape.ranks)},
        {{"groups", NULL}, cp_cell_integer(comm->topology.shape.groups)},
        {{"collective", NULL}, cp_cell_text(cp_collective_name(collective))},
        {{"min_bytes", NULL}, cp_cell_size(row->first.bytes)},
        {{"max_bytes", NULL}, cp_cell_size(row->last.bytes)},
        {{"algorithm", NULL}, cp_cell_text(row->best.algorithm->name)},
        {{"protocol", NULL}, cp_cell_text(cp_protocol_name(row->best.protocol))},
        {{"channels", NULL}, cp_cell_integer(row->best.channels)},
        {{"first_us", NULL}, cp_cell_time(row->first.us)},
        {{"last_us", NULL}, cp_cell_time(row->last.us)},
        {{"first_busbw_gb_per_s", NULL},
         cp_cell_rate(cp_plan_bus_rate(comm, collective, row->first))},
        {{"last_busbw_gb_per_s", NULL},
         cp_cell_rate(cp_plan_bus_rate(comm, collective, row->last))},
        {{"runner_up_algorithm", NULL}, cp_cell_text(second ? second->name : NULL)},
        {{"runner_up_protocol", NULL},
         cp_cell_text(second ? cp_protocol_name(row->runner_up.protocol) : NULL)},
        {{"runner_up_channels", NULL},
         second ? cp_cell_integer(row->runner_up.channels) : cp_cell_empty()},
        {{"runner_up_slower_percent", NULL}, cp_cell_percent(second ? row->runner_up_loss : NAN)},
        {{"tie", NULL}, cp_cell_bool(row->tie)},
        {{"nccl_algorithm", NULL}, cp_cell_text(nccl ? nccl->name : NULL)},
        {{"nccl_protocol", NULL}, cp_cell_text(nccl ? cp_protocol_name(row->nccl.protocol) : NULL)},
        {{"nccl_channels", NULL}, nccl ? cp_cell_integer(row->nccl.channels) : cp_cell_empty()},
        {{"first_gain_percent", NULL}, cp_cell_percent(cp_plan_gain(row->first))},
        {{"last_gain_percent", NULL}, cp_cell_percent(cp_plan_gain(row->last))},
        {{"basis", NULL}, cp_cell_text(cp_basis_name(row->basis))},
        {{"library", NULL}, cp_cell_text(library.text)},
        {{"profile", NULL}, cp_cell_text(comm->profile->name)},
        {{"note", NULL}, cp_cell_text(note)},
        {{"default_algorithm", NULL}, cp_cell_text(usual ? usual->name : NULL)},
        {{"default_protocol", NULL},
         cp_cell_text(usual ? cp_protocol_name(row->usual.protocol) : NULL)},
        {{"default_channels", NULL},
         usual ? cp_cell_integer(row->usual.channels) : cp_cell_empty()},
        {{"first_default_gain_percent", NULL}, cp_cell_percent(cp_plan_default_gain(row->first))},
        {{"last_default_gain_percent", NULL}, cp_cell_percent(cp_plan_default_gain(row->last))},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

void cp_write_plans(cp_output *out, const cp_comm *comm, const cp_plans *plans)
{
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
        for (size_t i = 0; i < plans->of[c].count; i++)
            write_row(out, comm, c, &plans->of[c].rows[i], plans->note.text);
}
