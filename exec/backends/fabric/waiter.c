#include "exec/backends/fabric/waiter.h"

#include <unistd.h>

cp_waiter cp_waiter_make(const cp_team *team, double timeout_us)
{
    /* With more ranks than cores, spinning keeps the awaited rank from running. */
    bool oversubscribed = team->local_ranks > sysconf(_SC_NPROCESSORS_ONLN);

    return (cp_waiter){.team = team,
                       .quick_polls = oversubscribed ? 0 : 64,
                       .spin_us = oversubscribed ? 0 : 100,
                       .yield_us = oversubscribed ? 500 : 5000,
                       .timeout_us = timeout_us};
}

cp_status cp_waiter_idle(cp_waiter *waiter, int peer, cp_error *err)
{
    if (waiter->idle_polls < waiter->quick_polls) {
        waiter->idle_polls++;
        return CP_OK;
    }
    if (waiter->idle_polls == waiter->quick_polls) {
        waiter->idle_polls++;
        waiter->wait = cp_wait_start();
    }
    double idle_us = cp_wait_elapsed(&waiter->wait);

    if (idle_us > waiter->timeout_us)
        return cp_fail(err, CP_ERR_FAILED, "no answer from rank %d in %.0f ms", peer,
                       waiter->timeout_us / 1e3);
    if (idle_us >= waiter->yield_us)
        cp_wait_sleep(CP_WAIT_SHORTEST_SLEEP_US);
    else if (idle_us >= waiter->spin_us)
        cp_wait_yield();
    return waiter->team->check(waiter->team, err);
}
