#include "policy/compare/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/curves.h"
#include "model/predict.h"
#include "model/score/score.h"

#define STALL 1.5      /* times the other repeats */
#define MILD_STALL 1.1 /* counts too, if the gap is also STALL_GAP times the others' range */
#define STALL_GAP 4
#define NEIGHBOURS 4  /* cases on each side whose scatter is pooled */
#define MOST_APART 16 /* sizes further apart are not neighbours */

const char *const cp_case_label_names[CP_LABEL_COUNT] = {
    "algorithm", "protocol", "channels", "settings", "library", "profile", "platform"};

int cp_timed_case_order(const cp_timed_case *a, const cp_timed_case *b)
{
    return cp_kind_order(a->collective, a->shape, b->collective, b->shape);
}

unsigned cp_shared_labels(const cp_timed_case *a, const cp_timed_case *b)
{
    unsigned shared = 0;

    for (unsigned i = 0; i < CP_LABEL_COUNT; i++)
        shared |= (unsigned)(strcmp(a->labels[i], b->labels[i]) == 0) << i;
    return shared;
}

static int by_request(const cp_timed_case *a, const cp_timed_case *b)
{
    int order = cp_timed_case_order(a, b);

    if (!order)
        order = CP_ORDER(a->bytes, b->bytes);
    for (size_t i = 0; i < CP_LABEL_COUNT && !order; i++)
        order = strcmp(a->labels[i], b->labels[i]);
    return order;
}

static int by_request_then_time(const void *first, const void *second)
{
    const cp_timed_case *a = first, *b = second;
    const int order = by_request(a, b);

    return order ? order : CP_ORDER(a->us, b->us);
}

/* A log's row may name what NCCL chose, so there the run says what was forced. */
static void name_choice(const cp_log_run *run, cp_measurement *row)
{
    cp_query query = cp_query_best(row->collective, row->bytes);
    cp_error unknown;

    if (run) {
        row->algorithm = run->algorithm;
        row->protocol = run->protocol;
    }
    if (cp_query_choose(row->algorithm, row->protocol, CP_PICK_DEFAULT, &query, &unknown) != CP_OK)
        return;
    if (query.pick == CP_PICK_FORCED || query.pick == CP_PICK_DEFAULT)
        row->algorithm = query.pick == CP_PICK_FORCED ? query.algorithm->name : "";
    row->protocol = query.protocol_forced ? cp_protocol_name(query.protocol) : "";
}

/* Adds a row as a case of its own. */
static cp_status add_run(const cp_logs *logs, const cp_curve_point *point, cp_timed_cases *cases,
                         cp_error *err)
{
    const cp_log_run *run = cp_logs_run_of(logs, point->row);
    cp_measurement row = *point->row;
    const cp_run_settings_text settings = cp_settings_beside_channels(&row);
    const cp_phrase profile = cp_phrase_of("%.*s", (int)cp_label_length(row.profile), row.profile);
    const cp_phrase channels =
        row.channels > 0 ? cp_phrase_of("%d", row.channels) : (cp_phrase){""};

    name_choice(run, &row);
    row.settings = settings.text;
    row.profile = profile.text;
    row.source = channels.text; /* so that the set keeps this text too */
    if (strcmp(row.platform, CP_UNKNOWN_PLATFORM) == 0)
        row.platform = "";

    const cp_status status = cp_measurement_add(&cases->text, &row, err);
    if (status != CP_OK)
        return status;
    row = cases->text.rows[cases->text.count - 1];
    cases->items[cases->count++] =
        (cp_timed_case){.collective = row.collective,
                        .shape = {row.nodes, row.ranks, row.groups},
                        .bytes = row.bytes,
                        .labels = {row.algorithm, row.protocol, row.source, row.settings,
                                   row.library, row.profile, row.platform},
                        .us = row.time_us,
                        .lone_stall = run && point->flag != CP_POINT_SOUND};
    return CP_OK;
}

/* Only some logs state their library and platform. If those agree, the rest are taken to as well.
 */
static void complete_label(cp_timed_cases *cases, cp_case_label label)
{
    const char *stated = "";

    for (size_t i = 0; i < cases->count; i++) {
        const char *text = cases->items[i].labels[label];

        if (!text || !*text)
            continue;
        if (*stated && strcmp(text, stated) != 0)
            return;
        stated = text;
    }
    for (size_t i = 0; i < cases->count; i++)
        cases->items[i].labels[label] = stated;
}

/* Returns how many of the times, which rise, did not stall. */
static size_t count_sound(double *us, size_t count)
{
    const double limit = STALL * (count == 2 ? us[0] : cp_quantile(us, count, 0.5));
    size_t sound = count;

    while (sound > 1 && us[sound - 1] > limit)
        sound--;
    if (sound < count || count < 3)
        return sound;

    const double last = us[count - 1], next = us[count - 2];
    return count - (last > MILD_STALL * next && last - next > STALL_GAP * (next - us[0]));
}

static cp_timed_case merge_repeats(const cp_timed_case *runs, size_t count, double *us)
{
    cp_timed_case merged = runs[0];
    double mean = 0, squares = 0;

    for (size_t i = 0; i < count; i++)
        us[i] = runs[i].us;

    const size_t sound = count_sound(us, count);
    for (size_t i = 0; i < sound; i++)
        mean += us[i] / (double)sound;
    for (size_t i = 0; i < sound; i++)
        squares += (us[i] / mean - 1) * (us[i] / mean - 1);
    merged.us = cp_quantile(us, sound, 0.5);
    merged.runs = count;
    merged.stalls = count - sound;
    merged.lone_stall &= count == 1;
    merged.scatter = sound > 1 ? sqrt(squares / (double)(sound - 1)) : NAN;
    return merged;
}

/* A few repeats often agree by chance, so a case scatters at least as most neighbours do. */
static double pooled_scatter(const cp_timed_cases *cases, size_t at)
{
    const cp_timed_case *here = &cases->items[at];
    double near[2 * NEIGHBOURS + 1];
    size_t count = 0;

    for (size_t i = at > NEIGHBOURS ? at - NEIGHBOURS : 0; i <= at + NEIGHBOURS && i < cases->count;
         i++) {
        const cp_timed_case *other = &cases->items[i];

        if (cp_timed_case_order(here, other) == 0 && !isnan(other->scatter) &&
            other->bytes <= MOST_APART * here->bytes && here->bytes <= MOST_APART * other->bytes)
            near[count++] = other->scatter;
    }
    return here->runs > 1 ? fmax(here->scatter, cp_quantile(near, count, 0.75)) : NAN;
}

static void merge_runs(cp_timed_cases *cases, double *scratch)
{
    const size_t runs = cases->count;
    cp_timed_case *items = cases->items;

    complete_label(cases, CP_LABEL_LIBRARY);
    complete_label(cases, CP_LABEL_PLATFORM);
    qsort(items, runs, sizeof *items, by_request_then_time);
    cases->count = 0;
    for (size_t first = 0, end = 1; first < runs; first = end++) {
        while (end < runs && by_request(&items[first], &items[end]) == 0)
            end++;
        items[cases->count++] = merge_repeats(items + first, end - first, scratch);
    }
    for (size_t i = 0; i < cases->count; i++)
        scratch[i] = pooled_scatter(cases, i);
    for (size_t i = 0; i < cases->count; i++)
        items[i].scatter = scratch[i];
}

cp_status cp_timed_cases_find(const cp_logs *logs, cp_timed_cases *cases, cp_error *err)
{
    const size_t rows = logs->rows.count;
    double *scratch = calloc(rows + 1, sizeof *scratch);
    cp_curves curves = {0};

    cases->items = calloc(rows + 1, sizeof *cases->items);
    if (!scratch || !cases->items) {
        free(scratch);
        return cp_out_of_memory(err);
    }

    cp_status status = rows ? cp_curves_find(&logs->rows, &curves, err) : CP_OK;
    for (size_t i = 0; i < rows && status == CP_OK; i++)
        status = add_run(logs, &curves.points[i], cases, err);
    if (status == CP_OK)
        merge_runs(cases, scratch);
    cp_curves_free(&curves);
    free(scratch);
    return status;
}

void cp_timed_cases_free(cp_timed_cases *cases)
{
    free(cases->items);
    cp_measurement_set_free(&cases->text);
    *cases = (cp_timed_cases){0};
}
