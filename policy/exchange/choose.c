#include "policy/exchange/choose.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/phrase.h"

cp_situation cp_exchange_situation(const cp_exchange_question *question)
{
    cp_situation situation = cp_situation_of(question->comm, CP_ALLTOALL, 0);

    situation.decision = CP_DECIDE_EXCHANGE;
    situation.tokens = (int)ceil(cp_min(question->exchange.tokens, CP_EXCHANGE_MAX_TOKENS));
    situation.hidden = question->exchange.hidden;
    situation.experts = question->exchange.experts;
    situation.topk = question->exchange.topk;
    situation.domains = question->comm->topology.domains;
    situation.expert_tp = question->expert_tp > 0 ? question->expert_tp : 1;
    return situation;
}

cp_exchange_setting cp_exchange_setting_of(const cp_exchange_question *question,
                                           cp_exchange_backend backend)
{
    cp_situation situation = cp_exchange_situation(question);
    cp_exchange exchange = question->exchange;

    exchange.backend = backend;
    return cp_exchange_setting_for(question->catalog, backend, &question->policy->job, &situation,
                                   cp_exchange_sms(&exchange));
}

/* Both phases ran on one cluster with one build, so their errors are taken to add up. */
static cp_status price(const cp_exchange_question *question, cp_exchange_backend backend,
                       cp_exchange_option *option, cp_error *err)
{
    cp_exchange exchange = question->exchange;

    exchange.backend = backend;
    exchange.dtype = option->dtype;
    option->supported = true;
    for (exchange.phase = 0; exchange.phase < CP_EXCHANGE_PHASE_COUNT; exchange.phase++) {
        cp_exchange_prediction *phase = &option->phases[exchange.phase];

        if (exchange.phase == CP_COMBINE)
            exchange.dtype = CP_BF16;
        cp_status status =
            cp_exchange_predict(question->fits, question->comm, &exchange, phase, err);

        if (status != CP_OK)
            return status;
        option->us += phase->cost.us;
        option->low_us += phase->low_us;
        option->high_us += phase->high_us;
        if (!*option->caveat || (option->supported && !phase->supported))
            option->caveat = phase->caveat;
        option->basis = phase->basis > option->basis ? phase->basis : option->basis;
        option->supported &= phase->supported;
    }
    return CP_OK;
}

static bool is_open(const cp_exchange_option *option, bool under_rules)
{
    return !option->obstacle && !(under_rules && option->excluded);
}

static bool beats(const cp_exchange_option *a, const cp_exchange_option *b)
{
    return a->us * (1 + CP_EXCHANGE_TIE_MARGIN) < b->us;
}

static cp_exchange_backend fastest(const cp_exchange_option *options, bool under_rules,
                                   bool supported)
{
    cp_exchange_backend best = CP_NO_EXCHANGE;

    for (cp_exchange_backend i = 0; i < CP_EXCHANGE_BACKEND_COUNT; i++)
        if (is_open(&options[i], under_rules) && options[i].supported == supported &&
            (best == CP_NO_EXCHANGE || options[i].us < options[best].us))
            best = i;
    return best;
}

static cp_exchange_backend pick(const cp_exchange_choice *choice, bool under_rules)
{
    const cp_exchange_option *options = choice->options;
    cp_exchange_backend best = fastest(options, under_rules, true), usual = choice->by_default;

    if (usual != CP_NO_EXCHANGE && is_open(&options[usual], under_rules) &&
        (best == CP_NO_EXCHANGE || !beats(&options[best], &options[usual])))
        best = usual;
    if (best == CP_NO_EXCHANGE)
        return fastest(options, under_rules, false);
    const double bar = options[best].low_us;

    for (cp_exchange_backend i = 0; i < CP_EXCHANGE_BACKEND_COUNT; i++)
        if (is_open(&options[i], under_rules) && options[i].phases[CP_DISPATCH].related &&
            options[i].phases[CP_COMBINE].related && options[i].high_us < bar &&
            options[i].us < options[best].us)
            best = i;
    return best;
}

/* With nothing left, a rule's fallback runs even if that rule excludes it. */
static cp_status fall_back(const cp_ruling *ruling, cp_exchange_choice *choice, cp_error *err)
{
    const cp_rule *rule = cp_ruling_pin(ruling);
    char reasons[sizeof err->message] = "";

    if (!rule && cp_ruling_fallback(ruling, &rule, err) != CP_OK)
        return CP_ERR_INPUT;
    for (cp_exchange_backend i = 0; i < CP_EXCHANGE_BACKEND_COUNT; i++) {
        const cp_exchange_option *option = &choice->options[i];
        const cp_pattern *wanted = !rule                 ? NULL
                                   : rule->pin.protocols ? &rule->pin
                                                         : &rule->fallback;

        if (wanted && cp_pattern_has(wanted, cp_exchange_backends[i], CP_SIMPLE)) {
            choice->chosen = i;
            return option->obstacle ? cp_rule_refuse(rule, wanted, option->obstacle, err) : CP_OK;
        }
        cp_append(reasons, sizeof reasons, "; ", "%s %s%s", cp_exchange_backends[i],
                  option->obstacle ? "" : "is excluded by rule ",
                  option->obstacle ? option->obstacle : option->excluded->name);
    }
    return cp_fail(err, CP_ERR_INPUT, "no exchange is left (%s)", reasons);
}

cp_status cp_exchange_choose(const cp_exchange_question *question, cp_exchange_choice *choice,
                             cp_error *err)
{
    const cp_job *job = &question->policy->job;
    const cp_situation situation = cp_exchange_situation(question);
    cp_exchange_backend named = question->exchange.backend;
    cp_ruling ruling;

    if (cp_exchange_check(&question->exchange, err) != CP_OK ||
        cp_policy_rule(question->policy, &situation, &ruling, err) != CP_OK)
        return CP_ERR_INPUT;
    for (cp_exchange_backend i = 0; i < CP_EXCHANGE_BACKEND_COUNT; i++) {
        cp_exchange_option *option = &choice->options[i];
        cp_error reason;

        *option = (cp_exchange_option){
            .obstacle = cp_exchange_obstacle(question->catalog, i, job, &situation),
            .excluded = cp_ruling_against(&ruling, cp_exchange_backends[i], CP_SIMPLE),
            .dtype = cp_exchange_is_unquantized(question->catalog, i, job, &situation)
                         ? CP_BF16
                         : question->exchange.dtype,
            .caveat = ""};
        if (i == named && price(question, i, option, err) != CP_OK)
            return CP_ERR_INPUT;
        if (i != named && !option->obstacle && price(question, i, option, &reason) != CP_OK)
            option->obstacle = "has no collective that runs among these ranks";
    }
    choice->by_default = cp_exchange_default(question->catalog, job, &situation);
    choice->chosen = named == CP_NO_EXCHANGE ? pick(choice, true) : named;
    choice->without_rules = named == CP_NO_EXCHANGE ? pick(choice, false) : named;
    if (choice->chosen == CP_NO_EXCHANGE && fall_back(&ruling, choice, err) != CP_OK)
        return CP_ERR_INPUT;
    choice->contender = fastest(choice->options, true, false);
    if (choice->contender != CP_NO_EXCHANGE &&
        !beats(&choice->options[choice->contender], &choice->options[choice->chosen]))
        choice->contender = CP_NO_EXCHANGE;
    return CP_OK;
}

const char *cp_exchange_standing(const cp_exchange_choice *choice, cp_exchange_backend backend)
{
    const cp_exchange_option *option = &choice->options[backend];
    const cp_exchange_option *chosen = &choice->options[choice->chosen];

    if (backend == choice->chosen)
        return "chosen";
    if (!is_open(option, true))
        return option->obstacle ? "ineligible" : "excluded";
    if (!option->supported)
        return "untested";
    return beats(chosen, option) || beats(option, chosen) ? "" : "tie";
}

const char *cp_exchange_confidence(const cp_exchange_choice *choice)
{
    const cp_exchange_option *chosen = &choice->options[choice->chosen];
    bool overlaps = false, tied = false;

    for (const cp_exchange_option *other = choice->options;
         other < choice->options + CP_EXCHANGE_BACKEND_COUNT; other++) {
        if (other == chosen || !is_open(other, true))
            continue;
        if (other->supported && beats(other, chosen))
            return "no";
        overlaps |= other->low_us < chosen->high_us;
        tied |= other->supported && !beats(chosen, other);
    }
    if (!chosen->supported || choice->contender != CP_NO_EXCHANGE)
        return "unconfirmed";
    return tied ? "tie" : overlaps ? "likely" : "clear";
}
