/* One mixture-of-experts layer at work, and the kernel that runs it. */
#ifndef COLLPLAN_MODEL_MOE_LAYER_H
#define COLLPLAN_MODEL_MOE_LAYER_H

#include "base/dtype.h"
#include "hwdb/platform.h"

#define CP_MOE_MAX_TOKENS (1 << 24)
#define CP_MOE_MAX_WIDTH (1 << 20)
#define CP_MOE_MAX_EXPERTS 4096
#define CP_MOE_ANY (-1) /* in a pattern, it matches every value */

typedef enum {
    CP_MOE_TRTLLM,
    CP_MOE_VLLM,
    CP_MOE_SGLANG,
    CP_MOE_FRAMEWORK_COUNT
} cp_moe_framework;

typedef enum {
    CP_MOE_TRITON,
    CP_MOE_TRITON_OAI,
    CP_MOE_FLASHINFER_CUTLASS,
    CP_MOE_FLASHINFER_TRTLLM,
    CP_MOE_FLASHINFER_CUTEDSL,
    CP_MOE_DEEPGEMM,
    CP_MOE_TRTLLM_CUTLASS,
    CP_MOE_TRTLLM_GEN,
    /* These run only after a dispatch. */
    CP_MOE_DEEPGEMM_CONTIGUOUS,
    CP_MOE_DEEPGEMM_MASKED,
    CP_MOE_TRTLLM_CUTLASS_WIDEEP,
    CP_MOE_BACKEND_COUNT
} cp_moe_backend;

static inline bool cp_moe_needs_dispatch(int backend)
{
    return backend >= CP_MOE_DEEPGEMM_CONTIGUOUS;
}

/* The types of base/dtype.h that experts are stored in, counted from bf16. */
typedef enum {
    CP_MOE_BF16,
    CP_MOE_FP8 = CP_FP8 - CP_BF16,
    CP_MOE_FP8_BLOCK = CP_FP8_BLOCK - CP_BF16,
    CP_MOE_NVFP4 = CP_NVFP4 - CP_BF16,
    CP_MOE_W4A16_MXFP4 = CP_W4A16_MXFP4 - CP_BF16,
    CP_MOE_W4A8_MXFP4 = CP_W4A8_MXFP4 - CP_BF16,
    CP_MOE_DTYPE_COUNT
} cp_moe_dtype;

/* Each member is a value of the matching enum above, or CP_MOE_ANY in a pattern. */
typedef struct {
    int framework, backend, dtype;
} cp_moe_kernel;

extern const char *const cp_moe_frameworks[CP_MOE_FRAMEWORK_COUNT];
extern const char *const cp_moe_backends[CP_MOE_BACKEND_COUNT];
extern const char *const *const cp_moe_dtypes;

cp_status cp_moe_parse_framework(const char *text, int *framework, cp_error *err);
cp_status cp_moe_parse_backend(const char *text, int *backend, cp_error *err);
cp_status cp_moe_parse_dtype(const char *text, int *dtype, cp_error *err);

/* cp_moe_kernel_at() walks every combination of the three, whether or not such a kernel exists. */
#define CP_MOE_KERNEL_COUNT (CP_MOE_FRAMEWORK_COUNT * CP_MOE_BACKEND_COUNT * CP_MOE_DTYPE_COUNT)
cp_moe_kernel cp_moe_kernel_at(int index);

/* Tells whether kernel matches pattern, whose members may be CP_MOE_ANY. */
bool cp_moe_kernel_covers(cp_moe_kernel pattern, cp_moe_kernel kernel);

bool cp_moe_kernel_equal(cp_moe_kernel a, cp_moe_kernel b);

/* These give the bytes of one weight, with its share of the scales, and of one activation. */
double cp_moe_weight_bytes(int dtype);
double cp_moe_activation_bytes(int dtype);

/* Counts are before sharding: a GPU holds (experts + redundant) / ep experts of width
 * intermediate / tp. An expert's matrices are hidden by intermediate: gate, up and down. */
typedef struct {
    int tokens, hidden, intermediate, experts, topk, tp, ep;
    double skew;   /* the exponent of the experts' popularity, above 1; 0: balanced */
    int redundant; /* extra copies of experts, which a load balancer chooses and places */
    bool ungated;  /* an expert has no gate, and so two matrices */
    /* A dispatch brings each GPU only the tokens of its own experts. Without one, as after an
     * all-gather, each holds the whole batch. */
    bool dispatched;
} cp_moe_layer;

static inline int cp_moe_matrices(const cp_moe_layer *layer)
{
    return layer->ungated ? 2 : 3;
}

/* Returns how many experts one GPU holds, copies included. */
static inline int cp_moe_local_experts(const cp_moe_layer *layer)
{
    return (layer->experts + layer->redundant) / layer->ep;
}

/* Returns the fewest redundant experts that give every GPU the same count. */
int cp_moe_least_redundant(const cp_moe_layer *layer);

/* Reads "balanced", or a name such as "power_law_1.2". */
cp_status cp_moe_parse_distribution(const char *text, double *skew, cp_error *err);

/* Fails if the counts contradict each other. */
cp_status cp_moe_check_layer(const cp_moe_layer *layer, cp_error *err);

/* Returns the bytes that one layer's experts take on one GPU. */
double cp_moe_resident_bytes(const cp_moe_layer *layer, int dtype);

#endif
