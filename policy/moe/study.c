#include "policy/moe/study.h"

#include <math.h>

#include "base/units.h"
#include "policy/moe/backends.h"

cp_status cp_moe_study_answer(cp_moe_study *study, size_t index, cp_error *err)
{
    cp_moe_question *question = &study->question;
    cp_moe_choice *choice = &study->choices[index];

    question->layer.tokens = study->tokens[index];
    question->load = cp_moe_route(&study->router, &question->layer);
    if (cp_moe_choose(question, choice, err) != CP_OK)
        return CP_ERR_INPUT;
    if (question->layer.ep == 1 || choice->options[choice->chosen].obstacle)
        return CP_OK;
    return cp_moe_predict_exchange(&study->comm, &question->layer, question->kernel.dtype,
                                   question->load, &study->exchanges[index], err);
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

double cp_moe_study_exchange_us(const cp_moe_study *study, size_t index)
{
    return study->exchanges[index].dispatch.cost.us + study->exchanges[index].combine.cost.us;
}

const char *cp_moe_standing(const cp_moe_choice *choice, int backend)
{
    const cp_moe_option *option = &choice->options[backend];
    const cp_moe_prediction *chosen = &choice->options[choice->chosen].prediction;

    if (backend == choice->chosen)
        return "chosen";
    if (option->excluded)
        return "excluded";
    if (!option->prediction.timed && chosen->timed)
        return "untimed";
    return fabs(option->prediction.cost.us / chosen->cost.us - 1) < CP_MOE_TIE_MARGIN ? "tie" : "";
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
