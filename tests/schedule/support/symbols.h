/* The checker's memory: every endpoint's buffers, holding symbols. */
#ifndef COLLPLAN_TESTS_SCHEDULE_SUPPORT_SYMBOLS_H
#define COLLPLAN_TESTS_SCHEDULE_SUPPORT_SYMBOLS_H

#include "model/schedule/schedule.h"

typedef struct cp_symbol_use cp_symbol_use;

typedef struct {
    const cp_schedule *schedule;
    size_t words; /* in a symbol: the input element plus 1, or 0 if unset; then a bit per rank */
    size_t start[CP_BUFFER_COUNT + 1]; /* of each buffer among an endpoint's elements */
    uint64_t *symbols;
    cp_symbol_use *uses;
    uint64_t rounds_seen;
} cp_symbols;

/* Whatever the result, the caller releases *memory with cp_symbols_free(). */
cp_status cp_symbols_init(const cp_schedule *schedule, cp_symbols *memory, cp_error *err);
void cp_symbols_free(cp_symbols *memory);

uint64_t *cp_symbols_at(const cp_symbols *memory, int endpoint, cp_place place);

/* Checks that a round stays within its buffers, and races neither with itself nor another lane. */
cp_status cp_symbols_claim(cp_symbols *memory, int endpoint, int lane, const cp_round *round,
                           cp_error *err);

/* Carries out a step of a claimed round. message is what it received, if it receives. */
cp_status cp_symbols_apply(cp_symbols *memory, int endpoint, const cp_step *step,
                           const uint64_t *message, cp_error *err);

/* Compares every output with the definition of the collective. */
cp_status cp_symbols_verify(const cp_symbols *memory, cp_error *err);

#endif
