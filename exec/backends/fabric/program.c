#include "exec/backends/fabric/program.h"

#include <stdlib.h>

#include "base/array.h"

/* What the fullest round of a lane needs. */
typedef struct {
    uint64_t landing, bounce;
    size_t receives;
} needs;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static cp_status make_room(cp_program *program, size_t more, cp_error *err)
{
    size_t wanted = program->count + more;

    if (wanted > CP_MAX_PROGRAM_STEPS)
        return cp_fail(err, CP_ERR_INPUT,
                       "it takes over %zu steps on one rank; raise COLLPLAN_FABRIC_CHUNK_SIZE",
                       CP_MAX_PROGRAM_STEPS);
    if (!CP_RESERVE(program->instructions, program->capacity, wanted))
        return cp_out_of_memory(err);
    return CP_OK;
}

static bool same_place(cp_place a, cp_place b)
{
    return a.buffer == b.buffer && a.offset == b.offset;
}

/* A copy and then a sum into the copy are one sum, which saves a pass over memory. */
static bool follows_its_copy(const cp_round *round, const cp_step *step)
{
    return step > round->steps && step->kind == CP_STEP_REDUCE && step[-1].kind == CP_STEP_COPY &&
           step[-1].length == step->length && same_place(step[-1].target, step->target) &&
           step->source.buffer != step->target.buffer;
}

static void add_round(cp_program *program, const cp_round *round, int lane, uint64_t index,
                      needs *most)
{
    needs used = {0};

    for (const cp_step *step = round->steps; step < round->steps + round->count; step++) {
        bool fused = follows_its_copy(round, step);

        program->count -= fused;
        program->instructions[program->count++] =
            (cp_instruction){*step,
                             lane,
                             index,
                             program->landing_length + used.landing,
                             program->bounce_length + used.bounce,
                             fused ? step[-1].source : step->target};
        if (step->kind == CP_STEP_RECEIVE_REDUCE)
            used.landing += step->length;
        if (step->kind == CP_STEP_SEND || cp_step_receives(step)) {
            used.bounce += step->length;
            used.receives += cp_step_receives(step);
            program->messages++;
        }
    }
    *most = (needs){larger(most->landing, used.landing), larger(most->bounce, used.bounce),
                    larger(most->receives, used.receives)};
}

cp_status cp_program_make(const cp_schedule *schedule, int rank, cp_program *program, cp_error *err)
{
    cp_program made = {.lanes = schedule->lanes,
                       .scratch_length = schedule->length[CP_BUFFER_SCRATCH]};
    cp_round round = {0};
    cp_status status = CP_OK;

    for (int lane = 0; status == CP_OK && lane < schedule->lanes; lane++) {
        needs most = {0};

        for (uint64_t index = 0; status == CP_OK && index < schedule->rounds; index++) {
            status = cp_schedule_round(schedule, rank, lane, index, &round, err);
            if (status != CP_OK || round.count == 0)
                continue;
            status = make_room(&made, round.count, err);
            if (status == CP_OK)
                add_round(&made, &round, lane, index, &most);
        }
        made.landing_length += most.landing;
        made.bounce_length += most.bounce;
        made.most_open_receives += most.receives;
    }
    cp_round_free(&round);
    if (status == CP_OK)
        *program = made;
    else
        cp_program_free(&made);
    return status;
}

void cp_program_free(cp_program *program)
{
    free(program->instructions);
    *program = (cp_program){0};
}

/* A read of the input or a write of the output, as a range of the buffer that holds both. */
typedef struct {
    uint64_t start, end;
    bool writes;
    const cp_instruction *by;
} buffer_access;

static int by_start(const void *a, const void *b)
{
    uint64_t left = ((const buffer_access *)a)->start, right = ((const buffer_access *)b)->start;

    return (left > right) - (left < right);
}

static bool read_comes_first(const buffer_access *read, const buffer_access *write)
{
    if (read->by == write->by)
        return read->start == write->start;
    if (read->by->lane != write->by->lane)
        return false;
    if (read->by->round != write->by->round)
        return read->by->round < write->by->round;
    return read->by < write->by && read->by->step.kind != CP_STEP_SEND &&
           write->by->step.kind != CP_STEP_RECEIVE;
}

static size_t list_accesses(const cp_program *program, uint64_t input_offset,
                            uint64_t output_offset, buffer_access *accesses)
{
    size_t count = 0;

    for (size_t i = 0; i < program->count; i++) {
        const cp_instruction *by = &program->instructions[i];
        const cp_step *step = &by->step;
        bool reads = step->kind != CP_STEP_RECEIVE && step->source.buffer == CP_BUFFER_INPUT;
        bool writes = step->kind != CP_STEP_SEND && step->target.buffer == CP_BUFFER_OUTPUT;
        uint64_t from = input_offset + step->source.offset,
                 to = output_offset + step->target.offset;

        if (reads)
            accesses[count++] = (buffer_access){from, from + step->length, false, by};
        if (step->kind == CP_STEP_REDUCE && by->augend.buffer == CP_BUFFER_INPUT) {
            uint64_t start = input_offset + by->augend.offset;

            accesses[count++] = (buffer_access){start, start + step->length, false, by};
        }
        if (writes && !(reads && step->kind == CP_STEP_COPY && from == to))
            accesses[count++] = (buffer_access){to, to + step->length, true, by};
    }
    return count;
}

cp_status cp_program_allows_overlap(const cp_program *program, uint64_t input_offset,
                                    uint64_t output_offset, bool *allows, cp_error *err)
{
    buffer_access *accesses = calloc(3 * program->count + 1, sizeof *accesses);

    if (!accesses)
        return cp_out_of_memory(err);
    buffer_access *end = accesses + list_accesses(program, input_offset, output_offset, accesses);

    qsort(accesses, (size_t)(end - accesses), sizeof *accesses, by_start);
    *allows = true;
    for (const buffer_access *a = accesses; *allows && a < end; a++)
        for (const buffer_access *b = a + 1; *allows && b < end && b->start < a->end; b++)
            if (a->writes != b->writes)
                *allows = a->writes ? read_comes_first(b, a) : read_comes_first(a, b);
    free(accesses);
    return CP_OK;
}
