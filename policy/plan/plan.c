#include "policy/plan/plan.h"

#include <math.h>
#include <stdlib.h>

#include "model/nccl/vendor.h"
#include "model/range.h"
#include "policy/plan/ties.h"

double cp_plan_gain(cp_plan_point point)
{
    return point.nccl_us / point.us - 1;
}

double cp_plan_default_gain(cp_plan_point point)
{
    return point.default_us / point.us - 1;
}

double cp_plan_bus_rate(const cp_comm *comm, cp_collective collective, cp_plan_point point)
{
    return cp_bus_bandwidth(collective, comm->topology.shape.ranks, point.bytes, point.us);
}

static double time_of(const cp_comm *comm, const cp_query *query, cp_candidate candidate)
{
    cp_cost cost = {.us = NAN};

    if (candidate.algorithm)
        cp_price(comm, query->collective, query->bytes, candidate, &cost);
    return cost.us;
}

/* Prices the candidates of a row at one of its ends. */
static cp_status price_end(const cp_comm *comm, const cp_query *query, cp_plan_row *row,
                           cp_plan_point *point, cp_error *err)
{
    cp_query forced = *query;
    cp_prediction prediction;

    forced.bytes = point->bytes;
    forced.pick = CP_PICK_FORCED;
    forced.algorithm = row->best.algorithm;
    forced.protocol_forced = true;
    forced.protocol = row->best.protocol;
    forced.channels = row->best.channels;

    cp_status status = cp_predict(comm, &forced, &prediction, err);
    if (status != CP_OK)
        return status;
    point->us = prediction.cost.us;
    point->nccl_us = time_of(comm, &forced, row->nccl);
    point->default_us = time_of(comm, &forced, row->usual);
    if (prediction.basis > row->basis)
        row->basis = prediction.basis;
    if (*cp_narrowing_run(&prediction))
        row->narrowing_run = cp_narrowing_run(&prediction);
    return CP_OK;
}

static uint64_t middle_size(uint64_t first, uint64_t last)
{
    uint64_t middle = (uint64_t)sqrt((double)first * (double)last);

    return middle < first ? first : middle;
}

/* Makes the runner-up the candidate that beats the row's over the widest part of it, if any does.
 */
static bool find_merged_rival(const cp_comm *comm, cp_collective collective,
                              const cp_ranges *fastest, cp_plan_row *row)
{
    double widest = 0;

    for (const cp_range *part = fastest->items; part < fastest->items + fastest->count; part++) {
        uint64_t first = part->min_bytes > row->first.bytes ? part->min_bytes : row->first.bytes;
        uint64_t last = part->max_bytes < row->last.bytes ? part->max_bytes : row->last.bytes;
        double width = (double)last / (double)first;
        cp_cost ours;
        cp_cost theirs;

        if (first > last || width <= widest || cp_same_candidate(part->candidate, row->best))
            continue;
        widest = width;
        cp_price(comm, collective, middle_size(first, last), row->best, &ours);
        cp_price(comm, collective, middle_size(first, last), part->candidate, &theirs);
        row->runner_up = part->candidate;
        row->runner_up_loss = theirs.us / ours.us - 1;
        row->tie = true;
    }
    return widest > 0;
}

static void find_runner_up(const cp_comm *comm, const cp_query *query, cp_plan_row *row)
{
    cp_query middle = *query;
    cp_rival rivals[CP_MAX_RIVALS];
    cp_cost best;

    middle.bytes = middle_size(row->first.bytes, row->last.bytes);
    cp_price(comm, query->collective, middle.bytes, row->best, &best);

    size_t count = cp_rivals(comm, &middle, rivals);
    for (size_t i = 0; i < count && !rivals[i].obstacle; i++) {
        if (cp_same_pair(rivals[i].candidate, row->best))
            continue;
        row->runner_up = rivals[i].candidate;
        row->runner_up_loss = rivals[i].us / best.us - 1;
        row->tie = cp_is_tie(comm, rivals[i].us, best.us);
        return;
    }
}

/* Starts a row wherever one of the lists, which span the same sizes, starts a range. */
static cp_status overlay(const cp_ranges *best, const cp_ranges *nccl, const cp_ranges *usual,
                         cp_plan *plan, cp_error *err)
{
    const cp_range *at[] = {best->items, nccl->items, usual->items};
    uint64_t first = best->items->min_bytes;

    *plan = (cp_plan){.rows = calloc(best->count + nccl->count + usual->count, sizeof *plan->rows)};
    if (!plan->rows)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");

    while (at[0] < best->items + best->count) {
        uint64_t last = UINT64_MAX;

        for (size_t i = 0; i < CP_COUNT(at); i++)
            last = at[i]->max_bytes < last ? at[i]->max_bytes : last;
        plan->rows[plan->count++] = (cp_plan_row){.first.bytes = first,
                                                  .last.bytes = last,
                                                  .best = at[0]->candidate,
                                                  .nccl = at[1]->candidate,
                                                  .usual = at[2]->candidate};
        for (size_t i = 0; i < CP_COUNT(at); i++)
            at[i] += at[i]->max_bytes == last;
        first = last + 1;
    }
    return CP_OK;
}

static cp_status fill_rows(const cp_comm *comm, const cp_query *query, const cp_ranges *fastest,
                           cp_plan *plan, cp_error *err)
{
    for (size_t i = 0; i < plan->count; i++) {
        cp_plan_row *row = &plan->rows[i];
        cp_status status = price_end(comm, query, row, &row->first, err);

        if (status == CP_OK)
            status = price_end(comm, query, row, &row->last, err);
        if (status != CP_OK)
            return status;
        if (!find_merged_rival(comm, query->collective, fastest, row))
            find_runner_up(comm, query, row);
    }
    return CP_OK;
}

cp_status cp_plan_make(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                       uint64_t max_bytes, cp_plan *plan, cp_error *err)
{
    cp_query stock = cp_query_best(query->collective, min_bytes);
    cp_ranges fastest = {0};
    cp_ranges best = {0};
    cp_ranges nccl = {0};
    cp_ranges usual = {0};
    cp_range everywhere = {.min_bytes = min_bytes, .max_bytes = max_bytes};
    const cp_ranges no_pick = {.items = &everywhere, .count = 1};
    const bool default_known =
        !comm->framework &&
        cp_vendor_decide(comm, query->collective, min_bytes, CP_ALL_PROTOCOLS).verdict !=
            CP_VENDOR_UNPUBLISHED;
    cp_plan made = {0};

    stock.pick = CP_PICK_NCCL;

    cp_status status = cp_ranges_find(comm, query, min_bytes, max_bytes, &fastest, err);
    if (status == CP_OK)
        status = cp_merge_ties(comm, query, &fastest, &best, err);
    if (status == CP_OK && cp_runs_nccl(comm))
        status = cp_ranges_find(comm, &stock, min_bytes, max_bytes, &nccl, err);
    stock.pick = CP_PICK_DEFAULT;
    if (status == CP_OK && default_known)
        status = cp_ranges_find(comm, &stock, min_bytes, max_bytes, &usual, err);
    if (status == CP_OK)
        status = overlay(&best, nccl.count ? &nccl : &no_pick, usual.count ? &usual : &no_pick,
                         &made, err);
    if (status == CP_OK)
        status = fill_rows(comm, query, &fastest, &made, err);
    cp_ranges_free(&fastest);
    cp_ranges_free(&best);
    cp_ranges_free(&nccl);
    cp_ranges_free(&usual);
    if (status == CP_OK)
        *plan = made;
    else
        cp_plan_free(&made);
    return status;
}

void cp_plan_free(cp_plan *plan)
{
    free(plan->rows);
    *plan = (cp_plan){0};
}
