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

bool cp_put_terms_beside(const cp_outcome *outcome, const cp_cost *cost, cp_terms_beside *beside)
{
    double largest_us[CP_SHARE_COUNT] = {0};

    *beside = (cp_terms_beside){
        .shares = {{.name = "registration"}, {.name = "control and data"}, {.name = "reduction"}}};
    for (size_t i = 0; i < outcome->phase_count; i++)
        beside->shares[share_of(outcome->phases[i].name)].measured_us += outcome->phases[i].us;
    for (const cp_term *term = cost->terms; term < cost->terms + cost->term_count; term++) {
        cp_share_kind kind = share_of(term->name);

        beside->shares[kind].predicted_us += term->us;
        if (term->us > largest_us[kind]) {
            largest_us[kind] = term->us;
            beside->shares[kind].term = term->name;
        }
    }
    for (cp_share_kind kind = 0; kind < CP_SHARE_COUNT; kind++)
        if (miss_us(&beside->shares[kind]) > miss_us(&beside->shares[beside->worst]))
            beside->worst = kind;
    return outcome->phase_count > 0;
}
