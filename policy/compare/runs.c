#include "policy/compare/runs.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"

/* The noise is so many standard errors. A sweep has some thirty sizes, any of which can fail it. */
#define STANDARD_ERRORS 4
#define ROUNDING 1e-9

const char *const cp_change_names[CP_CHANGE_COUNT] = {"same",  "faster",  "slower", "noise",
                                                      "stall", "missing", "new"};

/* A stretch of one side's cases. */
typedef struct {
    const cp_timed_case *first, *end;
} stretch;

double cp_change_gain(const cp_change *change)
{
    return 1 - change->after_us / change->before_us;
}

cp_change_kind cp_change_judge(const cp_change *change, double tolerance)
{
    const double gain = cp_change_gain(change);

    if (fabs(gain) <= tolerance + ROUNDING)
        return CP_CHANGE_SAME;
    if (fabs(gain) <= change->noise)
        return CP_CHANGE_NOISE;
    return gain > 0 ? CP_CHANGE_FASTER : CP_CHANGE_SLOWER;
}

/* A side without repeats is taken to scatter as the other does. */
static double noise_of(const cp_timed_case *a, const cp_timed_case *b)
{
    const double first = isnan(a->scatter) ? b->scatter : a->scatter;
    const double second = isnan(b->scatter) ? a->scatter : b->scatter;

    return STANDARD_ERRORS * sqrt(first * first / (double)(a->runs - a->stalls) +
                                  second * second / (double)(b->runs - b->stalls));
}

static cp_change change_of(const cp_timed_case *before, const cp_timed_case *after,
                           double tolerance)
{
    if (!before || !after)
        return (cp_change){before ? before->us : NAN, after ? after->us : NAN, NAN,
                           before ? CP_CHANGE_MISSING : CP_CHANGE_NEW};

    cp_change change = {before->us, after->us, noise_of(before, after), CP_CHANGE_SAME};

    /* A peak that both sides have belongs to the curve. */
    change.kind = cp_change_judge(&change, tolerance);
    if ((change.kind == CP_CHANGE_SLOWER && after->lone_stall && !before->lone_stall) ||
        (change.kind == CP_CHANGE_FASTER && before->lone_stall && !after->lone_stall))
        change.kind = CP_CHANGE_STALL;
    return change;
}

static bool add_pair(cp_run_comparison *c, const cp_timed_case *before, const cp_timed_case *after)
{
    if (!CP_RESERVE(c->pairs, c->capacity, c->count + 1))
        return false;
    c->pairs[c->count++] = (cp_case_pair){before, after, before ? before : after,
                                          change_of(before, after, c->tolerance)};
    return true;
}

/* Returns a bit for each label that has several values at some one size. */
static unsigned varied_labels(stretch cases)
{
    unsigned varied = 0;

    for (const cp_timed_case *at = cases.first; at + 1 < cases.end; at++)
        if (at[0].bytes == at[1].bytes)
            varied |= ~cp_shared_labels(at, at + 1) & ((1U << CP_LABEL_COUNT) - 1);
    return varied;
}

/* Pairs the cases of one size. They must agree in the required labels, and in any for which the
 * sides have a value in common. The other labels are what is being compared. */
static bool pair_size(cp_run_comparison *c, stretch before, stretch after, unsigned required)
{
    const size_t start = c->count;
    bool ok = true;

    for (const cp_timed_case *b = before.first; b < before.end; b++)
        for (const cp_timed_case *a = after.first; a < after.end; a++)
            required |= cp_shared_labels(b, a);
    for (const cp_timed_case *b = before.first; b < before.end && ok; b++) {
        const size_t count = c->count;

        for (const cp_timed_case *a = after.first; a < after.end && ok; a++)
            if ((cp_shared_labels(b, a) & required) == required)
                ok = add_pair(c, b, a);
        if (ok && c->count == count)
            ok = add_pair(c, b, NULL);
    }
    for (const cp_timed_case *a = after.first; a < after.end && ok; a++) {
        size_t i = start;

        while (i < c->count && c->pairs[i].after != a)
            i++;
        if (i == c->count)
            ok = add_pair(c, NULL, a);
    }
    return ok;
}

static int by_size(const cp_timed_case *a, const cp_timed_case *b)
{
    return CP_ORDER(a->bytes, b->bytes);
}

/* Moves the cases that come first in an order from the rest of each side to its next stretch. It
 * returns false if there are none. */
static bool take_next(stretch rest[2], int (*order)(const cp_timed_case *, const cp_timed_case *),
                      stretch next[2])
{
    const cp_timed_case *least = NULL;

    for (int side = 0; side < 2; side++)
        if (rest[side].first < rest[side].end && (!least || order(rest[side].first, least) < 0))
            least = rest[side].first;
    for (int side = 0; side < 2 && least; side++) {
        next[side].first = rest[side].first;
        while (rest[side].first < rest[side].end && order(rest[side].first, least) == 0)
            rest[side].first++;
        next[side].end = rest[side].first;
    }
    return least != NULL;
}

static bool pair_cases(cp_run_comparison *c)
{
    stretch all[] = {{c->before.items, c->before.items + c->before.count},
                     {c->after.items, c->after.items + c->after.count}};
    stretch shape[2], size[2];

    while (take_next(all, cp_timed_case_order, shape)) {
        const unsigned required = varied_labels(shape[0]) & varied_labels(shape[1]);

        while (take_next(shape, by_size, size))
            if (!pair_size(c, size[0], size[1], required))
                return false;
    }
    return true;
}

const char *cp_run_failure(const cp_log_run *run)
{
    const cp_log_excerpt *failure = &run->facts.excerpts[CP_LOGGED_FAILURE];

    if (run->state != CP_RUN_TIMED && run->state != CP_RUN_NOT_MODELLED)
        return run->problem;
    return failure->line ? failure->text : NULL;
}

static void tally(cp_run_comparison *c)
{
    for (size_t i = 0; i < c->count; i++) {
        const cp_case_pair *pair = &c->pairs[i];
        const cp_change_kind kind = pair->change.kind;
        const double gain = cp_change_gain(&pair->change);

        c->of_kind[kind]++;
        if (!pair->before || !pair->after)
            continue;
        c->matched++;
        c->without_noise += isnan(pair->change.noise) != 0;
        c->unsettled += gain < 0 && (kind == CP_CHANGE_NOISE || kind == CP_CHANGE_STALL);
        c->stalls += pair->before->stalls + pair->after->stalls;
        if (kind == CP_CHANGE_SLOWER && (!c->worst || gain < cp_change_gain(&c->worst->change)))
            c->worst = pair;
    }
    for (size_t i = 0; i < c->after_logs->run_count; i++)
        c->failed_runs += cp_run_failure(&c->after_logs->runs[i]) != NULL;
}

cp_phrase cp_case_subject(cp_collective collective, cp_shape shape)
{
    return cp_phrase_of("%s, %s%s%s%s", cp_collective_name(collective),
                        shape.groups > 1 ? cp_phrase_of("%d groups of ", shape.groups).text : "",
                        cp_counted(shape.ranks, "rank").text, shape.nodes ? " on " : "",
                        shape.nodes ? cp_counted(shape.nodes, "node").text : "");
}

static cp_phrase first_case(const cp_timed_cases *cases)
{
    const cp_timed_case *first = cases->items;

    if (cases->count == 0)
        return (cp_phrase){"no timed collective"};
    return cp_phrase_of("%s, from %s of %s%s", cp_counted((int)cases->count, "case").text,
                        cp_format_size(first->bytes).text,
                        cp_case_subject(first->collective, first->shape).text,
                        first->shape.nodes ? "" : " on nodes that are not stated");
}

static cp_status refuse(const cp_run_comparison *c, cp_error *err)
{
    for (const cp_case_pair *at = c->pairs; at + 1 < c->pairs + c->count; at++)
        if (at[0].before && at[1].after && cp_timed_case_order(at[0].before, at[1].after) == 0 &&
            by_size(at[0].before, at[1].after) == 0)
            return cp_fail(
                err, CP_ERR_INPUT,
                "the sides have no case in common: each has several choices, settings or "
                "libraries for %s, and none is on both; give one side only one",
                cp_case_subject(at->before->collective, at->before->shape).text);
    return cp_fail(err, CP_ERR_INPUT,
                   "the sides have no case in common: the first has %s; the second has %s",
                   first_case(&c->before).text, first_case(&c->after).text);
}

cp_status cp_compare_runs(const cp_logs *before, const cp_logs *after, double tolerance,
                          cp_run_comparison *comparison, cp_error *err)
{
    cp_run_comparison *c = comparison;

    *c = (cp_run_comparison){.before_logs = before, .after_logs = after, .tolerance = tolerance};

    cp_status status = cp_timed_cases_find(before, &c->before, err);
    if (status == CP_OK)
        status = cp_timed_cases_find(after, &c->after, err);
    if (status != CP_OK)
        return status;
    if (!pair_cases(c))
        return cp_out_of_memory(err);
    tally(c);
    if (c->matched == 0 && (c->failed_runs == 0 || c->before.count == 0))
        return refuse(c, err);
    if (c->matched)
        cp_find_side_differences(c);
    return CP_OK;
}

void cp_run_comparison_free(cp_run_comparison *comparison)
{
    cp_timed_cases_free(&comparison->before);
    cp_timed_cases_free(&comparison->after);
    free(comparison->pairs);
    *comparison = (cp_run_comparison){0};
}
