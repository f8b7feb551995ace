#include "model/calibrate/from_logs/selection.h"

#include <string.h>

#include "model/tactic.h"

/* Returns the profile that text names. pandas saves 2025 as "2025.0", so that ending is dropped,
 * unless the platform has a profile that really ends so. */
static cp_phrase label_of(const cp_platform *platform, const char *text)
{
    size_t length = cp_label_length(text);

    for (size_t i = 0; text[length] && i < platform->profile_count; i++)
        if (strcmp(platform->profiles[i].name, text) == 0)
            length = strlen(text);
    return cp_phrase_of("%.*s", (int)length, text);
}

static bool has_label(const cp_platform *platform, const cp_measurement *row, const char *label)
{
    return cp_name_equal(label_of(platform, row->profile).text, label);
}

static cp_status find_label(const cp_calibration_request *request, cp_row_selection *selection,
                            cp_error *err)
{
    const cp_platform *platform = request->platform;
    const cp_measurement_set *rows = &request->logs->rows;
    const char *chosen = request->name ? request->name : request->profile;
    const cp_phrase wanted = label_of(platform, chosen ? chosen : "");
    cp_phrase *label = &selection->label;
    const cp_measurement *first = NULL;
    const cp_measurement *other = NULL;

    for (size_t i = 0; i < rows->count; i++) {
        const cp_measurement *row = &rows->rows[i];

        if (!*row->profile || !cp_platform_matches(&selection->matcher, row->platform))
            continue;
        if (chosen && has_label(platform, row, wanted.text)) {
            *label = wanted;
            return CP_OK;
        }
        if (!first) {
            first = row;
            *label = label_of(platform, row->profile);
        }
        if (!other && !has_label(platform, row, label->text))
            other = row;
    }
    if (other)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s:%zu: profile: expected '%s' as on earlier rows, got '%s'; choose one "
                       "with %s",
                       other->file, other->line, label->text, other->profile,
                       request->origins->name);
    return CP_OK;
}

bool cp_row_is_selected(cp_row_selection *selection, const cp_measurement *row)
{
    if (!cp_platform_matches(&selection->matcher, row->platform) ||
        (*row->profile && !has_label(selection->matcher.platform, row, selection->label.text)))
        return false;
    return !selection->tactics || (cp_tactic_named(row->algorithm) &&
                                   cp_framework_of(row->library) == selection->framework);
}

cp_status cp_select_rows(const cp_calibration_request *request, cp_row_selection *selection,
                         cp_error *err)
{
    const cp_measurement_set *rows = &request->logs->rows;
    cp_row_selection made = {.matcher.platform = request->platform};
    const cp_status status = find_label(request, &made, err);

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i < rows->count && !made.tactics; i++) {
        const cp_measurement *row = &rows->rows[i];

        made.tactics = cp_tactic_named(row->algorithm) && cp_row_is_selected(&made, row);
        made.framework = made.tactics ? cp_framework_of(row->library) : NULL;
    }
    *selection = made;
    return CP_OK;
}
