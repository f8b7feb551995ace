#include "exec/run/reference.h"

#include <math.h>
#include <string.h>

/* To keep a sum exact, and its check quick at any scale, only so many ranks add something other
 * than zero to one element. They are neighbours, from a random start. */
#define FEWEST_ADDENDS 8
#define ADDENDS_PER_BUFFER ((uint64_t)1 << 24)
#define LARGEST_WEIGHT 15

typedef struct {
    cp_element element;
    uint64_t seed;
    uint32_t ranks, addends;
    uint32_t largest; /* the bound on one addend's integer */
} source;

/* Every integer up to this is exact in the type. */
static const uint32_t exact_up_to[] = {[CP_ELEMENT_FP32] = 1U << 24U,
                                       [CP_ELEMENT_FP16] = 1U << 11U,
                                       [CP_ELEMENT_BF16] = 1U << 8U,
                                       [CP_ELEMENT_INT32] = UINT32_MAX};

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static source source_of(const cp_reference_data *reference)
{
    const cp_case *call = reference->call;
    uint64_t affordable = ADDENDS_PER_BUFFER / (call->bytes / cp_element_size(call->element));
    uint64_t addends = lesser(affordable > FEWEST_ADDENDS ? affordable : FEWEST_ADDENDS,
                              lesser((uint64_t)reference->ranks, exact_up_to[call->element] / 4));

    return (source){call->element, reference->seed, (uint32_t)reference->ranks, (uint32_t)addends,
                    (uint32_t)(exact_up_to[call->element] / (addends + (call->hidden != 0)))};
}

/* This is SplitMix64's finaliser. */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27U) * 0x94d049bb133111ebU;
    return x ^ x >> 31U;
}

/* An element has a random key, from which draw() derives each rank's part in it. */
static uint64_t key_of(const source *from, uint64_t index)
{
    return mix((from->seed << 48U) + index + 1);
}

static uint64_t draw(uint64_t key, uint32_t part)
{
    return mix(key + 0x9e3779b97f4a7c15U * (part + 1));
}

static uint32_t below(uint64_t random, uint32_t limit)
{
    return (uint32_t)((random >> 32U) * limit >> 32U);
}

/* An addend is never zero, so that leaving it out or adding it twice changes the sum. */
static int64_t addend(const source *from, uint64_t key, uint32_t turn)
{
    uint64_t random = draw(key, turn);
    int64_t size = 1 + (int64_t)below(random, from->largest);
    int64_t sign = 1 - 2 * (int64_t)(random & 1U);

    return sign * size;
}

/* Returns integer x 2^e, where the key picks e from -4 to 3. Nothing is rounded. */
static float scaled(uint64_t key, int64_t integer)
{
    return (float)integer * (float)(1U << (key & 7U)) / 16;
}

static uint32_t encode(const source *from, uint64_t key, int64_t integer)
{
    float value = scaled(key, integer);
    uint32_t bits = 0;

    memcpy(&bits, &value, sizeof bits);
    if (from->element == CP_ELEMENT_INT32)
        return (uint32_t)integer;
    if (from->element == CP_ELEMENT_BF16)
        return bits >> 16U;
    if (from->element == CP_ELEMENT_FP16 && integer != 0)
        return (bits >> 16U & 0x8000U) | (((bits & 0x7fffffffU) >> 13U) - ((127U - 15U) << 10U));
    return bits;
}

static uint32_t summand(const source *from, int rank, uint64_t index)
{
    uint64_t key = key_of(from, index);
    uint32_t turn = (uint32_t)rank + below(key, from->ranks);

    turn -= turn >= from->ranks ? from->ranks : 0;
    return encode(from, key, turn < from->addends ? addend(from, key, turn) : 0);
}

static int64_t total_of(const source *from, uint64_t key, uint32_t addends)
{
    int64_t total = 0;

    for (uint32_t turn = 0; turn < addends; turn++)
        total += addend(from, key, turn);
    return total;
}

static uint32_t sum(const source *from, uint64_t index)
{
    uint64_t key = key_of(from, index);

    return encode(from, key, total_of(from, key, from->addends));
}

/* Returns the bits of the nearest value of a floating-point type, within whose range it must be. */
static uint32_t rounded(cp_element element, double value)
{
    int fraction_bits = ilogb(exact_up_to[element]) - 1;
    int least = element == CP_ELEMENT_FP16 ? -14 : -126; /* the exponent of subnormal numbers */
    int exponent = fabs(value) < ldexp(1, least) ? least : ilogb(value);
    uint32_t sign = value < 0 ? 1U << (8 * cp_element_size(element) - 1) : 0;

    return sign | (((uint32_t)(exponent - least) << (unsigned)fraction_bits) +
                   (uint32_t)rint(ldexp(fabs(value), fraction_bits - exponent)));
}

/* The residual is one more addend, the same on every rank. */
static double new_residual(const source *from, uint64_t index)
{
    uint64_t key = key_of(from, index);

    return scaled(key, total_of(from, key, from->addends + 1));
}

static double root_mean_square(const source *from, uint64_t first, uint64_t count)
{
    double squares = 0;

    for (uint64_t index = first; index < first + count; index++) {
        double value = new_residual(from, index);

        squares += value * value;
    }
    return sqrt(squares / (double)count + CP_NORM_EPSILON);
}

static double weight(const source *from, uint64_t column)
{
    uint64_t key = mix(key_of(from, column));

    return scaled(key, 1 + below(key, LARGEST_WEIGHT));
}

/* Defines a fused case's buffers other than its input. Elements are asked for in order, and *rms,
 * which starts at 0, keeps the current token's root mean square. */
static double fused(const source *from, uint64_t hidden, cp_case_buffer buffer, uint64_t index,
                    double *rms)
{
    uint64_t key = key_of(from, index), column = index % hidden;

    if (buffer == CP_CASE_RESIDUAL)
        return scaled(key, addend(from, key, from->addends));
    if (buffer == CP_CASE_RESIDUAL_OUT)
        return new_residual(from, index);
    if (buffer == CP_CASE_WEIGHT)
        return weight(from, column);
    if (column == 0 || *rms == 0)
        *rms = root_mean_square(from, index - column, hidden);
    return new_residual(from, index) / *rms * weight(from, column);
}

/* Data that is moved but not summed may be any bits other than the poison's. */
static uint32_t payload(const source *from, uint64_t rank, uint64_t index)
{
    uint32_t bits = (uint32_t)draw(key_of(from, index), (uint32_t)rank);

    return (uint16_t)bits == UINT16_MAX ? bits - 1 : bits;
}

/* Defines each collective's output. block is the number of elements in one rank's share. */
static uint32_t output(const source *from, const cp_case *call, uint64_t block, uint64_t rank,
                       uint64_t index)
{
    switch (call->collective) {
    case CP_ALLGATHER:
        return payload(from, index / block, index % block);
    case CP_ALLTOALL:
        return payload(from, index / block, rank * block + index % block);
    case CP_BROADCAST:
        return payload(from, (uint64_t)call->root, index);
    case CP_SENDRECV:
        return payload(from, (rank ? rank : from->ranks) - 1, index);
    case CP_REDUCESCATTER:
        return sum(from, rank * block + index);
    default:
        return sum(from, index);
    }
}

bool cp_reference_has_output(const cp_reference_data *reference, int rank)
{
    return reference->call->collective != CP_REDUCE || rank == reference->call->root;
}

/* A kernel sums a token's squares in fp32, in an order of its own. That may move a 16-bit result to
 * its neighbour, and is allowed to move one in fp32 by 3 parts in 100,000. */
uint32_t cp_reference_slack(const cp_case *call, cp_case_buffer buffer)
{
    if (!call->hidden || buffer != CP_CASE_OUTPUT)
        return 0;
    return call->element == CP_ELEMENT_FP32 ? 256 : 1;
}

void cp_reference_fill(const cp_reference_data *reference, int rank, cp_case_buffer buffer,
                       uint64_t first, size_t count, void *elements)
{
    const cp_case *call = reference->call;
    const source from = source_of(reference);
    size_t size = cp_element_size(call->element);
    uint64_t block = call->bytes / size / from.ranks;
    bool adds = call->collective == CP_ALLREDUCE || call->collective == CP_REDUCE ||
                call->collective == CP_REDUCESCATTER;
    double rms = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;

        if (call->hidden && buffer != CP_CASE_INPUT)
            bits = rounded(call->element,
                           fused(&from, (uint64_t)call->hidden, buffer, first + i, &rms));
        else if (buffer == CP_CASE_OUTPUT)
            bits = output(&from, call, block, (uint64_t)rank, first + i);
        else
            bits =
                adds ? summand(&from, rank, first + i) : payload(&from, (uint64_t)rank, first + i);
        if (size == sizeof(uint16_t))
            ((uint16_t *)elements)[i] = (uint16_t)bits;
        else
            ((uint32_t *)elements)[i] = bits;
    }
}
