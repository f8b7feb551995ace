#include "model/moe/layer.h"

#include <string.h>
#include <strings.h>

#include "base/units.h"

#define POWER_LAW "power_law_"

const char *const cp_moe_frameworks[] = {"trtllm", "vllm", "sglang"};
const char *const cp_moe_backends[] = {
    [CP_MOE_TRITON] = "triton",
    [CP_MOE_TRITON_OAI] = "triton_oai",
    [CP_MOE_FLASHINFER_CUTLASS] = "flashinfer_cutlass",
    [CP_MOE_FLASHINFER_TRTLLM] = "flashinfer_trtllm",
    [CP_MOE_FLASHINFER_CUTEDSL] = "flashinfer_cutedsl",
    [CP_MOE_DEEPGEMM] = "deepgemm",
    [CP_MOE_TRTLLM_CUTLASS] = "trtllm_cutlass",
    [CP_MOE_TRTLLM_GEN] = "trtllm_gen",
    [CP_MOE_DEEPGEMM_CONTIGUOUS] = "deepgemm_contiguous",
    [CP_MOE_DEEPGEMM_MASKED] = "deepgemm_masked",
    [CP_MOE_TRTLLM_CUTLASS_WIDEEP] = "trtllm_cutlass_wideep",
};
const char *const *const cp_moe_dtypes = &cp_dtype_names[CP_BF16];

static cp_status parse(const char *text, const char *what, const char *const *names, size_t count,
                       int *value, cp_error *err)
{
    size_t index = 0;

    if (cp_parse_name(text, what, names, count, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    *value = (int)index;
    return CP_OK;
}

cp_status cp_moe_parse_framework(const char *text, int *framework, cp_error *err)
{
    return parse(cp_name_equal(text, "tensorrt-llm") ? "trtllm" : text, "framework",
                 cp_moe_frameworks, CP_MOE_FRAMEWORK_COUNT, framework, err);
}

cp_status cp_moe_parse_backend(const char *text, int *backend, cp_error *err)
{
    return parse(text, "MoE backend", cp_moe_backends, CP_MOE_BACKEND_COUNT, backend, err);
}

cp_status cp_moe_parse_dtype(const char *text, int *dtype, cp_error *err)
{
    cp_dtype named = CP_BF16;

    /* fp16 is as wide as bf16, and runs as fast. */
    if (cp_dtype_named(text) != CP_FP16 &&
        cp_parse_dtype(text, CP_DTYPES_BETWEEN(CP_BF16, CP_W4A8_MXFP4), &named, err) != CP_OK)
        return CP_ERR_INPUT;
    *dtype = (int)named - CP_BF16;
    return CP_OK;
}

cp_moe_kernel cp_moe_kernel_at(int index)
{
    return (cp_moe_kernel){index / CP_MOE_DTYPE_COUNT / CP_MOE_BACKEND_COUNT,
                           index / CP_MOE_DTYPE_COUNT % CP_MOE_BACKEND_COUNT,
                           index % CP_MOE_DTYPE_COUNT};
}

bool cp_moe_kernel_covers(cp_moe_kernel pattern, cp_moe_kernel kernel)
{
    return (pattern.framework == CP_MOE_ANY || pattern.framework == kernel.framework) &&
           (pattern.backend == CP_MOE_ANY || pattern.backend == kernel.backend) &&
           (pattern.dtype == CP_MOE_ANY || pattern.dtype == kernel.dtype);
}

bool cp_moe_kernel_equal(cp_moe_kernel a, cp_moe_kernel b)
{
    return a.framework == b.framework && a.backend == b.backend && a.dtype == b.dtype;
}

double cp_moe_weight_bytes(int dtype)
{
    return cp_dtypes[CP_BF16 + dtype].bytes;
}

double cp_moe_activation_bytes(int dtype)
{
    return cp_dtypes[CP_BF16 + dtype].activation_bytes;
}

cp_status cp_moe_parse_distribution(const char *text, double *skew, cp_error *err)
{
    double exponent = 0;

    if (!cp_name_equal(text, "balanced") &&
        (strncasecmp(text, POWER_LAW, strlen(POWER_LAW)) != 0 ||
         cp_parse_number(text + strlen(POWER_LAW), &exponent, err) != CP_OK || exponent < 1.001 ||
         exponent > 4))
        return cp_fail(err, CP_ERR_INPUT,
                       "expected balanced, or power_law_ and an exponent from 1.001 to 4, such as "
                       "power_law_1.2; got '%.40s'",
                       text);
    *skew = exponent;
    return CP_OK;
}

int cp_moe_least_redundant(const cp_moe_layer *layer)
{
    return (layer->ep - layer->experts % layer->ep) % layer->ep;
}

cp_status cp_moe_check_layer(const cp_moe_layer *layer, cp_error *err)
{
    if (layer->topk > layer->experts)
        return cp_fail(err, CP_ERR_INPUT, "topk: expected at most the %d experts, got %d",
                       layer->experts, layer->topk);
    if ((layer->experts + layer->redundant) % layer->ep != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "ep: expected a divisor of the %d experts and %d redundant ones, got %d, "
                       "which would take %d redundant ones",
                       layer->experts, layer->redundant, layer->ep, cp_moe_least_redundant(layer));
    if (layer->experts + layer->redundant > CP_MOE_MAX_EXPERTS)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d experts with the redundant, got %d",
                       CP_MOE_MAX_EXPERTS, layer->experts + layer->redundant);
    if (layer->redundant > 0 && layer->ep == 1)
        return cp_fail(err, CP_ERR_INPUT, "redundant experts need an ep above 1");
    if (layer->intermediate % layer->tp != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "tp: expected a divisor of the intermediate size %d, got %d",
                       layer->intermediate, layer->tp);
    return CP_OK;
}

double cp_moe_resident_bytes(const cp_moe_layer *layer, int dtype)
{
    return (double)cp_moe_matrices(layer) * layer->hidden * layer->intermediate / layer->tp *
           cp_moe_local_experts(layer) * cp_moe_weight_bytes(dtype);
}
