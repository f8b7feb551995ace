#include "hwdb/traces/torch.h"

#include <math.h>
#include <string.h>

#include "base/dtype.h"
#include "base/units.h"

#define BARRIER_BYTES 4

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether text starts with a word in lower case, ignoring its own case and underscores. */
static bool starts_with_word(const char *text, const char *word)
{
    for (; *word; text++)
        if (*text != '_' && (*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word++)
            return false;
    return true;
}

cp_torch_operation cp_torch_operation_named(const char *name)
{
    /* A word comes before any other that it starts with. */
    static const struct {
        const char *word;
        cp_torch_operation operation;
    } words[] = {{"allreducebarrier", {.collective = CP_ALLREDUCE, .barrier = true}},
                 {"allreducesparse", {.collective = CP_COLLECTIVE_COUNT}},
                 {"allreduce", {.collective = CP_ALLREDUCE}},
                 {"allgather", {.collective = CP_ALLGATHER}},
                 {"reducescatter", {.collective = CP_REDUCESCATTER}},
                 {"alltoall", {.collective = CP_ALLTOALL}},
                 {"broadcast", {.collective = CP_BROADCAST}},
                 {"reduce", {.collective = CP_REDUCE}},
                 {"barrier", {.collective = CP_ALLREDUCE, .barrier = true}},
                 {"send", {.collective = CP_SENDRECV}},
                 {"recv", {.collective = CP_SENDRECV, .receives = true}}};
    const char *colon = strchr(name, ':');

    for (size_t i = 0; i < CP_COUNT(words); i++)
        if (starts_with_word(colon ? colon + 1 : name, words[i].word))
            return words[i].operation;
    return (cp_torch_operation){.collective = CP_COLLECTIVE_COUNT};
}

int cp_torch_type_bytes(const char *name)
{
    /* These are the names of c10's scalar types, and of the C++ types behind them. */
    static const struct {
        const char *name;
        cp_dtype dtype;
        int values;
    } types[] = {
        {"BFloat16", CP_BF16, 1},      {"Float", CP_FP32, 1},       {"Half", CP_FP16, 1},
        {"Long", CP_INT64, 1},         {"Byte", CP_INT8, 1},        {"Bool", CP_INT8, 1},
        {"Short", CP_INT16, 1},        {"ComplexHalf", CP_FP16, 2}, {"ComplexFloat", CP_FP32, 2},
        {"ComplexDouble", CP_FP64, 2}, {"long int", CP_INT64, 1},   {"short int", CP_INT16, 1},
        {"unsigned char", CP_INT8, 1}, {"signed char", CP_INT8, 1}};
    const char *bare = strncmp(name, "c10::", strlen("c10::")) == 0 ? name + strlen("c10::") : name;

    for (size_t i = 0; i < CP_COUNT(types); i++)
        if (strcmp(bare, types[i].name) == 0)
            return types[i].values * (int)cp_dtypes[types[i].dtype].bytes;
    if (starts_with_word(bare, "float8") || starts_with_word(bare, "float4e2m1fnx2"))
        return 1;

    const cp_dtype dtype = cp_dtype_named(bare);
    return dtype == CP_DTYPE_COUNT ? 0 : (int)cp_dtypes[dtype].bytes;
}

cp_status cp_torch_set_size(cp_torch_operation operation, double in, double out,
                            cp_trace_kind *kind, cp_error *err)
{
    const bool exchange = operation.collective == CP_ALLTOALL;
    const double bytes = exchange ? in : fmax(in, out);

    if (!(bytes <= (double)CP_MAX_SIZE))
        return cp_fail(err, CP_ERR_INPUT, "a call is larger than the limit of %s",
                       cp_format_size(CP_MAX_SIZE).text);
    kind->collective = operation.collective;
    kind->bytes = operation.barrier ? BARRIER_BYTES : (uint64_t)bytes;
    kind->uneven = exchange && in != out;
    return CP_OK;
}

int cp_torch_read_ranks(const char *text, size_t length, cp_trace_group *group)
{
    int count = 0, last = 0;
    size_t at = 0;

    group->first = group->stride = 0;
    while (at < length && text[at] != '.' && text[at] != ']') {
        const size_t start = at;
        int rank = 0;

        for (; at < length && is_digit(text[at]) && rank < CP_MAX_TRACE_RANKS; at++)
            rank = 10 * rank + (text[at] - '0');
        if (rank >= CP_MAX_TRACE_RANKS || count == CP_MAX_TRACE_RANKS) {
            group->stride = 0;
            return 0;
        }
        if (at == start) {
            at++;
            continue;
        }
        if (count == 0) {
            group->first = rank;
            group->stride = 1;
        } else if (count == 1) {
            group->stride = rank > last ? rank - last : 0;
        } else if (rank - last != group->stride) {
            group->stride = 0;
        }
        last = rank;
        count++;
    }
    return at < length && text[at] == ']' ? count : 0;
}

cp_status cp_torch_add_dimension(cp_torch_shapes *shapes, const cp_json_values *values, int place,
                                 cp_error *err)
{
    int64_t extent = 0;

    if (cp_json_whole(values, place, 0, (int64_t)CP_MAX_SIZE, &extent, err) != CP_OK)
        return CP_ERR_INPUT;
    shapes->product = (shapes->open ? shapes->product : 1) * (double)extent;
    shapes->open = true;
    return CP_OK;
}

void cp_torch_end_shape(cp_torch_shapes *shapes)
{
    shapes->total += shapes->open ? shapes->product : 1;
    shapes->open = false;
}

void cp_torch_note_library(const cp_json_values *values, int place, cp_traces *traces)
{
    if (is_digit(*cp_json_text(values, place)))
        cp_json_copy(values, place, traces->library, sizeof traces->library);
}
