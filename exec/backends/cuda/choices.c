#include "exec/backends/cuda/choices.h"

#include <string.h>

#include "exec/backends/gpu/runtime.h"

/* "default" takes the first that fits. */
static const struct {
    cp_choice choice;
    cp_gpu_kernel kernel;
} kernels[] = {
    {{.algorithm = "twoshot", .protocol = "simple"}, CP_GPU_TWOSHOT},
    {{.algorithm = "oneshot_pull", .protocol = "simple"}, CP_GPU_PULL},
    {{.algorithm = "oneshot", .protocol = "simple"}, CP_GPU_LAMPORT},
    {{.algorithm = "multimem", .protocol = "simple"}, CP_GPU_MULTIMEM},
    {{.algorithm = "ring", .protocol = "simple"}, CP_GPU_RING_SIMPLE},
    {{.algorithm = "ring", .protocol = "ll"}, CP_GPU_RING_LL},
    {{.algorithm = "ring", .protocol = "ll128"}, CP_GPU_RING_LL128},
};

size_t cp_cuda_choices(const cp_run_job *job, cp_collective collective,
                       cp_choice choices[CP_MAX_CHOICES])
{
    (void)job;
    if (collective != CP_ALLREDUCE)
        return 0;
    for (size_t i = 0; i < CP_COUNT(kernels); i++)
        choices[i] = kernels[i].choice;
    return CP_COUNT(kernels);
}

static bool fits(const char *asked, const char *name)
{
    return strcmp(asked, "default") == 0 || cp_name_equal(asked, name);
}

static const char *obstacle_to(const cp_case *call)
{
    if (call->collective != CP_ALLREDUCE)
        return "the cuda backend has only allreduce";
    if (call->element == CP_ELEMENT_INT32)
        return "the cuda backend sums only fp32, fp16 and bf16";
    if (call->hidden &&
        (cp_name_equal(call->choice.algorithm, "ring") || !fits(call->choice.protocol, "simple")))
        return "the ring cannot fuse RMSNorm, as no block of it sees a whole token";
    if (call->choice.symmetric || call->choice.table)
        return "symmetric windows and tables are for the nccl backend";
    return NULL;
}

bool cp_cuda_shape_of(const cp_case *call, cp_gpu_shape *shape, cp_outcome *outcome)
{
    const cp_choice *asked = &call->choice;
    const char *obstacle = obstacle_to(call);

    if (obstacle) {
        cp_gpu_refuse(outcome, "%s", obstacle);
        return false;
    }
    for (size_t i = 0; i < CP_COUNT(kernels); i++) {
        if (fits(asked->algorithm, kernels[i].choice.algorithm) &&
            fits(asked->protocol, kernels[i].choice.protocol)) {
            *shape = (cp_gpu_shape){.kernel = kernels[i].kernel,
                                    .element = call->element,
                                    .blocks = asked->channels,
                                    .count = call->bytes / cp_element_size(call->element),
                                    .hidden = (size_t)call->hidden};
            outcome->ran = kernels[i].choice;
            outcome->ran.channels = asked->channels;
            return true;
        }
    }
    cp_gpu_refuse(outcome,
                  "the cuda backend has no %s/%s; it has oneshot, oneshot_pull, twoshot and "
                  "multimem, and ring with ll, ll128 or simple",
                  asked->algorithm, asked->protocol);
    return false;
}
