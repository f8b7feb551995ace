#include "policy/moe/study.h"

#include <math.h>

#include "base/units.h"
#include "policy/moe/backends.h"

/* The ranks start with equal shares of the batch, which frameworks pad to whole tokens. The
 * question borrows policy, which becomes the study's with the payload's type. */
static cp_exchange_question exchange_question(const cp_moe_study *study, int tokens,
                                              cp_policy *policy)
{
    const cp_moe_layer *layer = &study->question.layer;
    const cp_dtype payload = cp_exchange_payload(CP_BF16 + study->question.kernel.dtype);

    *policy = *study->question.policy;
    policy->job.dtype = cp_dtype_names[payload];
    return (cp_exchange_question){
        .fits = study->exchange_fits,
        .catalog = study->catalog,
        .policy = policy,
        .comm = &study->comm,
        .exchange = {.backend = study->question.exchange,
                     .tokens = ceil((double)tokens / layer->ep),
                     .hidden = layer->hidden,
                     .experts = layer->experts + layer->redundant,
                     .topk = layer->topk,
                     .dtype = payload,
                     .expert_groups = layer->redundant ? 0 : study->model.expert_groups,
                     .topk_groups = study->model.topk_groups},
        .expert_tp = layer->tp};
}

static cp_status price_exchanges(cp_moe_study *study, size_t index, cp_error *err)
{
    const cp_moe_question *question = &study->question;
    cp_exchange_choice *choice = &study->exchanges[index];
    cp_policy policy;
    cp_exchange_question asked = exchange_question(study, study->tokens[index], &policy);

    if (question->layer.skew > 0 || question->layer.redundant)
        asked.exchange.imbalance =
            cp_max(question->load.rows / (asked.exchange.tokens * asked.exchange.topk), 1);
    if (cp_exchange_choose(&asked, choice, err) != CP_OK)
        return CP_ERR_INPUT;
    const char *obstacle = choice->options[choice->chosen].obstacle;

    return obstacle ? cp_fail(err, CP_ERR_INPUT, "at %d tokens, the exchange %s %s",
                              study->tokens[index], cp_exchange_backends[choice->chosen], obstacle)
                    : CP_OK;
}

cp_status cp_moe_study_answer(cp_moe_study *study, size_t index, cp_error *err)
{
    cp_moe_question *question = &study->question;

    question->layer.tokens = study->tokens[index];
    question->load = cp_moe_route(&study->router, &question->layer);
    question->exchanges = question->layer.ep > 1 ? &study->exchanges[index] : NULL;
    if (question->exchanges && price_exchanges(study, index, err) != CP_OK)
        return CP_ERR_INPUT;
    return cp_moe_choose(question, &study->choices[index], err);
}

bool cp_moe_study_refits(const cp_moe_study *study)
{
    return study->question.policy->job.traits & CP_BIT(CP_TRAIT_REFIT);
}

uint64_t cp_moe_study_resident_bytes(const cp_moe_study *study)
{
    const double bytes =
        cp_moe_resident_bytes(&study->question.layer, study->question.kernel.dtype);

    return (uint64_t)cp_min(bytes * study->model.moe_layers, (double)CP_MAX_SIZE);
}

const cp_exchange_option *cp_moe_study_exchange(const cp_moe_study *study, size_t index,
                                                int backend)
{
    static const cp_exchange_option none = {.supported = true, .caveat = ""};
    cp_exchange_backend exchange = study->choices[index].options[backend].exchange;

    return exchange == CP_NO_EXCHANGE ? &none : &study->exchanges[index].options[exchange];
}

cp_exchange_setting cp_moe_study_exchange_setting(const cp_moe_study *study,
                                                  cp_exchange_backend exchange)
{
    cp_policy policy;
    int most = 1;

    for (size_t i = 0; i < study->count; i++)
        most = study->tokens[i] > most ? study->tokens[i] : most;
    const cp_exchange_question question = exchange_question(study, most, &policy);

    return cp_exchange_setting_of(&question, exchange);
}

const char *cp_moe_standing(const cp_moe_choice *choice, int backend)
{
    const cp_moe_option *option = &choice->options[backend];
    const cp_moe_option *chosen = &choice->options[choice->chosen];

    if (backend == choice->chosen)
        return "chosen";
    if (option->excluded)
        return "excluded";
    if (!option->prediction.timed && chosen->prediction.timed)
        return "untimed";
    if (option->untested)
        return "untested";
    return fabs(option->total_us / chosen->total_us - 1) < CP_MOE_TIE_MARGIN ? "tie" : "";
}

bool cp_moe_refit_needs_bf16(const cp_moe_question *question)
{
    const cp_moe_kernel asked = question->kernel;
    const cp_moe_kernel stored = {asked.framework, CP_MOE_TRITON, asked.dtype};
    const cp_moe_kernel plain = {asked.framework, CP_MOE_TRITON, CP_MOE_BF16};
    const int sm = question->hardware->accelerator.sm;

    return (asked.backend == CP_MOE_ANY || asked.backend == CP_MOE_TRITON) &&
           cp_moe_obstacle(stored, sm, &question->layer) &&
           !cp_moe_obstacle(plain, sm, &question->layer);
}
