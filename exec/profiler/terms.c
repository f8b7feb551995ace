#include "exec/profiler/terms.h"

#include <math.h>
#include <string.h>

#include "exec/profiler/profiler.h"

static cp_share_kind share_of(const char *name)
{
    if (strcmp(name, cp_phase_name(CP_PHASE_REGISTRATION)) == 0)
        return CP_SHARE_REGISTRATION;
    if (strcmp(name, cp_phase_name(CP_PHASE_REDUCTION)) == 0 || strcmp(name, "copy") == 0)
        return CP_SHARE_LOCAL;
    return CP_SHARE_MESSAGES;
}

static double miss_us(const cp_time_share *share)
{
    return fabs(share->measured_us - share->predicted_us);
}

bool cp_compare_terms(const cp_outcome *outcome, const cp_cost *cost,
                      cp_term_comparison *comparison)
{
    *comparison = (cp_term_comparison){
        .shares = {{.name = "registration"}, {.name = "control and data"}, {.name = "reduction"}}};
    for (size_t i = 0; i < outcome->phase_count; i++)
        comparison->shares[share_of(outcome->phases[i].name)].measured_us += outcome->phases[i].us;
    for (const cp_term *term = cost->terms; term < cost->terms + cost->term_count; term++)
        comparison->shares[share_of(term->name)].predicted_us += term->us;
    for (cp_share_kind kind = 0; kind < CP_SHARE_COUNT; kind++)
        if (miss_us(&comparison->shares[kind]) > miss_us(&comparison->shares[comparison->worst]))
            comparison->worst = kind;
    return outcome->phase_count > 0;
}
