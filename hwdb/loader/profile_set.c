#include "hwdb/profile_set.h"

#include <string.h>

#include "base/yaml/edit.h"
#include "hwdb/loader/profile_yaml.h"
#include "hwdb/loader/record.h"

const cp_yaml *cp_platform_section(const cp_platform *platform, const char *name)
{
    const cp_platform_record *record = platform->record;
    const cp_yaml *section = NULL;
    for (size_t i = 0; i < record->layer_count && !section; i++)
        section = cp_yaml_find(cp_yaml_root(record->layers[i].document), name);
    return section;
}

static cp_status read_figures(const cp_yaml *map, const cp_profile_set_schema *schema,
                              cp_hardware *hardware, cp_error *err)
{
    if (cp_yaml_keys(map, schema->hardware_keys, schema->hardware_key_count, err) != CP_OK)
        return CP_ERR_INPUT;
    for (const cp_yaml *node = map ? map->first : NULL; node; node = node->next) {
        size_t index = 0;
        if (cp_yaml_expect(node, CP_YAML_SCALAR, err) != CP_OK)
            return CP_ERR_INPUT;
        if (cp_key_find(node->key, &index, err) ||
            cp_key_parse(&cp_keys[index], node->text, hardware, err))
            return cp_yaml_fail_at(node, err);
    }
    return CP_OK;
}

cp_status cp_profile_set_read(const cp_yaml *section, const cp_profile_set_schema *schema,
                              cp_profile_visitor visit, void *context, cp_profile_set *set,
                              cp_error *err)
{
    static const char *const keys[] = {"fitted_on", "fitted_to", "held_out_error", "profiles"};
    const cp_yaml *profiles = cp_yaml_find(section, "profiles");

    /* The profiles come first, since they state the model's version, and a newer model may have
     * keys that this one lacks. */
    if (cp_yaml_expect(profiles, CP_YAML_MAP, err) != CP_OK)
        return CP_ERR_INPUT;
    for (const cp_yaml *node = profiles ? profiles->first : NULL; node; node = node->next) {
        cp_profile profile;
        if (cp_profile_read(node, &schema->profile, &profile, err) != CP_OK)
            return CP_ERR_INPUT;
        cp_status status = visit(context, &profile, err);
        if (status != CP_OK) {
            cp_yaml_locate(node, err);
            return status;
        }
    }
    memset(set, 0, sizeof *set);
    bool bad = cp_yaml_keys(section, keys, CP_COUNT(keys), err) ||
               read_figures(cp_yaml_find(section, "fitted_on"), schema, &set->fitted_on, err) ||
               cp_yaml_copy(cp_yaml_find_nonblank(section, "fitted_to"), set->fitted_to,
                            CP_TEXT_SIZE, err) ||
               cp_accuracy_read(cp_yaml_find(section, "held_out_error"), &set->held_out_error, err);
    return bad ? CP_ERR_INPUT : CP_OK;
}

static void write_figures(FILE *out, const cp_platform *platform,
                          const cp_profile_set_schema *schema)
{
    cp_figure figure;
    fputs("fitted_on:\n", out);
    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++)
        for (size_t k = 0; k < schema->hardware_key_count; k++)
            if (strcmp(figure.key, schema->hardware_keys[k]) == 0)
                fprintf(out, "  %s: %s\n", figure.key, figure.value);
}

void cp_profile_set_write(FILE *out, const cp_platform *platform,
                          const cp_profile_set_schema *schema, const cp_profile_set *set,
                          const cp_profile *profiles, size_t count)
{
    write_figures(out, platform, schema);
    fputs("fitted_to: ", out);
    cp_yaml_write_text(out, set->fitted_to);
    fputc('\n', out);
    cp_accuracy_write(out, "", "held_out_error", set->held_out_error);
    fputs("profiles:\n", out);
    for (const cp_profile *profile = profiles; profile < profiles + count; profile++) {
        fputs("  ", out);
        cp_yaml_write_text(out, profile->name);
        fputs(profile->borrowed ? ":\n    borrowed: true\n" : ":\n", out);
        cp_profile_write(out, "    ", profile, &schema->profile);
    }
}
