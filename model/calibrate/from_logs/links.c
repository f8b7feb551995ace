#include "model/calibrate/from_logs/links.h"

#include <math.h>

#include "base/phrase.h"
#include "model/parameters.h"

#define ROUNDING 1.02       /* a tool may round a rate to this much over the NIC's */
#define LOW_EFFICIENCY 0.85 /* NCCL gets more than this from a sound NIC */
#define SUSPECT_FACTOR 3    /* between the measured and the stated latency */

static cp_status find_efficiency(const cp_calibration_request *request, const cp_link_test *test,
                                 const cp_warnings *warnings, cp_link_figures *figures,
                                 cp_error *err)
{
    const cp_hardware *hardware = &request->platform->hardware;
    const char *origin = request->origins->link_nics;
    const double least = cp_model_schema()->parameters[CP_NET_EFFICIENCY].min;
    const int nics = request->link_nics ? request->link_nics : 1;
    const double full = nics * hardware->network.bandwidth;
    const double share = figures->rate / full;

    if (request->link_nics < 0 || request->link_nics > hardware->network.nics)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected 1 to %d, got %d", origin,
                       hardware->network.nics, nics);
    if (share > ROUNDING || share < least)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: %s is %s %s can carry, %s; %s", test->file,
                       test->line, cp_format_rate(figures->rate).text,
                       share > 1 ? "more than" : "too little of what", cp_counted(nics, "NIC").text,
                       cp_format_rate(full).text,
                       share > 1 ? cp_phrase_of("if the test used several, pass %s", origin).text
                                 : "check the link, or network.bandwidth");
    if (share < LOW_EFFICIENCY)
        cp_warn(warnings,
                "%s:%zu: the test reached %.0f%% of the rate of %s; if one process was the limit, "
                "predictions will be too slow",
                test->file, test->line, 100 * share, cp_counted(nics, "NIC").text);
    figures->efficiency = fmin(share, 1);
    return CP_OK;
}

static void check_latency(const cp_link_test *test, double measured, double stated,
                          const cp_warnings *warnings)
{
    const double ratio = measured / stated;

    if (ratio > SUSPECT_FACTOR || ratio * SUSPECT_FACTOR < 1)
        cp_warn(warnings,
                "%s:%zu: a latency of %s is far from the platform's %s; check that the test ran "
                "between two nodes, over this network",
                test->file, test->line, cp_format_time(measured).text, cp_format_time(stated).text);
}

/* Copies the platform, with the latency if that is above 0. */
static cp_status copy_platform(const cp_platform *platform, double latency, cp_platform **copy,
                               cp_error *err)
{
    const cp_phrase setting =
        cp_phrase_of("network.latency=%s us", cp_format_number(latency, 4).text);
    const char *const items[] = {setting.text};

    return cp_platform_vary(platform, (cp_overrides){items, latency > 0, NULL}, copy, err);
}

cp_status cp_read_link_figures(const cp_calibration_request *request, const cp_warnings *warnings,
                               cp_calibration_result *result, cp_error *err)
{
    const cp_logs *logs = request->logs;
    cp_link_figures *figures = &result->link;
    const cp_link_test *quickest = NULL;
    const cp_link_test *widest = NULL;
    cp_status status = CP_OK;

    for (size_t i = 0; logs->links && i < logs->link_count; i++) {
        const cp_link_test *test = &logs->links[i];
        const double latency = cp_link_latency(test);
        const double rate = cp_link_rate(test);

        if (latency <= 0 && rate <= 0)
            return cp_fail(err, CP_ERR_INPUT, "%s:%zu: the test has no sizes of %s", test->file,
                           test->line,
                           test->kind == CP_LINK_PINGPONG ? "256 B or less, to show the latency"
                                                          : "1 MiB or more, to show the rate");
        if (latency > 0 && (!quickest || latency < figures->latency)) {
            figures->latency = latency;
            quickest = test;
        }
        if (rate > figures->rate) {
            figures->rate = rate;
            widest = test;
        }
    }
    if (widest)
        status = find_efficiency(request, widest, warnings, figures, err);
    if (status != CP_OK)
        return status;
    if (quickest)
        check_latency(quickest, figures->latency, request->platform->hardware.network.latency,
                      warnings);
    return copy_platform(request->platform, figures->latency, &result->platform, err);
}

void cp_apply_link_figures(const cp_link_figures *figures, cp_profile *profile)
{
    if (figures->efficiency > 0) {
        profile->values[CP_NET_EFFICIENCY] = figures->efficiency;
        profile->fitted[CP_NET_EFFICIENCY] = true;
    }
}
