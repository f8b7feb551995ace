#include "cli/print/platform/platform.h"

#include <math.h>
#include <string.h>

#include "model/candidate.h"
#include "model/layout.h"
#include "model/summary.h"
#include "model/tactic.h"

static void show_identity(cp_output *out, const cp_platform *platform)
{
    cp_phrase aliases = cp_list_aliases(platform);
    const cp_field fields[] = {
        {{"name", "Platform"}, cp_cell_text(platform->name)},
        {{"aliases", "Aliases"}, cp_cell_text(aliases.text)},
        {{"description", "Description"}, cp_cell_text(platform->description)},
    };

    cp_output_record(out, "platform", fields, CP_COUNT(fields));
}

static void show_communicators(cp_output *out, const cp_comm *comms, size_t count)
{
    bool nccl = cp_runs_nccl(comms);
    bool tiered = comms->platform->hardware.network.nodes_per_leaf > 0;

    cp_output_paragraph(out,
                        "With every accelerator in one communicator%s%s:", nccl ? ", under " : "",
                        cp_library_name(comms).text);
    for (const cp_comm *comm = comms; comm < comms + count; comm++) {
        const cp_topology *topology = &comm->topology;
        const cp_field fields[] = {
            {{"nodes", "Nodes"}, cp_cell_integer(topology->shape.nodes)},
            {{"ranks", "Ranks"}, cp_cell_integer(topology->shape.ranks)},
            {{"scale_up_gb_per_s", "Scale-up per rank"}, cp_cell_rate(topology->scale_up_rate)},
            {{"network_gb_per_s", "Network per domain"},
             cp_cell_rate(cp_domain_network_rate(topology))},
            {{"ring_bottleneck", "Ring bottleneck"}, cp_cell_text(cp_ring_bottleneck(topology))},
            {{"channels", "Channels"},
             nccl ? cp_cell_integer(comm->nccl.channels) : cp_cell_empty()},
            {{"nvls_channels", "NVLS"},
             nccl ? cp_cell_integer(comm->nccl.nvls_channels) : cp_cell_empty()},
            {{"p2p_channels", "P2P"},
             nccl ? cp_cell_integer(comm->nccl.p2p_channels) : cp_cell_empty()},
            {{"ll128_safe", "LL128 safe"},
             nccl ? cp_cell_bool(comm->nccl.ll128_safe) : cp_cell_empty()},
            {{"alltoall_network_gb_per_s", tiered ? "In all-to-all" : NULL},
             cp_cell_rate(cp_alltoall_network_rate(topology))},
        };

        cp_output_fields(out, "communicators", fields, CP_COUNT(fields));
    }
}

static cp_cell known_percent(double fraction)
{
    return cp_cell_percent(fraction > 0 ? fraction : NAN);
}

static void show_profiles(cp_output *out, const cp_platform *platform)
{
    cp_output_paragraph(out, "Profiles, with the median and 90th percentile of their errors:");
    for (size_t i = 0; i < platform->profile_count; i++) {
        const cp_profile *profile = &platform->profiles[i];
        const cp_field fields[] = {
            {{"name", "Profile"}, cp_cell_text(profile->name)},
            {{"default", "Default"}, cp_cell_bool(i == platform->default_profile)},
            {{"borrowed", "Borrowed"}, cp_cell_bool(profile->borrowed && profile->rows > 0)},
            {{"library", "Library"}, cp_cell_text(profile->library)},
            {{"parent", NULL}, cp_cell_text(profile->parent)},
            {{"rows", "Rows"}, cp_cell_integer(profile->rows)},
            {{"median_error_percent", "Median"}, known_percent(profile->error.median)},
            {{"p90_error_percent", "p90"}, known_percent(profile->error.p90)},
            {{"held_out_median_error_percent", "Held out"},
             known_percent(profile->held_out_error.median)},
            {{"held_out_p90_error_percent", "p90"}, known_percent(profile->held_out_error.p90)},
            {{"fitted_to", "Fitted to"}, cp_cell_text(profile->fitted_to)},
        };

        cp_output_fields(out, "profiles", fields, CP_COUNT(fields));
    }
}

static cp_text parameter_text(cp_unit unit, double value)
{
    if (unit == CP_UNIT_TIME)
        return cp_format_time(value);
    if (unit == CP_UNIT_RATE)
        return cp_format_rate(value);
    return unit == CP_UNIT_SIZE ? cp_format_size((uint64_t)round(value))
                                : cp_format_number(value, 4);
}

static void show_parameters(cp_output *out, const cp_comm *comm)
{
    const cp_profile_schema *schema = cp_model_schema();
    const cp_profile *profile = comm->profile;
    bool shown[CP_MAX_PARAMETERS] = {false};
    size_t fitted = 0, count = 0;

    cp_parameters_in_use(comm, shown);
    for (size_t i = 0; i < schema->count; i++) {
        fitted += profile->fitted[i];
        count += shown[i];
    }
    cp_output_paragraph(
        out, "Profile %s fitted %zu of the model's %zu parameters%s%s:", profile->name, fitted,
        count, profile->parent[0] ? ", starting from " : "", profile->parent);
    for (size_t i = 0; i < schema->count; i++) {
        const cp_parameter *parameter = &schema->parameters[i];
        cp_text value = parameter_text(parameter->unit, profile->values[i]);
        const cp_field fields[] = {
            {{"profile", NULL}, cp_cell_text(profile->name)},
            {{"name", "Parameter"}, cp_cell_text(parameter->name)},
            {{"value", "Value"}, cp_cell_text(value.text)},
            {{"fitted", "Fitted"}, cp_cell_yes(out, profile->fitted[i])},
            {{"meaning", "Meaning"}, cp_cell_text(parameter->help)},
        };

        if (shown[i])
            cp_output_fields(out, "parameters", fields, CP_COUNT(fields));
    }
}

static void show_node(cp_output *out, const cp_hardware *hardware, const cp_layout *layout)
{
    cp_node_links links = cp_node_links_of(hardware);
    const cp_field fields[] = {
        {{"sockets", "Sockets"}, cp_cell_integer(layout->part_count[CP_PART_SOCKET])},
        {{"pcie_switches", "PCIe switches"},
         cp_cell_integer(layout->part_count[CP_PART_PCIE_SWITCH])},
        {{"accelerators", "Accelerators"},
         cp_cell_integer(layout->part_count[CP_PART_ACCELERATOR])},
        {{"nics", "NICs"}, cp_cell_integer(layout->part_count[CP_PART_NIC])},
        {{"adapters", "Adapters"}, cp_cell_integer(links.adapters)},
        {{"rails_per_adapter", "Rails per adapter"}, cp_cell_number(links.rails)},
        {{"adapter_gb_per_s", "Adapter's NICs together"}, cp_cell_rate(links.nic_rate)},
    };

    cp_output_paragraph(out, "One node. The NICs next to an accelerator form one adapter:");
    cp_output_fields(out, "node", fields, CP_COUNT(fields));
}

static bool are_alike(const cp_link *x, const cp_link *y)
{
    return x->a.kind == y->a.kind && x->b.kind == y->b.kind && x->rate == y->rate;
}

/* How many links are like this one, or 0 if it is not the first of them. */
static int count_alike(const cp_layout *layout, const cp_link *link)
{
    int count = 0;

    for (const cp_link *other = layout->links; other < layout->links + layout->link_count;
         other++) {
        if (!are_alike(link, other))
            continue;
        if (other < link)
            return 0;
        count++;
    }
    return count;
}

/* People see a row for each kind of link; scripts get every link. */
static void show_links(cp_output *out, const cp_layout *layout)
{
    bool for_people = cp_output_format(out) == CP_FORMAT_TABLE;

    for (const cp_link *link = layout->links; link < layout->links + layout->link_count; link++) {
        int count = for_people ? count_alike(layout, link) : 1;
        const cp_field fields[] = {
            {{NULL, "Links"}, cp_cell_integer(count)},
            {{"from", "From"}, cp_cell_text(cp_part_kind_name(link->a.kind))},
            {{"from_index", NULL}, cp_cell_integer(link->a.index)},
            {{"to", "To"}, cp_cell_text(cp_part_kind_name(link->b.kind))},
            {{"to_index", NULL}, cp_cell_integer(link->b.index)},
            {{"gb_per_s", "Each way"}, cp_cell_rate(link->rate)},
        };

        if (count)
            cp_output_fields(out, "links", fields, CP_COUNT(fields));
    }
}

cp_status cli_show_platform(cp_output *out, const cp_comm *comms, size_t comm_count, cp_error *err)
{
    const cp_platform *platform = comms->platform;
    cp_layout layout;
    cp_status status = cp_layout_init(&platform->hardware, &layout, err);

    if (status != CP_OK)
        return status;
    show_identity(out, platform);
    cp_write_figures(out, platform);
    show_node(out, &platform->hardware, &layout);
    show_links(out, &layout);
    show_communicators(out, comms, comm_count);
    show_profiles(out, platform);
    show_parameters(out, comms);
    cp_layout_free(&layout);
    return CP_OK;
}
