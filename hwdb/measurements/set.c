/* Measurements held in memory, with their text. */
#include "hwdb/measurements.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/units.h"

#define MAX_SET_TEXT (128 * CP_MIB)

/* A list of the set's strings, the newest first. */
struct cp_string_pool {
    struct cp_string_pool *next;
    size_t total; /* bytes, from here to the end of the list */
    char text[];
};

/* Points *text at the set's own copy. Neighbouring rows mostly repeat each other's text. */
static cp_status keep_text(cp_measurement_set *set, const char **text, cp_error *err)
{
    const int recent = 32;
    struct cp_string_pool *entry = set->strings;

    if (!*text || !**text) {
        *text = "";
        return CP_OK;
    }
    for (int i = 0; entry && i < recent; i++, entry = entry->next) {
        if (strcmp(entry->text, *text) == 0) {
            *text = entry->text;
            return CP_OK;
        }
    }

    const size_t size = strlen(*text) + 1;
    const size_t total = sizeof *entry + size + (set->strings ? set->strings->total : 0);
    if (total > MAX_SET_TEXT)
        return cp_fail(err, CP_ERR_INPUT, "the measurements' text is over the limit of %s",
                       cp_format_size(MAX_SET_TEXT).text);
    entry = malloc(sizeof *entry + size);
    if (!entry)
        return cp_out_of_memory(err);
    entry->next = set->strings;
    entry->total = total;
    set->strings = entry;
    *text = memcpy(entry->text, *text, size);
    return CP_OK;
}

static cp_status make_room(cp_measurement_set *set, cp_error *err)
{
    if (set->count >= CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d measurements",
                       CP_MAX_MEASUREMENTS);
    return CP_RESERVE(set->rows, set->capacity, set->count + 1) ? CP_OK : cp_out_of_memory(err);
}

cp_status cp_measurement_add(cp_measurement_set *set, const cp_measurement *row, cp_error *err)
{
    cp_measurement copy = *row; /* row may be one of the set's own, which growing moves */
    const char **texts[] = {&copy.platform, &copy.algorithm, &copy.protocol, &copy.library,
                            &copy.profile,  &copy.source,    &copy.file,     &copy.settings};
    cp_status status = make_room(set, err);

    for (size_t i = 0; i < CP_COUNT(texts) && status == CP_OK; i++)
        status = keep_text(set, texts[i], err);
    if (status == CP_OK)
        set->rows[set->count++] = copy;
    return status;
}

cp_status cp_measurement_complete_settings(cp_measurement_set *set, cp_measurement *row,
                                           const char *defaults, cp_error *err)
{
    cp_run_settings_text merged;
    const char *text = merged.text;
    cp_status status = cp_run_settings_merge(defaults, row->settings, &merged, err);

    if (status == CP_OK)
        status = keep_text(set, &text, err);
    if (status == CP_OK)
        row->settings = text;
    return status;
}

void cp_measurement_set_free(cp_measurement_set *set)
{
    while (set->strings) {
        struct cp_string_pool *next = set->strings->next;

        free(set->strings);
        set->strings = next;
    }
    free(set->rows);
    *set = (cp_measurement_set){0};
}
