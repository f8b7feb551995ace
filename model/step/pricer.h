/* Prices the calls of groups of ranks within a job. It keeps every communicator that it sets up and
 * every time that it works out, since the layouts of a search share most of theirs. */
#ifndef COLLPLAN_MODEL_STEP_PRICER_H
#define COLLPLAN_MODEL_STEP_PRICER_H

#include "model/step/calls.h"

/* Gives the shape of a call's group, in a job on so many nodes of per_node accelerators. The call's
 * stride must not be 0. Fails if such groups do not fill the job or line up with its nodes. */
cp_status cp_workload_call_shape(const cp_workload_call *call, int nodes, int per_node,
                                 cp_shape *shape, cp_error *err);

/* Whether the job was given the profile "datasheet" in place of a fitted one, which leaves the
 * platform's other calibrations out too. */
bool cp_asks_for_datasheet(const cp_comm *job);

/* Returns the backend that exchanges tokens on some hardware. The kernels made for that need CUDA,
 * so on other chips the runtime's all-to-all stands in. */
cp_exchange_backend cp_exchange_backend_on(const cp_hardware *hardware, cp_exchange_backend wanted);

typedef struct cp_call_pricer cp_call_pricer;

/* job gives the platform, the profile and the settings, and library is what it was made with. The
 * query's collective and size are not read. The pricer borrows all three, and serves one thread. */
cp_status cp_call_pricer_open(const cp_comm *job, const char *library, const cp_query *query,
                              cp_call_pricer **pricer, cp_error *err);
void cp_call_pricer_close(cp_call_pricer *pricer);

/* Forgets all prices, and goes on with a job on a variant of the same platform and profile. That is
 * far quicker than opening another pricer. The earlier job need no longer exist. */
void cp_call_pricer_move(cp_call_pricer *pricer, const cp_comm *job, const cp_query *query);

/* The time of a single call. */
typedef struct {
    double us, low_us, high_us;
    cp_basis basis;
    const char *bottleneck;
    cp_candidate candidate; /* for an exchange, that of NCCL's all-to-all */
    cp_shape shape;
} cp_call_price;

/* Prices a call in a job of so many accelerators, which fill whole nodes or part of one. A group
 * that does not line up with the nodes is priced as if it were spread over more of them. */
cp_status cp_call_pricer_price(cp_call_pricer *pricer, const cp_workload_call *call,
                               int accelerators, cp_call_price *price, cp_error *err);

#endif
