#include "cli/commands/calibrate/links.h"

#include <math.h>

#include "cli/print/answer.h"
#include "model/parameters.h"

#define ROUNDING 1.02       /* of a rate that reaches the NIC's */
#define LOW_EFFICIENCY 0.85 /* NCCL gets more than this from a sound NIC */
#define SUSPECT_FACTOR 3    /* between the measured and the stated latency */

const cli_option cli_link_options[] = {
    {"link-nics", "N", "the NICs that a bandwidth test of OSU or fabtests used (default: 1)", 0,
     false},
    {0}};

static cp_status find_efficiency(const cli_args *args, const cp_hardware *hardware,
                                 const cp_link_test *test, cli_link_figures *figures, cp_error *err)
{
    const double least = cp_model_schema()->parameters[CP_NET_EFFICIENCY].min;
    int nics = 1;
    const cp_status status = cli_int(args, "link-nics", 1, hardware->network.nics, &nics, err);
    const double full = nics * hardware->network.bandwidth;
    const double share = figures->rate / full;

    if (status != CP_OK)
        return status;
    if (share > ROUNDING || share < least)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: %s is %s %s can carry, %s; %s", test->file,
                       test->line, cp_format_rate(figures->rate).text,
                       share > 1 ? "more than" : "too little of what", cp_counted(nics, "NIC").text,
                       cp_format_rate(full).text,
                       share > 1 ? "if the test used several, pass --link-nics"
                                 : "check the link, or network.bandwidth");
    if (share < LOW_EFFICIENCY)
        cli_warn("%s:%zu: the test reached %.0f%% of the rate of %s; if one process was the limit, "
                 "predictions will be too slow",
                 test->file, test->line, 100 * share, cp_counted(nics, "NIC").text);
    figures->efficiency = fmin(share, 1);
    return CP_OK;
}

static cp_status set_latency(const cli_args *args, const cp_hardware *hardware,
                             const cp_link_test *test, cli_link_figures *figures, cp_error *err)
{
    const double ratio = figures->latency / hardware->network.latency;
    const cp_phrase setting =
        cp_phrase_of("network.latency=%s us", cp_format_number(figures->latency, 4).text);

    if (ratio > SUSPECT_FACTOR || ratio * SUSPECT_FACTOR < 1)
        cli_warn("%s:%zu: a latency of %s is far from the platform's %s; check that the test ran "
                 "between two nodes, over this network",
                 test->file, test->line, cp_format_time(figures->latency).text,
                 cp_format_time(hardware->network.latency).text);
    return cli_load_platform_with(args, NULL, setting.text, &figures->platform, err);
}

cp_status cli_read_link_figures(const cli_args *args, const cp_platform *platform,
                                const cp_logs *logs, cli_link_figures *figures, cp_error *err)
{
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
        status = find_efficiency(args, &platform->hardware, widest, figures, err);
    if (quickest && status == CP_OK)
        status = set_latency(args, &platform->hardware, quickest, figures, err);
    return status;
}

void cli_apply_link_figures(const cli_link_figures *figures, cp_profile *profile)
{
    if (figures->efficiency > 0) {
        profile->values[CP_NET_EFFICIENCY] = figures->efficiency;
        profile->fitted[CP_NET_EFFICIENCY] = true;
    }
}

void cli_print_link_figures(cp_output *out, const cli_link_figures *figures)
{
    const cp_field fields[] = {
        {{"latency_us", "Link latency (network.latency)"},
         cp_cell_time(figures->latency > 0 ? figures->latency : NAN)},
        {{"rate_gb_per_s", "Link rate"}, cp_cell_rate(figures->rate > 0 ? figures->rate : NAN)},
        {{"efficiency_percent", "Share of the NIC's rate (net.efficiency)"},
         cp_cell_percent(figures->rate > 0 ? figures->efficiency : NAN)},
    };

    cp_output_record(out, "link", fields, CP_COUNT(fields));
}
