#include "model/moe/fits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "hwdb/profile_set.h"
#include "model/moe/profiles.h"

/* These set the width of a prediction's range. The first is about the 90th percentile of the
 * shipped fits' held-out errors, and the second of those for data types that the fit had not seen.
 * The third is assumed. */
#define USUAL_SPREAD 0.35
#define UNTIMED_SPREAD 0.6
#define DATASHEET_SPREAD 1.0

#define FAR_EP 8 /* beyond so many times the greatest ep that was timed, it counts as untimed */
#define SAME_GPU 1e-5 /* a distance that rounding in a file can cause */

extern const cp_embedded_file cp_shipped_moe_fits[];

cp_moe_gpu cp_moe_gpu_of(const cp_hardware *hardware)
{
    return (cp_moe_gpu){hardware->accelerator.sm, hardware->accelerator.memory_bandwidth,
                        hardware->accelerator.bf16_flops, hardware->accelerator.fp8_flops,
                        hardware->accelerator.fp4_flops};
}

static double apart(double a, double b)
{
    return a == b ? 0 : fabs(a - b) / cp_max(a, b);
}

/* The architecture decides which kernels exist, so it counts for more than any rate. */
static double distance(cp_moe_gpu a, cp_moe_gpu b)
{
    return 5.0 * abs(a.sm - b.sm) + apart(a.memory_bandwidth, b.memory_bandwidth) +
           apart(a.bf16_flops, b.bf16_flops) + apart(a.fp8_flops, b.fp8_flops) +
           apart(a.fp4_flops, b.fp4_flops);
}

/* Reads the first length bytes of a shipped file. */
static cp_status read_shipped(const cp_embedded_file *file, size_t length, cp_moe_fits *fits,
                              cp_error *err)
{
    cp_yaml_document *document = NULL;
    cp_status status = cp_yaml_parse(file->name, file->text, length, &document, err);

    if (status == CP_OK)
        status = cp_moe_fits_read(cp_yaml_find(cp_yaml_root(document), CP_MOE_SECTION), fits, err);
    cp_yaml_free(document);
    return status;
}

/* Finds the shipped file of the most similar GPU. Each states its GPU above its profiles, so only
 * that much is parsed, into fits. */
static cp_status find_shipped(cp_moe_gpu gpu, bool with_profiles, cp_moe_fits *fits,
                              const cp_embedded_file **nearest, cp_error *err)
{
    double least = INFINITY;

    for (const cp_embedded_file *file = cp_shipped_moe_fits; file->name; file++) {
        const char *profiles = strstr(file->text, "\n  profiles:\n    ");

        if (with_profiles && !profiles)
            continue;
        cp_status status = read_shipped(
            file, profiles ? (size_t)(profiles - file->text) : file->length, fits, err);

        if (status != CP_OK)
            return status;
        if (distance(gpu, fits->gpu) < least) {
            least = distance(gpu, fits->gpu);
            *nearest = file;
        }
    }
    return *nearest ? read_shipped(*nearest, (*nearest)->length, fits, err) : CP_OK;
}

static void mark_borrowed(cp_moe_gpu gpu, cp_moe_fits *fits)
{
    for (size_t i = 0; i < fits->count; i++)
        fits->fits[i].borrowed |= distance(gpu, fits->gpu) > SAME_GPU;
}

/* A file without profiles shares those of its family, which are in the nearest file that has any.
 */
static cp_status load_shipped(cp_moe_gpu gpu, cp_moe_fits *fits, cp_error *err)
{
    const cp_embedded_file *own = NULL, *family = NULL;
    cp_status status = find_shipped(gpu, false, fits, &own, err);
    const cp_moe_gpu timed = fits->gpu;
    const cp_accuracy error = fits->held_out_error;

    if (status == CP_OK && fits->count == 0)
        status = find_shipped(timed, true, fits, &family, err);
    fits->gpu = timed;
    fits->held_out_error = error;
    mark_borrowed(gpu, fits);
    return status;
}

static cp_status lend_shipped(cp_moe_gpu gpu, cp_moe_fits *fits, cp_error *err)
{
    bool known[CP_MOE_BACKEND_COUNT] = {false};
    cp_moe_fits *shipped = calloc(1, sizeof *shipped);

    if (!shipped)
        return cp_out_of_memory(err);
    cp_status status = load_shipped(gpu, shipped, err);

    for (size_t i = 0; i < fits->count; i++)
        if (fits->fits[i].kernel.backend != CP_MOE_ANY)
            known[fits->fits[i].kernel.backend] = true;
    for (const cp_moe_fit *fit = shipped->fits; fit < shipped->fits + shipped->count; fit++)
        if (cp_moe_needs_dispatch(fit->kernel.backend) && !known[fit->kernel.backend])
            fits->fits[fits->count + fits->lent++] = *fit;
    free(shipped);
    return status;
}

cp_status cp_moe_fits_load(const cp_platform *platform, const char *profile, cp_moe_fits *fits,
                           cp_error *err)
{
    const cp_yaml *section = cp_platform_section(platform, CP_MOE_SECTION);
    cp_moe_gpu gpu = cp_moe_gpu_of(&platform->hardware);

    memset(fits, 0, sizeof *fits);
    if (gpu.sm == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s has no CUDA GPU, and only CUDA's MoE kernels are modelled",
                       platform->name);
    if (profile && cp_name_equal(profile, "datasheet"))
        return CP_OK;
    if (!section)
        return load_shipped(gpu, fits, err);
    cp_status status = cp_moe_fits_read(section, fits, err);

    mark_borrowed(gpu, fits);
    return status == CP_OK ? lend_shipped(gpu, fits, err) : status;
}

const cp_moe_fit *cp_moe_fit_of(const cp_moe_fits *fits, cp_moe_kernel kernel)
{
    for (size_t i = 0; i < fits->count + fits->lent; i++)
        if (cp_moe_kernel_equal(fits->fits[i].kernel, kernel))
            return &fits->fits[i];
    return NULL;
}

cp_moe_fit cp_moe_nearest_fit(const cp_moe_fits *fits, cp_moe_kernel kernel)
{
    /* FlashInfer's trtllm kernels are TensorRT-LLM's own. */
    const int twin =
        kernel.backend == CP_MOE_TRTLLM_GEN ? CP_MOE_FLASHINFER_TRTLLM : kernel.backend;
    const cp_moe_kernel relatives[] = {
        kernel,
        {CP_MOE_VLLM, kernel.backend, kernel.dtype},
        {CP_MOE_SGLANG, kernel.backend, kernel.dtype},
        {CP_MOE_TRTLLM, kernel.backend, kernel.dtype},
        {CP_MOE_VLLM, twin, kernel.dtype},
        {CP_MOE_ANY, kernel.backend, CP_MOE_ANY},
        {CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY},
    };
    cp_moe_fit initial = {
        .kernel = {CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY}, .model = CP_MOE_MODEL, .borrowed = true};

    for (size_t i = 0; i < CP_COUNT(relatives); i++) {
        const cp_moe_fit *fit = cp_moe_fit_of(fits, relatives[i]);

        if (fit)
            return *fit;
    }
    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++)
        initial.values[i] = cp_moe_parameters[i].initial;
    return initial;
}

static bool is_outside(double value, cp_interval extent)
{
    return value < extent.min * (1 - SAME_GPU) || value > extent.max * (1 + SAME_GPU);
}

/* Returns the values of ep that were timed with tokens arriving as the layer's do. */
static cp_interval timed_ep(const cp_moe_fit *fit, const cp_moe_layer *layer)
{
    return layer->dispatched ? fit->dispatched_ep : (cp_interval){fit->min_ep, fit->max_ep};
}

static const char *caveat_of(const cp_moe_fit *fit, cp_moe_kernel kernel, const cp_moe_layer *layer,
                             const cp_moe_demand *demand)
{
    double expert = (double)layer->hidden * layer->intermediate;

    if (fit->kernel.backend == CP_MOE_ANY)
        return "no timings of this backend";
    if (fit->kernel.dtype == CP_MOE_ANY)
        return "timed only in other data types";
    if (fit->kernel.backend != kernel.backend)
        return "timed in this data type only as part of FlashInfer";
    if (fit->borrowed)
        return "timed on another GPU";
    if (layer->dispatched && fit->dispatched_ep.max == 0)
        return "timed only without a dispatch";
    if (fit->kernel.framework != kernel.framework)
        return "timed in another framework";
    if (fit->memory_bandwidth.max > 0 &&
        is_outside(demand->memory_bandwidth, fit->memory_bandwidth))
        return "timed on another GPU of this family";
    if (layer->redundant)
        return "a load balancer is assumed to know the load";
    if (layer->ungated)
        return "assumed to run ungated experts as it does gated ones";
    if (expert < fit->min_expert || expert > fit->max_expert)
        return "timed at other expert sizes";
    if (layer->tokens < fit->min_tokens || layer->tokens > fit->max_tokens)
        return "timed at other token counts";
    return is_outside(layer->ep, timed_ep(fit, layer)) ? "timed at other values of ep" : "";
}

cp_moe_prediction cp_moe_predict(const cp_moe_fits *fits, cp_moe_kernel kernel,
                                 const cp_moe_layer *layer, const cp_moe_demand *demand)
{
    cp_moe_fit fit = cp_moe_nearest_fit(fits, kernel);
    cp_moe_prediction made = {.timed = fit.kernel.dtype != CP_MOE_ANY &&
                                       fit.kernel.backend == kernel.backend && fit.rows > 0,
                              .caveat = caveat_of(&fit, kernel, layer, demand)};
    double us = cp_moe_time(demand, fit.values, &made.cost);
    double spread = fits->held_out_error.p90 > 0 ? fits->held_out_error.p90 : USUAL_SPREAD;

    if (*made.caveat) {
        bool near = made.timed && layer->ep <= FAR_EP * timed_ep(&fit, layer).max &&
                    !(layer->redundant && layer->skew > 0);

        made.basis = CP_BASIS_EXTRAPOLATED;
        spread = cp_max(spread, near ? USUAL_SPREAD : UNTIMED_SPREAD);
    }
    if (fit.borrowed || fit.rows == 0) {
        made.basis = CP_BASIS_DATASHEET;
        spread = cp_max(spread, DATASHEET_SPREAD);
    }
    made.low_us = us / (1 + spread);
    made.high_us = us * (1 + spread);
    return made;
}
