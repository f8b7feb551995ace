#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hwdb/loader/record.h"
#include "hwdb/platform_match.h"

static bool is_copy_of(const cp_layer *layer, const cp_platform *original)
{
    cp_hardware hardware = original->hardware;

    hardware.network.latency = layer->hardware.network.latency;
    return !layer->builtin && cp_name_equal(layer->name, original->name) &&
           cp_hardware_equal(&layer->hardware, &hardware);
}

/* Only a regular file is read, since a pipe or a device could block, and "-" is standard input. */
static bool includes_copy_of(const cp_platform_record *record, const char *path)
{
    cp_platform *original = NULL;
    struct stat about;
    cp_error unused;
    bool found = false;

    if (record->layers[0].builtin || strcmp(path, "-") == 0 || stat(path, &about) != 0 ||
        !S_ISREG(about.st_mode) ||
        cp_platform_load(path, NULL, 0, record->schema, &original, &unused) != CP_OK)
        return false;
    for (size_t i = 0; i < record->layer_count && !found; i++)
        found = is_copy_of(&record->layers[i], original);
    cp_platform_free(original);
    return found;
}

bool cp_platform_matches(cp_platform_matcher *matcher, const char *name)
{
    for (size_t i = 0; i < matcher->asked && i < CP_REMEMBERED_PLATFORMS; i++)
        if (strcmp(matcher->answers[i].name, name) == 0)
            return matcher->answers[i].matches;

    const size_t length = strlen(name);
    const bool matches = cp_platform_answers_to(matcher->platform, name) ||
                         includes_copy_of(matcher->platform->record, name);

    if (length < sizeof matcher->answers->name) {
        const size_t oldest = matcher->asked++ % CP_REMEMBERED_PLATFORMS;

        memcpy(matcher->answers[oldest].name, name, length + 1);
        matcher->answers[oldest].matches = matches;
    }
    return matches;
}

cp_status cp_refuse_other_platform(const cp_platform *platform, const cp_measurement *row,
                                   cp_error *err)
{
    const bool lost = cp_is_yaml_name(row->platform) && access(row->platform, F_OK) != 0;

    return cp_fail(err, CP_ERR_INPUT, "%s:%zu: platform: expected rows for '%s', got '%s'%s",
                   row->file, row->line, platform->name, row->platform,
                   lost ? ", which is not found from the current folder" : "");
}
