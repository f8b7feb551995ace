/* Matches each call across its ranks, to part waiting from transfer and to find who is waited for.
 *
 * A straggler is late often and seldom waits. The second test clears a rank that is late in one
 * group only because it waited for the straggler in another. */
#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "exec/diagnose/trace/analysis.h"

#define LEAST_SHARE_OF_CALLS 0.25 /* of the time that the median rank spends in them */
#define LEAST_SHARE_OF_SPAN 0.02
#define MOST_WAITING 0.25 /* of its lateness */
#define LEAST_DELAYS 2.5

/* How often some rank may be late in so many calls by chance. The bar is lower for one that hardly
 * ever waits, because jitter makes every rank wait at times. */
#define CHANCE 0.001
#define CHANCE_IF_CLEAR 0.05
#define CLEAR_WAITING 0.02

/* A sum that can leave out its largest term. Ranks start their profilers and their first call at
 * different times, and that one delay says nothing of the job. */
typedef struct {
    double sum, squares, most;
} delays;

typedef struct {
    delays late, waits;
    double company;   /* the share of the ranks that were late too, weighted by its lateness */
    double median_us; /* the sum of the median rank's durations in its calls */
    size_t calls, last;
} rank_tally;

static void add_delay(delays *d, double us)
{
    d->sum += us;
    d->squares += us * us;
    d->most = fmax(d->most, us);
}

static int by_call_then_time(const void *left, const void *right)
{
    const cp_trace_call *a = left, *b = right;

    if (a->series != b->series)
        return CP_ORDER(a->series, b->series);
    if (a->sequence != b->sequence)
        return CP_ORDER(a->sequence, b->sequence);
    return a->us != b->us ? CP_ORDER(a->us, b->us) : CP_ORDER(a->process, b->process);
}

/* A root need not wait for anyone, and in an uneven exchange a short call may only be a small one.
 */
static bool waits_for_all(const cp_trace_kind *kind)
{
    return !kind->uneven && kind->collective != CP_BROADCAST && kind->collective != CP_REDUCE;
}

/* The parts are sorted by duration. */
static void tally_ranks(const cp_trace_call *parts, size_t count, rank_tally *tallies)
{
    const double shortest = parts->us, median = parts[count / 2].us;
    size_t late = 1;

    while (late < count && parts[late].us < (shortest + median) / 2)
        late++;
    for (size_t i = 0; i < count; i++) {
        rank_tally *tally = &tallies[parts[i].process];
        const double lateness = fmax(0, median - parts[i].us);

        add_delay(&tally->late, lateness);
        add_delay(&tally->waits, parts[i].us - shortest);
        tally->company += lateness * (double)late / (double)count;
        tally->median_us += median;
        tally->calls++;
        tally->last += i < late && lateness > 0;
    }
}

/* Whether the parts are one call: each from another rank, and all of one size. seen holds the mark
 * of the last call in which each rank took part. */
static bool agree(const cp_trace_call *parts, size_t count, size_t mark, size_t *seen)
{
    for (size_t i = 0; i < count; i++) {
        if (parts[i].kind != parts->kind || seen[parts[i].process] == mark)
            return false;
        seen[parts[i].process] = mark;
    }
    return true;
}

static void add_call(cp_trace_analysis *a, const cp_trace_call *parts, size_t count,
                     rank_tally *tallies)
{
    const cp_traces *t = &a->report->traces;
    const cp_trace_kind *kind = &t->kinds[parts->kind];
    cp_kind_analysis *sums = &a->kinds[parts->kind];
    const bool over = parts->us > sums->limit_us;
    double mean = 0;

    sums->calls++;
    sums->over += over;
    sums->over_on_all += over && count == (size_t)t->groups[kind->group].ranks;
    sums->shortest_us += parts->us;
    if (count < 2 || kind->uneven)
        return;
    for (size_t i = 0; i < count; i++)
        mean += parts[i].us / (double)count;
    sums->mean_us += mean;
    sums->mean_wait_us += fmax(0, mean - parts->us);
    if (waits_for_all(kind)) {
        a->matched++;
        tally_ranks(parts, count, tallies);
    }
}

static void walk_calls(cp_trace_analysis *a, rank_tally *tallies, size_t *seen)
{
    cp_traces *t = &a->report->traces;

    if (t->call_count > 0)
        qsort(t->calls, t->call_count, sizeof *t->calls, by_call_then_time);
    for (size_t first = 0, end = 0; first < t->call_count; first = end) {
        const cp_trace_call *parts = &t->calls[first];

        while (end < t->call_count && t->calls[end].series == parts->series &&
               t->calls[end].sequence == parts->sequence)
            end++;
        if (agree(parts, end - first, end, seen)) {
            add_call(a, parts, end - first, tallies);
            continue;
        }
        for (size_t i = 0; i < end - first; i++)
            add_call(a, parts + i, 1, tallies);
    }
}

static bool is_straggler(const cp_traces *t, const cp_trace_process *process, const rank_tally *r)
{
    const double late = r->late.sum - r->late.most;
    const double waits = r->waits.sum - r->waits.most;
    const double squares = r->late.squares - r->late.most * r->late.most;

    if (!(late > 0 && squares > 0) || waits > MOST_WAITING * late ||
        late < LEAST_SHARE_OF_CALLS * (r->median_us - r->late.most - r->waits.most) ||
        ldexp(late, t->thinning) < LEAST_SHARE_OF_SPAN * process->span_us)
        return false;

    /* This is how many equal delays would have the same sum and the same sum of squares. */
    const double count = 1 + late * late / squares;
    return count >= LEAST_DELAYS &&
           (double)t->process_count * pow(r->company / r->late.sum, count) <=
               (waits <= CLEAR_WAITING * late ? CHANCE_IF_CLEAR : CHANCE);
}

static cp_status blame(cp_trace_analysis *a, size_t index, const rank_tally *tally, cp_error *err)
{
    const cp_trace_process *process = &a->report->traces.processes[index];
    const cp_trace_rank *rank = &a->report->ranks[index];
    const cp_phrase evidence =
        cp_phrase_of("%s%sLate in %zu of %zu matched calls, by %s in all; it waited %s for others.",
                     process->rank < 0 ? cp_trace_process_name(process).text : "",
                     process->rank < 0 ? ": " : "", tally->last, tally->calls,
                     cp_format_time(rank->late_us).text, cp_format_time(rank->waiting_us).text);

    return cp_suspects_add(a->suspects,
                           &(cp_suspect){.host = *process->host ? process->host : NULL,
                                         .rank = process->rank < 0 ? CP_NO_RANK : process->rank,
                                         .symptom = "straggler",
                                         .evidence = evidence.text},
                           err);
}

static cp_status find_stragglers(cp_trace_analysis *a, const rank_tally *tallies, cp_error *err)
{
    const cp_traces *t = &a->report->traces;
    cp_status status = CP_OK;
    double worst = 0;

    for (size_t i = 0; i < t->process_count && status == CP_OK; i++) {
        const rank_tally *tally = &tallies[i];
        cp_trace_rank *rank = &a->report->ranks[i];

        rank->waiting_us = tally->calls ? ldexp(tally->waits.sum, t->thinning) : NAN;
        rank->late_us = tally->calls ? ldexp(tally->late.sum, t->thinning) : NAN;
        rank->straggler = is_straggler(t, &t->processes[i], tally);
        if (rank->straggler && a->stragglers++ == 0)
            worst = 0;
        if (rank->late_us > worst && (rank->straggler || a->stragglers == 0)) {
            worst = rank->late_us;
            a->latest = cp_trace_process_name(&t->processes[i]);
        }
        if (rank->straggler)
            status = blame(a, i, tally, err);
    }
    return status;
}

cp_status cp_trace_match(cp_trace_analysis *analysis, cp_error *err)
{
    const size_t count = analysis->report->traces.process_count + 1;
    rank_tally *tallies = calloc(count, sizeof *tallies);
    size_t *seen = calloc(count, sizeof *seen);
    cp_status status = tallies && seen ? CP_OK : cp_out_of_memory(err);

    if (status == CP_OK) {
        walk_calls(analysis, tallies, seen);
        status = find_stragglers(analysis, tallies, err);
    }
    free(tallies);
    free(seen);
    return status;
}
