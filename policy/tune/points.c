#include "policy/tune/points.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "policy/table/build/measured.h"
#include "policy/table/rows.h"
#include "policy/tune/job.h"

/* Two runs agree if their residuals are this close, and a little more for each octave between. */
#define AGREEMENT 0.12
#define AGREEMENT_PER_OCTAVE 0.04
#define NEARBY_OCTAVES 2.6
/* A lone run is suspect if its residual is so far above a nearby size's, or above the mean. */
#define ABOVE_NEARBY 0.3
#define ABOVE_MEAN 0.5
/* Until there are repeats the noise is taken to be the usual, which counts as so many of them. */
#define ASSUMED_REPEATS 4

bool cp_setting_is_unmodelled(const char *setting)
{
    cp_run_settings parsed = {0};
    cp_error unused;

    return cp_run_settings_parse(setting, &parsed, &unused) == CP_OK && *parsed.unmodelled;
}

static uint64_t mix(uint64_t key, int value)
{
    return (key ^ (uint64_t)value) * UINT64_C(1099511628211);
}

uint64_t cp_settings_key(const cp_comm *comm, const char *text)
{
    const cp_nccl_setup *nccl = &comm->nccl;
    const int has_nvls = nccl->nvls_channels > 0;
    const int values[] = {nccl->channels,
                          nccl->nvls_channels,
                          nccl->p2p_channels,
                          nccl->p2p_peer_channels,
                          nccl->buffer_size,
                          nccl->p2p_chunk,
                          has_nvls * nccl->nvls_chunk,
                          has_nvls * nccl->nvls_tree_chunk,
                          comm->settings.gpus_per_thread,
                          comm->settings.graph,
                          (int)comm->settings.registration};
    cp_run_settings_text setting;
    uint64_t key = 1;

    for (size_t i = 0; i < CP_COUNT(values); i++)
        key = mix(key, values[i]);
    while (*comm->settings.unmodelled && cp_next_setting(&text, &setting))
        if (cp_setting_is_unmodelled(setting.text))
            for (const char *c = setting.text; *c; c++)
                key = mix(key, (unsigned char)*c);
    return key;
}

cp_status cp_point_of_row(const cp_tuning *tuning, const cp_measurement *row, cp_point *point,
                          cp_error *err)
{
    cp_question q;
    cp_candidate pick;
    double us = 0;
    cp_measurement plain = *row;

    /* A log gives the job's own limit on channels as the row's. */
    if (row->channels == tuning->settings.max_ctas ||
        row->channels == tuning->settings.max_channels)
        plain.channels = CP_CHANNELS_LIBRARY;

    cp_status status = cp_tuning_resolve_row(tuning, &plain, CP_PICK_DEFAULT, &q, err);

    if (status == CP_OK) {
        const int most = q.query.algorithm ? q.query.algorithm->channels(&q.comm) : 0;

        if (cp_channels_only_limited(row) && q.query.channels > most)
            q.query.channels = CP_CHANNELS_LIBRARY;
        status = cp_choose(&q.comm, &q.query, &pick, &us, err);
    }
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s:%zu", row->file, row->line);
    if (pick.channels == pick.algorithm->channels(&q.comm))
        pick.channels = CP_CHANNELS_LIBRARY;
    *point = (cp_point){.key = {row->collective, q.comm.topology.shape,
                                cp_settings_key(&q.comm, row->settings), pick, row->bytes},
                        .row = row,
                        .runs = 1,
                        .sound_runs = 1,
                        .forced_runs = q.query.algorithm || pick.algorithm->nccl == CP_NCCL_NONE,
                        .octave = log2(cp_max((double)row->bytes, 1)),
                        .us = row->time_us,
                        .residual = row->time_us > 0 ? log(row->time_us / us) : 0};
    return CP_OK;
}

/* Orders keys by all but their sizes. */
static int curve_order(const cp_run_key *a, const cp_run_key *b)
{
    const int keys[] = {cp_kind_order(a->collective, a->shape, b->collective, b->shape),
                        CP_ORDER(a->settings, b->settings),
                        strcmp(a->pick.algorithm->name, b->pick.algorithm->name),
                        CP_ORDER(a->pick.protocol, b->pick.protocol),
                        CP_ORDER(a->pick.channels, b->pick.channels)};

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

int cp_run_key_order(const cp_run_key *a, const cp_run_key *b)
{
    const int curve = curve_order(a, b);

    return curve ? curve : CP_ORDER(a->bytes, b->bytes);
}

static int by_key(const void *key, const void *point)
{
    return cp_run_key_order(key, &((const cp_point *)point)->key);
}

static int by_key_then_time(const void *left, const void *right)
{
    const cp_point *a = left;
    const cp_point *b = right;
    const int key = cp_run_key_order(&a->key, &b->key);

    return key ? key : CP_ORDER(a->us, b->us);
}

const cp_point *cp_points_find(const cp_points *points, const cp_run_key *key)
{
    return points->count ? bsearch(key, points->items, points->count, sizeof(cp_point), by_key)
                         : NULL;
}

bool cp_point_accepts(const cp_point *point, double us)
{
    return !point->suspect && us <= point->row->time_us * exp(AGREEMENT);
}

/* Keeps each point's running mean, and pools the squared deviations from it, by Welford's method.
 */
static void join_repeats(cp_points *points)
{
    double squares = ASSUMED_REPEATS * CP_DEFAULT_NOISE * CP_DEFAULT_NOISE;
    double freedom = ASSUMED_REPEATS;
    size_t kept = 0;

    for (size_t i = 0; i < points->count; i++) {
        const cp_point next = points->items[i];

        if (kept == 0 || cp_run_key_order(&points->items[kept - 1].key, &next.key) != 0) {
            points->items[kept++] = next;
            continue;
        }
        cp_point *point = &points->items[kept - 1];

        point->runs++;
        point->forced_runs += next.forced_runs;
        if (next.us > 0 && cp_point_accepts(point, next.us)) {
            const double deviation = log(next.us / point->us);
            const double step = deviation / ++point->sound_runs;

            point->us *= exp(step);
            point->residual += step;
            squares += deviation * (deviation - step);
            freedom++;
        }
    }
    points->count = kept;
    points->noise = sqrt(squares / freedom);
}

/* What the nearby sizes of a point's curve say of it. Distances are in octaves. */
typedef struct {
    int agreeing;
    double nearest_agreeing;
    double nearest_faster[2]; /* below and above in size; far faster than the point suggests */
} nearby;

static void compare_nearby(const cp_points *points, size_t index, int step, nearby *found)
{
    const cp_point *point = &points->items[index];

    for (size_t i = index + (size_t)step; i < points->count; i += (size_t)step) {
        const cp_point *other = &points->items[i];
        const double apart = fabs(other->octave - point->octave);
        const double above = point->residual - other->residual;

        if (apart > NEARBY_OCTAVES || curve_order(&other->key, &point->key) != 0)
            return;
        if (fabs(above) <= AGREEMENT + AGREEMENT_PER_OCTAVE * apart) {
            found->agreeing++;
            found->nearest_agreeing = cp_min(found->nearest_agreeing, apart);
        } else if (above > ABOVE_NEARBY) {
            found->nearest_faster[step > 0] = cp_min(found->nearest_faster[step > 0], apart);
        }
    }
}

/* Two stalls can agree by chance. So a point that stands out needs two others to agree, and one
 * that a nearer size or both sides contradict needs repeats. */
static void judge(cp_points *points, size_t index, double mean)
{
    cp_point *point = &points->items[index];
    nearby found = {0, INFINITY, {INFINITY, INFINITY}};

    compare_nearby(points, index, -1, &found);
    compare_nearby(points, index, 1, &found);

    const double faster = cp_min(found.nearest_faster[0], found.nearest_faster[1]);
    const bool peak = isfinite(found.nearest_faster[0]) && isfinite(found.nearest_faster[1]);
    const bool stands_out = isfinite(faster) || point->residual > mean + ABOVE_MEAN;
    const int by_sizes = peak || faster <= found.nearest_agreeing ? 0 : found.agreeing;

    point->confirmed = point->sound_runs - 1 + by_sizes > (stands_out ? 1 : 0);
    point->suspect = stands_out && !point->confirmed;
}

void cp_points_settle(cp_points *points)
{
    double mean = 0;

    qsort(points->items, points->count, sizeof *points->items, by_key_then_time);
    join_repeats(points);
    points->repeats = points->count ? points->items[0].runs : 1;
    for (size_t i = 0; i < points->count; i++) {
        mean += points->items[i].residual / (double)points->count;
        if (points->items[i].runs < points->repeats)
            points->repeats = points->items[i].runs;
    }
    for (size_t i = 0; i < points->count; i++)
        judge(points, i, mean);
}
