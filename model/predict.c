/* Puts a prediction together, and compares times. */
#include "model/predict.h"

#include "base/bus_factor.h"
#include "model/range.h"

const char *cp_basis_name(cp_basis basis)
{
    static const char *const names[] = {[CP_BASIS_CALIBRATED] = "calibrated",
                                        [CP_BASIS_EXTRAPOLATED] = "extrapolated",
                                        [CP_BASIS_DATASHEET] = "datasheet"};

    return names[basis];
}

double cp_latency_share(const cp_comm *comm, cp_collective collective, cp_candidate candidate,
                        double us)
{
    cp_cost empty;

    cp_price(comm, collective, 1, candidate, &empty);
    return cp_min(1, empty.us / us);
}

cp_status cp_predict(const cp_comm *comm, const cp_query *query, cp_prediction *prediction,
                     cp_error *err)
{
    cp_status status = cp_choose(comm, query, &prediction->candidate, NULL, err);

    if (status != CP_OK)
        return status;
    cp_price(comm, query->collective, query->bytes, prediction->candidate, &prediction->cost);
    cp_set_range(comm, query, prediction);
    return CP_OK;
}

double cp_tie_margin(const cp_comm *comm)
{
    double fitted = comm->profile->tie_margin;

    return fitted > 0 && !comm->profile->borrowed ? fitted : cp_max(fitted, CP_DEFAULT_TIE_MARGIN);
}

bool cp_is_tie(const cp_comm *comm, double a_us, double b_us)
{
    return cp_max(a_us, b_us) <= cp_min(a_us, b_us) * (1 + cp_tie_margin(comm));
}

double cp_bus_bandwidth(cp_collective collective, int ranks, uint64_t bytes, double us)
{
    return cp_bus_factor(collective, ranks) * ((double)bytes / us);
}
