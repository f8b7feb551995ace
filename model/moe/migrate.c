/* Reads the first layout of the "moe" section, which users' files still hold and nothing writes.
 * tests/compat/v1/moe-calibration.yaml is an example. */
#include <limits.h>
#include <string.h>

#include "base/units.h"
#include "model/moe/profiles.h"

#define MODEL_VERSION 1
#define PARAMETER_COUNT (CP_MOE_SORT + 1) /* those of that model */

/* A map of plain numbers, each with its unit in its name, that fills the doubles of a struct. */
typedef struct {
    const char *name;
    size_t offset;
    double unit;
} member;

static const member gpu_members[] = {
    {"memory_gb_per_s", offsetof(cp_moe_gpu, memory_bandwidth), CP_GB_PER_S},
    {"bf16_tflops", offsetof(cp_moe_gpu, bf16_flops), CP_TFLOPS},
    {"fp8_tflops", offsetof(cp_moe_gpu, fp8_flops), CP_TFLOPS},
    {"fp4_tflops", offsetof(cp_moe_gpu, fp4_flops), CP_TFLOPS},
    {0}};
static const member error_members[] = {{"median_percent", offsetof(cp_accuracy, median), 0.01},
                                       {"p90_percent", offsetof(cp_accuracy, p90), 0.01},
                                       {0}};
static const member coverage_members[] = {{"min_tokens", offsetof(cp_moe_fit, min_tokens), 1},
                                          {"max_tokens", offsetof(cp_moe_fit, max_tokens), 1},
                                          {"min_expert", offsetof(cp_moe_fit, min_expert), 1},
                                          {"max_expert", offsetof(cp_moe_fit, max_expert), 1},
                                          {"min_ep", offsetof(cp_moe_fit, min_ep), 1},
                                          {"max_ep", offsetof(cp_moe_fit, max_ep), 1},
                                          {0}};

static cp_status read_members(const cp_yaml *map, const member *members, void *into, cp_error *err)
{
    const char *names[CP_COUNT(coverage_members)] = {NULL};
    size_t count = 0;

    for (; members[count].name; count++) {
        const cp_yaml *node = cp_yaml_find(map, members[count].name);
        double value = 0;

        if (cp_yaml_number(node, &value, err) != CP_OK)
            return CP_ERR_INPUT;
        if (value < 0 || value > 1e15)
            return cp_yaml_fail(node, err, "expected 0 to 10^15, found '%s'", node->text);
        value *= members[count].unit;
        memcpy((char *)into + members[count].offset, &value, sizeof value);
        names[count] = members[count].name;
    }
    return cp_yaml_keys(map, names, count, err);
}

static cp_status read_values(const cp_yaml *map, double *values, cp_error *err)
{
    const char *names[PARAMETER_COUNT];

    for (size_t i = 0; i < PARAMETER_COUNT; i++) {
        const cp_parameter *parameter = &cp_moe_parameters[i];
        const cp_yaml *node = cp_yaml_find(map, parameter->name);

        names[i] = parameter->name;
        values[i] = parameter->initial;
        if (cp_yaml_number(node, &values[i], err) != CP_OK)
            return CP_ERR_INPUT;
        if (node && (values[i] < parameter->min || values[i] > parameter->max))
            return cp_yaml_fail(node, err, "expected %s to %s, found '%s'",
                                cp_format_number(parameter->min, 4).text,
                                cp_format_number(parameter->max, 4).text, node->text);
    }
    return cp_yaml_keys(map, names, PARAMETER_COUNT, err);
}

static cp_status add_fit(const cp_yaml *node, cp_moe_fits *fits, cp_error *err)
{
    static const char *const keys[] = {"rows", "freed", "borrowed", "coverage", "values"};
    cp_moe_fit *fit = NULL;

    if (cp_moe_fits_add(fits, node->key, &fit, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    if (cp_yaml_keys(node, keys, CP_COUNT(keys), err) ||
        cp_yaml_int(cp_yaml_find(node, "rows"), 0, INT_MAX, &fit->rows, err) ||
        cp_yaml_int(cp_yaml_find(node, "freed"), 0, PARAMETER_COUNT, &fit->freed, err) ||
        cp_yaml_bool(cp_yaml_find(node, "borrowed"), &fit->borrowed, err) ||
        read_members(cp_yaml_find(node, "coverage"), coverage_members, fit, err) ||
        read_values(cp_yaml_find(node, "values"), fit->values, err))
        return CP_ERR_INPUT;
    fit->model = MODEL_VERSION;
    for (int i = 0; i < fit->freed; i++)
        fit->fitted[i] = true;
    return CP_OK;
}

cp_status cp_moe_fits_migrate(const cp_yaml *section, cp_moe_fits *fits, cp_error *err)
{
    static const char *const keys[] = {"model",          "sm",     "gpu", "fitted_to",
                                       "held_out_error", "kernels"};
    const cp_yaml *kernels = cp_yaml_find(section, "kernels");
    int version = MODEL_VERSION;

    if (cp_yaml_version(cp_yaml_find(section, "model"), MODEL_VERSION, &version, err) ||
        cp_yaml_keys(section, keys, CP_COUNT(keys), err) ||
        cp_yaml_int(cp_yaml_find(section, "sm"), 0, 999, &fits->gpu.sm, err) ||
        read_members(cp_yaml_find(section, "gpu"), gpu_members, &fits->gpu, err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(section, "fitted_to"), fits->fitted_to, CP_TEXT_SIZE,
                     err) ||
        read_members(cp_yaml_find(section, "held_out_error"), error_members, &fits->held_out_error,
                     err) ||
        cp_yaml_expect(kernels, CP_YAML_MAP, err))
        return CP_ERR_INPUT;
    for (const cp_yaml *node = kernels ? kernels->first : NULL; node; node = node->next)
        if (add_fit(node, fits, err) != CP_OK)
            return CP_ERR_INPUT;
    return CP_OK;
}
