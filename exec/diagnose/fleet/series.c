/* How much slower each group was than its peers, and how much of that could be noise.
 *
 * A run's slowdown is the mean, over sizes, of the log of its time over its kind's median time. The
 * model only says which sizes test bandwidth and which latency, so its errors do not matter here.
 * Faults make runs slower and never faster, so the usual slowdown and the noise are estimated
 * outwards from the fast end, which works even if most groups have a faulty host. */
#include <math.h>
#include <stdlib.h>

#include "exec/diagnose/fleet/analysis.h"

#define BANDWIDTH_SHARE 0.3 /* a size tests bandwidth if latency is less than this share of it */
#define LATENCY_SHARE 0.6
#define FEWEST_SIZES 3 /* the largest are taken to test bandwidth, whatever their share */
#define FEWEST_TO_TRIM 6

/* The default tolerances. Latency also depends on where in the network a group lies. */
#define HOST_TOLERANCE 0.05
#define GROUP_TOLERANCE 0.07
#define LATENCY_TOLERANCE 1.0

/* A few results cannot show how noisy they are, so the estimate starts from this many with this
 * noise. */
#define PRIOR_RESULTS 3.0
#define PRIOR_NOISE 0.02
#define PRIOR_LATENCY_NOISE 0.1
#define START_DEVIATIONS 1.5
#define TYPICAL_DEVIATIONS 3.5
#define MOST_REFINEMENTS 30

#define FALSE_ALARMS 0.003 /* the chance that noise makes any group of a fleet slow */

typedef struct {
    size_t run, kind, group;
    double slowdown;
} entry;

typedef struct {
    uint64_t bytes;
    double log_us;
    size_t entry;
    bool wanted;
} sample;

void cp_moments_add(cp_moments *moments, double value)
{
    *moments =
        (cp_moments){moments->count + 1, moments->sum + value, moments->squares + value * value};
}

static double prior_noise(const cp_peer_series *series)
{
    return series->measure == CP_SERIES_LATENCY ? PRIOR_LATENCY_NOISE : PRIOR_NOISE;
}

static double noise_of(const cp_peer_series *series, cp_moments m)
{
    const double squares = fmax(m.squares - m.sum * m.sum / m.count, 0);

    return sqrt((PRIOR_RESULTS * pow(prior_noise(series), 2) + squares) /
                (PRIOR_RESULTS + m.count - 1));
}

/* This is Student's test, with Wallace's approximation of its tail (Annals of Mathematical
 * Statistics 30, 1959). */
double cp_chance_of_slowdown(const cp_peer_series *series, cp_moments tested, cp_moments typical)
{
    const cp_moments rest = {series->typical.count - typical.count,
                             series->typical.sum - typical.sum,
                             series->typical.squares - typical.squares};

    if (rest.count < 1 || tested.count < 1)
        return 1;

    const double t = (tested.sum / tested.count - rest.sum / rest.count) /
                     (noise_of(series, rest) * sqrt(1 / tested.count + 1 / rest.count));
    const double degrees = PRIOR_RESULTS + rest.count - 1;
    const double z = (8 * degrees + 1) / (8 * degrees + 3) * sqrt(degrees * log1p(t * t / degrees));

    return t > 0 ? erfc(z / sqrt(2)) / 2 : 1;
}

static int by_kind_and_group(const void *left, const void *right)
{
    const entry *a = left, *b = right;

    if (a->kind != b->kind)
        return CP_ORDER(a->kind, b->kind);
    return a->group != b->group ? CP_ORDER(a->group, b->group) : CP_ORDER(a->run, b->run);
}

static int by_size_and_time(const void *left, const void *right)
{
    const sample *a = left, *b = right;

    return a->bytes != b->bytes ? CP_ORDER(a->bytes, b->bytes) : CP_ORDER(a->log_us, b->log_us);
}

static int by_entry_and_time(const void *left, const void *right)
{
    const sample *a = left, *b = right;

    return a->entry != b->entry ? CP_ORDER(a->entry, b->entry) : CP_ORDER(a->log_us, b->log_us);
}

static bool tests(cp_series_measure measure, const cp_fleet_run *run, size_t point)
{
    const double share = run->points[point].latency_share;
    const bool largest = point + FEWEST_SIZES >= run->point_count;

    if (measure == CP_SERIES_LATENCY)
        return share > LATENCY_SHARE && !largest;
    return share < BANDWIDTH_SHARE ||
           (largest && run->points[run->point_count - 1].latency_share >= BANDWIDTH_SHARE);
}

/* Keeps the samples of the sizes that several runs test, as differences from each size's median.
 * Returns how many there are. */
static size_t compare_sizes(sample *samples, size_t count)
{
    size_t kept = 0;

    qsort(samples, count, sizeof *samples, by_size_and_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool wanted = false;

        for (; end < count && samples[end].bytes == samples[first].bytes; end++)
            wanted |= samples[end].wanted;

        const double median = samples[first + (end - first - 1) / 2].log_us;
        for (size_t i = first; wanted && end - first > 1 && i < end; i++) {
            samples[kept] = samples[i];
            samples[kept++].log_us -= median;
        }
    }
    return kept;
}

/* Sets the slowdowns of one kind's entries, or NaN. A sixth of the sizes at each end is left out of
 * the mean, so that a stall decides nothing. */
static void measure_entries(const cp_fleet_analysis *a, cp_series_measure measure, entry *entries,
                            size_t count, sample *samples)
{
    size_t total = 0;

    for (size_t i = 0; i < count; i++) {
        const cp_fleet_run *run = &a->runs[entries[i].run];

        entries[i].slowdown = NAN;
        for (size_t k = 0; k < run->point_count; k++)
            samples[total++] =
                (sample){run->points[k].bytes, log(run->points[k].us), i, tests(measure, run, k)};
    }
    total = compare_sizes(samples, total);
    qsort(samples, total, sizeof *samples, by_entry_and_time);
    for (size_t first = 0, end = 0; first < total; first = end) {
        cp_moments m = {0};

        while (end < total && samples[end].entry == samples[first].entry)
            end++;

        const size_t trimmed = (end - first) / FEWEST_TO_TRIM;
        for (size_t i = first + trimmed; i < end - trimmed; i++)
            cp_moments_add(&m, samples[i].log_us);
        entries[samples[first].entry].slowdown = m.sum / m.count;
    }
}

static void merge_repeats(const cp_fleet_analysis *a, const entry *entries, size_t count,
                          cp_peer_series *series)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        cp_group_result result = {.group = entries[first].group, .slow_by_model = true};
        cp_moments m = {0};

        for (; end < count && entries[end].group == result.group; end++) {
            if (isnan(entries[end].slowdown))
                continue;
            cp_moments_add(&m, entries[end].slowdown);
            result.slow_by_model &= a->runs[entries[end].run].slow_by_model;
        }
        if (m.count > 0) {
            result.slowdown = m.sum / m.count;
            series->results[series->count++] = result;
        }
    }
}

/* Returns the result a quarter of the way from the fastest, of those that the model passed if it
 * passed any. */
static double fast_end(const cp_peer_series *series, double *scratch)
{
    size_t count = 0;

    for (int pass = 0; pass < 2 && count == 0; pass++)
        for (size_t i = 0; i < series->count; i++)
            if (pass || !series->results[i].slow_by_model)
                scratch[count++] = series->results[i].slowdown;
    (void)cp_quantile(scratch, count, 0);
    return scratch[(count - 1) / 4];
}

static cp_moments mark_typical(cp_peer_series *series, double usual, double width)
{
    cp_moments m = {0};

    for (cp_group_result *r = series->results; r < series->results + series->count; r++) {
        r->typical = fabs(r->slowdown - usual) <= width;
        if (r->typical)
            cp_moments_add(&m, r->slowdown - usual);
    }
    return m;
}

/* Makes the slowdowns relative to the usual one, and returns that. */
static double find_usual(cp_peer_series *series, double *scratch)
{
    double usual = fast_end(series, scratch);
    double width = START_DEVIATIONS * prior_noise(series);

    for (int i = 0; i < MOST_REFINEMENTS; i++) {
        const cp_moments m = mark_typical(series, usual, width);

        usual += m.sum / m.count;
        series->noise = noise_of(series, m);
        width = TYPICAL_DEVIATIONS * series->noise;
    }
    series->typical = mark_typical(series, usual, width);
    for (size_t i = 0; i < series->count; i++)
        series->results[i].slowdown -= usual;
    return usual;
}

static void set_floors(cp_peer_series *series, double tolerance)
{
    const double least = series->measure == CP_SERIES_LATENCY ? LATENCY_TOLERANCE : 0;

    series->host_floor = log1p(fmax(least, tolerance > 0 ? tolerance : HOST_TOLERANCE));
    series->group_floor = log1p(fmax(least, tolerance > 0 ? tolerance : GROUP_TOLERANCE));
}

/* A normal result speaks only for the same collective and measure, and a result on one host does
 * not speak for the network. */
static uint64_t test_of(const cp_peer_series *series)
{
    const unsigned alone = series->group_size == 1;
    const unsigned number = (series->measure * (CP_COLLECTIVE_COUNT + 1U) + series->collective) * 2;

    _Static_assert(2 + 3 * (CP_COLLECTIVE_COUNT + 1) * 2 <= 64, "each test needs a bit");
    return CP_FINISHES_TOGETHER << (1 + number + alone);
}

static cp_status add_series(cp_fleet_analysis *a, cp_peer_series series, entry *entries,
                            size_t count, double *scratch, cp_error *err)
{
    series.results = calloc(count + 1, sizeof *series.results);
    if (!series.results)
        return cp_out_of_memory(err);
    merge_repeats(a, entries, count, &series);
    if (series.count < 2) {
        free(series.results);
        return CP_OK;
    }

    const double usual = find_usual(&series, scratch);
    for (size_t i = 0; i < count && series.measure == CP_SERIES_BANDWIDTH; i++)
        a->runs[entries[i].run].peer_ratio = exp(entries[i].slowdown - usual);
    series.group_size = a->fleet->groups[series.results->group].size;
    series.test = test_of(&series);
    a->series[a->series_count++] = series;
    return CP_OK;
}

static cp_status compare_kinds(cp_fleet_analysis *a, entry *entries, sample *samples,
                               double *scratch, cp_error *err)
{
    cp_status status = CP_OK;
    size_t count = 0;

    for (size_t i = 0; i < a->run_count; i++)
        if (a->runs[i].ending == CP_SYMPTOM_NONE)
            entries[count++] = (entry){.run = i, .kind = a->runs[i].kind, .group = a->group_of[i]};
    qsort(entries, count, sizeof *entries, by_kind_and_group);
    for (size_t first = 0, end = 0; first < count && status == CP_OK; first = end) {
        cp_peer_series series = {.collective = a->runs[entries[first].run].collective,
                                 .kind = entries[first].kind};

        while (end < count && entries[end].kind == series.kind)
            end++;
        for (; series.measure < CP_SERIES_POOLED && status == CP_OK; series.measure++) {
            measure_entries(a, series.measure, entries + first, end - first, samples);
            status = add_series(a, series, entries + first, end - first, scratch, err);
        }
    }
    return status;
}

/* Kinds that ran on different groups, such as the rows and the columns of a grid, tell more
 * together than each does alone. */
static cp_status pool_kinds(cp_fleet_analysis *a, entry *entries, double *scratch, cp_error *err)
{
    size_t count = 0, groups = 0;

    for (size_t i = 0; i < a->run_count; i++)
        if (a->runs[i].hosts->count > 1 && !isnan(a->runs[i].peer_ratio))
            entries[count++] = (entry){i, 0, a->group_of[i], log(a->runs[i].peer_ratio)};
    qsort(entries, count, sizeof *entries, by_kind_and_group);
    for (size_t i = 0; i < count; i++)
        groups += i == 0 || entries[i].group != entries[i - 1].group;
    for (const cp_peer_series *s = a->series; s < a->series + a->series_count; s++)
        if (s->count >= groups && s->group_size > 1)
            return CP_OK;
    return add_series(
        a, (cp_peer_series){.measure = CP_SERIES_POOLED, .collective = CP_COLLECTIVE_COUNT},
        entries, count, scratch, err);
}

static void mark_slow_results(cp_fleet_analysis *a, double tolerance)
{
    double results = 0;

    for (size_t i = 0; i < a->series_count; i++)
        results += (double)a->series[i].count;
    for (cp_peer_series *s = a->series; s < a->series + a->series_count; s++) {
        set_floors(s, tolerance);
        for (cp_group_result *r = s->results; r < s->results + s->count; r++) {
            cp_moments own = {0};

            cp_moments_add(&own, r->slowdown);

            const double chance = cp_chance_of_slowdown(s, own, r->typical ? own : (cp_moments){0});
            r->slow = r->slowdown > s->group_floor &&
                      (chance * results < FALSE_ALARMS || (r->slow_by_model && !r->typical));
        }
    }
}

cp_status cp_make_series(cp_fleet_analysis *a, double tolerance, cp_error *err)
{
    size_t points = 1;

    for (size_t i = 0; i < a->run_count; i++)
        points += a->runs[i].point_count;

    entry *entries = calloc(a->run_count + 1, sizeof *entries);
    sample *samples = calloc(points, sizeof *samples);
    double *scratch = calloc(a->run_count + 1, sizeof *scratch);
    /* A kind has two series at most, and needs two runs to have any. */
    a->series = calloc(a->run_count + 1, sizeof *a->series);

    cp_status status = CP_OK;
    if (!entries || !samples || !scratch || !a->series)
        status = cp_out_of_memory(err);
    else
        status = compare_kinds(a, entries, samples, scratch, err);
    if (status == CP_OK)
        status = pool_kinds(a, entries, scratch, err);
    if (status == CP_OK)
        mark_slow_results(a, tolerance);
    free(entries);
    free(samples);
    free(scratch);
    return status;
}
