#include "model/algorithms/host/rounds.h"

#include "model/parameters.h"

static const char latency_name[] = "latency", data_name[] = "data";
static const char forwarding_name[] = "forwarding";
static const char reduction_name[] = "reduction", copy_name[] = "copy";

int cp_host_channels(const cp_comm *comm)
{
    (void)comm;
    return 1;
}

const char *cp_host_no_obstacle(const cp_call *call)
{
    (void)call;
    return NULL;
}

cp_host_link cp_host_local_link(const cp_call *call)
{
    const cp_comm *comm = call->comm;

    return (cp_host_link){call, cp_value(comm, CP_HOST_LATENCY), comm->topology.scale_up_rate};
}

cp_host_link cp_host_outer_link(const cp_call *call, int senders)
{
    const cp_topology *topology = &call->comm->topology;

    if (topology->domains == 1)
        return cp_host_local_link(call);
    return (cp_host_link){call, topology->hardware->network.latency,
                          topology->adapter_rate * cp_min(1, (double)topology->adapters / senders)};
}

/* Returns the time per byte at a size, from the rates at the known sizes. Time is linear between
 * those sizes, and beyond them the nearest rate holds. */
static double us_per_byte_at(const double *rates, double bytes)
{
    if (bytes <= (double)cp_host_size(0))
        return 1 / rates[0];
    for (int i = 1; i < CP_HOST_SIZES; i++) {
        double low = (double)cp_host_size(i - 1);
        double high = (double)cp_host_size(i);

        if (bytes <= high) {
            double share = (bytes - low) / (high - low);

            return ((1 - share) * low / rates[i - 1] + share * high / rates[i]) / bytes;
        }
    }
    return 1 / rates[CP_HOST_SIZES - 1];
}

/* Returns what a piece of the call's buffer takes beyond a fixed latency. The rates are scale times
 * the parameters that start at first. A small piece is slow for its overheads. A piece of a large
 * buffer misses the cache, so it takes at least its share of what the whole would. */
static double time_for(const cp_call *call, cp_parameter_id first, double scale, double latency_us,
                       double bytes)
{
    const double *rates = &call->comm->profile->values[first];
    double whole = cp_max(bytes, (double)call->bytes);
    double whole_us = latency_us + whole * us_per_byte_at(rates, whole) / scale;

    return cp_max(bytes * us_per_byte_at(rates, bytes) / scale,
                  whole_us * bytes / whole - latency_us);
}

void cp_host_add_rounds(const cp_host_link *link, double count, cp_host_round round, cp_cost *cost)
{
    const cp_call *call = link->call;
    double further = (round.messages * call->channels - 1) * cp_value(call->comm, CP_HOST_MESSAGE);

    cost->channels_used = call->channels;
    cost->chunk_bytes = cp_min(CP_HOST_CHUNK, round.moved / round.messages / call->channels);
    if (count <= 0)
        return;
    cp_cost_add(cost, latency_name, count * (1 + further) * link->latency_us);
    cp_cost_add(cost, data_name,
                count * time_for(call, CP_HOST_LINK, link->rate, link->latency_us, round.moved));
    if (round.added > 0)
        cp_cost_add(cost, reduction_name,
                    count * time_for(call, CP_HOST_REDUCE, 1, 0, round.added));
}

void cp_host_add_forwarding(const cp_call *call, double bytes, cp_cost *cost)
{
    const double *rates = &call->comm->profile->values[CP_HOST_FORWARD];

    if (bytes > 0 && call->comm->topology.domains == 1)
        cp_cost_add(cost, forwarding_name, bytes * us_per_byte_at(rates, (double)call->bytes));
}

void cp_host_add_copy(const cp_call *call, double bytes, cp_cost *cost)
{
    cost->channels_used = call->channels;
    cp_cost_add(cost, copy_name, time_for(call, CP_HOST_COPY, 1, 0, bytes));
}

/* The rates are those of the largest known size that the buffer reaches. */
cp_step_timing cp_host_step_timing(const cp_timed_call *call)
{
    const double *values = call->comm->profile->values;
    int size = 0;

    while (size + 1 < CP_HOST_SIZES &&
           cp_host_size(size + 1) <= call->schedule->length[CP_BUFFER_INPUT])
        size++;
    double loss = 1 - values[CP_HOST_LINK + size];

    return (cp_step_timing){
        .processing = {.fan = 1, .adding_us_per_byte = 1 / values[CP_HOST_REDUCE + size]},
        .local = {.hop_us = values[CP_HOST_LATENCY], .loss = loss},
        .remote = {.hop_us = call->comm->platform->hardware.network.latency, .loss = loss},
    };
}
