#include "model/simulator/correction.h"

#include <math.h>

typedef struct {
    double link, scale_up, posting;
} busiest;

static busiest find_busiest(const cp_network *network)
{
    busiest found = {0};

    for (size_t i = 0; i < cp_network_queue_count(network); i++) {
        cp_queue_kind kind = cp_network_queue_kind(network, i);
        double us = network->queues[i].busy_us;

        if (kind == CP_QUEUE_POSTING)
            found.posting = cp_max(found.posting, us);
        else
            found.link = cp_max(found.link, us);
        if (kind == CP_QUEUE_SCALE_UP)
            found.scale_up = cp_max(found.scale_up, us);
    }
    return found;
}

/* The time that three loads take when they get in one another's way. */
static double together(const cp_step_timing *timing, double a_us, double b_us, double c_us)
{
    const cp_term loads[] = {{"", a_us}, {"", b_us}, {"", c_us}};
    cp_cost cost = {0};

    cp_cost_add_steps(&cost, 1, loads, CP_COUNT(loads), timing->contention);
    return cost.us;
}

cp_correction cp_correction_for(const cp_network *network, const cp_run_totals *run)
{
    const cp_step_timing *timing = network->timing;
    const cp_faults *faults = &network->faults;
    cp_correction correction = {0};

    if (!timing->jitters && timing->wait_hidden == 0)
        return correction;
    busiest load = find_busiest(network);
    double start = timing->launch_us + (faults->straggler.given ? faults->straggler_delay : 0);
    double longest = cp_max(cp_max(load.link, load.posting), run->lane_us);
    double link = cp_max(load.link, load.scale_up + sqrt(load.scale_up * timing->skew_us));

    if (!timing->jitters) {
        double waiting = cp_max(0, run->us - start - longest);

        correction.hidden_us =
            timing->wait_hidden * cp_min(waiting, timing->other_groups * load.link);
        return correction;
    }
    /* In lockstep a lane also waits for its messages, which the run has partly paid for. */
    if (timing->lockstep)
        correction.jitter_us = start - run->us +
                               together(timing, cp_max(run->transit_us, run->window_us),
                                        cp_max(link, run->lane_us), load.posting);
    else
        correction.jitter_us = together(timing, run->lane_us, link, load.posting) - longest;
    correction.jitter_us = cp_max(0, correction.jitter_us);
    correction.hidden_us =
        cp_min(timing->spared_us, cp_max(0, run->us - start - longest)) +
        timing->fill_hidden * cp_max(0, run->us - cp_max(start + longest, run->first_us));
    return correction;
}
