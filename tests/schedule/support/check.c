#include "tests/schedule/support/check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "tests/schedule/support/symbols.h"

typedef struct lane lane;

/* The progress of one step of a lane's current round. */
typedef struct {
    bool waiting;
    uint64_t *message; /* room for it, if the step receives */
} progress;

struct lane {
    int endpoint, number;
    uint64_t started; /* rounds */
    cp_round round;
    char *staging; /* holds the progress, and then the messages */
    size_t staging_size;
    progress *progress;
    size_t waiting;
    lane **senders; /* for each endpoint, its one lane that sends here; NULL until one does */
    lane *next_ready;
};

typedef struct {
    const cp_schedule *schedule;
    cp_symbols memory;
    lane *lanes;
    size_t lane_count;
    lane *ready; /* lanes whose round is over */
} checker;

static cp_status blame(const checker *c, const lane *at, cp_status status, cp_error *err)
{
    bool is_rank = at->endpoint < c->schedule->spec.ranks;

    return cp_fail_at(err, status, "%s %d, lane %d, round %" PRIu64, is_rank ? "rank" : "switch",
                      at->endpoint, at->number, at->started - 1);
}

static void finish_one(checker *c, lane *l)
{
    if (--l->waiting == 0) {
        l->next_ready = c->ready;
        c->ready = l;
    }
}

/* The first step from index on that waits on a peer's or this lane, or the round's length. */
static size_t next_waiting(const lane *l, size_t index, bool sends, int peer, int lane_number)
{
    for (; index < l->round.count; index++) {
        const cp_step *step = &l->round.steps[index];

        if (l->progress[index].waiting && step->peer == peer && step->lane == lane_number &&
            (step->kind == CP_STEP_SEND) == sends)
            break;
    }
    return index;
}

/* Delivers every message between two lanes for which both are ready. */
static cp_status deliver(checker *c, lane *from, lane *to, cp_error *err)
{
    size_t s = 0;
    size_t r = 0;

    while (from->waiting > 0 && to->waiting > 0) {
        s = next_waiting(from, s, true, to->endpoint, to->number);
        r = next_waiting(to, r, false, from->endpoint, to->number);
        if (s == from->round.count || r == to->round.count)
            break;
        const cp_step *send = &from->round.steps[s];

        if (send->length != to->round.steps[r].length)
            return cp_fail(err, CP_ERR_FAILED,
                           "%d sends %" PRIu64 " elements to %d, which expects %" PRIu64,
                           from->endpoint, send->length, to->endpoint, to->round.steps[r].length);
        memcpy(to->progress[r].message, cp_symbols_at(&c->memory, from->endpoint, send->source),
               send->length * c->memory.words * sizeof(uint64_t));
        from->progress[s].waiting = to->progress[r].waiting = false;
        finish_one(c, from);
        finish_one(c, to);
    }
    return CP_OK;
}

static cp_status post(checker *c, lane *l, const cp_step *step, cp_error *err)
{
    const cp_schedule *schedule = c->schedule;

    if (step->peer < 0 || step->peer >= schedule->endpoints || step->peer == l->endpoint ||
        step->lane < 0 || step->lane >= schedule->lanes ||
        (cp_step_receives(step) && step->lane != l->number))
        return cp_fail(err, CP_ERR_FAILED, "a step cannot reach lane %d of %d", step->lane,
                       step->peer);
    if (cp_step_receives(step))
        return l->senders && l->senders[step->peer] ? deliver(c, l->senders[step->peer], l, err)
                                                    : CP_OK;
    lane *to = &c->lanes[(size_t)step->peer * (size_t)schedule->lanes + (size_t)step->lane];

    if (!to->senders)
        to->senders = (lane **)calloc((size_t)schedule->endpoints, sizeof(lane *));
    if (!to->senders)
        return cp_out_of_memory(err);
    if (to->senders[l->endpoint] && to->senders[l->endpoint] != l)
        return cp_fail(err, CP_ERR_FAILED, "two lanes send to lane %d of %d", step->lane,
                       step->peer);
    to->senders[l->endpoint] = l;
    return deliver(c, l, to, err);
}

static size_t staged_words(const checker *c, const cp_step *step)
{
    return cp_step_receives(step) ? step->length * c->memory.words : 0;
}

/* Notes what each step waits for, and makes room for the messages. */
static cp_status prepare(const checker *c, lane *l, cp_error *err)
{
    size_t count = l->round.count;
    size_t words = 0;

    for (size_t i = 0; i < count; i++)
        words += staged_words(c, &l->round.steps[i]);
    if (!CP_RESERVE(l->staging, l->staging_size,
                    (count + 1) * sizeof(progress) + words * sizeof(uint64_t)))
        return cp_out_of_memory(err);
    progress *steps = (progress *)l->staging;
    uint64_t *staging = (uint64_t *)(steps + count);

    for (size_t i = 0; i < count; i++) {
        const cp_step *step = &l->round.steps[i];

        steps[i] = (progress){step->kind == CP_STEP_SEND || cp_step_receives(step), staging};
        l->waiting += steps[i].waiting;
        staging += staged_words(c, step);
    }
    l->progress = steps;
    return CP_OK;
}

/* Ends the lane's round, and starts its next if it has one. */
static cp_status advance(checker *c, lane *l, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < l->round.count && status == CP_OK; i++)
        status = cp_symbols_apply(&c->memory, l->endpoint, &l->round.steps[i],
                                  l->progress[i].message, err);
    if (status != CP_OK || l->started == c->schedule->rounds)
        return status;
    status = cp_schedule_round(c->schedule, l->endpoint, l->number, l->started++, &l->round, err);
    if (status == CP_OK)
        status = cp_symbols_claim(&c->memory, l->endpoint, l->number, &l->round, err);
    l->waiting = 1; /* until every step is posted */
    if (status == CP_OK)
        status = prepare(c, l, err);
    for (size_t i = 0; i < l->round.count && status == CP_OK; i++)
        if (l->progress[i].waiting)
            status = post(c, l, &l->round.steps[i], err);
    finish_one(c, l);
    return status;
}

static cp_status find_deadlock(const checker *c, cp_error *err)
{
    for (const lane *l = c->lanes; l < c->lanes + c->lane_count; l++) {
        for (size_t i = 0; l->waiting > 0 && i < l->round.count; i++) {
            const cp_step *step = &l->round.steps[i];

            if (!l->progress[i].waiting)
                continue;
            cp_error_set(err, "deadlock: it waits for ever to %s %d",
                         cp_step_receives(step) ? "receive from" : "send to", step->peer);
            return blame(c, l, CP_ERR_FAILED, err);
        }
    }
    return CP_OK;
}

static cp_status run(checker *c, cp_error *err)
{
    for (size_t i = c->lane_count; i-- > 0;) {
        lane *l = &c->lanes[i];

        l->endpoint = (int)(i / (size_t)c->schedule->lanes);
        l->number = (int)(i % (size_t)c->schedule->lanes);
        l->next_ready = c->ready;
        c->ready = l;
    }
    while (c->ready) {
        lane *l = c->ready;

        c->ready = l->next_ready;
        cp_status status = advance(c, l, err);

        if (status != CP_OK)
            return blame(c, l, status, err);
    }
    cp_status status = find_deadlock(c, err);

    return status == CP_OK ? cp_symbols_verify(&c->memory, err) : status;
}

cp_status cp_schedule_check(const cp_schedule *schedule, cp_error *err)
{
    checker c = {
        .schedule = schedule,
        .lane_count = (size_t)schedule->endpoints * (size_t)schedule->lanes,
    };
    cp_status status = cp_symbols_init(schedule, &c.memory, err);

    if (status == CP_OK) {
        c.lanes = calloc(c.lane_count, sizeof *c.lanes);
        if (c.lanes)
            status = run(&c, err);
        else
            status = cp_out_of_memory(err);
    }
    for (size_t i = 0; c.lanes && i < c.lane_count; i++) {
        cp_round_free(&c.lanes[i].round);
        free(c.lanes[i].staging);
        free((void *)c.lanes[i].senders);
    }
    free(c.lanes);
    cp_symbols_free(&c.memory);
    return status;
}
