/* The times of the tactics at one size, from which every export works. */
#include <math.h>

#include "policy/tactic/export_writer.h"

cp_status cp_tactic_times_at(const cp_tactic_query *query, cp_tactic_times *times, cp_error *err)
{
    cp_tactic_choice choice;

    if (cp_tactic_choose(query, &choice, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "at %s", cp_format_size(query->bytes).text);
    *times = (cp_tactic_times){.usual = choice.usual, .window = choice.window};
    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++) {
        const cp_tactic_option *option = &choice.options[t];
        bool ruled_out = option->against && t != choice.chosen;

        times->us[t] = option->obstacle || ruled_out ? INFINITY : cp_tactic_time(option);
        times->runs[t] = !option->obstacle;
        times->restricted = times->restricted || (!option->obstacle && ruled_out);
    }
    return CP_OK;
}

cp_tactic cp_fastest_tactic(const cp_tactic_times *times, unsigned tactics)
{
    cp_tactic best = CP_TACTIC_COUNT;

    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++)
        if ((tactics & CP_BIT(t)) &&
            (best == CP_TACTIC_COUNT || times->us[t] < times->us[best] * (1 - 1e-9)))
            best = t;
    return best;
}

double cp_fastest_time(const cp_tactic_times *times, unsigned tactics)
{
    return times->us[cp_fastest_tactic(times, tactics)];
}
