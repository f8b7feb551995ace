/* The rows follow these sources, which were read and not run:
 * - vLLM: experts/ and oracle/ in vllm/model_executor/layers/fused_moe;
 * - SGLang: arg_groups/moe_hook.py and layers/moe/moe_runner in sglang/srt;
 * - TensorRT-LLM: moe_resolution.py and MOE_DEVELOPER_GUIDE.md (5a7012f8) in
 *   tensorrt_llm/_torch/moe/fused_moe. */
#include "policy/moe/backends.h"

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

/* A layer without expert parallelism holds the whole batch, as one does after an all-gather. The
 * low-latency kernels leave a padded buffer for each expert, and the others a list of tokens. */
#define WHOLE BIT(CP_EXCHANGE_ALLGATHER)
#define NORMAL (BIT(CP_EXCHANGE_DEEPEP_NORMAL) | BIT(CP_EXCHANGE_UCCL_NORMAL))
#define ONE_SIDED BIT(CP_EXCHANGE_NVLINK_ONE_SIDED)
#define BY_TOKEN                                                                                   \
    (NORMAL | ONE_SIDED | BIT(CP_EXCHANGE_NVLINK_TWO_SIDED) | BIT(CP_EXCHANGE_DEEPEP_V2) |         \
     BIT(CP_EXCHANGE_NCCL))
#define BY_EXPERT                                                                                  \
    (BIT(CP_EXCHANGE_DEEPEP_LOW_LATENCY) | BIT(CP_EXCHANGE_UCCL_LOW_LATENCY) |                     \
     BIT(CP_EXCHANGE_PPLX))
#define STANDARD (WHOLE | BY_TOKEN)
#define DISPATCHES (BY_TOKEN | BY_EXPERT)
#define EVERY (WHOLE | DISPATCHES)

const char *const cp_moe_checked_against[] = {[CP_MOE_TRTLLM] = "TensorRT-LLM 00458fc2",
                                              [CP_MOE_VLLM] = "vLLM 0.36.0",
                                              [CP_MOE_SGLANG] = "SGLang 1.0.1"};

typedef struct {
    int backend;
    unsigned frameworks, dtypes;
    int min_sm, max_sm;
    unsigned exchanges;
} offer;

static const offer offers[] = {
    {CP_MOE_TRITON, VLLM, BF16, 70, NEWEST, STANDARD},
    {CP_MOE_TRITON, VLLM, FP8 | BLOCK, 89, NEWEST, STANDARD},
    {CP_MOE_TRITON, SGLANG, BF16, 70, NEWEST, WHOLE},
    {CP_MOE_TRITON, SGLANG, FP8 | BLOCK, 89, NEWEST, WHOLE},
    {CP_MOE_TRITON, SGLANG, W4A16, 90, 90, WHOLE},
    {CP_MOE_TRITON_OAI, VLLM, W4A16, 90, 129, STANDARD},
    {CP_MOE_TRITON_OAI, TRTLLM, BF16 | FP8 | W4A16, 90, 90, WHOLE},
    {CP_MOE_FLASHINFER_CUTLASS, VLLM, BF16 | FP8 | BLOCK | W4A16, 90, 90, STANDARD},
    {CP_MOE_FLASHINFER_CUTLASS, VLLM, BF16 | FP8 | NVFP4 | W4A8, 100, 109, STANDARD},
    {CP_MOE_FLASHINFER_CUTLASS, VLLM, BF16 | FP8 | NVFP4 | W4A8, 120, 129, STANDARD},
    {CP_MOE_FLASHINFER_CUTLASS, SGLANG, BF16, 90, 90, WHOLE | ONE_SIDED},
    {CP_MOE_FLASHINFER_CUTLASS, SGLANG, BF16 | NVFP4, 100, 129, WHOLE | ONE_SIDED},
    {CP_MOE_FLASHINFER_TRTLLM, VLLM, BF16 | BLOCK, 100, 109, STANDARD & ~NORMAL},
    {CP_MOE_FLASHINFER_TRTLLM, VLLM, FP8, 100, 109, WHOLE},
    {CP_MOE_FLASHINFER_TRTLLM, VLLM, NVFP4 | W4A16 | W4A8, 100, 109, STANDARD},
    {CP_MOE_FLASHINFER_TRTLLM, SGLANG, BF16 | BLOCK | NVFP4, 100, 109, WHOLE | ONE_SIDED},
    {CP_MOE_FLASHINFER_TRTLLM, SGLANG, FP8 | W4A16 | W4A8, 100, 109, WHOLE},
    {CP_MOE_FLASHINFER_CUTEDSL, VLLM, NVFP4, 100, 109, EVERY},
    {CP_MOE_FLASHINFER_CUTEDSL, SGLANG, NVFP4, 100, 109, WHOLE | ONE_SIDED | BY_EXPERT},
    {CP_MOE_DEEPGEMM, VLLM | SGLANG, BLOCK, 90, 109, WHOLE},
    {CP_MOE_DEEPGEMM, VLLM, BLOCK, 120, 129, WHOLE},
    {CP_MOE_DEEPGEMM, TRTLLM, BLOCK, 100, 103, EVERY},
    {CP_MOE_DEEPGEMM_CONTIGUOUS, VLLM | SGLANG, BLOCK, 90, 109, BY_TOKEN},
    {CP_MOE_DEEPGEMM_CONTIGUOUS, VLLM, BLOCK, 120, 129, BY_TOKEN},
    {CP_MOE_DEEPGEMM_MASKED, VLLM | SGLANG, BLOCK, 90, 109, BY_EXPERT},
    /* CUTLASS after a dispatch goes by the name under which it was timed, in the types that were.
     */
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, BF16, 80, NEWEST, EVERY},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, FP8, 89, NEWEST, EVERY},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, BLOCK, 90, 90, WHOLE},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, BLOCK, 120, 120, EVERY},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, NVFP4, 100, NEWEST, WHOLE},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, W4A16, 90, 90, EVERY},
    {CP_MOE_TRTLLM_CUTLASS, TRTLLM, W4A8, 100, 103, EVERY},
    {CP_MOE_TRTLLM_CUTLASS_WIDEEP, TRTLLM, BLOCK, 90, 90, DISPATCHES},
    {CP_MOE_TRTLLM_CUTLASS_WIDEEP, TRTLLM, NVFP4, 100, NEWEST, DISPATCHES},
    {CP_MOE_TRTLLM_GEN, TRTLLM, BF16 | BLOCK | NVFP4 | W4A16 | W4A8, 100, 103, EVERY},
};

/* Returns the exchanges that a kernel can follow, which are none if it does not exist. Its members,
 * and sm, may be CP_MOE_ANY. */
static unsigned exchanges_of(cp_moe_kernel kernel, int sm)
{
    unsigned found = 0;

    for (const offer *at = offers; at < offers + CP_COUNT(offers); at++)
        if (at->backend == kernel.backend &&
            (kernel.framework == CP_MOE_ANY || (at->frameworks & BIT(kernel.framework))) &&
            (kernel.dtype == CP_MOE_ANY || (at->dtypes & BIT(kernel.dtype))) &&
            (sm == CP_MOE_ANY || (at->min_sm <= sm && sm <= at->max_sm)))
            found |= at->exchanges;
    return found;
}

bool cp_moe_runs_on(int backend, int sm)
{
    return exchanges_of((cp_moe_kernel){CP_MOE_ANY, backend, CP_MOE_ANY}, sm);
}

bool cp_moe_offered(int framework, int backend, int ep)
{
    return exchanges_of((cp_moe_kernel){framework, backend, CP_MOE_ANY}, CP_MOE_ANY) &
           (ep > 1 ? EVERY : WHOLE);
}

bool cp_moe_follows(cp_moe_kernel kernel, int sm, const cp_moe_layer *layer,
                    cp_exchange_backend exchange)
{
    unsigned open = exchanges_of(kernel, sm);

    if (layer->ungated && kernel.framework != CP_MOE_TRTLLM)
        open &= ~BY_EXPERT;
    return open & BIT(exchange);
}

static const char *limit_of(cp_moe_kernel kernel, const cp_moe_layer *layer)
{
    int inner = layer->intermediate / layer->tp, experts = layer->experts + layer->redundant;
    bool in_vllm = kernel.framework == CP_MOE_VLLM;

    if (kernel.dtype == CP_MOE_FP8_BLOCK && kernel.framework != CP_MOE_SGLANG &&
        (layer->hidden % SCALE_BLOCK || inner % SCALE_BLOCK))
        return "block scales need hidden and intermediate / tp to be multiples of 128";
    if (kernel.backend == CP_MOE_TRTLLM_GEN && kernel.dtype == CP_MOE_BF16 && inner % SCALE_BLOCK)
        return "needs intermediate / tp to be a multiple of 128 in bf16";
    if (kernel.backend == CP_MOE_TRITON && in_vllm && experts > 992)
        return "takes at most 992 experts";
    if (kernel.backend == CP_MOE_FLASHINFER_TRTLLM && experts > 2048)
        return "takes at most 2048 experts";
    if (kernel.backend == CP_MOE_FLASHINFER_TRTLLM && in_vllm && layer->redundant &&
        (BIT(kernel.dtype) & (BF16 | FP8)))
        return "takes no load balancer in this data type";
    if (kernel.backend == CP_MOE_TRITON_OAI && !in_vllm && layer->redundant)
        return "takes no load balancer";
    if (kernel.backend == CP_MOE_FLASHINFER_CUTLASS && !in_vllm && layer->tp > 1 && layer->ep > 1)
        return "takes tp or ep, but not both";
    if (layer->ungated &&
        (kernel.backend == CP_MOE_TRITON_OAI || kernel.backend == CP_MOE_DEEPGEMM_MASKED))
        return "takes only gated experts";
    return NULL;
}

const char *cp_moe_obstacle(cp_moe_kernel kernel, int sm, const cp_moe_layer *layer)
{
    if (!cp_moe_offered(kernel.framework, kernel.backend, 2))
        return "not in this framework";
    if (!cp_moe_runs_on(kernel.backend, sm))
        return "not for this GPU";
    if (!exchanges_of(kernel, CP_MOE_ANY))
        return "not for this data type";
    if (!exchanges_of(kernel, sm))
        return "not for this data type on this GPU";
    if (!cp_moe_offered(kernel.framework, kernel.backend, layer->ep))
        return "runs only after a dispatch, which needs an ep above 1";
    return limit_of(kernel, layer);
}

int cp_moe_selected_as(int backend)
{
    if (backend == CP_MOE_TRTLLM_CUTLASS_WIDEEP)
        return CP_MOE_TRTLLM_CUTLASS; /* WIDEEP can no longer be selected */
    return cp_moe_needs_dispatch(backend) ? CP_MOE_DEEPGEMM : backend;
}

/* Returns the framework's name for a backend. */
static const char *spelling_of(cp_moe_kernel kernel)
{
    static const struct {
        int backend;
        unsigned frameworks, dtypes; /* no types: all */
        const char *name;
    } spellings[] = {
        {CP_MOE_TRITON_OAI, TRTLLM, 0, "TRITON"},
        {CP_MOE_TRITON_OAI, VLLM, 0, "triton"},
        {CP_MOE_DEEPGEMM, TRTLLM, 0, "DEEPGEMM"},
        {CP_MOE_DEEPGEMM, VLLM | SGLANG, 0, "deep_gemm"},
        {CP_MOE_TRTLLM_CUTLASS, TRTLLM, 0, "CUTLASS"},
        {CP_MOE_TRTLLM_GEN, TRTLLM, 0, "TRTLLM"},
        {CP_MOE_FLASHINFER_CUTLASS, VLLM, W4A8, "flashinfer_cutlass_afp8"},
        {CP_MOE_FLASHINFER_TRTLLM, VLLM, W4A8, "flashinfer_trtllm_afp8"},
        {CP_MOE_FLASHINFER_TRTLLM, SGLANG, W4A16 | W4A8, "flashinfer_mxfp4"},
    };
    int backend = cp_moe_selected_as(kernel.backend);

    for (size_t i = 0; i < CP_COUNT(spellings); i++)
        if (spellings[i].backend == backend && (spellings[i].frameworks & BIT(kernel.framework)) &&
            (!spellings[i].dtypes || (spellings[i].dtypes & BIT(kernel.dtype))))
            return spellings[i].name;
    return cp_moe_backends[backend];
}

cp_phrase cp_moe_setting_for(cp_moe_kernel kernel, bool refit)
{
    static const char *const keys[CP_MOE_FRAMEWORK_COUNT][2] = {
        [CP_MOE_TRTLLM] = {"moe_config.backend:", "moe_config.backend:"},
        [CP_MOE_VLLM] = {"--moe-backend", "policy.generation.vllm_kwargs.moe_backend:"},
        [CP_MOE_SGLANG] = {"--moe-runner-backend", "moe_runner_backend:"},
    };
    /* Left alone, SGLang's flashinfer_mxfp4 narrows the activations to 8 bits. */
    bool wide = kernel.framework == CP_MOE_SGLANG && kernel.backend == CP_MOE_FLASHINFER_TRTLLM &&
                kernel.dtype == CP_MOE_W4A16_MXFP4;
    const char *precision =
        refit ? ", flashinfer_mxfp4_moe_precision: bf16" : " --flashinfer-mxfp4-moe-precision bf16";

    return cp_phrase_of("%s %s%s", keys[kernel.framework][refit], spelling_of(kernel),
                        wide ? precision : "");
}

cp_phrase cp_moe_balancer_setting(int framework, const cp_moe_layer *layer)
{
    if (layer->redundant == 0)
        return (cp_phrase){""};
    if (framework == CP_MOE_VLLM)
        return cp_phrase_of("--enable-eplb --eplb-config '{\"num_redundant_experts\": %d}'",
                            layer->redundant);
    if (framework == CP_MOE_SGLANG)
        return cp_phrase_of("--enable-eplb --ep-num-redundant-experts %d", layer->redundant);
    return cp_phrase_of("moe_config.load_balancer: {num_slots: %d, layer_updates_per_iter: 1}",
                        layer->experts + layer->redundant);
}
