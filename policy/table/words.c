#include "policy/table/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cp_status parse_span_part(const char *text, size_t length, int max, cp_span *span,
                                 cp_error *err)
{
    cp_text copy;
    cp_span parsed = {0};

    if (length >= sizeof copy.text)
        return cp_fail(err, CP_ERR_INPUT, "expected a count such as 16 or 16-32, got '%.40s...'",
                       text);
    memcpy(copy.text, text, length);
    copy.text[length] = '\0';

    char *dash = length ? strchr(copy.text + 1, '-') : NULL;
    if (dash)
        *dash = '\0';
    cp_status status = cp_parse_int(copy.text, 1, max, &parsed.min, err);

    parsed.max = parsed.min;
    if (status == CP_OK && dash)
        status = cp_parse_int(dash + 1, parsed.min, max, &parsed.max, err);
    if (status == CP_OK)
        *span = parsed;
    return status;
}

cp_status cp_parse_span(const char *text, int max, cp_span *span, cp_error *err)
{
    return parse_span_part(text, strlen(text), max, span, err);
}

cp_text cp_span_name(cp_span span)
{
    cp_text name;

    if (span.min == span.max)
        (void)snprintf(name.text, sizeof name.text, "%d", span.min);
    else
        (void)snprintf(name.text, sizeof name.text, "%d-%d", span.min, span.max);
    return name;
}

static int by_min(const void *a, const void *b)
{
    return ((const cp_span *)a)->min - ((const cp_span *)b)->min;
}

cp_status cp_parse_spans(const char *text, int max, cp_spans *spans, cp_error *err)
{
    cp_spans given = {0};

    for (bool more = true; more; given.count++) {
        size_t length = strcspn(text, ",");

        if (given.count == CP_MAX_SPANS)
            return cp_fail(err, CP_ERR_INPUT, "expected at most %d counts or ranges", CP_MAX_SPANS);
        if (parse_span_part(text, length, max, &given.items[given.count], err) != CP_OK)
            return CP_ERR_INPUT;
        more = text[length] == ',';
        text += length + more;
    }
    qsort(given.items, given.count, sizeof *given.items, by_min);
    *spans = (cp_spans){1, {given.items[0]}};
    for (size_t i = 1; i < given.count; i++) {
        cp_span *last = &spans->items[spans->count - 1];

        if (given.items[i].min > last->max + 1)
            spans->items[spans->count++] = given.items[i];
        else if (given.items[i].max > last->max)
            last->max = given.items[i].max;
    }
    return CP_OK;
}

cp_text cp_exact_size(uint64_t bytes)
{
    static const char *const units[] = {"", "K", "M", "G", "T"};
    size_t unit = 0;
    cp_text name;

    for (; bytes > 0 && bytes % CP_KIB == 0 && unit + 1 < CP_COUNT(units); unit++)
        bytes /= CP_KIB;
    (void)snprintf(name.text, sizeof name.text, "%" PRIu64 "%s", bytes, units[unit]);
    return name;
}

cp_status cp_parse_tuned_collective(const char *text, cp_collective *collective, cp_error *err)
{
    cp_collective parsed = CP_ALLREDUCE;

    if (cp_parse_collective(text, &parsed, err) != CP_OK)
        return CP_ERR_INPUT;
    if (parsed >= CP_TUNED_COLLECTIVES)
        return cp_fail(err, CP_ERR_INPUT, "NCCL never asks a tuner about %s",
                       cp_collective_name(parsed));
    *collective = parsed;
    return CP_OK;
}

const cp_algorithm *cp_tuned_algorithm(cp_nccl_algorithm index)
{
    size_t at = 0;

    /* The registry has every one of NCCL's. */
    while (cp_algorithm_at(at)->nccl != index)
        at++;
    return cp_algorithm_at(at);
}

cp_status cp_parse_tuned_algorithm(const char *text, const cp_algorithm **algorithm, cp_error *err)
{
    const char *names[CP_NCCL_ALGORITHM_COUNT];
    size_t index = 0;

    for (cp_nccl_algorithm a = CP_NCCL_TREE; a < CP_NCCL_ALGORITHM_COUNT; a++)
        names[a] = cp_tuned_algorithm(a)->name;
    cp_status status = cp_parse_name(text, "algorithm", names, CP_COUNT(names), &index, err);

    if (status == CP_OK)
        *algorithm = cp_tuned_algorithm((cp_nccl_algorithm)index);
    return status;
}

cp_status cp_parse_pick(char *text, cp_candidate *pick, cp_error *err)
{
    cp_candidate parsed = {0};
    char *slash = strchr(text, '/');

    if (cp_name_equal(text, "nccl")) {
        *pick = parsed;
        return CP_OK;
    }
    if (!slash)
        return cp_fail(err, CP_ERR_INPUT, "expected nccl or a pair such as ring/simple, got '%s'",
                       text);
    char *colon = strchr(slash, ':');

    *slash = '\0';
    if (colon)
        *colon = '\0';
    if (cp_parse_tuned_algorithm(text, &parsed.algorithm, err) != CP_OK ||
        cp_parse_protocol(slash + 1, &parsed.protocol, err) != CP_OK)
        return CP_ERR_INPUT;
    if (colon && cp_parse_int(colon + 1, 1, CP_MAX_CHANNELS, &parsed.channels, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "channels");
    *pick = parsed;
    return CP_OK;
}

cp_text cp_pick_name(cp_candidate pick)
{
    cp_text name = {"nccl"};

    if (pick.algorithm && pick.channels > 0)
        (void)snprintf(name.text, sizeof name.text, "%s/%s:%d", pick.algorithm->name,
                       cp_protocol_name(pick.protocol), pick.channels);
    else if (pick.algorithm)
        (void)snprintf(name.text, sizeof name.text, "%s/%s", pick.algorithm->name,
                       cp_protocol_name(pick.protocol));
    return name;
}

cp_phrase cp_region_words(const cp_region *region)
{
    bool fallback = region->picks[1].algorithm;

    return cp_phrase_of("%s%s%s%s", region->baseline ? CP_BASELINE_WORD " " : "",
                        cp_pick_name(region->picks[0]).text, fallback ? " " : "",
                        fallback ? cp_pick_name(region->picks[1]).text : "");
}

const char *cp_pick_impossible(const cp_band *band, cp_candidate pick)
{
    const cp_algorithm *algorithm = pick.algorithm;

    if (!algorithm)
        return NULL;
    if (!(algorithm->collectives & CP_BIT(band->collective)))
        return "the algorithm does not implement that collective";
    if (!(algorithm->protocols & CP_BIT(pick.protocol)))
        return "the algorithm does not implement that protocol";
    if ((algorithm->nccl == CP_NCCL_PAT || algorithm->nccl == CP_NCCL_NVLS_TREE) &&
        band->nodes.max == 1)
        return "it needs more than one node";
    return NULL;
}

cp_status cp_require_possible(const cp_band *band, cp_candidate pick, cp_error *err)
{
    const char *reason = cp_pick_impossible(band, pick);

    if (!reason)
        return CP_OK;
    return cp_fail(err, CP_ERR_INPUT, "%s cannot run this %s: %s", cp_pick_name(pick).text,
                   cp_collective_name(band->collective), reason);
}
