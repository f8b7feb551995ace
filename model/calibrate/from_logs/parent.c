#include "model/calibrate/from_logs/parent.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/parameters.h"
#include "model/tactic.h"

/* Copies the parameters from first on. If that is all of them, the parent is replaced whole. */
static void inherit(const cp_platform *platform, const cp_profile *profile, size_t first,
                    cp_profile *parent, char *name)
{
    const size_t used = first ? strlen(name) : 0;

    if (first == 0)
        *parent = *profile;
    for (size_t i = first; i < CP_PARAMETER_COUNT; i++)
        parent->values[i] = profile->values[i];
    if (snprintf(name + used, CP_PARENT_NAME_SIZE - used, "%s%s:%s", used ? " + " : "",
                 platform->name, profile->name) < 0)
        name[used] = '\0';
}

/* Inherits from the profile that text names as "PLATFORM" or "PLATFORM:PROFILE". */
static cp_status inherit_named(const char *text, size_t first, cp_profile *parent, char *name,
                               cp_error *err)
{
    const char *colon = strrchr(text, ':');
    char *platform_name = strndup(text, colon ? (size_t)(colon - text) : strlen(text));
    cp_platform *platform = NULL;
    const cp_profile *profile = NULL;

    if (!platform_name)
        return cp_out_of_memory(err);
    cp_status status = cp_platform_load(platform_name, NULL, 0, cp_model_schema(), &platform, err);

    if (status == CP_OK)
        status = cp_platform_profile(platform, colon ? colon + 1 : NULL, &profile, err);
    if (status == CP_OK)
        inherit(platform, profile, first, parent, name);
    cp_platform_free(platform);
    free(platform_name);
    return status;
}

/* Names the platform's own profile to start from. NULL and "" stand for its default. */
static const char *own_parent(const cp_calibration_request *request,
                              const cp_row_selection *selection)
{
    const char *name = request->profile;
    const cp_profile *labelled = NULL;
    cp_error unused;

    if (!name &&
        cp_platform_profile(request->platform, selection->label.text, &labelled, &unused) == CP_OK)
        name = selection->label.text;
    if (selection->tactics && (!name || !*name))
        name = cp_tactic_profile(request->platform, selection->framework)->name;
    return name;
}

/* A new profile is of the current model, so what an older parent lacks comes from the hardware's
 * class. It states every value of its own family, so that a later release cannot change it. */
static void settle_values(const cp_platform *platform, bool tactics, cp_profile *parent)
{
    const size_t family =
        tactics ? CP_FIRST_TACTIC_PARAMETER : cp_family_of_runtime(platform->hardware.runtime.kind);
    const cp_profile *datasheet = NULL;
    cp_error unused; /* the datasheet is always found */

    (void)cp_platform_profile(platform, "datasheet", &datasheet, &unused);
    for (size_t i = 0; i < CP_PARAMETER_COUNT; i++) {
        parent->shared[i] = cp_family_of(i) != family && datasheet->shared[i];
        if (parent->values[i] == 0 || parent->shared[i])
            parent->values[i] = datasheet->values[i];
    }
    parent->model_version = cp_model_schema()->model_version;
}

cp_status cp_find_parent(const cp_calibration_request *request, const cp_row_selection *selection,
                         cp_profile *parent, char name[CP_PARENT_NAME_SIZE], cp_error *err)
{
    const cp_calibration_origins *origins = request->origins;
    const cp_profile *own = NULL;

    if (request->profile && request->parent)
        return cp_fail(err, CP_ERR_INPUT, "give the parent by %s or by %s, not both",
                       origins->profile, origins->parent);
    cp_status status =
        cp_platform_profile(request->platform, own_parent(request, selection), &own, err);

    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", origins->profile);
    inherit(request->platform, own, 0, parent, name);
    if (request->parent)
        status = inherit_named(request->parent, 0, parent, name, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", origins->parent);
    if (!selection->tactics && cp_is_tactic_profile(parent))
        return cp_fail(err, CP_ERR_INPUT,
                       "%s was fitted to all-reduce tactics, and these rows time none; expected a "
                       "parent that 'collplan platforms' lists",
                       name);
    if (request->network_parent)
        status =
            inherit_named(request->network_parent, CP_FIRST_NETWORK_PARAMETER, parent, name, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", origins->network_parent);
    settle_values(request->platform, selection->tactics, parent);
    return CP_OK;
}
