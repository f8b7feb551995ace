#include "api/platforms.h"

#include <string.h>

#include "base/phrase.h"
#include "model/summary.h"
#include "model/tactic.h"

const char *cp_figure_value(const cp_platform *platform, const char *key)
{
    cp_figure figure;

    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++)
        if (strcmp(figure.key, key) == 0)
            return figure.value;
    return "";
}

static void append(cp_phrase *list, const char *item, const char *mark)
{
    cp_append(list->text, sizeof list->text, ", ", "%s%s", item, mark);
}

cp_phrase cp_describe_accelerators(const cp_platform *platform)
{
    const cp_hardware *hardware = &platform->hardware;

    if (!hardware->accelerator.model[0])
        return cp_phrase_of("%d x SM%d", hardware->accelerator.count, hardware->accelerator.sm);
    if (cp_cores_per_chip(hardware) > 1)
        return cp_phrase_of("%d x %s (%d ranks)", cp_chip_count(hardware),
                            hardware->accelerator.model, hardware->accelerator.count);
    return cp_phrase_of("%d x %s", hardware->accelerator.count, hardware->accelerator.model);
}

cp_phrase cp_describe_network(const cp_platform *platform)
{
    const cp_hardware *hardware = &platform->hardware;

    return cp_phrase_of("%d x %s Gb/s %s", hardware->network.nics,
                        cp_format_number(8 * hardware->network.bandwidth / CP_GB_PER_S, 4).text,
                        cp_figure_value(platform, "network.kind"));
}

cp_phrase cp_list_profiles(const cp_platform *platform, bool mark_default)
{
    cp_phrase list = {""};
    size_t count = 0;

    for (size_t i = 0; i < platform->profile_count; i++)
        count += !cp_is_tactic_profile(&platform->profiles[i]);
    for (size_t i = 0; i < platform->profile_count; i++) {
        bool marked = mark_default && count > 1 && i == platform->default_profile;

        if (!cp_is_tactic_profile(&platform->profiles[i]))
            append(&list, platform->profiles[i].name, marked ? "*" : "");
    }
    return list;
}

cp_phrase cp_list_aliases(const cp_platform *platform)
{
    cp_phrase list = {""};

    for (size_t i = 0; cp_platform_alias(platform, i); i++)
        append(&list, cp_platform_alias(platform, i), "");
    return list;
}

cp_cell cp_cell_yes(const cp_output *out, bool value)
{
    return value || cp_output_format(out) != CP_FORMAT_TABLE ? cp_cell_bool(value)
                                                             : cp_cell_empty();
}

void cp_write_figures(cp_output *out, const cp_platform *platform)
{
    static const cp_column columns[] = {
        {"key", "Key"}, {"value", "Value"}, {"assumed", "Assumed"}, {"source", "Source"}};
    cp_figure figure;

    cp_output_list(out, "figures", columns, CP_COUNT(columns));
    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++) {
        const cp_cell cells[] = {
            cp_cell_text(figure.key),
            cp_cell_text(figure.value),
            cp_cell_yes(out, figure.assumed),
            cp_cell_text(figure.source),
        };

        cp_output_row(out, cells);
    }
}

static void write_summary(cp_output *out, const cp_platform *platform)
{
    const cp_hardware *hardware = &platform->hardware;
    const cp_profile *usual = &platform->profiles[platform->default_profile];
    cp_phrase aliases = cp_list_aliases(platform);
    cp_phrase accelerators = cp_describe_accelerators(platform);
    const char *scale_up_kind = cp_figure_value(platform, "scale_up.kind");
    cp_phrase scale_up =
        cp_phrase_of("%s %s", cp_format_rate(hardware->scale_up.bandwidth).text, scale_up_kind);
    cp_phrase network = cp_describe_network(platform);
    cp_phrase profiles = cp_list_profiles(platform, cp_output_format(out) == CP_FORMAT_TABLE);
    const cp_field fields[] = {
        {{"name", "Platform"}, cp_cell_text(platform->name)},
        {{"aliases", "Aliases"}, cp_cell_text(aliases.text)},
        {{NULL, "Accelerators"}, cp_cell_text(accelerators.text)},
        {{"accelerator", NULL}, cp_cell_text(hardware->accelerator.model)},
        {{"accelerators", NULL}, cp_cell_integer(hardware->accelerator.count)},
        {{"sm", NULL}, cp_cell_integer(hardware->accelerator.sm)},
        {{NULL, "Scale-up"}, cp_cell_text(scale_up.text)},
        {{"scale_up", NULL}, cp_cell_text(scale_up_kind)},
        {{"scale_up_gb_per_s", NULL}, cp_cell_rate(hardware->scale_up.bandwidth)},
        {{NULL, "Network"}, cp_cell_text(network.text)},
        {{"network", NULL}, cp_cell_text(cp_figure_value(platform, "network.kind"))},
        {{"nics", NULL}, cp_cell_integer(hardware->network.nics)},
        {{"nic_gb_per_s", NULL}, cp_cell_rate(hardware->network.bandwidth)},
        {{"fitted", "Fitted"}, cp_cell_bool(cp_is_fitted(platform))},
        {{"profiles", "Profiles"}, cp_cell_text(profiles.text)},
        {{"default_profile", NULL}, cp_cell_text(usual->name)},
        {{"description", NULL}, cp_cell_text(platform->description)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

/* The platforms are not cached, since holding them all costs more than a summary is worth. */
cp_status cp_write_platforms(const cp_options *options, cp_output *out, cp_error *err)
{
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_platform *platform = NULL;
        const cp_status status = cp_platform_open(cp_platform_builtin(i), options->overrides,
                                                  cp_model_schema(), &platform, err);

        if (status != CP_OK)
            return status;
        write_summary(out, platform);
        cp_platform_free(platform);
    }
    return CP_OK;
}
