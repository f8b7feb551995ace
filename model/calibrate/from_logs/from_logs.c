#include "model/calibrate/from_logs/from_logs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "model/calibrate/from_logs/links.h"
#include "model/calibrate/from_logs/parent.h"
#include "model/parameters.h"
#include "model/tactic.h"

/* A fit that has to move a parameter further than this has probably found a fault. */
#define SUSPECT_FACTOR 3

/* Adds a word to a list separated by commas, unless it is there or does not fit. */
static void add_once(char list[CP_TEXT_SIZE], const char *word)
{
    size_t used = strlen(list);
    size_t length = strlen(word);

    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return;
    if (length && used + length + 2 < CP_TEXT_SIZE)
        (void)snprintf(list + used, CP_TEXT_SIZE - used, "%s%s", used ? ", " : "", word);
}

/* Lists the files that were used, and then in brackets the sources that their CSV rows give. */
static void list_inputs(const cp_logs *logs, cp_row_selection *selection, char list[CP_TEXT_SIZE])
{
    char sources[CP_TEXT_SIZE] = "";

    *list = '\0';
    for (size_t i = 0; i < logs->link_count; i++)
        add_once(list, cp_base_name(logs->links[i].file));
    for (size_t i = 0; i < logs->rows.count; i++) {
        const cp_measurement *row = &logs->rows.rows[i];

        if (!cp_row_is_selected(selection, row))
            continue;
        add_once(list, cp_base_name(row->file));
        if (!cp_logs_run_of(logs, row))
            add_once(sources, row->source);
    }

    const size_t used = strlen(list);
    if (*sources)
        (void)snprintf(list + used, CP_TEXT_SIZE - used, " (%s)", sources);
}

/* Turns the selected rows into observations, and counts them in the result. */
static cp_status observe(const cp_calibration_request *request, cp_row_selection *selection,
                         cp_observation *observations, cp_calibration_result *result, cp_error *err)
{
    const cp_platform *platform = result->platform;
    const cp_measurement_set *rows = &request->logs->rows;
    /* The tactics' parent says nothing of NCCL, which one of them calls. */
    const cp_profile *profile =
        selection->tactics ? &platform->profiles[platform->default_profile] : &result->parent;
    const cp_row_context context = {.platform = platform,
                                    .profile = profile,
                                    .default_library = request->library,
                                    .unnamed = CP_PICK_DEFAULT};
    cp_status status = CP_OK;

    for (size_t i = 0; i < rows->count && status == CP_OK; i++)
        if (cp_row_is_selected(selection, &rows->rows[i]))
            status =
                cp_observe(&context, &rows->rows[i], &observations[result->fitted_rows++], err);
    if (result->fitted_rows == 0)
        return cp_refuse_other_platform(platform, rows->rows, err);
    return status;
}

/* Link tests set where the fit starts. Without rows, the rest of the parent stays as it is. */
static cp_status fit(const cp_calibration_request *request, cp_row_selection *selection,
                     const cp_warnings *warnings, cp_calibration_result *result, cp_error *err)
{
    const size_t rows = request->logs->rows.count;
    cp_profile *profile = &result->fit.profile;

    cp_apply_link_figures(&result->link, &result->parent);
    if (rows == 0) {
        memcpy(profile->values, result->parent.values, sizeof profile->values);
        memcpy(profile->shared, result->parent.shared, sizeof profile->shared);
        profile->model_version = cp_model_schema()->model_version;
        cp_apply_link_figures(&result->link, profile);
        return CP_OK;
    }

    cp_observation *observations = calloc(rows, sizeof *observations);
    if (!observations)
        return cp_out_of_memory(err);
    cp_status status = observe(request, selection, observations, result, err);

    if (status == CP_OK && result->fitted_rows < rows)
        cp_warn(warnings, "left out %zu rows of other platforms or profiles%s",
                rows - result->fitted_rows,
                selection->tactics ? ", or that are not one framework's tactics" : "");
    if (status == CP_OK)
        status = cp_calibrate(&result->parent, observations, result->fitted_rows, request->progress,
                              &result->fit, err);
    free(observations);
    return status;
}

static const char *name_of(const cp_calibration_request *request, const cp_row_selection *selection)
{
    if (request->name)
        return request->name;
    if (*selection->label.text)
        return selection->label.text;
    if (selection->tactics)
        return selection->framework ? selection->framework : CP_TACTIC_PROFILE;
    return "calibrated";
}

/* The rows are observed with the parent, so it is given the version that they ran under. */
static cp_status name_tuner(const cp_calibration_request *request, cp_profile *parent,
                            cp_error *err)
{
    const cp_vendor_tuner *tuner = NULL;

    if (request->vendor_tuner &&
        cp_platform_tuner(request->platform, request->vendor_tuner, &tuner, err) != CP_OK)
        return CP_ERR_INPUT;
    if (tuner || request->parent)
        (void)snprintf(parent->vendor_tuner, sizeof parent->vendor_tuner, "%s",
                       tuner ? tuner->version : "");
    return CP_OK;
}

static cp_status describe(const cp_calibration_request *request, cp_row_selection *selection,
                          const char *parent_name, cp_profile *profile, cp_error *err)
{
    const char *name = name_of(request, selection);
    const size_t length = strlen(name);

    if (length == 0 || length >= sizeof profile->name)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected 1 to %zu characters, got '%s'",
                       request->origins->name, sizeof profile->name - 1, name);
    memcpy(profile->name, name, length + 1);
    (void)snprintf(profile->parent, sizeof profile->parent, "%s", parent_name);
    (void)snprintf(profile->library, sizeof profile->library, "%s", request->library);
    list_inputs(request->logs, selection, profile->fitted_to);
    return CP_OK;
}

/* request is a copy, whose defaults are filled in as they become known. */
static cp_status calibrate(cp_calibration_request request, const cp_warnings *warnings,
                           cp_calibration_result *result, cp_error *err)
{
    static const cp_calibration_origins members = {"name", "profile", "parent", "network_parent",
                                                   "link_nics"};
    char parent_name[CP_PARENT_NAME_SIZE];
    cp_row_selection selection;

    if (!request.origins)
        request.origins = &members;
    cp_status status = cp_read_link_figures(&request, warnings, result, err);

    if (status != CP_OK)
        return status;
    request.platform = result->platform;
    status = cp_select_rows(&request, &selection, err);
    if (status == CP_OK)
        status = cp_find_parent(&request, &selection, &result->parent, parent_name, err);
    if (status == CP_OK)
        status = name_tuner(&request, &result->parent, err);
    if (status != CP_OK)
        return status;
    if (!request.library)
        request.library = result->parent.library;
    result->tactics = selection.tactics;
    status = fit(&request, &selection, warnings, result, err);
    memcpy(result->fit.profile.vendor_tuner, result->parent.vendor_tuner, CP_NAME_SIZE);
    if (status == CP_OK)
        status = describe(&request, &selection, parent_name, &result->fit.profile, err);
    return status;
}

cp_status cp_calibrate_logs(const cp_calibration_request *request, const cp_warnings *warnings,
                            cp_calibration_result **result, cp_error *err)
{
    if (request->logs->rows.count + request->logs->link_count == 0)
        return cp_fail(err, CP_ERR_INPUT, "there are no timings to calibrate with");

    cp_calibration_result *made = calloc(1, sizeof *made);
    if (!made)
        return cp_out_of_memory(err);

    const cp_status status = calibrate(*request, warnings, made, err);
    if (status != CP_OK) {
        cp_calibration_result_free(made);
        return status;
    }
    if (made->fit.kept_parent)
        cp_warn(warnings,
                "a fit did no better than the parent on rows left out, so its values are kept");
    if (made->fit.profile.error.median > CP_POOR_FIT)
        cp_warn(warnings,
                "the fit is poor: check that the rows are from this hardware, in good health");
    *result = made;
    return CP_OK;
}

void cp_calibration_result_free(cp_calibration_result *result)
{
    if (result)
        cp_platform_free(result->platform);
    free(result);
}

cp_plausibility cp_fitted_plausibility(const cp_calibration_result *result, size_t parameter)
{
    const cp_parameter *limits = &cp_model_schema()->parameters[parameter];
    const double value = result->fit.profile.values[parameter];
    const double parent = result->parent.values[parameter];

    if (value > limits->max * 0.99 || value < limits->min * 1.01)
        return CP_VALUE_AT_BOUND;
    if (value > parent * SUSPECT_FACTOR || value < parent / SUSPECT_FACTOR)
        return CP_VALUE_FAR_FROM_PARENT;
    return CP_VALUE_PLAUSIBLE;
}
