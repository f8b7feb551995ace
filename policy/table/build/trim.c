/* Times jump with the size, where a ring starts another loop or a chunk changes, so two ends do not
 * vouch for what lies between. Over a short step, though, a time lies between those at its ends. A
 * step is therefore won if the pick's longer time is within the baseline's shorter one, and is
 * halved until that holds or it is too short to matter. */
#include "policy/table/build/trim.h"

#include <math.h>

#include "model/candidate.h"

#define LONG_STEPS 8    /* per octave */
#define SHORT_STEPS 256 /* CP_LEAST_GAIN exceeds what a time gains over one of these */

typedef struct {
    uint64_t bytes;
    cp_pick_comparison comparison;
    bool wins;
} sample;

static void take_sample(const cp_claim *claim, uint64_t bytes, sample *s)
{
    cp_pick_comparison *c = &s->comparison;

    cp_compare_picks(claim->selector, claim->pick, bytes, c);
    if (claim->correct)
        claim->correct(claim, c);
    s->bytes = bytes;
    s->wins = true;
    for (size_t i = 0; i < c->count; i++)
        s->wins &= cp_same_candidate(claim->pick, c->in[i].incumbent) ||
                   c->in[i].us * (1 + c->in[i].margin) <= c->in[i].incumbent_us;
}

/* Where the baseline changes its pick, a third one may lie between, except in the shortest step. */
static bool wins_between(cp_candidate pick, const sample *low, const sample *high, bool shortest)
{
    for (size_t i = 0; i < low->comparison.count; i++) {
        cp_candidate first = low->comparison.in[i].incumbent;
        cp_candidate last = high->comparison.in[i].incumbent;
        double least =
            cp_same_candidate(pick, first) ? INFINITY : low->comparison.in[i].incumbent_us;
        double at_last = high->comparison.in[i].incumbent_us;

        if (!cp_same_candidate(first, last)) {
            if (!shortest)
                return false;
            at_last *= (double)low->bytes / (double)high->bytes;
        }
        if (!cp_same_candidate(pick, last))
            least = cp_min(least, at_last);
        if (cp_max(low->comparison.in[i].us, high->comparison.in[i].us) > least)
            return false;
    }
    return true;
}

uint64_t cp_claim_step(const cp_claim *claim, uint64_t first, uint64_t last, bool *wins)
{
    const cp_selector *selector = claim->selector;
    uint64_t octave = cp_power_of_two_within(first);
    uint64_t ends[] = {cp_regions_last(&selector->baseline, first),
                       selector->ruled ? cp_rules_steady_until(selector->tuning, first) : last};
    sample low;
    sample high;

    for (size_t i = 0; i < CP_COUNT(ends); i++)
        last = ends[i] < last ? ends[i] : last;
    take_sample(claim, first, &low);
    for (uint64_t steps = LONG_STEPS; steps <= SHORT_STEPS; steps *= 2) {
        uint64_t end = first | (octave - 1) / steps;

        take_sample(claim, end < last ? end : last, &high);
        *wins =
            low.wins && high.wins && wins_between(claim->pick, &low, &high, steps == SHORT_STEPS);
        if (*wins || (!low.wins && !high.wins))
            return high.bytes;
    }
    /* Powers of two are common sizes, and a time often jumps one byte after. */
    *wins = low.wins && first == octave;
    return *wins ? first : high.bytes;
}

cp_region cp_no_override(const cp_selector *selector, uint64_t bytes)
{
    cp_region region = {.from = bytes, .baseline = true};
    double score = 0;
    cp_prices prices;

    if (!cp_is_ruled(selector, bytes))
        return region;
    cp_selector_price(selector, bytes, &prices);
    region.picks[0] =
        isfinite(prices.incumbent_us) ? prices.incumbent : cp_best_pick(&prices, &score);
    return region;
}

cp_status cp_trim_regions(const cp_selector *selector, cp_regions *regions, cp_error *err)
{
    cp_regions kept;
    cp_status status = CP_OK;

    kept.count = 0;
    for (uint64_t first = 1, last = 0; last < CP_MAX_SIZE && status == CP_OK; first = last + 1) {
        cp_region region = *cp_region_at(regions->items, regions->count, first);
        const cp_claim claim = {.selector = selector, .pick = region.picks[0]};
        bool wins = true;

        last = cp_regions_last(regions, first);
        if (!region.baseline)
            last = cp_claim_step(&claim, first, last, &wins);
        if (!wins)
            region = cp_no_override(selector, first);
        region.from = kept.count ? first : 0;
        status = cp_regions_add(&kept, region, err);
    }
    if (status == CP_OK)
        cp_regions_copy(&kept, regions);
    return status;
}
