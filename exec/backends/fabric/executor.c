#include "exec/backends/fabric/executor.h"

static void note(const cp_executor *executor, const cp_action *action, cp_trace_span_kind kind,
                 double start_us)
{
    bool is_message = kind == CP_SPAN_SEND || kind == CP_SPAN_RECEIVE;

    cp_profiler_span(executor->transport->profiler,
                     (cp_trace_span){kind, action->lane, is_message ? action->transfer->peer : -1,
                                     action->bytes, .start_us = start_us});
}

static cp_status start_transfer(cp_executor *executor, cp_action *action, cp_error *err)
{
    cp_profiler *profiler = executor->transport->profiler;
    cp_status status = CP_OK;

    action->pending = true;
    executor->lanes[action->lane].pending++;
    if (profiler)
        action->start_us = cp_profiler_mark(profiler);
    if (executor->staged && action->kind == CP_STEP_SEND)
        status = cp_memory_copy(executor->memory, action->transfer->data, action->source,
                                action->bytes, err);
    return status == CP_OK ? cp_transport_start(executor->transport, action->transfer, err)
                           : status;
}

/* Clear-to-send packets go first, so that they do not wait behind this rank's data. */
static cp_status start_round(cp_executor *executor, cp_executor_lane *lane, cp_error *err)
{
    cp_status status = CP_OK;

    lane->next = lane->round = lane->round_end;
    while (!(lane->round_end++)->ends_round)
        continue;
    for (cp_action *action = lane->round; status == CP_OK && action < lane->round_end; action++)
        if (action->transfer && action->kind != CP_STEP_SEND)
            status = start_transfer(executor, action, err);
    for (cp_action *action = lane->round; status == CP_OK && action < lane->round_end; action++)
        if (action->transfer && action->kind == CP_STEP_SEND)
            status = start_transfer(executor, action, err);
    return status;
}

static cp_status apply(cp_executor *executor, const cp_action *action, cp_error *err)
{
    cp_profiler *profiler = executor->transport->profiler;
    cp_status status;

    if (action->kind == CP_STEP_SEND || action->kind == CP_STEP_RECEIVE)
        return CP_OK;
    if (action->kind == CP_STEP_COPY)
        status =
            cp_memory_copy(executor->memory, action->target, action->source, action->bytes, err);
    else
        status = cp_memory_reduce(executor->memory, executor->element, action->target,
                                  action->source, action->message, action->count, err);
    if (profiler) {
        double start_us = cp_profiler_mark(profiler);

        cp_profiler_charge(profiler, CP_PHASE_REDUCTION);
        note(executor, action, action->kind == CP_STEP_COPY ? CP_SPAN_COPY : CP_SPAN_REDUCE,
             start_us);
    }
    return status;
}

/* Takes the lane as far as it can go without waiting. */
static cp_status advance(cp_executor *executor, cp_executor_lane *lane, cp_error *err)
{
    cp_status status = CP_OK;

    while (status == CP_OK) {
        if (lane->next != lane->round_end) {
            if (lane->next->pending && lane->next->kind != CP_STEP_SEND)
                break;
            status = apply(executor, lane->next++, err);
        } else if (lane->pending == 0 && lane->round_end != lane->end) {
            status = start_round(executor, lane, err);
        } else {
            break;
        }
    }
    return status;
}

static cp_status finish_transfer(cp_executor *executor, cp_action *action, cp_error *err)
{
    const cp_memory *memory = executor->memory;
    cp_profiler *profiler = executor->transport->profiler;
    cp_executor_lane *lane = &executor->lanes[action->lane];
    bool received = action->kind != CP_STEP_SEND;
    cp_status status = CP_OK;

    action->pending = false;
    lane->pending--;
    if (received && memory->device) {
        status = executor->staged ? cp_memory_copy(memory, action->message, action->transfer->data,
                                                   action->bytes, err)
                                  : memory->device->flush(err);
        if (profiler)
            cp_profiler_charge(profiler, CP_PHASE_DATA);
    }
    if (profiler)
        note(executor, action, received ? CP_SPAN_RECEIVE : CP_SPAN_SEND, action->start_us);
    return status == CP_OK ? advance(executor, lane, err) : status;
}

/* Returns a peer that the lane waits for, preferring one that owes it data. */
static int awaited_peer(const cp_executor_lane *lane)
{
    const cp_action *action = lane->next != lane->round_end ? lane->next : lane->round;

    while (!action->pending)
        action++;
    return action->transfer->peer;
}

static cp_status run_lanes(cp_executor *executor, cp_error *err)
{
    cp_executor_lane *lane = executor->lanes, *end = lane + executor->lane_count;
    cp_status status = CP_OK;

    /* The lanes start in reverse order. A lane that only receives follows the one that sends, and
     * its clear-to-send packets must not wait behind that one's data. */
    for (int i = executor->lane_count - 1; status == CP_OK && i >= 0; i--) {
        cp_executor_lane *fresh = &lane[i];

        fresh->next = fresh->round_end = fresh->first;
        status = advance(executor, fresh, err);
    }
    /* A lane that has nothing pending is done. */
    while (status == CP_OK && lane < end) {
        cp_transfer *finished = cp_transport_next_finished(executor->transport);

        if (finished)
            status = finish_transfer(executor, finished->owner, err);
        else if (lane->pending > 0)
            status = cp_transport_wait(executor->transport, awaited_peer(lane), err);
        else
            lane++;
    }
    return status;
}

static cp_status acquire_regions(cp_executor *executor, cp_error *err)
{
    cp_status status = CP_OK;

    for (int kind = 0; status == CP_OK && kind < CP_ARENA_COUNT; kind++) {
        cp_arena *arena = &executor->memory->arenas[kind];

        if (executor->registered >> kind & 1)
            status = cp_memory_region_acquire(&executor->transport->regions, arena->start,
                                              arena->bytes, arena->on_gpu, &arena->region, err);
    }
    return status;
}

static void release_regions(cp_executor *executor)
{
    for (int kind = 0; kind < CP_ARENA_COUNT; kind++)
        if (executor->registered >> kind & 1)
            cp_memory_region_release(executor->memory->arenas[kind].region);
}

cp_status cp_executor_call(cp_executor *executor, cp_profiler *profiler, cp_error *err)
{
    cp_transport *transport = executor->transport;
    cp_status status = cp_transport_begin_call(transport, err);

    if (profiler)
        cp_profiler_charge(profiler, CP_PHASE_CONTROL);
    if (status == CP_OK && executor->registered) {
        status = acquire_regions(executor, err);
        if (profiler)
            cp_profiler_charge(profiler, CP_PHASE_REGISTRATION);
    }
    if (status == CP_OK && executor->input != executor->buffers[CP_CASE_INPUT]) {
        status = cp_memory_copy(executor->memory, executor->input, executor->buffers[CP_CASE_INPUT],
                                executor->input_bytes, err);
        if (profiler)
            cp_profiler_charge(profiler, CP_PHASE_REDUCTION);
    }

    transport->profiler = profiler;
    if (status == CP_OK)
        status = run_lanes(executor, err);
    transport->profiler = NULL;
    if (status == CP_OK)
        release_regions(executor);
    return status;
}
