/* Checks every kernel against sums in float64. The same program runs on GPUs and on the CPU shim.
 *
 *     check_kernels [RANKS [KERNEL]]
 *
 * It exits with 77 if there is no GPU. It needs nothing but nvcc: see docs/reference/gpu.md. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "exec/backends/cuda/workspace.h"

#define SKIPPED 77
#define LAUNCHES 3 /* queued back to back, each with data of its own */
#define GUARD 32   /* bytes on either side of a buffer, which must keep their value */
#define GUARD_BYTE 0x5a
#define EPSILON 1e-5F
#define PATIENCE_US 20e6

static const char *const kernel_names[] = {"pull",    "lamport",    "twoshot",    "multimem",
                                           "ring_ll", "ring_ll128", "ring_simple"};
static const char *const element_names[] = {"fp32", "fp16", "bf16", "int32"};
static const int fraction_bits[CP_ELEMENT_COUNT] = {23, 10, 7};

static cp_error error;
static char doing[128];

static void insist(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "FAILED %s: %s\n", doing, what);
        _Exit(1);
    }
}

#define OK(status) insist((status) == CP_OK, error.message)
#define CUDA(function, ...) OK(CP_CUDA(&error, function, __VA_ARGS__))

/* Numbers. */

static double decode(cp_element element, uint32_t bits)
{
    int width = 8 * (int)cp_element_size(element), point = fraction_bits[element];
    int top = (1 << (width - 1 - point)) - 1, exponent = (int)(bits >> point) & top;
    double fraction = ldexp(bits & ((1U << point) - 1), -point);
    double size = exponent ? ldexp(1 + fraction, exponent - top / 2) : ldexp(fraction, 1 - top / 2);

    if (exponent == top)
        return NAN;
    return bits >> (width - 1) ? -size : size;
}

/* Of either sign and between 1/8 and 2, as a function of its place. If odd ones are wanted, every
 * seventh is negative zero, and the first two have all bits set, as an empty Lamport slot does. */
static uint32_t sample(cp_element element, unsigned seed, size_t index, bool odd_ones)
{
    uint64_t hash = (index + ((uint64_t)seed << 40) + 1) * 0x9e3779b97f4a7c15U;
    int width = 8 * (int)cp_element_size(element);

    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9U;
    hash ^= hash >> 29;
    if (element == CP_ELEMENT_INT32)
        return (uint32_t)hash;
    if (odd_ones && index < 2)
        return 0xffffffffU >> (32 - width);
    if (odd_ones && index % 7 == 6)
        return 1U << (width - 1);

    int point = fraction_bits[element];
    uint32_t exponent = (1U << (width - 2 - point)) - 1 - (uint32_t)(hash >> 40 & 3);

    return (uint32_t)(hash >> 63) << (width - 1) | exponent << point |
           ((uint32_t)hash & ((1U << point) - 1));
}

static double value_of(cp_element element, unsigned seed, size_t index, bool odd_ones)
{
    return decode(element, sample(element, seed, index, odd_ones));
}

/* Half the gap between 1 and the next number. */
static double rounding(cp_element element)
{
    return ldexp(1, -fraction_bits[element] - 1);
}

/* Buffers. */

typedef struct {
    char *block, *at; /* on the device */
    char *host;       /* a copy of block */
    size_t bytes, skip, size;
} buffer;

static buffer make_buffer(cp_element element, size_t count, size_t misalignment, unsigned seed,
                          bool odd_ones)
{
    buffer made = {.size = cp_element_size(element), .skip = GUARD + misalignment};

    made.bytes = made.skip + count * made.size + GUARD;
    made.host = malloc(made.bytes);
    insist(made.host, "out of memory");
    memset(made.host, GUARD_BYTE, made.bytes);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = sample(element, seed, i, odd_ones);

        memcpy(made.host + made.skip + i * made.size, &bits, made.size);
    }
    CUDA(cudaMalloc, (void **)&made.block, made.bytes);
    CUDA(cudaMemcpy, made.block, made.host, made.bytes, cudaMemcpyDefault);
    insist(cudaDeviceSynchronize() == cudaSuccess, "cudaDeviceSynchronize");
    made.at = made.block + made.skip;
    return made;
}

static void fetch(const buffer *b)
{
    CUDA(cudaMemcpy, b->host, b->block, b->bytes, cudaMemcpyDefault);
    for (size_t i = 1; i <= GUARD; i++)
        insist(b->host[b->skip - i] == GUARD_BYTE && b->host[b->bytes - i] == GUARD_BYTE,
               "wrote outside a buffer");
}

static uint32_t bits_at(const buffer *b, size_t index)
{
    uint32_t bits = 0;

    memcpy(&bits, b->host + b->skip + index * b->size, b->size);
    return bits;
}

static void free_buffer(const buffer *b)
{
    if (b->block)
        CUDA(cudaFree, b->block);
    free(b->host);
}

/* All-reduce. */

typedef struct {
    cp_gpu_shape shape;
    size_t misalignment;
    bool in_place, graph;
} trial;

typedef struct {
    buffer input, output, residual, weight;
} operands;

enum {
    RESIDUAL_SEED = 1000,
    WEIGHT_SEED
};

static unsigned seed_of(int launch, int rank)
{
    return (unsigned)(launch * CP_GPU_MAX_RANKS + rank);
}

static bool has_odd_ones(const cp_gpu_shape *shape)
{
    return shape->hidden == 0 && shape->count > 2;
}

static operands make_operands(const trial *t, int launch, int rank)
{
    const cp_gpu_shape *s = &t->shape;
    operands made = {.input = make_buffer(s->element, s->count, t->misalignment,
                                          seed_of(launch, rank), has_odd_ones(s))};

    if (!t->in_place)
        made.output = make_buffer(s->element, s->count, 2 * t->misalignment, 99, false);
    if (s->hidden) {
        made.residual = make_buffer(s->element, s->count, 0, RESIDUAL_SEED, false);
        made.weight = make_buffer(s->element, s->hidden, t->misalignment, WEIGHT_SEED, false);
    }
    return made;
}

/* A graph is replayed twice, which the trial's buffers must allow. */
static void queue_launches(const trial *t, cp_gpu_call call, const operands *all,
                           cudaStream_t stream, cudaGraphExec_t *replay)
{
    cudaGraph_t graph = NULL;

    if (replay)
        CUDA(cudaStreamBeginCapture, stream, cudaStreamCaptureModeThreadLocal);
    for (const operands *o = all; o < all + LAUNCHES; o++) {
        call.input = o->input.at;
        call.output = t->in_place ? o->input.at : o->output.at;
        call.residual = call.residual_out = o->residual.at;
        call.weight = o->weight.at;
        call.epsilon = EPSILON;
        CUDA(cp_gpu_allreduce, &call, stream);
    }
    if (replay) {
        CUDA(cudaStreamEndCapture, stream, &graph);
        CUDA(cudaGraphInstantiate, replay, graph, 0);
        CUDA(cudaGraphUpload, *replay, stream);
        CUDA(cudaGraphDestroy, graph);
    }
}

static void check_sums(const cp_gpu_shape *s, int launch, const buffer *sums)
{
    bool ring = s->kernel >= CP_GPU_RING_LL;
    /* How the switch rounds, and whether it keeps the sign of zero, is its own affair. */
    bool switched = s->kernel == CP_GPU_MULTIMEM;
    int roundings = (ring ? s->ranks - 1 : 1) + switched + (s->hidden != 0);
    double tolerance = roundings * rounding(s->element) + s->ranks * rounding(CP_ELEMENT_FP32);

    for (size_t i = 0; i < s->count; i++) {
        double want = s->hidden ? value_of(s->element, RESIDUAL_SEED, i, false) : -0.0;
        double size = fabs(want), got = decode(s->element, bits_at(sums, i));

        for (int rank = 0; rank < s->ranks; rank++) {
            double term = value_of(s->element, seed_of(launch, rank), i, has_odd_ones(s));

            want += term;
            size += fabs(term);
        }
        insist(isnan(want) ? isnan(got) : fabs(got - want) <= tolerance * size, "a wrong sum");
        insist(size != 0 || switched || signbit(got), "negative zero lost its sign");
    }
}

/* From the sums that the kernel stored, which check_sums() has passed. */
static void check_norm(const cp_gpu_shape *s, const buffer *sums, const buffer *output)
{
    const double least = ldexp(1, -25); /* half of fp16's smallest step */

    for (size_t start = 0; start < s->count; start += s->hidden) {
        double squares = 0;

        for (size_t i = 0; i < s->hidden; i++)
            squares += pow(decode(s->element, bits_at(sums, start + i)), 2);
        for (size_t i = 0; i < s->hidden; i++) {
            double want = decode(s->element, bits_at(sums, start + i)) *
                          value_of(s->element, WEIGHT_SEED, i, false) /
                          sqrt(squares / (double)s->hidden + EPSILON);
            double got = decode(s->element, bits_at(output, start + i));

            insist(fabs(got - want) <= fabs(want) * (rounding(s->element) + 2e-6) + least,
                   "a wrong norm");
        }
    }
}

static void check_launch(const trial *t, int launch, const operands *mine, const operands *first)
{
    const buffer *output = t->in_place ? &mine->input : &mine->output;

    fetch(output);
    if (t->shape.hidden)
        fetch(&mine->residual);
    if (mine != first) {
        insist(memcmp(output->host, (t->in_place ? first->input : first->output).host,
                      output->bytes) == 0,
               "ranks got different bits");
    } else if (t->shape.hidden) {
        check_sums(&t->shape, launch, &mine->residual);
        check_norm(&t->shape, &mine->residual, output);
    } else {
        check_sums(&t->shape, launch, output);
    }
}

/* For a loop over the ranks: selects this one's device, unless it is past the last. */
static bool enter(const cp_gpu_group *group, int rank)
{
    if (rank < group->ranks)
        CUDA(cudaSetDevice, cp_gpu_group_device(group, rank));
    return rank < group->ranks;
}

static void run_trial(const cp_gpu_group *group, const cudaStream_t *streams, trial t)
{
    cp_gpu_workspace workspace;
    operands all[CP_GPU_MAX_RANKS][LAUNCHES] = {0};
    cudaGraphExec_t replays[CP_GPU_MAX_RANKS] = {0};

    (void)snprintf(doing, sizeof doing, "%s, %d ranks, %zu of %s, hidden %zu",
                   kernel_names[t.shape.kernel], group->ranks, t.shape.count,
                   element_names[t.shape.element], t.shape.hidden);
    OK(cp_gpu_workspace_create(&workspace, group, t.shape, &error));
    t.shape = workspace.call.shape;
    for (int rank = 0; enter(group, rank); rank++) {
        for (int launch = 0; launch < LAUNCHES; launch++)
            all[rank][launch] = make_operands(&t, launch, rank);
    }
    for (int rank = 0; enter(group, rank); rank++) {
        workspace.call.rank = rank;
        queue_launches(&t, workspace.call, all[rank], streams[rank],
                       t.graph ? &replays[rank] : NULL);
    }
    for (int replay = 0; t.graph && replay < 2; replay++) {
        for (int rank = 0; enter(group, rank); rank++)
            CUDA(cudaGraphLaunch, replays[rank], streams[rank]);
    }
    for (int rank = 0; enter(group, rank); rank++)
        CUDA(cudaStreamSynchronize, streams[rank]);
    OK(cp_gpu_group_check(group, &error));
    for (int rank = 0; enter(group, rank); rank++) {
        for (int launch = 0; launch < LAUNCHES; launch++)
            check_launch(&t, launch, &all[rank][launch], &all[0][launch]);
    }
    for (int rank = 0; enter(group, rank); rank++) {
        for (const operands *o = all[rank]; o < all[rank] + LAUNCHES; o++) {
            free_buffer(&o->input), free_buffer(&o->output);
            free_buffer(&o->residual), free_buffer(&o->weight);
        }
        if (t.graph)
            CUDA(cudaGraphExecDestroy, replays[rank]);
    }
    cp_gpu_workspace_destroy(&workspace);
}

/* What a block moves with one instruction: far less on the shim than on a GPU. */
static size_t block_bytes(void)
{
    cp_gpu_shape one = {.kernel = CP_GPU_PULL, .count = 1};

    return cp_gpu_workspace_bytes(&one) - CP_GPU_CONTROL_BYTES;
}

static trial trial_of(cp_gpu_kernel kernel, int turn, size_t bytes, int blocks)
{
    cp_element element = (cp_element)(turn % 3);

    return (trial){.shape = {.kernel = kernel,
                             .element = element,
                             .blocks = blocks,
                             .count = bytes / cp_element_size(element) | 1}};
}

/* Types take turns, so that over 2, 4 and 8 ranks each meets every kind of trial. */
static void try_kernel(const cp_gpu_group *group, const cudaStream_t *streams, cp_gpu_kernel kernel)
{
    int turn = group->ranks / 2 + (int)kernel;
    size_t ranks = (size_t)group->ranks;
    /* Two rounds and a bit of the ring's longest slices, or that many turns of two-shot's rows. */
    size_t rows = 2 * ranks *
                  (kernel == CP_GPU_RING_SIMPLE  ? 4
                   : kernel == CP_GPU_RING_LL128 ? 2
                                                 : 1);
    trial large = trial_of(kernel, turn, (rows + 1) * block_bytes() + 20, 2);
    trial tiny = trial_of(kernel, turn + 1, group->ranks == 4 ? 0 : 44, 0);
    trial odd = trial_of(kernel, turn + 2, block_bytes() + 36, 1);

    tiny.graph = group->ranks <= 4;
    tiny.misalignment = 1;
    odd.misalignment = cp_element_size(odd.shape.element);
    odd.in_place = true;
    if (kernel < CP_GPU_RING_LL) {
        odd.shape.hidden = odd.shape.count;
        odd.shape.count *= 3;
    }
    run_trial(group, streams, large);
    run_trial(group, streams, tiny);
    run_trial(group, streams, odd);
}

/* Rank 1 never launches. Rank 0 must end by itself, and say whom it waited for. */
static void lose_a_rank(const cp_gpu_group *group, cudaStream_t stream, cp_gpu_kernel kernel)
{
    cp_gpu_workspace workspace;
    trial t = trial_of(kernel, 0, 4 * block_bytes(), 1);

    (void)snprintf(doing, sizeof doing, "%s with a lost rank", kernel_names[kernel]);
    OK(cp_gpu_workspace_create(&workspace, group, t.shape, &error));
    CUDA(cudaSetDevice, 0);

    buffer data = make_buffer(t.shape.element, t.shape.count, 0, 0, false);

    workspace.call.input = workspace.call.output = data.at;
    workspace.call.timeout_ns = 0;
    CUDA(cp_gpu_allreduce, &workspace.call, stream);
    CUDA(cudaStreamSynchronize, stream);
    insist(*group->status == CP_GPU_LOST_RANK + 1, "the kernel did not report rank 1");
    *group->status = CP_GPU_RUNNING;
    free_buffer(&data);
    cp_gpu_workspace_destroy(&workspace);
}

static void check_allreduces(int ranks, const char *only)
{
    cp_gpu_group group;
    cudaStream_t streams[CP_GPU_MAX_RANKS] = {0};

    const cp_run_job job = {.timeout_us = PATIENCE_US};

    OK(cp_gpu_group_open(&group, ranks, &job, &error));
    for (int rank = 0; enter(&group, rank); rank++)
        CUDA(cudaStreamCreateWithFlags, &streams[rank], cudaStreamNonBlocking);
    for (cp_gpu_kernel kernel = 0; kernel < CP_GPU_KERNEL_COUNT; kernel++) {
        const char *obstacle = cp_gpu_group_obstacle(&group, kernel);

        if (only && strncmp(only, kernel_names[kernel], strlen(only)) != 0)
            continue;
        if (!obstacle)
            try_kernel(&group, streams, kernel);
        if (!obstacle && ranks == 2 && !only)
            lose_a_rank(&group, streams[0], kernel);
        printf("%s, %d ranks on %d devices: %s%s\n", kernel_names[kernel], ranks, group.devices,
               obstacle ? "skipped: " : "ok", obstacle ? obstacle : "");
    }
    for (int rank = 0; enter(&group, rank); rank++)
        CUDA(cudaStreamDestroy, streams[rank]);
    cp_gpu_group_close(&group);
}

/* The local steps. */

static void check_step(cudaStream_t stream, cp_element element, size_t count, size_t first,
                       size_t second)
{
    buffer a = make_buffer(element, count, first, 1, true);
    buffer b = make_buffer(element, count, second, 2, true);
    buffer copy = make_buffer(element, count, second, 3, false);

    (void)snprintf(doing, sizeof doing, "steps, %zu of %s at offsets %zu and %zu", count,
                   element_names[element], first, second);
    CUDA(cp_gpu_copy, copy.at, a.at, count * a.size, stream);
    CUDA(cp_gpu_reduce, element, a.at, a.at, b.at, count, stream);
    CUDA(cudaStreamSynchronize, stream);
    fetch(&a), fetch(&copy);
    for (size_t i = 0; i < count; i++) {
        uint32_t x = sample(element, 1, i, true), y = sample(element, 2, i, true);

        insist(bits_at(&copy, i) == x, "a wrong copy");
        if (element == CP_ELEMENT_INT32) {
            insist(bits_at(&a, i) == x + y, "a wrong sum");
            continue;
        }
        double want = decode(element, x) + decode(element, y),
               got = decode(element, bits_at(&a, i));

        insist(isnan(want) ? isnan(got)
                           : fabs(got - want) <= fabs(want) * rounding(element) &&
                                 !signbit(got) == !signbit(want),
               "a wrong sum");
    }
    free_buffer(&a), free_buffer(&b), free_buffer(&copy);
}

static void check_steps(void)
{
    static const size_t offsets[][2] = {{0, 0}, {4, 4}, {12, 0}, {2, 6}, {1, 3}};
    cudaStream_t stream = NULL;

    CUDA(cudaSetDevice, 0);
    CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
    for (cp_element element = 0; element < CP_ELEMENT_COUNT; element++) {
        check_step(stream, element, 0, 0, 0);
        check_step(stream, element, 1, 4, 8);
        for (size_t i = 0; i < CP_COUNT(offsets); i++)
            check_step(stream, element, block_bytes() + 3, offsets[i][0], offsets[i][1]);
    }
    CUDA(cudaStreamDestroy, stream);
    puts("reduce and copy: ok");
}

int main(int argc, char **argv)
{
    cp_setup setup = {0};

    /* cp_gpu_group_open() does this too, but here it is not the first use of CUDA. */
    (void)setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 1);
    if (cp_gpu_describe(0, &setup, &error) != CP_OK) {
        printf("skipped: %s\n", error.message);
        return SKIPPED;
    }
    printf("%d x %s, sm_%d\n", setup.devices, setup.device, setup.sm);
    if (argc > 1) {
        check_allreduces((int)strtol(argv[1], NULL, 10), argv[2]);
        return 0;
    }
    check_steps();
    for (int ranks = 2; ranks <= CP_GPU_MAX_RANKS; ranks *= 2)
        check_allreduces(ranks, NULL);
    return 0;
}
