/* Gives each step of a program its addresses and its transfer. */
#include <stdlib.h>

#include "exec/backends/fabric/executor.h"

typedef struct {
    cp_arena_kind arena;
    size_t offset;
} base;

/* Where each buffer of the schedule starts. */
typedef struct {
    base of[CP_BUFFER_COUNT];
    base callers_input;
} layout;

static cp_status lay_out(const cp_program *program, const cp_case *call, int rank, layout *where,
                         cp_error *err)
{
    size_t size = cp_element_size(call->element);
    size_t input_offset = call->input_bytes < call->bytes ? (size_t)rank * call->input_bytes : 0;
    size_t output_offset = call->output_bytes < call->bytes ? (size_t)rank * call->output_bytes : 0;
    bool overlap = false;

    *where = (layout){{{CP_ARENA_INPUT, 0}, {CP_ARENA_OUTPUT, 0}, {CP_ARENA_SCRATCH, 0}},
                      {CP_ARENA_INPUT, 0}};
    if (!call->in_place)
        return CP_OK;
    cp_status status = cp_program_allows_overlap(program, input_offset / size, output_offset / size,
                                                 &overlap, err);

    where->callers_input = (base){CP_ARENA_OUTPUT, input_offset};
    where->of[CP_BUFFER_OUTPUT].offset = output_offset;
    if (overlap)
        where->of[CP_BUFFER_INPUT] = (base){CP_ARENA_OUTPUT, input_offset};
    return status;
}

static cp_status reserve(const cp_executor *executor, const cp_program *program,
                         const cp_case *call, cp_error *err)
{
    size_t size = cp_element_size(call->element);
    const size_t bytes[CP_ARENA_COUNT] = {
        [CP_ARENA_INPUT] = call->input_bytes,
        [CP_ARENA_OUTPUT] = call->in_place ? call->bytes : call->output_bytes,
        [CP_ARENA_SCRATCH] = program->scratch_length * size,
        [CP_ARENA_LANDING] = program->landing_length * size,
        [CP_ARENA_BOUNCE] = executor->staged ? program->bounce_length * size : 0,
    };
    cp_status status = CP_OK;

    for (int kind = 0; status == CP_OK && kind < CP_ARENA_COUNT; kind++)
        status = cp_memory_reserve(executor->memory, (cp_arena_kind)kind, bytes[kind], err);
    return status;
}

static base locate(const layout *where, cp_place place, size_t size)
{
    return (base){where->of[place.buffer].arena,
                  where->of[place.buffer].offset + place.offset * size};
}

static char *address(const cp_executor *executor, base at)
{
    return executor->memory->arenas[at.arena].start + at.offset;
}

static void bind_step(cp_executor *executor, const layout *where, const cp_instruction *instruction,
                      cp_action *action, cp_transfer **next_transfer)
{
    const cp_step *step = &instruction->step;
    size_t size = cp_element_size(executor->element);
    base source = locate(where, step->source, size), target = locate(where, step->target, size);
    base message = step->kind == CP_STEP_SEND ? source : target;

    if (step->kind == CP_STEP_RECEIVE_REDUCE)
        message = (base){CP_ARENA_LANDING, instruction->landing * size};
    if (step->kind == CP_STEP_REDUCE)
        message = locate(where, instruction->augend, size);
    *action = (cp_action){.kind = step->kind,
                          .lane = instruction->lane,
                          .source = address(executor, source),
                          .target = address(executor, target),
                          .message = address(executor, message),
                          .count = step->length,
                          .bytes = step->length * size};
    if (step->kind != CP_STEP_SEND && !cp_step_receives(step))
        return;

    if (executor->staged)
        message = (base){CP_ARENA_BOUNCE, instruction->bounce * size};
    if (action->bytes > executor->transport->eager_limit)
        executor->registered |= 1U << message.arena;
    action->transfer = (*next_transfer)++;
    *action->transfer = (cp_transfer){.peer = step->peer,
                                      .lane = step->lane,
                                      .sending = step->kind == CP_STEP_SEND,
                                      .data = address(executor, message),
                                      .bytes = action->bytes,
                                      .region = &executor->memory->arenas[message.arena].region,
                                      .owner = action};
}

static void bind_steps(cp_executor *executor, const cp_program *program, const layout *where)
{
    cp_transfer *next_transfer = executor->transfers;

    for (size_t i = 0; i < program->count; i++) {
        const cp_instruction *this = &program->instructions[i];
        cp_action *action = &executor->actions[i];
        cp_executor_lane *lane = &executor->lanes[this->lane];

        bind_step(executor, where, this, action, &next_transfer);
        action->ends_round =
            i + 1 == program->count || this[1].lane != this->lane || this[1].round != this->round;
        if (!lane->first)
            lane->first = action;
        lane->end = action + 1;
    }
}

cp_status cp_executor_init(const cp_program *program, const cp_case *call, cp_transport *transport,
                           cp_memory *memory, cp_executor *executor, cp_error *err)
{
    layout where;

    *executor = (cp_executor){
        .transport = transport,
        .memory = memory,
        .element = call->element,
        .staged = memory->device && !transport->regions.provider->gpudirect,
        .input_bytes = call->input_bytes,
        .actions = calloc(program->count + 1, sizeof *executor->actions),
        .transfers = calloc(program->messages + 1, sizeof *executor->transfers),
        .lanes = calloc((size_t)program->lanes, sizeof *executor->lanes),
        .lane_count = program->lanes,
    };
    if (!executor->actions || !executor->transfers || !executor->lanes)
        return cp_out_of_memory(err);
    cp_status status = lay_out(program, call, transport->team->rank, &where, err);

    if (status == CP_OK)
        status = reserve(executor, program, call, err);
    if (status != CP_OK)
        return status;
    executor->buffers[CP_CASE_INPUT] = address(executor, where.callers_input);
    executor->buffers[CP_CASE_OUTPUT] = address(executor, where.of[CP_BUFFER_OUTPUT]);
    executor->input = address(executor, where.of[CP_BUFFER_INPUT]);
    bind_steps(executor, program, &where);
    return cp_transport_bind(transport, executor->transfers, program->messages, err);
}

void cp_executor_free(cp_executor *executor)
{
    if (executor->transport)
        cp_transport_unbind(executor->transport);
    free(executor->actions);
    free(executor->transfers);
    free(executor->lanes);
    *executor = (cp_executor){0};
}
