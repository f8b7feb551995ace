/* Reading a query's names. */
#include "model/predict.h"

#define MOST_NAMES 64

cp_query cp_query_best(cp_collective collective, uint64_t bytes)
{
    return (cp_query){.collective = collective,
                      .bytes = bytes,
                      .pick = CP_PICK_BEST,
                      .protocol = CP_SIMPLE,
                      .channels = CP_CHANNELS_UNSET};
}

static cp_status parse_algorithm(const char *text, cp_query *query, cp_error *err)
{
    const char *names[MOST_NAMES] = {
        [CP_PICK_BEST] = "best", [CP_PICK_NCCL] = "nccl", [CP_PICK_DEFAULT] = "default"};
    size_t count = CP_PICK_FORCED;
    size_t index = 0;

    for (; count < MOST_NAMES && cp_algorithm_at(count - CP_PICK_FORCED); count++)
        names[count] = cp_algorithm_at(count - CP_PICK_FORCED)->name;
    cp_status status = cp_parse_name(text, "algorithm", names, count, &index, err);

    if (status != CP_OK)
        return status;
    query->pick = index < CP_PICK_FORCED ? (cp_pick)index : CP_PICK_FORCED;
    query->algorithm = index < CP_PICK_FORCED ? NULL : cp_algorithm_at(index - CP_PICK_FORCED);
    return CP_OK;
}

cp_status cp_query_choose(const char *algorithm, const char *protocol, cp_pick unnamed,
                          cp_query *query, cp_error *err)
{
    cp_query chosen = *query;
    cp_status status = CP_OK;

    chosen.pick = unnamed;
    chosen.algorithm = NULL;
    chosen.protocol_forced = protocol && *protocol && !cp_name_equal(protocol, "default");
    if (algorithm && *algorithm)
        status = parse_algorithm(algorithm, &chosen, err);
    if (status == CP_OK && chosen.protocol_forced)
        status = cp_parse_protocol(protocol, &chosen.protocol, err);
    if (status == CP_OK)
        *query = chosen;
    return status;
}
