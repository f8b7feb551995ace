/* Stands in for kernels/cuda/device.cuh, with a CPU thread for each CUDA thread. Blocks and warps
 * are small, to keep the threads few. Acquire, release and relaxed become C++'s, so that
 * ThreadSanitizer checks the kernels' ordering. */
#ifndef COLLPLAN_KERNELS_CUDA_DEVICE_CUH
#define COLLPLAN_KERNELS_CUDA_DEVICE_CUH

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <time.h>

#include "kernels/cuda/kernels.h"
#include "kernels/cuda/pack.cuh"
#include "tests/gpu/doubles/cuda.h"

#define DEVICE inline
#define HOST_DEVICE inline
#define KERNEL
#define STREAMING_KERNEL
#define ARGUMENT const

constexpr unsigned THREADS = 16;
constexpr unsigned WARP = 8;
constexpr unsigned POLLS_PER_CHECK = 8;
constexpr unsigned RESIDENT_BLOCKS = 2; /* the others take their turn, in order */

struct Barrier {
    pthread_barrier_t barrier;

    explicit Barrier(unsigned count)
    {
        pthread_barrier_init(&barrier, nullptr, count);
    }

    void meet()
    {
        pthread_barrier_wait(&barrier);
    }
};

struct Block {
    Barrier all{THREADS};
    Barrier warps[THREADS / WARP] = {Barrier(WARP), Barrier(WARP)};
    float lanes[THREADS], slots[THREADS / WARP];
};

struct Index {
    unsigned x;
};

static thread_local Index threadIdx, blockIdx, gridDim;
static thread_local Block *this_block;

/* A rank's threads. They are kept, as making one under ThreadSanitizer takes a millisecond. */
class Processor
{
    struct Thread {
        Processor *processor;
        unsigned number;
        sem_t start, done;
    };

    Block blocks[RESIDENT_BLOCKS];
    Thread threads[RESIDENT_BLOCKS * THREADS];
    void (*body)(const void *);
    const void *argument;
    unsigned grid;

    static void *serve(void *thread)
    {
        Thread &me = *static_cast<Thread *>(thread);
        Processor &p = *me.processor;

        this_block = &p.blocks[me.number / THREADS];
        threadIdx.x = me.number % THREADS;
        for (;;) {
            while (sem_wait(&me.start) != 0) {
            }
            gridDim.x = p.grid;
            for (blockIdx.x = me.number / THREADS; blockIdx.x < p.grid;
                 blockIdx.x += RESIDENT_BLOCKS)
                p.body(p.argument);
            sem_post(&me.done);
        }
    }

    Processor()
    {
        for (Thread &thread : threads) {
            pthread_t id;

            thread.processor = this;
            thread.number = unsigned(&thread - threads);
            sem_init(&thread.start, 0, 0);
            sem_init(&thread.done, 0, 0);
            EXPECT(pthread_create(&id, nullptr, serve, &thread) == 0);
            pthread_detach(id);
        }
    }

  public:
    static Processor &of_rank(int rank)
    {
        static Processor *all[CP_GPU_MAX_RANKS];

        if (!all[rank])
            all[rank] = new Processor;
        return *all[rank];
    }

    void run(unsigned block_count, void (*function)(const void *), const void *its_argument)
    {
        unsigned count = THREADS * (block_count < RESIDENT_BLOCKS ? block_count : RESIDENT_BLOCKS);

        grid = block_count, body = function, argument = its_argument;
        for (unsigned i = 0; i < count; i++)
            sem_post(&threads[i].start);
        for (unsigned i = 0; i < count; i++) {
            while (sem_wait(&threads[i].done) != 0) {
            }
        }
    }
};

inline void run_grid(const cp_gpu_call &call, unsigned blocks, void (*body)(const void *),
                     const void *argument)
{
    Processor::of_rank(call.rank).run(blocks, body, argument);
}

/* The threads of a local step never meet, so one thread can play them all. */
template <class Step>
void run_grid(const Step &, unsigned blocks, void (*body)(const void *), const void *argument)
{
    gridDim.x = blocks;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++)
            body(argument);
    }
}

template <class Arguments> struct Grid {
    void (*kernel)(Arguments);
    unsigned blocks;
    Arguments arguments;

    static void play_thread(const void *grid)
    {
        static_cast<const Grid *>(grid)->kernel(static_cast<const Grid *>(grid)->arguments);
    }

    static void run(void *argument)
    {
        const Grid *grid = static_cast<Grid *>(argument);

        run_grid(grid->arguments, grid->blocks, play_thread, grid);
    }
};

template <class Arguments>
cudaError_t launch(void (*kernel)(Arguments), unsigned blocks, Arguments arguments,
                   cudaStream_t stream)
{
    Grid<Arguments> grid = {kernel, blocks, arguments};

    FAIL_IF_DUE(cudaErrorLaunchFailure);
    if (double_cuda.runs_kernels)
        double_enqueue(stream, Grid<Arguments>::run, &grid, sizeof grid);
    return cudaSuccess;
}

inline void sync_block()
{
    this_block->all.meet();
}

inline void sync_warp()
{
    this_block->warps[threadIdx.x / WARP].meet();
}

inline float *warp_slots()
{
    return this_block->slots;
}

inline float warp_swap(float mine, unsigned bits)
{
    this_block->lanes[threadIdx.x] = mine;
    sync_warp();
    float theirs = this_block->lanes[threadIdx.x ^ bits];
    sync_warp();
    return theirs;
}

inline bool warp_any(bool mine)
{
    bool any = false;

    this_block->lanes[threadIdx.x] = mine;
    sync_warp();
    for (unsigned lane = 0; lane < WARP; lane++)
        any |= this_block->lanes[threadIdx.x / WARP * WARP + lane] != 0;
    sync_warp();
    return any;
}

inline uint64_t clock_ns()
{
    timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return uint64_t(now.tv_sec) * 1000000000 + uint64_t(now.tv_nsec);
}

inline void relax()
{
    timespec nap = {0, 2000000};

    nanosleep(&nap, nullptr);
}

inline uint32_t load_acquire(const uint32_t *from)
{
    return __atomic_load_n(from, __ATOMIC_ACQUIRE);
}

inline void store_release(uint32_t *to, uint32_t value, int order = __ATOMIC_RELEASE)
{
    __atomic_store_n(to, value, order);
}

inline void store_relaxed(uint32_t *to, uint32_t value)
{
    __atomic_store_n(to, value, __ATOMIC_RELAXED);
}

inline Pack load_relaxed(const Pack *from, int order = __ATOMIC_RELAXED)
{
    const uint64_t *halves = reinterpret_cast<const uint64_t *>(from);
    uint64_t high = __atomic_load_n(halves + 1, order), low = __atomic_load_n(halves, order);

    return {{uint32_t(low), uint32_t(low >> 32), uint32_t(high), uint32_t(high >> 32)}};
}

inline void store_relaxed(Pack *to, Pack pack, int order = __ATOMIC_RELAXED)
{
    uint64_t *halves = reinterpret_cast<uint64_t *>(to);

    __atomic_store_n(halves, pack.word[0] | uint64_t(pack.word[1]) << 32, order);
    __atomic_store_n(halves + 1, pack.word[2] | uint64_t(pack.word[3]) << 32, order);
}

/* A warp here is one line. Its end is written last and read first, so it seems to move as one. */

inline Pack load_line(const Pack *from)
{
    Pack end = threadIdx.x % WARP == WARP - 1 ? load_relaxed(from, __ATOMIC_ACQUIRE) : Pack{};

    sync_warp();
    return threadIdx.x % WARP == WARP - 1 ? end : load_relaxed(from);
}

inline void store_line(Pack *to, Pack pack)
{
    if (threadIdx.x % WARP != WARP - 1)
        store_relaxed(to, pack);
    sync_warp();
    if (threadIdx.x % WARP == WARP - 1)
        store_relaxed(to, pack, __ATOMIC_RELEASE);
}

inline float __uint_as_float(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

inline uint32_t __float_as_uint(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

inline float rsqrtf_of(float value)
{
    return 1 / sqrtf(value);
}

#define rsqrtf rsqrtf_of /* newer C libraries have one */

inline float from_fp16(uint32_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 0   ? ldexpf(float(fraction), -24)
                 : exponent < 31 ? ldexpf(float(1024 + fraction), exponent - 25)
                 : fraction      ? NAN
                                 : INFINITY;

    return bits & 0x8000 ? -size : size;
}

/* A 16-bit float with that many bits of fraction. */
inline uint32_t to_16_bits(float value, int fraction_bits)
{
    int least = 2 - (1 << (14 - fraction_bits)), exponent = ilogbf(value);
    uint32_t sign = signbit(value) ? 0x8000 : 0,
             infinity = 0x7fff >> fraction_bits << fraction_bits;

    if (!isfinite(value))
        return isnan(value) ? 0x7fff : sign | infinity;
    exponent = exponent < least ? least : exponent;

    uint32_t units = uint32_t(nearbyintf(ldexpf(fabsf(value), fraction_bits - exponent)));
    uint32_t bits = (uint32_t(exponent - least) << fraction_bits) + units;

    return sign | (bits < infinity ? bits : infinity);
}

inline void widen(Fp16, uint32_t pair, float &first, float &second)
{
    first = from_fp16(pair & 0xffff);
    second = from_fp16(pair >> 16);
}

inline uint32_t narrow(Fp16, float first, float second)
{
    return to_16_bits(first, 10) | to_16_bits(second, 10) << 16;
}

inline uint32_t narrow(Bf16, float first, float second)
{
    return to_16_bits(first, 7) | to_16_bits(second, 7) << 16;
}

template <class T> struct Values;

template <class T> Pack multicast_sum(T, const Pack *from)
{
    void *members[DOUBLE_MAX_GPUS];
    int count = double_multicast_members(from, members);
    Values<T> sum(*static_cast<Pack *>(members[0]));

    for (int i = 1; i < count; i++)
        accumulate(sum, *static_cast<Pack *>(members[i]));
    return sum.rounded();
}

inline void multicast_store(Pack *to, Pack pack)
{
    void *members[DOUBLE_MAX_GPUS];

    for (int i = double_multicast_members(to, members); i-- > 0;)
        *static_cast<Pack *>(members[i]) = pack;
}

inline void fence_aliases()
{
}

#endif
