#include "exec/run/check.h"

#include <stdlib.h>
#include <string.h>

#include "exec/run/reference.h"

#define PIECE_BYTES ((size_t)1 << 20) /* buffers pass through host memory this much at a time */

typedef struct {
    const cp_rank *rank;
    cp_reference_data reference;
    size_t element_size;
    unsigned char *want, *got;
    cp_mismatches *mismatches;
} checker;

typedef struct {
    cp_case_buffer buffer;
    uint64_t offset;
    size_t bytes;
} piece;

static bool is_output(cp_case_buffer buffer)
{
    return buffer == CP_CASE_OUTPUT || buffer == CP_CASE_RESIDUAL_OUT;
}

static void expect(const checker *c, piece at)
{
    cp_reference_fill(&c->reference, c->rank->team->rank, at.buffer, at.offset / c->element_size,
                      at.bytes / c->element_size, c->want);
}

static cp_status load(const checker *c, piece at, cp_error *err)
{
    if (is_output(at.buffer))
        memset(c->want, CP_POISON, at.bytes);
    else
        expect(c, at);
    return c->rank->backend->write(c->rank->session, at.buffer, at.offset, c->want, at.bytes, err);
}

static uint32_t bits_at(const checker *c, const void *elements, size_t index)
{
    return c->element_size == sizeof(uint16_t) ? ((const uint16_t *)elements)[index]
                                               : ((const uint32_t *)elements)[index];
}

static cp_status compare(const checker *c, piece at, cp_error *err)
{
    cp_status status =
        c->rank->backend->read(c->rank->session, at.buffer, at.offset, c->got, at.bytes, err);
    uint32_t slack = cp_reference_slack(c->reference.call, at.buffer);

    expect(c, at);
    if (status != CP_OK || memcmp(c->got, c->want, at.bytes) == 0)
        return status;
    for (size_t i = 0; i < at.bytes / c->element_size; i++) {
        uint32_t got = bits_at(c, c->got, i);
        uint32_t want = bits_at(c, c->want, i);

        if ((got > want ? got - want : want - got) > slack && c->mismatches->count++ == 0)
            *c->mismatches = (cp_mismatches){.count = 1,
                                             .rank = c->rank->team->rank,
                                             .buffer = at.buffer,
                                             .index = at.offset / c->element_size + i,
                                             .got = got,
                                             .want = want};
    }
    return CP_OK;
}

static cp_status each_piece(const checker *c, cp_case_buffer buffer,
                            cp_status (*action)(const checker *, piece, cp_error *), cp_error *err)
{
    uint64_t total = cp_case_buffer_bytes(c->reference.call, buffer);
    cp_status status = CP_OK;

    for (uint64_t offset = 0; offset < total && status == CP_OK; offset += PIECE_BYTES) {
        size_t bytes = total - offset < PIECE_BYTES ? (size_t)(total - offset) : PIECE_BYTES;

        status = c->rank->team->check(c->rank->team, err);
        if (status == CP_OK)
            status = action(c, (piece){buffer, offset, bytes}, err);
    }
    return status;
}

cp_status cp_check_call(const cp_rank *rank, const cp_case *call, uint64_t seed,
                        cp_mismatches *mismatches, cp_error *err)
{
    unsigned char *scratch = malloc(2 * PIECE_BYTES);
    double us = 0;

    if (!scratch)
        return cp_out_of_memory(err);
    const checker c = {.rank = rank,
                       .reference = {call, rank->team->ranks, seed},
                       .element_size = cp_element_size(call->element),
                       .want = scratch,
                       .got = scratch + PIECE_BYTES,
                       .mismatches = mismatches};

    /* The output comes first, because in place the input overlaps it. */
    cp_status status = each_piece(&c, CP_CASE_OUTPUT, load, err);

    for (cp_case_buffer b = 0; b < CP_CASE_BUFFER_COUNT && status == CP_OK; b++)
        if (b != CP_CASE_OUTPUT)
            status = each_piece(&c, b, load, err);
    if (status == CP_OK)
        status = rank->backend->run(rank->session, 1, &us, err);
    if (status == CP_OK && cp_reference_has_output(&c.reference, rank->team->rank))
        status = each_piece(&c, CP_CASE_OUTPUT, compare, err);
    if (status == CP_OK && !call->in_place)
        status = each_piece(&c, CP_CASE_INPUT, compare, err);
    for (cp_case_buffer b = CP_CASE_RESIDUAL; b < CP_CASE_BUFFER_COUNT && status == CP_OK; b++)
        status = each_piece(&c, b, compare, err);
    free(scratch);
    return status;
}
