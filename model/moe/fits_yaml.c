/* The "moe" section of a platform file, read and written. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "base/yaml/edit.h"
#include "model/moe/fits.h"

#define MODEL_VERSION 1
#define VALUES_PER_LINE 4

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
    const char *names[CP_MOE_PARAMETER_COUNT];

    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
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
    return cp_yaml_keys(map, names, CP_MOE_PARAMETER_COUNT, err);
}

/* "vllm/triton/bf16", "triton" or "any". */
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

static cp_status add_fit(const cp_yaml *node, cp_moe_fits *fits, cp_error *err)
{
    static const char *const keys[] = {"rows", "freed", "borrowed", "coverage", "values"};
    cp_moe_fit fit = {0};

    if (parse_kernel(node->key, &fit.kernel, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    if (cp_moe_fit_of(fits, fit.kernel))
        return cp_yaml_fail(node, err, "this kernel is given twice");
    if (cp_yaml_keys(node, keys, CP_COUNT(keys), err) ||
        cp_yaml_int(cp_yaml_find(node, "rows"), 0, INT_MAX, &fit.rows, err) ||
        cp_yaml_int(cp_yaml_find(node, "freed"), 0, CP_MOE_PARAMETER_COUNT, &fit.freed, err) ||
        cp_yaml_bool(cp_yaml_find(node, "borrowed"), &fit.borrowed, err) ||
        read_members(cp_yaml_find(node, "coverage"), coverage_members, &fit, err) ||
        read_values(cp_yaml_find(node, "values"), fit.values, err))
        return CP_ERR_INPUT;
    fits->fits[fits->count++] = fit;
    return CP_OK;
}

cp_status cp_moe_fits_read(const cp_yaml *section, cp_moe_fits *fits, cp_error *err)
{
    static const char *const keys[] = {"model",          "sm",     "gpu", "fitted_to",
                                       "held_out_error", "kernels"};
    const cp_yaml *kernels = cp_yaml_find(section, "kernels");
    int version = MODEL_VERSION;

    memset(fits, 0, sizeof *fits);
    if (cp_yaml_version(cp_yaml_find(section, "model"), MODEL_VERSION, &version, err) ||
        cp_yaml_keys(section, keys, CP_COUNT(keys), err) ||
        cp_yaml_int(cp_yaml_find(section, "sm"), 0, 999, &fits->gpu.sm, err) ||
        read_members(cp_yaml_find(section, "gpu"), gpu_members, &fits->gpu, err) ||
        cp_yaml_copy(cp_yaml_find(section, "fitted_to"), fits->fitted_to, CP_TEXT_SIZE, err) ||
        read_members(cp_yaml_find(section, "held_out_error"), error_members, &fits->held_out_error,
                     err) ||
        cp_yaml_expect(kernels, CP_YAML_MAP, err))
        return CP_ERR_INPUT;
    for (const cp_yaml *node = kernels ? kernels->first : NULL; node; node = node->next)
        if (add_fit(node, fits, err) != CP_OK)
            return CP_ERR_INPUT;
    return CP_OK;
}

static void write_members(FILE *out, const char *key, const member *members, const void *from,
                          int digits)
{
    (void)fprintf(out, "%s: {", key);
    for (const member *at = members; at->name; at++) {
        double value = 0;

        memcpy(&value, (const char *)from + at->offset, sizeof value);
        (void)fprintf(out, "%s%s: %s", at == members ? "" : ", ", at->name,
                      cp_format_number(value / at->unit, digits).text);
    }
    (void)fputs("}\n", out);
}

static void write_fit(FILE *out, const cp_moe_fit *fit)
{
    cp_moe_kernel kernel = fit->kernel;

    if (kernel.dtype != CP_MOE_ANY)
        (void)fprintf(out, "  %s/%s/%s:\n", cp_moe_frameworks[kernel.framework],
                      cp_moe_backends[kernel.backend], cp_moe_dtypes[kernel.dtype]);
    else
        (void)fprintf(out, "  %s:\n",
                      kernel.backend == CP_MOE_ANY ? "any" : cp_moe_backends[kernel.backend]);
    (void)fprintf(out, "    rows: %d\n    freed: %d\n%s", fit->rows, fit->freed,
                  fit->borrowed ? "    borrowed: true\n" : "");
    if (kernel.dtype != CP_MOE_ANY)
        write_members(out, "    coverage", coverage_members, fit, 15);
    (void)fputs("    values: {", out);
    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
        if (i > 0)
            (void)fputs(i % VALUES_PER_LINE ? ", " : ",\n      ", out);
        (void)fprintf(out, "%s: %s", cp_moe_parameters[i].name,
                      cp_format_number(fit->values[i], 4).text);
    }
    (void)fputs("}\n", out);
}

cp_status cp_moe_fits_write(const cp_moe_fits *fits, char **text, cp_error *err)
{
    size_t length = 0;
    char *written = NULL;
    FILE *out = open_memstream(&written, &length);

    if (!out)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    (void)fprintf(out, "model: %d\nsm: %d\n", MODEL_VERSION, fits->gpu.sm);
    write_members(out, "gpu", gpu_members, &fits->gpu, 9);
    (void)fputs("fitted_to: ", out);
    cp_yaml_write_text(out, fits->fitted_to);
    write_members(out, "\nheld_out_error", error_members, &fits->held_out_error, 3);
    (void)fputs("kernels:\n", out);
    for (size_t i = 0; i < fits->count; i++)
        write_fit(out, &fits->fits[i]);

    bool failed = ferror(out) != 0;

    if (fclose(out) != 0 || failed) {
        free(written);
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    }
    *text = written;
    return CP_OK;
}
