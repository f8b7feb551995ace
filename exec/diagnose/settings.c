/* What a run's settings cost it, by the model. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "exec/diagnose/curve.h"

#define WORTH_SAYING 1.05 /* of one time over another */

/* A time with some settings and without them, at the size where they cost the most. */
typedef struct {
    uint64_t bytes;
    double with_us, without_us;
} setting_cost;

static cp_comm configured(const cp_diagnosed_curve *c, const char *text)
{
    cp_run_settings settings = {0};
    cp_comm comm = c->comm;
    cp_error unused; /* a row's settings have been checked */

    (void)cp_run_settings_parse(text, &settings, &unused);
    cp_comm_configure(&comm, &settings);
    return comm;
}

/* Returns NaN if the communicator cannot run what was forced. */
static double time_of(const cp_diagnosed_curve *c, const cp_comm *comm, uint64_t bytes)
{
    cp_query query = c->query;
    cp_candidate candidate;
    cp_error unused;
    double us = 0;

    query.bytes = bytes;
    return cp_choose(comm, &query, &candidate, &us, &unused) == CP_OK ? us : NAN;
}

/* Whether the run is slower than it would be with only the rest of its settings. A change of
 * algorithm can cost at one size by chance, so the largest size must show it, or else a third of
 * them. */
static bool costs_time(const cp_diagnosed_curve *c, const char *rest, setting_cost *cost)
{
    const cp_comm with = configured(c, c->settings), without = configured(c, rest);
    size_t slower = 0;

    *cost = (setting_cost){0, 1, 1};
    for (size_t i = c->count; i-- > 0;) {
        const uint64_t bytes = c->points[i].bytes;
        const setting_cost here = {bytes, time_of(c, &with, bytes), time_of(c, &without, bytes)};

        if (!(here.with_us > WORTH_SAYING * here.without_us))
            continue;
        if (here.with_us / here.without_us > cost->with_us / cost->without_us)
            *cost = here;
        if (i + 1 == c->count)
            return true;
        slower++;
    }
    return 3 * slower >= c->count;
}

static void report(cp_diagnosis *diagnosis, const char *subject, const cp_log_excerpt *stated,
                   setting_cost cost)
{
    cp_add_finding(diagnosis,
                   "The setting %.200s%s costs time: at %s the model takes %s with it and %s "
                   "without, %.0f%% longer.",
                   subject, stated ? cp_phrase_of(" (line %zu)", stated->line).text : "",
                   cp_format_size(cost.bytes).text, cp_format_time(cost.with_us).text,
                   cp_format_time(cost.without_us).text,
                   100 * (cost.with_us / cost.without_us - 1));
}

void cp_add_setting_findings(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis)
{
    const size_t before = diagnosis->finding_count;
    const cp_comm comm = configured(c, c->settings);
    cp_run_settings_text setting;
    setting_cost cost;

    for (const char *at = c->settings; cp_next_setting(&at, &setting);) {
        const int key = (int)strcspn(setting.text, "=");
        cp_run_settings_text rest;

        (void)snprintf(rest.text, sizeof rest.text, "%s", c->settings);
        cp_run_settings_drop(&rest, cp_phrase_of("%.*s=*", key, setting.text).text);
        if (costs_time(c, rest.text, &cost))
            report(diagnosis, setting.text, cp_log_facts_stated(c->facts, setting.text), cost);
    }
    /* Of two limits on one thing, neither costs anything while the other stays. */
    if (diagnosis->finding_count == before && costs_time(c, "", &cost))
        report(diagnosis, c->settings, NULL, cost);
    if (*comm.settings.unmodelled)
        cp_add_finding(diagnosis,
                       "The expected times leave out the effect of %s, which is not modelled.",
                       comm.settings.unmodelled);
}
