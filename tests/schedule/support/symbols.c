#include "tests/schedule/support/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tests/schedule/support/check.h"

enum {
    WORD_BITS = 64,
    MANY_LANES = -1
};

struct cp_symbol_use {
    int user; /* the lane plus 1, 0 for none, or MANY_LANES */
    bool written;
    uint64_t sent_in, touched_in; /* the latest round to do so, counting all lanes' */
};

static const char *const buffer_names[CP_BUFFER_COUNT] = {"input", "output", "scratch"};

static size_t index_of(const cp_symbols *memory, int endpoint, cp_place place)
{
    return (size_t)endpoint * memory->start[CP_BUFFER_COUNT] + memory->start[place.buffer] +
           place.offset;
}

uint64_t *cp_symbols_at(const cp_symbols *memory, int endpoint, cp_place place)
{
    return memory->symbols + index_of(memory, endpoint, place) * memory->words;
}

cp_status cp_symbols_init(const cp_schedule *schedule, cp_symbols *memory, cp_error *err)
{
    *memory = (cp_symbols){
        .schedule = schedule,
        .words = 2 + (size_t)(schedule->spec.ranks - 1) / WORD_BITS,
    };
    for (int buffer = 0; buffer < CP_BUFFER_COUNT; buffer++)
        memory->start[buffer + 1] = memory->start[buffer] + schedule->length[buffer];

    size_t each = memory->words * sizeof(uint64_t) + sizeof(cp_symbol_use);

    if (memory->start[CP_BUFFER_COUNT] > CP_CHECK_MAX_BYTES / each / (size_t)schedule->endpoints)
        return cp_fail(err, CP_ERR_INPUT,
                       "checking this schedule would take over 1 GiB; try fewer elements");
    size_t elements = memory->start[CP_BUFFER_COUNT] * (size_t)schedule->endpoints + 1;

    memory->symbols = calloc(elements, memory->words * sizeof(uint64_t));
    memory->uses = calloc(elements, sizeof(cp_symbol_use));
    if (!memory->symbols || !memory->uses)
        return cp_out_of_memory(err);
    for (int rank = 0; rank < schedule->spec.ranks; rank++) {
        for (uint64_t i = 0; i < schedule->length[CP_BUFFER_INPUT]; i++) {
            uint64_t *symbol = cp_symbols_at(memory, rank, (cp_place){CP_BUFFER_INPUT, i});

            symbol[0] = i + 1;
            symbol[1 + rank / WORD_BITS] = UINT64_C(1) << rank % WORD_BITS;
        }
    }
    return CP_OK;
}

void cp_symbols_free(cp_symbols *memory)
{
    free(memory->symbols);
    free(memory->uses);
}

typedef enum {
    SEND,
    READ,
    WRITE,
    LAND /* a write that may come at any time in the round */
} access_kind;

static const char *conflict(cp_symbol_use *use, int lane, access_kind kind, uint64_t round)
{
    if (kind >= WRITE && use->sent_in == round)
        return "is written in the round that sends it";
    if (kind == LAND && use->touched_in == round)
        return "is received into while an earlier step needs it";
    use->user = use->user == 0 || use->user == lane + 1 ? lane + 1 : MANY_LANES;
    use->written |= kind >= WRITE;
    use->touched_in = round;
    if (kind == SEND)
        use->sent_in = round;
    return use->written && use->user == MANY_LANES ? "is written by one lane and used by another"
                                                   : NULL;
}

static cp_status claim(cp_symbols *memory, int endpoint, int lane, cp_place place, uint64_t length,
                       access_kind kind, cp_error *err)
{
    if ((unsigned)place.buffer >= CP_BUFFER_COUNT)
        return cp_fail(err, CP_ERR_FAILED, "a step names no buffer");
    const char *name = buffer_names[place.buffer];
    uint64_t size = memory->schedule->length[place.buffer];

    if (length == 0 || length > size || place.offset > size - length)
        return cp_fail(err, CP_ERR_FAILED, "a step is empty or runs past the end of the %s", name);
    if (kind >= WRITE && place.buffer == CP_BUFFER_INPUT)
        return cp_fail(err, CP_ERR_FAILED, "a step writes the input");
    cp_symbol_use *uses = memory->uses + index_of(memory, endpoint, place);

    for (uint64_t i = 0; i < length; i++) {
        const char *problem = conflict(&uses[i], lane, kind, memory->rounds_seen);

        if (problem)
            return cp_fail(err, CP_ERR_FAILED, "%s element %" PRIu64 " %s", name, place.offset + i,
                           problem);
    }
    return CP_OK;
}

static bool overlaps_in_part(const cp_step *step)
{
    uint64_t a = step->source.offset;
    uint64_t b = step->target.offset;

    return step->source.buffer == step->target.buffer && a != b &&
           (a < b ? b - a : a - b) < step->length;
}

static cp_status claim_writer(cp_symbols *memory, int endpoint, int lane, const cp_step *step,
                              cp_error *err)
{
    if (step->kind == CP_STEP_RECEIVE)
        return claim(memory, endpoint, lane, step->target, step->length, LAND, err);
    if (overlaps_in_part(step))
        return cp_fail(err, CP_ERR_FAILED, "a step's source overlaps its target in part");
    cp_status status = claim(memory, endpoint, lane, step->source, step->length, READ, err);

    if (status != CP_OK)
        return status;
    return claim(memory, endpoint, lane, step->target, step->length, WRITE, err);
}

cp_status cp_symbols_claim(cp_symbols *memory, int endpoint, int lane, const cp_round *round,
                           cp_error *err)
{
    cp_status status = CP_OK;

    memory->rounds_seen++;
    for (size_t i = 0; i < round->count && status == CP_OK; i++) {
        const cp_step *step = &round->steps[i];

        if (step->kind == CP_STEP_SEND)
            status = claim(memory, endpoint, lane, step->source, step->length, SEND, err);
    }
    for (size_t i = 0; i < round->count && status == CP_OK; i++)
        if (round->steps[i].kind != CP_STEP_SEND)
            status = claim_writer(memory, endpoint, lane, &round->steps[i], err);
    return status;
}

static int lowest_rank(size_t word, uint64_t bits)
{
    return (int)(word - 1) * WORD_BITS + __builtin_ctzll(bits);
}

static cp_status add(size_t words, const uint64_t *a, const uint64_t *b, uint64_t *sum,
                     cp_error *err)
{
    if (a[0] == 0 || b[0] == 0)
        return cp_fail(err, CP_ERR_FAILED, "a sum takes in memory that was never written");
    if (a[0] != b[0])
        return cp_fail(err, CP_ERR_FAILED, "input elements %" PRIu64 " and %" PRIu64 " are added",
                       a[0] - 1, b[0] - 1);
    sum[0] = a[0];
    for (size_t word = 1; word < words; word++) {
        if (a[word] & b[word])
            return cp_fail(err, CP_ERR_FAILED, "element %" PRIu64 " of rank %d is added twice",
                           a[0] - 1, lowest_rank(word, a[word] & b[word]));
        sum[word] = a[word] | b[word];
    }
    return CP_OK;
}

cp_status cp_symbols_apply(cp_symbols *memory, int endpoint, const cp_step *step,
                           const uint64_t *message, cp_error *err)
{
    size_t words = memory->words;
    cp_status status = CP_OK;

    if (step->kind == CP_STEP_SEND)
        return CP_OK;
    uint64_t *target = cp_symbols_at(memory, endpoint, step->target);
    const uint64_t *source =
        step->kind == CP_STEP_RECEIVE ? message : cp_symbols_at(memory, endpoint, step->source);
    const uint64_t *addend = step->kind == CP_STEP_REDUCE ? target : message;

    if (step->kind == CP_STEP_RECEIVE || step->kind == CP_STEP_COPY)
        memmove(target, source, step->length * words * sizeof *target);
    else
        for (size_t i = 0; i < step->length * words && status == CP_OK; i += words)
            status = add(words, source + i, addend + i, target + i, err);
    return status;
}

/* What one element of the output must be. */
typedef struct {
    uint64_t element;
    int rank; /* that it comes from, or -1 for the sum over all */
} origin;

static origin origin_of(const cp_schedule_spec *spec, int rank, uint64_t element)
{
    uint64_t own_block = (uint64_t)rank * spec->count;

    switch (spec->collective) {
    case CP_ALLGATHER:
        return (origin){element % spec->count, (int)(element / spec->count)};
    case CP_REDUCESCATTER:
        return (origin){own_block + element, -1};
    case CP_BROADCAST:
        return (origin){element, spec->root};
    case CP_ALLTOALL:
        return (origin){own_block + element % spec->count, (int)(element / spec->count)};
    case CP_SENDRECV:
        return (origin){element, (rank + spec->ranks - 1) % spec->ranks};
    default:
        return (origin){element, -1};
    }
}

static uint64_t wanted_bits(origin want, int ranks, size_t word)
{
    int first = (int)(word - 1) * WORD_BITS;

    if (want.rank >= 0)
        return want.rank / WORD_BITS == (int)word - 1 ? UINT64_C(1) << (want.rank - first) : 0;
    return ranks - first >= WORD_BITS ? UINT64_MAX : (UINT64_C(1) << (ranks - first)) - 1;
}

static cp_status compare(const cp_symbols *memory, const uint64_t *symbol, origin want,
                         cp_error *err)
{
    if (symbol[0] == 0)
        return cp_fail(err, CP_ERR_FAILED, "gets no value");
    if (symbol[0] != want.element + 1)
        return cp_fail(err, CP_ERR_FAILED, "holds input element %" PRIu64 ", not %" PRIu64,
                       symbol[0] - 1, want.element);
    for (size_t word = 1; word < memory->words; word++) {
        uint64_t bits = wanted_bits(want, memory->schedule->spec.ranks, word);

        if (bits & ~symbol[word])
            return cp_fail(err, CP_ERR_FAILED, "lacks the contribution of rank %d",
                           lowest_rank(word, bits & ~symbol[word]));
        if (symbol[word] & ~bits)
            return cp_fail(err, CP_ERR_FAILED, "has a stray contribution from rank %d",
                           lowest_rank(word, symbol[word] & ~bits));
    }
    return CP_OK;
}

cp_status cp_symbols_verify(const cp_symbols *memory, cp_error *err)
{
    const cp_schedule_spec *spec = &memory->schedule->spec;

    for (int rank = 0; rank < spec->ranks; rank++) {
        bool has_output = spec->collective != CP_REDUCE || rank == spec->root;

        for (uint64_t i = 0; i < memory->schedule->length[CP_BUFFER_OUTPUT]; i++) {
            cp_place place = {CP_BUFFER_OUTPUT, i};
            cp_status status = CP_OK;

            if (has_output)
                status = compare(memory, cp_symbols_at(memory, rank, place),
                                 origin_of(spec, rank, i), err);
            else if (memory->uses[index_of(memory, rank, place)].written)
                status = cp_fail(err, CP_ERR_FAILED, "is written, though only the root has one");
            if (status != CP_OK)
                return cp_fail_at(err, status, "rank %d, output element %" PRIu64, rank, i);
        }
    }
    return CP_OK;
}
