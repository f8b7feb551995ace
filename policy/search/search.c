#include "policy/search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/pairs.h"
#include "base/phrase.h"

#define LEAST_CONTEXT_TOKENS 2048 /* of one sequence, on a rank of a cp group */
#define MOST_TP_CHIPS 16
#define MOST_VP 16
#define MOST_MICRO_BATCH 64
#define MICRO_BATCH_STRIDE 8 /* beyond this, only its multiples and a replica's whole batch */
#define STAND_IN_LAYERS 3    /* that the embeddings, the head and the loss may take the place of */

/* The keys of a layout, in the order that the search nests them. */
enum {
    TP,
    CP,
    PP,
    EP,
    SHARDING,
    SHARDS,
    VP,
    RECOMPUTE,
    MICRO_BATCH,
    KEYS
};

#define ANY (-1)

typedef struct {
    cp_workload workload; /* a copy, whose layout changes */
    const cp_comm *job;
    const char *library;
    const cp_query *query;
    cp_step_predictor *predictor;
    int accelerators;
    int domain; /* the accelerators of the job that share a scale-up domain */

    int fixed[KEYS], at[KEYS];
    int fixed_dp;
    bool overflowed; /* a smaller micro-batch of the layout in hand did not fit */
    size_t rivals;   /* in a brief search, the items from here on differ only in the inner keys */
    cp_ranking ranking;
    size_t capacity; /* of the ranking's items */
} search;

double cp_accelerator_memory(const cp_hardware *hardware)
{
    double chip = (double)hardware->accelerator.memory;

    return chip > 0 ? chip / cp_cores_per_chip(hardware) : INFINITY;
}

cp_room cp_room_of(const cp_step_memory *memory)
{
    if (isinf(memory->capacity))
        return CP_ROOM_UNKNOWN;
    if (!memory->fits)
        return CP_ROOM_NONE;
    return memory->high_bytes > memory->capacity ? CP_ROOM_TIGHT : CP_ROOM_AMPLE;
}

const char *cp_layout_doubt(const cp_step_prediction *step)
{
    const cp_sharding sharding = step->arranged.layout.sharding;

    if (step->basis != CP_BASIS_CALIBRATED)
        return step->note;
    return sharding == CP_SHARD_HSDP || sharding == CP_SHARD_GRADIENTS
               ? "no published run had this sharding"
               : "";
}

/* Which layouts are valid */

/* Interleaving needs chunks of equal size, but for those at the ends, and none may be empty. */
static bool interleaves(const cp_transformer *m, int chunks)
{
    int layers = m->layers + m->mtp_layers;

    return chunks <= m->layers + (m->mtp_layers ? 1 : 2) &&
           (chunks - layers % chunks) % chunks <= STAND_IN_LAYERS;
}

static int most_of(const search *s, int key)
{
    const cp_recipe *r = &s->workload.recipe;
    const int widest = MOST_TP_CHIPS * cp_cores_per_chip(&s->job->platform->hardware);
    const int most[KEYS] = {[TP] = s->ranking.by_step ? (s->domain < widest ? s->domain : widest)
                                                      : r->model.heads,
                            [CP] = r->sequence / LEAST_CONTEXT_TOKENS,
                            [PP] = r->model.layers,
                            [EP] = r->model.experts,
                            [SHARDING] = s->ranking.brief ? CP_SHARD_FSDP : CP_SHARDING_COUNT - 1,
                            [SHARDS] = s->at[SHARDING] == CP_SHARD_HSDP ? s->accelerators : 1,
                            [VP] = s->at[PP] > 1 ? MOST_VP : 1,
                            [RECOMPUTE] = CP_RECOMPUTE_COUNT - 1,
                            [MICRO_BATCH] = MOST_MICRO_BATCH};

    return most[key] > 1 ? most[key] : 1;
}

/* Whether a key's value suits those of the keys before it. cp_recipe_arrange() checks the rest. */
static bool suits(const search *s, int key)
{
    const cp_recipe *r = &s->workload.recipe;
    const int *at = s->at;
    const int value = at[key];

    if (key == TP)
        return s->accelerators % value == 0 && r->model.heads % value == 0;
    if (key == CP)
        return s->accelerators / at[TP] % value == 0 &&
               (value == 1 || r->sequence % (2 * value) == 0);

    const int replicas = s->accelerators / at[TP] / at[PP];
    const int dp = replicas / at[CP];

    switch (key) {
    case PP:
        return s->accelerators / at[TP] / at[CP] % value == 0 && r->batch % dp == 0 &&
               (!s->fixed_dp || dp == s->fixed_dp);
    case EP:
        return r->model.experts % value == 0 && replicas * at[TP] % value == 0;
    case SHARDING:
        return value == CP_SHARD_NONE || (replicas > 1 && !r->decode);
    case SHARDS: /* HSDP shards within a node, a scale-up domain or an expert-parallel group. */
        return at[SHARDING] != CP_SHARD_HSDP || s->fixed[SHARDS] != ANY ||
               (value > 1 && value < replicas && value * at[TP] >= at[EP] &&
                (value * at[TP] == s->domain || value * at[TP] == at[EP] ||
                 value * at[TP] == s->job->platform->hardware.accelerator.count));
    case VP:
        return value == 1 || s->fixed[VP] != ANY || interleaves(&r->model, at[PP] * value);
    case RECOMPUTE: /* No trainer can recompute only the activation function of a dense MLP. */
        return value != CP_RECOMPUTE_SELECTIVE || s->fixed[RECOMPUTE] != ANY ||
               r->model.moe_layers >= r->model.dense_layers;
    case MICRO_BATCH: {
        const int micro_batches = r->batch / dp / value;

        if (value > MICRO_BATCH_STRIDE && value % MICRO_BATCH_STRIDE != 0 && micro_batches != 1 &&
            s->fixed[MICRO_BATCH] == ANY)
            return false;
        return r->decode || (r->batch / dp % value == 0 && micro_batches >= at[PP] &&
                             (at[VP] == 1 || micro_batches % at[PP] == 0));
    }
    default:
        return true;
    }
}

/* The walk */

static cp_status keep(search *s, const cp_ranked_layout *found, cp_error *err)
{
    cp_ranking *ranking = &s->ranking;

    if (s->ranking.brief && ranking->count > s->rivals) {
        if (found->step.us < ranking->items[s->rivals].step.us)
            ranking->items[s->rivals] = *found;
        return CP_OK;
    }
    if (!CP_RESERVE(ranking->items, s->capacity, ranking->count + 1))
        return cp_out_of_memory(err);
    ranking->items[ranking->count++] = *found;
    return CP_OK;
}

/* A layout that the model refuses is not valid, which is no failure. */
static cp_status consider(search *s, cp_error *err)
{
    const int *at = s->at;
    cp_recipe *r = &s->workload.recipe;
    cp_ranked_layout found = {.micro_batch = at[MICRO_BATCH]};
    cp_derivation derived;

    r->micro_batch = at[MICRO_BATCH];
    r->layout = (cp_parallelism){.tp = at[TP],
                                 .pp = at[PP],
                                 .ep = at[EP],
                                 .sharding = (cp_sharding)at[SHARDING],
                                 .cp = at[CP],
                                 .vp = at[VP],
                                 .shards = at[SHARDS],
                                 .recompute = (cp_recompute)at[RECOMPUTE]};
    if (s->overflowed) {
        found.step.memory.fits = false;
    } else if (s->ranking.by_step) {
        if (cp_step_predict_memory(s->predictor, r, s->accelerators, &found.step.memory, err))
            return CP_OK;
    } else {
        if (cp_recipe_arrange(r, s->accelerators, &found.step.arranged, err) ||
            cp_recipe_derive(r, s->accelerators, &derived, err))
            return CP_OK;
        found.step.memory.fits =
            derived.state_bytes <= cp_accelerator_memory(&s->job->platform->hardware);
    }
    if (!found.step.memory.fits) {
        s->overflowed = true;
        s->ranking.too_large++;
        return CP_OK;
    }

    const cp_status status =
        s->ranking.by_step ? cp_step_predict(s->predictor, r, s->accelerators, &found.step, err)
                           : CP_OK;
    if (status != CP_OK)
        return status == CP_ERR_INPUT ? CP_OK : status;
    return keep(s, &found, err);
}

static int first_of(const search *s, int key)
{
    if (s->fixed[key] != ANY)
        return s->fixed[key];
    return key == SHARDING || key == RECOMPUTE ? 0 : 1;
}

/* Counts through the keys as an odometer does, and skips all that lies below an unsuitable value.
 */
static cp_status walk(search *s, cp_error *err)
{
    int last[KEYS] = {s->fixed[TP] != ANY ? s->fixed[TP] : most_of(s, TP)};
    cp_status status = CP_OK;

    s->at[TP] = first_of(s, TP) - 1;
    for (int key = TP; key >= TP && status == CP_OK;) {
        if (++s->at[key] > last[key]) {
            key--;
        } else if (!suits(s, key)) {
            continue;
        } else if (key == MICRO_BATCH) {
            status = consider(s, err);
        } else {
            key++;
            s->at[key] = first_of(s, key) - 1;
            last[key] = s->fixed[key] != ANY ? s->fixed[key] : most_of(s, key);
            s->overflowed = false;
            s->rivals = key == VP ? s->ranking.count : s->rivals;
        }
    }
    return status;
}

/* Gives each item its communication, and drops those whose groups do not line up with the nodes. */
static cp_status add_communication(search *s, cp_error *err)
{
    cp_ranking *ranking = &s->ranking;
    size_t kept = 0;

    for (size_t i = 0; i < ranking->count; i++) {
        cp_ranked_layout *item = &ranking->items[i];
        cp_workload_step step;

        s->workload.recipe = cp_recipe_laid_out(&s->workload.recipe, item);

        const cp_status status = cp_workload_step_price_with(cp_step_predictor_pricer(s->predictor),
                                                             &s->workload, s->job, &step, err);
        if (status == CP_ERR_INPUT)
            continue;
        if (status != CP_OK)
            return status;
        item->communication = step.time;
        item->state_bytes = step.state_bytes;
        ranking->items[kept++] = *item;
        cp_workload_step_free(&step);
    }
    ranking->count = kept;
    return CP_OK;
}

/* Equal times go by memory and then by layout, so that the order is the same everywhere. */
static int by_time(const void *left, const void *right)
{
    const cp_ranked_layout *a = left;
    const cp_ranked_layout *b = right;

    if (a->step.us != b->step.us)
        return a->step.us < b->step.us ? -1 : 1;
    if (a->communication.us != b->communication.us)
        return a->communication.us < b->communication.us ? -1 : 1;
    if (a->step.memory.bytes != b->step.memory.bytes)
        return a->step.memory.bytes < b->step.memory.bytes ? -1 : 1;
    return strcmp(cp_format_ranked(a).text, cp_format_ranked(b).text);
}

static cp_status finish(search *s, cp_status status, cp_ranking *ranking, cp_error *err)
{
    cp_ranking *found = &s->ranking;

    cp_step_predictor_close(s->predictor);
    if (status == CP_OK && found->count == 0)
        status = cp_fail(
            err, CP_ERR_INPUT, "%s: no layout is valid on %d accelerators; %s", s->workload.name,
            s->accelerators,
            found->too_large
                ? "all that divide the model and the batch need more than accelerator.memory"
                : "none that was tried divides them, the model and the batch");
    if (status != CP_OK || !found->items) {
        free(found->items);
        return status;
    }
    qsort(found->items, found->count, sizeof *found->items, by_time);
    while (found->by_step && found->ties < found->count &&
           found->items[found->ties].step.us <= (1 + CP_LAYOUT_TIE) * found->items->step.us)
        found->ties++;
    *ranking = *found;
    return CP_OK;
}

static cp_status start(search *s, const cp_workload *workload, cp_error *err)
{
    const int per_node = s->job->platform->hardware.accelerator.count;

    s->workload = *workload;
    s->accelerators = per_node * s->job->topology.shape.nodes;
    s->domain = per_node * s->job->topology.nodes_per_domain;
    for (int key = 0; key < KEYS; key++)
        s->fixed[key] = ANY;
    if (workload->calls)
        return cp_fail(err, CP_ERR_INPUT, "%s has no layouts; expected a workload with a model",
                       workload->name);
    return cp_step_predictor_open(s->job, s->library, s->query, &s->predictor, err);
}

static cp_status set_key(void *recipe, const char *key, const char *value, cp_error *err)
{
    return cp_recipe_set(recipe, key, value, err);
}

/* A key is fixed if reading the list changes it from a value that no list can give. */
static cp_status fix(search *s, const char *list, cp_error *err)
{
    cp_recipe *r = &s->workload.recipe;
    const cp_parallelism *l = &r->layout;

    r->layout = (cp_parallelism){.sharding = CP_SHARDING_COUNT, .recompute = CP_RECOMPUTE_COUNT};
    r->micro_batch = 0;
    if (cp_parse_pairs(list, CP_LAYOUT_EXAMPLE, set_key, r, err) != CP_OK)
        return CP_ERR_INPUT;

    const int given[KEYS] = {[TP] = l->tp,
                             [CP] = l->cp,
                             [PP] = l->pp,
                             [EP] = l->ep,
                             [SHARDS] = l->shards,
                             [VP] = l->vp,
                             [MICRO_BATCH] = r->micro_batch};
    for (int key = 0; key < KEYS; key++)
        s->fixed[key] = given[key] ? given[key] : ANY;
    s->fixed[SHARDING] = l->sharding < CP_SHARDING_COUNT ? (int)l->sharding : ANY;
    s->fixed[RECOMPUTE] = l->recompute < CP_RECOMPUTE_COUNT ? (int)l->recompute : ANY;
    s->fixed_dp = l->dp;
    return CP_OK;
}

cp_status cp_layouts_search(const cp_workload *workload, const char *fixed, const cp_comm *job,
                            const char *library, const cp_query *query, cp_ranking *ranking,
                            cp_error *err)
{
    search s = {.job = job, .library = library, .query = query, .ranking.by_step = true};
    cp_status status = start(&s, workload, err);

    if (status == CP_OK && fixed)
        status = fix(&s, fixed, err);
    if (status == CP_OK)
        status = cp_step_check(s.predictor, &s.workload.recipe, err);
    if (status == CP_OK)
        status = walk(&s, err);
    return finish(&s, status, ranking, err);
}

cp_status cp_layouts_rank(const cp_workload *workload, const cp_comm *job, const char *library,
                          const cp_query *query, cp_ranking *ranking, cp_error *err)
{
    const cp_recipe *r = &workload->recipe;
    search s = {.job = job, .library = library, .query = query, .ranking.brief = true};
    cp_status status = start(&s, workload, err);

    s.ranking.by_step = status == CP_OK && cp_step_check(s.predictor, r, err) == CP_OK;
    s.fixed[CP] = r->layout.cp ? r->layout.cp : 1;
    if (!s.ranking.by_step) {
        s.fixed[VP] = 1;
        s.fixed[RECOMPUTE] = (int)r->layout.recompute;
        s.fixed[MICRO_BATCH] = r->micro_batch;
    }
    if (status == CP_OK)
        status = walk(&s, err);
    if (status == CP_OK)
        status = add_communication(&s, err);
    return finish(&s, status, ranking, err);
}

cp_layout_text cp_format_ranked(const cp_ranked_layout *ranked)
{
    return cp_format_layout(ranked->step.arranged.layout, ranked->micro_batch);
}

cp_recipe cp_recipe_laid_out(const cp_recipe *recipe, const cp_ranked_layout *ranked)
{
    cp_recipe made = *recipe;

    made.layout = ranked->step.arranged.layout;
    made.micro_batch = ranked->micro_batch;
    return made;
}

const cp_ranked_layout *cp_fastest_safe_layout(const cp_ranking *ranking, bool covered)
{
    for (const cp_ranked_layout *at = ranking->items; at < ranking->items + ranking->count; at++)
        if (cp_room_of(&at->step.memory) == CP_ROOM_AMPLE &&
            !(covered && *cp_layout_doubt(&at->step)))
            return at;
    return NULL;
}
