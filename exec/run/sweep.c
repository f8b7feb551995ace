#include "exec/run/sweep.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/units.h"
#include "exec/run/runner.h"
#include "model/tactic.h"

#define MAX_NAMES 64

static const char library_pick[] = "default";

/* The choices that the backend supports for one collective. */
typedef struct {
    const cp_sweep_request *request;
    cp_collective collective;
    cp_choice choices[CP_MAX_CHOICES];
    size_t count;
} backend_choices;

static void list_choices(const cp_sweep_request *request, cp_collective collective,
                         backend_choices *supported)
{
    supported->request = request;
    supported->collective = collective;
    supported->count = request->backend->choices(request->job, collective, supported->choices);
}

static bool is_default(const char *name)
{
    return strcmp(name, library_pick) == 0;
}

static cp_choice choice_of(const char *algorithm, const char *protocol, int channels)
{
    cp_choice choice = {.channels = channels};

    (void)snprintf(choice.algorithm, sizeof choice.algorithm, "%s", algorithm);
    (void)snprintf(choice.protocol, sizeof choice.protocol, "%s", protocol);
    return choice;
}

/* A name that only the model knows is let through, so that the backend can say why not. */
static cp_status name_algorithm(const char *text, cp_sweep_request *request, cp_error *err)
{
    cp_choice seen[MAX_NAMES];
    const char *names[MAX_NAMES] = {"all", "best", library_pick};
    size_t count = 3;
    size_t index = 0;
    backend_choices supported;

    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        list_choices(request, c, &supported);
        for (size_t i = 0; i < supported.count && count < MAX_NAMES; i++) {
            for (index = 0; index < count; index++)
                if (strcmp(names[index], supported.choices[i].algorithm) == 0)
                    break;
            seen[count] = supported.choices[i];
            names[count] = seen[count].algorithm;
            count += index == count;
        }
    }
    cp_status status = cp_parse_name(text, "algorithm", names, count, &index, err);
    const char *name = status == CP_OK ? names[index] : NULL;

    for (size_t i = 0; !name && cp_algorithm_at(i); i++)
        if (cp_name_equal(text, cp_algorithm_at(i)->name))
            name = cp_algorithm_at(i)->name;
    if (!name)
        return status;
    (void)snprintf(request->choice.algorithm, sizeof request->choice.algorithm, "%s", name);
    return CP_OK;
}

static bool lacks_protocol(const cp_sweep_request *request)
{
    backend_choices supported;

    list_choices(request, CP_ALLREDUCE, &supported);
    for (size_t i = 0; i < supported.count; i++)
        if (strcmp(supported.choices[i].protocol, request->choice.protocol) == 0)
            return false;
    return !is_default(request->choice.protocol);
}

cp_status cp_sweep_choose(const char *algorithm, const char *protocol, int channels,
                          cp_sweep_request *request, cp_error *err)
{
    cp_query *query = &request->query;
    bool planned =
        !algorithm || cp_name_equal(algorithm, "best") || cp_name_equal(algorithm, "nccl");

    *query = cp_query_best(CP_ALLREDUCE, 0);
    query->channels = channels;
    cp_status status =
        cp_query_choose(planned ? algorithm : NULL, protocol, CP_PICK_BEST, query, err);

    if (status != CP_OK)
        return status;
    request->choice = choice_of(
        library_pick, query->protocol_forced ? cp_protocol_name(query->protocol) : library_pick,
        channels > 0 ? channels : 0);
    request->kind = CP_SWEEP_ONE;
    if (!planned && !cp_name_equal(algorithm, "all"))
        return name_algorithm(algorithm, request, err);
    /* If the backend lacks the protocol there is nothing to choose among, and it is left to say
     * why. */
    if (!lacks_protocol(request))
        request->kind = planned ? CP_SWEEP_PLANNED : CP_SWEEP_ALL;
    return CP_OK;
}

cp_choice_name cp_choice_name_of(const cp_choice *choice)
{
    bool has_protocol = !is_default(choice->protocol) && *choice->protocol;
    char channels[16] = "";
    cp_choice_name name;

    if (choice->channels > 0)
        (void)snprintf(channels, sizeof channels, "/%d", choice->channels);
    (void)snprintf(name.text, sizeof name.text, "%s%s%s%s%s",
                   choice->table && is_default(choice->algorithm) ? "table" : choice->algorithm,
                   has_protocol ? "/" : "", has_protocol ? choice->protocol : "", channels,
                   choice->symmetric ? "+symmetric" : "");
    return name;
}

bool cp_can_be_in_place(cp_collective collective)
{
    return collective != CP_ALLTOALL && collective != CP_SENDRECV;
}

/* Vetoes what the user's rules exclude, and then what the backend cannot run. */
static const char *veto(const void *context, const cp_comm *comm, const cp_query *query,
                        const cp_algorithm *algorithm, cp_protocol protocol)
{
    const backend_choices *supported = context;
    const cp_filter *rules = supported->request->query.filter;
    const char *reason =
        rules ? rules->veto(rules->context, comm, query, algorithm, protocol) : NULL;

    for (size_t i = 0; i < supported->count && !reason; i++) {
        const cp_choice *choice = &supported->choices[i];
        const char *has = is_default(choice->protocol) ? "simple" : choice->protocol;

        if (strcmp(choice->algorithm, algorithm->name) == 0 &&
            strcmp(has, cp_protocol_name(protocol)) == 0)
            return NULL;
    }
    return reason ? reason : "this backend does not have it";
}

static cp_status check_rules(const void *context, const cp_comm *comm, const cp_query *query,
                             cp_error *err)
{
    const cp_filter *rules = ((const backend_choices *)context)->request->query.filter;

    return rules && rules->check ? rules->check(rules->context, comm, query, err) : CP_OK;
}

/* Tactics run only when they are forced, so the best of a backend that has them is found here. */
static void prefer_tactics(const backend_choices *supported, const cp_comm *comm, cp_query query,
                           cp_candidate *pick, double *us)
{
    query.pick = CP_PICK_FORCED;
    for (size_t i = 0; i < supported->count; i++) {
        cp_candidate rival;
        double rival_us = 0;
        cp_error obstacle;

        query.algorithm = cp_tactic_named(supported->choices[i].algorithm);
        if (query.algorithm && !veto(supported, comm, &query, query.algorithm, CP_SIMPLE) &&
            cp_choose(comm, &query, &rival, &rival_us, &obstacle) == CP_OK && rival_us < *us) {
            *pick = rival;
            *us = rival_us;
        }
    }
}

static cp_status plan(const backend_choices *supported, const cp_comm *comm, cp_case *call,
                      cp_error *err)
{
    const cp_filter filter = {.veto = veto, .check = check_rules, .context = supported};
    cp_query query = supported->request->query;
    cp_candidate pick;
    double us = 0;

    query.collective = call->collective;
    query.bytes = call->bytes;
    query.filter = &filter;
    cp_status status = cp_choose(comm, &query, &pick, &us, err);

    if (status != CP_OK)
        return status;
    if (call->hidden)
        us = INFINITY; /* only tactics fuse */
    if (query.pick == CP_PICK_BEST)
        prefer_tactics(supported, comm, query, &pick, &us);

    /* The library's own count is asked for as such, in case the model has it wrong. */
    bool usual = query.channels <= 0 && pick.channels == pick.algorithm->channels(comm);

    call->choice =
        choice_of(pick.algorithm->name, cp_protocol_name(pick.protocol), usual ? 0 : pick.channels);
    call->choice.symmetric = supported->request->choice.symmetric;
    return CP_OK;
}

static cp_status append(cp_sweep *sweep, const cp_sweep_case *next, cp_error *err)
{
    if (!CP_RESERVE(sweep->cases, sweep->capacity, sweep->count + 1))
        return cp_out_of_memory(err);
    sweep->cases[sweep->count++] = *next;
    return CP_OK;
}

static cp_status add_series(const backend_choices *supported, cp_choice choice, int ranks,
                            const cp_comm *comm, cp_sweep *sweep, cp_error *err)
{
    const cp_sweep_request *request = supported->request;
    cp_sweep_case next = {.series = cp_choice_name_of(&choice)};
    /* NCCL's all-to-all, for one, leaves nothing to choose. */
    bool planned = request->kind == CP_SWEEP_PLANNED &&
                   !(supported->count == 1 && is_default(supported->choices->algorithm));
    uint64_t token = (uint64_t)request->job->hidden * cp_element_size(request->element);
    cp_status status = CP_OK;

    if (planned)
        next.series = request->query.pick == CP_PICK_BEST ? (cp_choice_name){"best"}
                                                          : (cp_choice_name){"nccl"};
    for (uint64_t bytes = request->min_bytes; bytes <= request->max_bytes && status == CP_OK;
         bytes *= (uint64_t)request->factor) {
        uint64_t before = next.call.bytes;

        next.call = cp_case_of(supported->collective, choice, request->element,
                               token ? bytes - bytes % token : bytes, ranks);
        next.call.hidden = request->job->hidden;
        next.call.root = request->root;
        next.call.in_place = request->in_place && cp_can_be_in_place(supported->collective);
        if (next.call.bytes == before)
            continue;
        if (planned)
            status = plan(supported, comm, &next.call, err);
        if (status == CP_OK)
            status = append(sweep, &next, err);
    }
    return status;
}

/* Keeps the backend's choices that agree with wanted, at its channel count if one was given. */
static size_t narrow(const backend_choices *supported, const cp_choice *wanted, cp_choice *kept)
{
    size_t count = 0;

    for (size_t i = 0; i < supported->count; i++) {
        cp_choice choice = supported->choices[i];
        bool keep =
            (is_default(wanted->protocol) || strcmp(choice.protocol, wanted->protocol) == 0) &&
            (choice.symmetric || !wanted->symmetric) &&
            (!supported->request->job->hidden || cp_tactic_named(choice.algorithm));

        if (supported->request->query.channels != CP_CHANNELS_UNSET)
            choice.channels = wanted->channels;
        for (size_t j = 0; j < count && keep; j++)
            keep = strcmp(cp_choice_name_of(&kept[j]).text, cp_choice_name_of(&choice).text) != 0;
        if (keep)
            kept[count++] = choice;
    }
    return count;
}

static size_t list_series(const backend_choices *supported, cp_choice series[CP_MAX_CHOICES])
{
    const cp_sweep_request *request = supported->request;

    if (request->kind == CP_SWEEP_PLANNED && supported->count == 0)
        return 0;
    if (request->kind == CP_SWEEP_ALL)
        return narrow(supported, &request->choice, series);
    series[0] = series[1] = request->choice;
    if (request->kind != CP_SWEEP_TABLE)
        return 1;
    series[0].table = false;
    series[1].table = true;
    return 2;
}

cp_status cp_sweep_init(const cp_sweep_request *request, int ranks, const cp_comm *comm,
                        cp_sweep *sweep, cp_error *err)
{
    cp_status status = CP_OK;
    size_t series_count = 0;

    *sweep = (cp_sweep){0};
    if (request->min_bytes == 0 || request->factor < 2)
        return cp_fail(err, CP_ERR_INPUT, "expected sizes from 1 B or more that at least double");
    if (request->job->hidden && !request->backend->fuses)
        return cp_fail(err, CP_ERR_INPUT, "only the cuda backend fuses RMSNorm");
    if (request->root >= ranks)
        return cp_fail(err, CP_ERR_INPUT, "expected a root from 0 to %d, got %d", ranks - 1,
                       request->root);
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        cp_choice series[CP_MAX_CHOICES];
        backend_choices supported;

        if (!(request->collectives & CP_BIT(c)))
            continue;
        list_choices(request, c, &supported);
        size_t count = list_series(&supported, series);

        for (size_t i = 0; i < count && status == CP_OK; i++)
            status = add_series(&supported, series[i], ranks, comm, sweep, err);
        series_count += count;
    }
    if (status == CP_OK && series_count == 0)
        return cp_fail(err, CP_ERR_INPUT, "this backend has nothing that fits those options");
    if (status == CP_OK && sweep->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s is too small to hold %s",
                       cp_format_size(request->max_bytes).text,
                       request->job->hidden ? "a token" : "an element for each rank");
    return status;
}

void cp_sweep_free(cp_sweep *sweep)
{
    free(sweep->cases);
    *sweep = (cp_sweep){0};
}
