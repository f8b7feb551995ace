/* vLLM's rows follow vllm/model_executor/layers/fused_moe. SGLang's and TensorRT-LLM's are what
 * ai-dynamo/aiconfigurator ran, with vLLM's limits for the same kernels; they may offer more. */
#include "policy/moe/backends.h"

#include <stdio.h>

#define BIT(index) (1U << (unsigned)(index))
#define TRTLLM BIT(CP_MOE_TRTLLM)
#define VLLM BIT(CP_MOE_VLLM)
#define SGLANG BIT(CP_MOE_SGLANG)
#define BF16 BIT(CP_MOE_BF16)
#define FP8 BIT(CP_MOE_FP8)
#define BLOCK BIT(CP_MOE_FP8_BLOCK)
#define NVFP4 BIT(CP_MOE_NVFP4)
#define W4A16 BIT(CP_MOE_W4A16_MXFP4)
#define W4A8 BIT(CP_MOE_W4A8_MXFP4)
#define NEWEST 999
#define SCALE_BLOCK 128

typedef struct {
    int backend;
    unsigned frameworks, dtypes;
    int min_sm, max_sm;
} offer;

static const offer offers[] = {
    {CP_MOE_TRITON, VLLM | SGLANG, BF16, 70, NEWEST},
    {CP_MOE_TRITON, VLLM | SGLANG, FP8 | BLOCK, 89, NEWEST},
    {CP_MOE_TRITON, SGLANG, W4A16, 90, 90},
    {CP_MOE_TRITON_OAI, VLLM | TRTLLM, W4A16, 90, 90},
    {CP_MOE_FLASHINFER_CUTLASS, VLLM, BF16 | FP8 | BLOCK, 90, 90},
    {CP_MOE_FLASHINFER_CUTLASS, VLLM, BF16 | FP8 | NVFP4, 100, 109},
    {CP_MOE_FLASHINFER_CUTLASS, VLLM, BF16 | FP8 | NVFP4, 120, 129},
    {CP_MOE_FLASHINFER_TRTLLM, VLLM | SGLANG, BF16 | FP8 | BLOCK | NVFP4 | W4A16, 100, 109},
    {CP_MOE_FLASHINFER_TRTLLM, SGLANG, W4A8, 100, 109},
    {CP_MOE_FLASHINFER_CUTEDSL, VLLM | SGLANG, NVFP4, 100, 109},
    {CP_MOE_DEEPGEMM, VLLM, BLOCK, 90, 109},
    {CP_MOE_DEEPGEMM, TRTLLM, BLOCK, 100, 109},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, BF16, 80, NEWEST},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, FP8, 89, NEWEST},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, BLOCK, 90, 90},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, NVFP4, 100, NEWEST},
    {CP_MOE_TRTLLM_GEN, TRTLLM, W4A16 | W4A8, 100, 109},
};

/* Members of the kernel, and sm, may be CP_MOE_ANY. */
static bool exists(cp_moe_kernel kernel, int sm)
{
    for (const offer *at = offers; at < offers + CP_COUNT(offers); at++)
        if (at->backend == kernel.backend &&
            (kernel.framework == CP_MOE_ANY || (at->frameworks & BIT(kernel.framework))) &&
            (kernel.dtype == CP_MOE_ANY || (at->dtypes & BIT(kernel.dtype))) &&
            (sm == CP_MOE_ANY || (at->min_sm <= sm && sm <= at->max_sm)))
            return true;
    return false;
}

bool cp_moe_runs_on(int backend, int sm)
{
    return exists((cp_moe_kernel){CP_MOE_ANY, backend, CP_MOE_ANY}, sm);
}

bool cp_moe_offered(int framework, int backend)
{
    return exists((cp_moe_kernel){framework, backend, CP_MOE_ANY}, CP_MOE_ANY);
}

const char *cp_moe_obstacle(cp_moe_kernel kernel, int sm, const cp_moe_layer *layer)
{
    if (!cp_moe_offered(kernel.framework, kernel.backend))
        return "not in this framework";
    if (!cp_moe_runs_on(kernel.backend, sm))
        return "not for this GPU";
    if (!exists(kernel, CP_MOE_ANY))
        return "not for this data type";
    if (!exists(kernel, sm))
        return "not for this data type on this GPU";
    if (kernel.dtype == CP_MOE_FP8_BLOCK && kernel.framework != CP_MOE_SGLANG &&
        (layer->hidden % SCALE_BLOCK || layer->intermediate / layer->tp % SCALE_BLOCK))
        return "block scales need hidden and intermediate / tp to be multiples of 128";
    if (kernel.backend == CP_MOE_TRITON && kernel.framework == CP_MOE_VLLM && layer->experts > 992)
        return "takes at most 992 experts";
    if (kernel.backend == CP_MOE_FLASHINFER_TRTLLM && layer->experts > 2048)
        return "takes at most 2048 experts";
    return NULL;
}

cp_moe_setting cp_moe_setting_for(cp_moe_kernel kernel, bool refit)
{
    /* Each framework's spelling, where it is not ours. */
    static const char *const spellings[CP_MOE_BACKEND_COUNT][CP_MOE_FRAMEWORK_COUNT] = {
        [CP_MOE_TRITON_OAI] = {[CP_MOE_TRTLLM] = "TRITON", [CP_MOE_VLLM] = "triton"},
        [CP_MOE_DEEPGEMM] = {[CP_MOE_TRTLLM] = "DEEPGEMM", [CP_MOE_VLLM] = "deep_gemm"},
        [CP_MOE_TRTLLM_CUTLASS] = {[CP_MOE_TRTLLM] = "CUTLASS"},
        [CP_MOE_TRTLLM_GEN] = {[CP_MOE_TRTLLM] = "TRTLLM"},
    };
    static const char *const keys[CP_MOE_FRAMEWORK_COUNT][2] = {
        [CP_MOE_TRTLLM] = {"moe_config.backend:", "moe_config.backend:"},
        [CP_MOE_VLLM] = {"--moe-backend", "policy.generation.vllm_kwargs.moe_backend:"},
        [CP_MOE_SGLANG] = {"--moe-runner-backend", "moe_runner_backend:"},
    };
    const char *name = spellings[kernel.backend][kernel.framework];
    cp_moe_setting setting;

    (void)snprintf(setting.text, sizeof setting.text, "%s %s", keys[kernel.framework][refit],
                   name ? name : cp_moe_backends[kernel.backend]);
    return setting;
}
