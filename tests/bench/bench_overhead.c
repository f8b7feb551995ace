/* What the fabric backend adds to libfabric. Between 2 ranks over shared memory, an 8-byte
 * all-reduce takes turns with the least that it could do: one injected packet each way. */
#include <stdlib.h>

#include "exec/backends/fabric/session.h"
#include "tests/bench/fabric/pair.h"
#include "tests/bench/support/bench.h"

#define TURNS 201
#define TARGET_RATIO 1.5

static cp_status ignore_packet(void *arrivals, const cp_header *header, size_t bytes, cp_error *err)
{
    (void)header, (void)bytes, (void)err;
    ++*(int *)arrivals;
    return CP_OK;
}

static cp_status exchange(cp_transport *transport, int calls, double *us, cp_error *err)
{
    static const cp_wire_handlers handlers = {.packet = ignore_packet};
    static const char packet[sizeof(cp_header) + 8];
    const cp_endpoint *endpoint = &transport->rails.at[0].endpoints[CP_DATA_ENDPOINT];
    int peer = 1 - transport->team->rank, sent = 0, arrivals = 0;
    cp_status status = cp_team_barrier(transport->team, err);
    double start_us = 0;

    /* The first exchange lines the ranks up. */
    while (status == CP_OK && (sent <= calls || arrivals <= calls)) {
        bool progressed = false;

        if (sent <= arrivals && sent <= calls) {
            start_us = sent == 1 ? cp_wait_clock() : start_us;
            sent += fi_inject(endpoint->ep, packet, sizeof packet, endpoint->peers[peer]) == 0;
            cp_waiter_progressed(&transport->waiter);
        }
        status = cp_wire_poll(&transport->wire, &handlers, &arrivals, &progressed, err);
        if (status == CP_OK && !progressed)
            status = cp_waiter_idle(&transport->waiter, peer, err);
    }
    *us = cp_wait_clock() - start_us;
    return status == CP_OK ? cp_team_barrier(transport->team, err) : status;
}

/* Stands in for the backend's time_local(). */
static cp_status time_exchange(cp_session *session, cp_local_step step, uint64_t bytes, int calls,
                               double *us, cp_error *err)
{
    (void)step, (void)bytes;
    return exchange(&session->transport, calls, us, err);
}

int main(void)
{
    cp_backend backend = cp_backend_module;
    cp_method method = {.calls = 200, .runs = 5};
    double whole_us[TURNS], bare_us[TURNS], ratios[TURNS];

    backend.time_local = time_exchange;
    cp_runner *runner = pair_start(&backend, false);

    for (int turn = 0; turn < TURNS; turn++) {
        cp_run_times bare = {0};
        cp_error err;

        whole_us[turn] = pair_time_us(runner, pair_allreduce(8), method);
        pair_insist(runner, cp_runner_time_local(runner, CP_LOCAL_COPY, 8, method, &bare, &err),
                    &err);
        bare_us[turn] = bare.min_us;
        ratios[turn] = whole_us[turn] / bare_us[turn];
    }
    pair_stop(runner);
    bench_note("all-reduce of 8 bytes, median", bench_median(whole_us, TURNS), "us");
    bench_note("  fastest", whole_us[0], "us");
    bench_note("a bare exchange of packets, median", bench_median(bare_us, TURNS), "us");
    bench_note("  fastest", bare_us[0], "us");

    bool met = bench_at_most("median ratio", bench_median(ratios, TURNS), TARGET_RATIO, "times");

    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
