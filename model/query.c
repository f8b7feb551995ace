/* Makes queries, and reads the names in them. */
#include "model/predict.h"
#include "model/tactic.h"

#define MOST_NAMES 64

cp_query cp_query_best(cp_collective collective, uint64_t bytes)
{
    return (cp_query){.collective = collective,
                      .bytes = bytes,
                      .pick = CP_PICK_BEST,
                      .protocol = CP_SIMPLE,
                      .channels = CP_CHANNELS_UNSET};
}

static const cp_algorithm *first_named(const char *text)
{
    const cp_algorithm *algorithm = NULL;

    for (size_t i = 0; (algorithm = cp_algorithm_at(i)); i++)
        if (cp_name_equal(text, algorithm->name))
            break;
    return algorithm ? algorithm : cp_tactic_named(text);
}

static cp_status parse_algorithm(const char *text, cp_query *query, cp_error *err)
{
    const char *names[MOST_NAMES] = {
        [CP_PICK_BEST] = "best", [CP_PICK_NCCL] = "nccl", [CP_PICK_DEFAULT] = "default"};
    const cp_algorithm *algorithm = NULL;
    size_t count = CP_PICK_FORCED;
    size_t index = CP_PICK_FORCED;

    for (size_t pick = 0; pick < CP_PICK_FORCED; pick++) {
        if (cp_name_equal(text, names[pick])) {
            query->pick = (cp_pick)pick;
            return CP_OK;
        }
    }
    query->pick = CP_PICK_FORCED;
    query->algorithm = first_named(text);
    if (query->algorithm)
        return CP_OK;
    for (size_t i = 0; count < MOST_NAMES && (algorithm = cp_algorithm_at(i)); i++)
        if (first_named(algorithm->name) == algorithm)
            names[count++] = algorithm->name;
    for (cp_tactic t = CP_TACTIC_NCCL + 1; count < MOST_NAMES && t < CP_TACTIC_COUNT; t++)
        names[count++] = cp_tactic_name(t);
    return cp_parse_name(text, "algorithm", names, count, &index, err);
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
