#include "policy/moe/choose.h"

#include <stdio.h>
#include <string.h>

#include "policy/moe/backends.h"

static bool is_better(const cp_moe_prediction *a, const cp_moe_prediction *b)
{
    return a->timed != b->timed ? a->timed : a->cost.us < b->cost.us;
}

static int best_of(const cp_moe_option *options, bool under_rules)
{
    int best = CP_MOE_ANY;

    for (int i = 0; i < CP_MOE_BACKEND_COUNT; i++)
        if (!options[i].obstacle && !(under_rules && options[i].excluded) &&
            (best == CP_MOE_ANY || is_better(&options[i].prediction, &options[best].prediction)))
            best = i;
    return best;
}

static cp_status refuse(const cp_moe_question *question, const cp_moe_option *options,
                        cp_error *err)
{
    char reasons[sizeof err->message] = "";

    for (int i = 0; i < CP_MOE_BACKEND_COUNT; i++) {
        size_t used = strlen(reasons);

        if (cp_moe_offered(question->kernel.framework, i))
            (void)snprintf(reasons + used, sizeof reasons - used, "%s%s: %s%s", used ? "; " : "",
                           cp_moe_backends[i], options[i].obstacle ? "" : "excluded by rule ",
                           options[i].obstacle ? options[i].obstacle : options[i].excluded->name);
    }
    return cp_fail(err, CP_ERR_INPUT, "no modelled backend of %s is left for %s on SM%d (%s)",
                   cp_moe_frameworks[question->kernel.framework],
                   cp_moe_dtypes[question->kernel.dtype], question->hardware->accelerator.sm,
                   reasons);
}

static cp_status screen(const cp_moe_question *question, cp_moe_option *options, cp_error *err)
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
    cp_moe_kernel kernel = question->kernel;
    cp_ruling ruling;
    cp_status status = cp_policy_rule(question->policy, &situation, &ruling, err);

    for (kernel.backend = 0; status == CP_OK && kernel.backend < CP_MOE_BACKEND_COUNT;
         kernel.backend++)
        options[kernel.backend] = (cp_moe_option){
            .obstacle = cp_moe_obstacle(kernel, situation.sm, layer),
            .excluded = cp_ruling_against(&ruling, cp_moe_backends[kernel.backend], CP_SIMPLE)};
    return status;
}

cp_status cp_moe_choose(const cp_moe_question *question, cp_moe_choice *choice, cp_error *err)
{
    cp_moe_kernel kernel = question->kernel;
    cp_moe_option *options = choice->options;
    int named = kernel.backend, sm = question->hardware->accelerator.sm;
    cp_moe_demand demand;

    if (screen(question, options, err) != CP_OK)
        return CP_ERR_INPUT;
    if (named != CP_MOE_ANY && !cp_moe_runs_on(named, sm))
        return cp_fail(err, CP_ERR_INPUT, "%s does not run on SM%d", cp_moe_backends[named], sm);
    if (named == CP_MOE_ANY && best_of(options, true) == CP_MOE_ANY)
        return refuse(question, options, err);
    if (cp_moe_demand_of(question->hardware, question->override_origin, &question->layer,
                         kernel.dtype, question->load, &demand, err) != CP_OK)
        return CP_ERR_INPUT;
    for (kernel.backend = 0; kernel.backend < CP_MOE_BACKEND_COUNT; kernel.backend++)
        if (!options[kernel.backend].obstacle || kernel.backend == named)
            options[kernel.backend].prediction =
                cp_moe_predict(question->fits, kernel, &question->layer, &demand);
    choice->chosen = named == CP_MOE_ANY ? best_of(options, true) : named;
    choice->without_rules = named == CP_MOE_ANY ? best_of(options, false) : named;
    return CP_OK;
}

int cp_moe_choose_for_all(const cp_moe_choice *choices, size_t count)
{
    int best = CP_MOE_ANY;
    double least = 0;

    for (const cp_moe_choice *one = choices; one < choices + count; one++) {
        double slowdown = 1;
        bool allowed = true;

        for (const cp_moe_choice *at = choices; at < choices + count; at++) {
            const cp_moe_option *option = &at->options[one->chosen];

            allowed &= at->chosen == one->chosen || !option->excluded;
            slowdown *= option->prediction.cost.us / at->options[at->chosen].prediction.cost.us;
        }
        if (allowed && (best == CP_MOE_ANY || slowdown < least)) {
            best = one->chosen;
            least = slowdown;
        }
    }
    return best;
}
