#include "hwdb/logs/curves.h"

#include <stdlib.h>
#include <string.h>

#define STALL 1.5      /* times what the neighbours suggest */
#define FEWEST_SIZES 4 /* fewer cannot outvote one of them */
#define MOST_APART 8   /* sizes further apart are not neighbours */

const char *cp_point_flag_name(cp_point_flag flag)
{
    static const char *const names[] = {
        [CP_POINT_SOUND] = "", [CP_POINT_WARM_UP] = "warm-up", [CP_POINT_STALL] = "stall"};

    return names[flag];
}

/* pandas saves the profile 2025 as 2025.0. */
static int by_profile(const char *a, const char *b)
{
    if (a == b)
        return 0;

    const size_t a_length = cp_label_length(a), b_length = cp_label_length(b);
    const int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : CP_ORDER(a_length, b_length);
}

int cp_measurement_order(const cp_measurement *a, const cp_measurement *b)
{
    const int keys[] = {CP_ORDER(a->collective, b->collective), CP_ORDER(a->nodes, b->nodes),
                        CP_ORDER(a->ranks, b->ranks), CP_ORDER(a->groups, b->groups)};

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];

    const int order = by_profile(a->profile, b->profile);
    if (order || (a->settings == b->settings && a->channels == b->channels))
        return order;
    return strcmp(cp_settings_beside_channels(a).text, cp_settings_beside_channels(b).text);
}

/* Rows of one set mostly share their text, so equal pointers spare most comparisons. */
static int by_sweep(const cp_measurement *a, const cp_measurement *b)
{
    const char *const texts[][2] = {{a->file, b->file},
                                    {a->source, b->source},
                                    {a->platform, b->platform},
                                    {a->library, b->library},
                                    {a->settings, b->settings}};
    int order = a->channels == b->channels ? cp_measurement_order(a, b) : a->channels - b->channels;

    for (size_t i = 0; i < CP_COUNT(texts) && !order; i++)
        order = texts[i][0] == texts[i][1] ? 0 : strcmp(texts[i][0], texts[i][1]);
    return order;
}

static int by_choice(const cp_measurement *a, const cp_measurement *b)
{
    const int order = strcmp(a->algorithm, b->algorithm);

    return order ? order : strcmp(a->protocol, b->protocol);
}

/* Among rows of one size, the fastest comes first. */
static int by_size(const cp_measurement *a, const cp_measurement *b)
{
    if (a->bytes != b->bytes)
        return CP_ORDER(a->bytes, b->bytes);
    return a->time_us != b->time_us ? CP_ORDER(a->time_us, b->time_us) : CP_ORDER(a, b);
}

static const cp_measurement *row_at(const void *point)
{
    return ((const cp_curve_point *)point)->row;
}

static int by_sweep_then_size(const void *a, const void *b)
{
    const int order = by_sweep(row_at(a), row_at(b));

    return order ? order : by_size(row_at(a), row_at(b));
}

static int by_choice_then_size(const void *a, const void *b)
{
    const int order = by_choice(row_at(a), row_at(b));

    return order ? order : by_size(row_at(a), row_at(b));
}

static int by_place(const void *a, const void *b)
{
    return CP_ORDER(((const cp_curve *)a)->points->row, ((const cp_curve *)b)->points->row);
}

static size_t next_size(const cp_curve *curve, size_t at)
{
    const uint64_t bytes = curve->points[at].row->bytes;

    while (at < curve->count && curve->points[at].row->bytes == bytes)
        at++;
    return at;
}

/* A time should not fall as the size rises, nor rise faster than the size. A slowdown that lasts
 * into the next size is no stall. before or after may be NULL. */
static bool sticks_out(const cp_measurement *before, const cp_measurement *row,
                       const cp_measurement *after)
{
    if (!before)
        return after && row->time_us > STALL * after->time_us;
    if (!after)
        return row->bytes / MOST_APART <= before->bytes &&
               row->time_us > STALL * before->time_us * (double)row->bytes / (double)before->bytes;

    const double along =
        (double)(row->bytes - before->bytes) / (double)(after->bytes - before->bytes);
    return row->time_us > STALL * (before->time_us + along * (after->time_us - before->time_us)) &&
           row->time_us > 1.1 * after->time_us;
}

static void flag_points(const cp_curve *curve)
{
    const cp_measurement *before = NULL;
    size_t sizes = 0;

    for (size_t at = 0; at < curve->count; at = next_size(curve, at))
        sizes++;
    for (size_t at = 0, next = 0; sizes >= FEWEST_SIZES && at < curve->count; at = next) {
        const cp_measurement *fastest = curve->points[at].row;

        next = next_size(curve, at);
        if (sticks_out(before, fastest, next < curve->count ? curve->points[next].row : NULL))
            for (size_t i = at; i < next; i++)
                curve->points[i].flag = at == 0 ? CP_POINT_WARM_UP : CP_POINT_STALL;
        before = fastest;
    }
}

/* Adds one sweep as one curve or, if it has rivals at some size, as one for each. */
static void add_sweep(cp_curves *curves, cp_curve_point *points, size_t count)
{
    bool rivals = false;

    for (size_t i = 1; i < count; i++)
        rivals |= points[i].row->bytes == points[i - 1].row->bytes &&
                  by_choice(points[i].row, points[i - 1].row) != 0;
    if (rivals)
        qsort(points, count, sizeof *points, by_choice_then_size);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && (!rivals || by_choice(points[first].row, points[end].row) == 0))
            end++;
        curves->curves[curves->count] = (cp_curve){points + first, end - first};
        flag_points(&curves->curves[curves->count++]);
    }
}

cp_status cp_curves_find(const cp_measurement_set *set, cp_curves *curves, cp_error *err)
{
    cp_curves found = {.curves = calloc(set->count + 1, sizeof *found.curves),
                       .points = calloc(set->count + 1, sizeof *found.points)};

    if (!found.curves || !found.points) {
        cp_curves_free(&found);
        return cp_out_of_memory(err);
    }
    for (size_t i = 0; i < set->count; i++)
        found.points[i].row = &set->rows[i];
    qsort(found.points, set->count, sizeof *found.points, by_sweep_then_size);
    for (size_t first = 0, end = 1; first < set->count; first = end++) {
        while (end < set->count && by_sweep(found.points[first].row, found.points[end].row) == 0)
            end++;
        add_sweep(&found, found.points + first, end - first);
    }
    qsort(found.curves, found.count, sizeof *found.curves, by_place);
    *curves = found;
    return CP_OK;
}

void cp_curves_free(cp_curves *curves)
{
    free(curves->curves);
    free(curves->points);
    *curves = (cp_curves){0};
}
