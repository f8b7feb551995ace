#include "model/moe/profiles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "hwdb/profile_set.h"

enum {
    TOKENS,
    EXPERT_SIZE,
    EP,
    DISPATCHED_EP,
    MEMORY
};

static const char *const dimensions[] = {[TOKENS] = "tokens",
                                         [EXPERT_SIZE] = "expert_size",
                                         [EP] = "ep",
                                         [DISPATCHED_EP] = "dispatched_ep",
                                         [MEMORY] = "memory_gb_per_s"};
static const char *const hardware_keys[] = {"accelerator.sm", "accelerator.memory_bandwidth",
                                            "accelerator.bf16_flops", "accelerator.fp8_flops",
                                            "accelerator.fp4_flops"};
static const cp_profile_set_schema schema = {
    .section = CP_MOE_SECTION,
    .profile = {.model_version = CP_MOE_MODEL,
                .parameters = cp_moe_parameters,
                .count = CP_MOE_PARAMETER_COUNT,
                .digits = 4,
                .dimensions = dimensions,
                .dimension_count = CP_COUNT(dimensions)},
    .hardware_keys = hardware_keys,
    .hardware_key_count = CP_COUNT(hardware_keys),
};

_Static_assert(CP_COUNT(dimensions) <= CP_MAX_DIMENSIONS, "a profile has an extent for each");

static cp_status parse_kernel(const char *text, cp_moe_kernel *kernel, cp_error *err)
{
    char copy[2 * CP_NAME_SIZE];

    *kernel = (cp_moe_kernel){CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY};
    (void)snprintf(copy, sizeof copy, "%s", text);
    char *first = strchr(copy, '/'), *last = strrchr(copy, '/');

    if (!first || !last)
        return strcmp(text, "any") == 0 ? CP_OK : cp_moe_parse_backend(text, &kernel->backend, err);
    if (first == last)
        return cp_fail(err, CP_ERR_INPUT, "expected FRAMEWORK/BACKEND/DTYPE, a backend, or any");
    *first = *last = '\0';
    bool bad = cp_moe_parse_framework(copy, &kernel->framework, err) ||
               cp_moe_parse_backend(first + 1, &kernel->backend, err) ||
               cp_moe_parse_dtype(last + 1, &kernel->dtype, err);

    return bad ? CP_ERR_INPUT : CP_OK;
}

static void name_kernel(cp_moe_kernel kernel, char name[CP_NAME_SIZE])
{
    if (kernel.dtype != CP_MOE_ANY)
        (void)snprintf(name, CP_NAME_SIZE, "%s/%s/%s", cp_moe_frameworks[kernel.framework],
                       cp_moe_backends[kernel.backend], cp_moe_dtypes[kernel.dtype]);
    else
        (void)snprintf(name, CP_NAME_SIZE, "%s",
                       kernel.backend == CP_MOE_ANY ? "any" : cp_moe_backends[kernel.backend]);
}

cp_status cp_moe_fits_add(cp_moe_fits *fits, const char *name, cp_moe_fit **fit, cp_error *err)
{
    cp_moe_kernel kernel;

    if (parse_kernel(name, &kernel, err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_moe_fit_of(fits, kernel))
        return cp_fail(err, CP_ERR_INPUT, "this kernel is given twice");
    *fit = &fits->fits[fits->count++];
    **fit = (cp_moe_fit){.kernel = kernel};
    return CP_OK;
}

static cp_status add_profile(void *fits, const cp_profile *profile, cp_error *err)
{
    cp_moe_fit *fit = NULL;

    if (cp_moe_fits_add(fits, profile->name, &fit, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
        cp_parameter parameter = cp_moe_parameter_in(profile->model_version, i);

        if (profile->values[i] > parameter.max)
            return cp_fail(err, CP_ERR_INPUT, "%s: expected at most %s", parameter.name,
                           cp_format_number(parameter.max, 4).text);
        if (parameter.since > profile->model_version && profile->values[i] != 0)
            return cp_fail(err, CP_ERR_INPUT, "%s needs 'model: %d'", parameter.name,
                           parameter.since);
        fit->values[i] = profile->values[i];
        fit->fitted[i] = profile->fitted[i];
        fit->freed += profile->fitted[i];
    }
    fit->model = profile->model_version;
    fit->rows = profile->rows;
    fit->borrowed = profile->borrowed;
    fit->min_tokens = profile->extents[TOKENS].min;
    fit->max_tokens = profile->extents[TOKENS].max;
    fit->min_expert = profile->extents[EXPERT_SIZE].min;
    fit->max_expert = profile->extents[EXPERT_SIZE].max;
    fit->min_ep = profile->extents[EP].min;
    fit->max_ep = profile->extents[EP].max;
    fit->dispatched_ep = profile->extents[DISPATCHED_EP];
    fit->memory_bandwidth = (cp_interval){profile->extents[MEMORY].min * CP_GB_PER_S,
                                          profile->extents[MEMORY].max * CP_GB_PER_S};
    return CP_OK;
}

/* The profile starts zeroed. */
static void to_profile(const cp_moe_fit *fit, cp_profile *profile)
{
    name_kernel(fit->kernel, profile->name);
    for (int i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
        profile->values[i] = fit->values[i];
        profile->fitted[i] = fit->fitted[i];
    }
    profile->model_version = fit->model;
    profile->rows = fit->rows;
    profile->borrowed = fit->borrowed;
    /* A fit to a whole backend or GPU is never called calibrated, whatever its rows covered. */
    if (fit->kernel.dtype == CP_MOE_ANY)
        return;
    profile->extents[TOKENS] = (cp_interval){fit->min_tokens, fit->max_tokens};
    profile->extents[EXPERT_SIZE] = (cp_interval){fit->min_expert, fit->max_expert};
    profile->extents[EP] = (cp_interval){fit->min_ep, fit->max_ep};
    profile->extents[DISPATCHED_EP] = fit->dispatched_ep;
    profile->extents[MEMORY] = (cp_interval){fit->memory_bandwidth.min / CP_GB_PER_S,
                                             fit->memory_bandwidth.max / CP_GB_PER_S};
}

cp_status cp_moe_fits_read(const cp_yaml *section, cp_moe_fits *fits, cp_error *err)
{
    cp_profile_set set;

    memset(fits, 0, sizeof *fits);
    if (!cp_yaml_find(section, "profiles") && !cp_yaml_find(section, "fitted_on"))
        return cp_moe_fits_migrate(section, fits, err);
    cp_status status = cp_profile_set_read(section, &schema, add_profile, fits, &set, err);

    if (status != CP_OK)
        return status;
    fits->gpu = cp_moe_gpu_of(&set.fitted_on);
    fits->held_out_error = set.held_out_error;
    memcpy(fits->fitted_to, set.fitted_to, CP_TEXT_SIZE);
    return CP_OK;
}

cp_status cp_moe_check_section(const cp_platform *platform, cp_error *err)
{
    cp_moe_fits *fits = malloc(sizeof *fits);

    if (!fits)
        return cp_out_of_memory(err);
    cp_status status = cp_moe_fits_read(cp_platform_section(platform, CP_MOE_SECTION), fits, err);

    free(fits);
    return status;
}

cp_status cp_moe_fits_save(const cp_platform *platform, const cp_moe_fits *fits, const char *path,
                           cp_error *err)
{
    cp_profile_set set = {.held_out_error = fits->held_out_error};
    cp_profile *profiles = calloc(fits->count + 1, sizeof *profiles);

    if (!profiles)
        return cp_out_of_memory(err);
    memcpy(set.fitted_to, fits->fitted_to, CP_TEXT_SIZE);
    for (size_t i = 0; i < fits->count; i++)
        to_profile(&fits->fits[i], &profiles[i]);
    cp_status status =
        cp_platform_save_set(platform, &schema, &set, profiles, fits->count, path, err);

    free(profiles);
    return status;
}
