#include "policy/moe/choose.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/phrase.h"
#include "policy/moe/backends.h"

#define LAST_RESORT 1e6 /* a factor that no saving makes up for */

/* One backend after one exchange. */
typedef struct {
    cp_moe_pair pair;
    const cp_moe_prediction *prediction;
    const cp_rule *excluded;
    double total_us, weighed_us;
    bool untested;
} candidate;

typedef struct {
    const cp_moe_question *question;
    cp_ruling ruling;
    /* The second of each is for the experts after a dispatch. */
    cp_moe_layer layers[2];
    cp_moe_demand demands[2];
    cp_moe_prediction predictions[CP_MOE_BACKEND_COUNT][2];
    candidate allowed, unruled; /* the best so far, with and without the rules */
} search;

static void keep_better(candidate *best, const candidate *other)
{
    if (!best->prediction || (best->prediction->timed != other->prediction->timed
                                  ? other->prediction->timed
                                  : other->weighed_us < best->weighed_us))
        *best = *other;
}

static cp_status refuse(const cp_moe_question *question, const cp_moe_option *options,
                        cp_error *err)
{
    char reasons[sizeof err->message] = "";

    for (int i = 0; i < CP_MOE_BACKEND_COUNT; i++)
        if (cp_moe_offered(question->kernel.framework, i, question->layer.ep))
            cp_append(reasons, sizeof reasons, "; ", "%s: %s%s", cp_moe_backends[i],
                      options[i].obstacle ? "" : "excluded by rule ",
                      options[i].obstacle ? options[i].obstacle : options[i].excluded->name);
    return cp_fail(err, CP_ERR_INPUT, "no modelled backend of %s is left for %s on SM%d (%s)",
                   cp_moe_frameworks[question->kernel.framework],
                   cp_moe_dtypes[question->kernel.dtype], question->hardware->accelerator.sm,
                   reasons);
}

static cp_status apply_rules(const cp_moe_question *question, cp_ruling *ruling, cp_error *err)
{
    const cp_moe_layer *layer = &question->layer;
    const cp_hardware *hardware = question->hardware;
    int ranks = layer->tp * layer->ep;
    const cp_situation situation = {.decision = CP_DECIDE_MOE,
                                    .hardware = hardware,
                                    .sm = hardware->accelerator.sm,
                                    .nodes = (ranks - 1) / hardware->accelerator.count + 1,
                                    .ranks = ranks,
                                    .tokens = layer->tokens,
                                    .hidden = layer->hidden};

    return cp_policy_rule(question->policy, &situation, ruling, err);
}

/* A rule that excludes or pins deepgemm also means the forms that it takes after a dispatch. */
static const cp_rule *rule_against(const cp_ruling *ruling, int backend)
{
    const cp_rule *own = cp_ruling_against(ruling, cp_moe_backends[backend], CP_SIMPLE);
    const cp_rule *family =
        cp_ruling_against(ruling, cp_moe_backends[cp_moe_selected_as(backend)], CP_SIMPLE);
    const cp_rule *pin = cp_ruling_pin(ruling);

    if (own)
        return own == pin ? family : own;
    return family == pin ? NULL : family;
}

/* Tells whether the question lets the kernel follow an exchange, or run with none priced. */
static bool can_pair(const cp_moe_question *question, cp_moe_kernel kernel,
                     cp_exchange_backend exchange)
{
    const cp_moe_layer *layer = &question->layer;
    int sm = question->hardware->accelerator.sm;
    bool named = question->exchange != CP_NO_EXCHANGE && layer->ep > 1;

    if (!question->exchanges)
        return exchange == CP_NO_EXCHANGE &&
               (named ? cp_moe_follows(kernel, sm, layer, question->exchange)
                      : layer->dispatched ||
                            cp_moe_follows(kernel, sm, layer, CP_EXCHANGE_ALLGATHER));
    return exchange != CP_NO_EXCHANGE && (!named || exchange == question->exchange) &&
           !question->exchanges->options[exchange].obstacle &&
           cp_moe_follows(kernel, sm, layer, exchange);
}

/* Returns the time that a pair counts for, which is longer the less is known of its exchange. */
static double weigh(const cp_exchange_choice *exchanges, cp_exchange_backend exchange,
                    const cp_moe_prediction *experts)
{
    const cp_exchange_option *option = &exchanges->options[exchange];
    const cp_exchange_option *rival =
        &exchanges->options[exchanges->by_default == CP_NO_EXCHANGE ? exchanges->chosen
                                                                    : exchanges->by_default];
    double us = experts->cost.us + option->us, margin = 1 + CP_MOE_TIE_MARGIN;

    if (exchange == exchanges->by_default)
        return us;
    if (option->supported)
        return us * margin;
    if (!option->phases[CP_DISPATCH].related || !option->phases[CP_COMBINE].related)
        return us * LAST_RESORT;
    return (experts->high_us + option->high_us) *
           (rival->low_us > 0 ? cp_max(margin, rival->us / rival->low_us) : margin);
}

static candidate candidate_of(search *s, cp_moe_kernel kernel, cp_exchange_backend exchange)
{
    const cp_exchange_choice *exchanges = s->question->exchanges;
    bool dispatched = exchange == CP_NO_EXCHANGE ? s->question->layer.dispatched
                                                 : exchange != CP_EXCHANGE_ALLGATHER;
    cp_moe_prediction *experts = &s->predictions[kernel.backend][dispatched];

    if (!experts->caveat)
        *experts = cp_moe_predict(s->question->fits, kernel, &s->layers[dispatched],
                                  &s->demands[dispatched]);
    candidate made = {{kernel.backend, exchange},
                      experts,
                      .total_us = experts->cost.us,
                      .weighed_us = experts->cost.us};

    if (exchange == CP_NO_EXCHANGE)
        return made;
    const cp_exchange_option *option = &exchanges->options[exchange];

    made.excluded = exchange == exchanges->chosen ? NULL : option->excluded;
    made.total_us += option->us;
    made.untested = exchange != exchanges->by_default && !option->supported;
    made.weighed_us = weigh(exchanges, exchange, experts);
    return made;
}

static void weigh_backend(search *s, cp_moe_kernel kernel, cp_moe_option *option)
{
    const cp_moe_question *question = s->question;
    bool named = question->kernel.backend == kernel.backend;
    candidate allowed = {0}, unruled = {0};

    *option = (cp_moe_option){
        .exchange = CP_NO_EXCHANGE,
        .obstacle = cp_moe_obstacle(kernel, question->hardware->accelerator.sm, &question->layer),
        .excluded = rule_against(&s->ruling, kernel.backend)};
    for (cp_exchange_backend i = 0; i <= CP_NO_EXCHANGE && !option->obstacle; i++) {
        if (!can_pair(question, kernel, i))
            continue;
        const candidate one = candidate_of(s, kernel, i);

        keep_better(&unruled, &one);
        if (!one.excluded)
            keep_better(&allowed, &one);
        if (!one.excluded && (named || !option->excluded))
            option->weighed_us[i] = one.weighed_us;
    }
    if (!option->obstacle && !unruled.prediction)
        option->obstacle = question->exchange != CP_NO_EXCHANGE ? "cannot follow this exchange"
                           : question->exchanges ? "follows no exchange that can run here"
                                                 : "runs only after a dispatch";
    if (named && !unruled.prediction)
        unruled = candidate_of(s, kernel, CP_NO_EXCHANGE);
    if (!unruled.prediction)
        return;
    const candidate *shown = allowed.prediction ? &allowed : &unruled;

    option->prediction = *shown->prediction;
    option->exchange = shown->pair.exchange;
    option->untested = shown->untested;
    option->total_us = shown->total_us;
    option->excluded = option->excluded ? option->excluded : shown->excluded;
    keep_better(&s->unruled, &unruled);
    if (named || !option->excluded)
        keep_better(&s->allowed, shown);
}

static cp_status start_search(const cp_moe_question *question, search *s, cp_error *err)
{
    cp_status status = apply_rules(question, &s->ruling, err);

    s->question = question;
    for (int dispatched = 0; dispatched < 2 && status == CP_OK; dispatched++) {
        s->layers[dispatched] = question->layer;
        s->layers[dispatched].dispatched = dispatched;
        status =
            cp_moe_demand_of(question->hardware, question->override_origin, &s->layers[dispatched],
                             question->kernel.dtype, question->load, &s->demands[dispatched], err);
    }
    return status;
}

cp_status cp_moe_choose(const cp_moe_question *question, cp_moe_choice *choice, cp_error *err)
{
    cp_moe_kernel kernel = question->kernel;
    int named = kernel.backend, sm = question->hardware->accelerator.sm;
    search s = {0};

    if (named != CP_MOE_ANY && !cp_moe_runs_on(named, sm))
        return cp_fail(err, CP_ERR_INPUT, "%s does not run on SM%d", cp_moe_backends[named], sm);
    if (start_search(question, &s, err) != CP_OK)
        return CP_ERR_INPUT;
    for (kernel.backend = 0; kernel.backend < CP_MOE_BACKEND_COUNT; kernel.backend++)
        if (named == CP_MOE_ANY || named == kernel.backend)
            weigh_backend(&s, kernel, &choice->options[kernel.backend]);
        else
            choice->options[kernel.backend] = (cp_moe_option){.obstacle = "was not asked for"};
    if (!s.allowed.prediction)
        return refuse(question, choice->options, err);
    choice->chosen = s.allowed.pair.backend;
    choice->without_rules = s.unruled.pair;
    choice->without_rules_us = s.unruled.total_us;
    return CP_OK;
}

/* Returns the logarithm of the product of a pair's times, or infinity unless it can run them all.
 */
static double weigh_for_all(const cp_moe_choice *choices, size_t count, cp_moe_pair pair)
{
    double sum = 0;

    for (const cp_moe_choice *at = choices; at < choices + count; at++) {
        double us = at->options[pair.backend].weighed_us[pair.exchange];

        sum += us > 0 ? log(us) : INFINITY;
    }
    return sum;
}

cp_moe_pair cp_moe_choose_for_all(const cp_moe_choice *choices, size_t count)
{
    cp_moe_pair best = {CP_MOE_ANY, CP_NO_EXCHANGE}, pair = best;
    double least = INFINITY;
    bool best_timed = false;

    for (pair.backend = 0; pair.backend < CP_MOE_BACKEND_COUNT; pair.backend++) {
        bool timed = choices[0].options[pair.backend].prediction.timed;

        for (pair.exchange = 0; pair.exchange <= CP_NO_EXCHANGE; pair.exchange++) {
            double weight = weigh_for_all(choices, count, pair);

            if (isfinite(weight) && (timed != best_timed ? timed : weight < least)) {
                best = pair;
                best_timed = timed;
                least = weight;
            }
        }
    }
    return best;
}
