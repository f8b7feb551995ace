#include "cli/print/run/trial.h"

#include <math.h>
#include <string.h>

#include "exec/profiler/profiler.h"

static cp_cell phase_cell(const cp_outcome *outcome, cp_phase_kind kind)
{
    for (size_t i = 0; i < outcome->phase_count; i++)
        if (strcmp(outcome->phases[i].name, cp_phase_name(kind)) == 0)
            return cp_cell_time(outcome->phases[i].us);
    return cp_cell_empty();
}

static void print_phases(cp_output *out, const cp_trial *trial, const cp_result *result)
{
    const cp_outcome *outcome = &result->outcome;
    const cp_choice_name ran = cp_choice_name_of(&outcome->ran);
    cp_term_comparison comparison;

    if (!cp_trial_terms(trial, result, &comparison))
        return;
    const cp_field fields[] = {
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(result->call.collective))},
        {{"ran", "ran"}, cp_cell_text(ran.text)},
        {{"bytes", "size"}, cp_cell_size(result->call.bytes)},
        {{"registration_us", "register"}, phase_cell(outcome, CP_PHASE_REGISTRATION)},
        {{"control_us", "control"}, phase_cell(outcome, CP_PHASE_CONTROL)},
        {{"data_us", "+ data"}, phase_cell(outcome, CP_PHASE_DATA)},
        {{"model_messages_us", "model"},
         cp_cell_time(comparison.shares[CP_SHARE_MESSAGES].predicted_us)},
        {{"reduction_us", "reduction"}, phase_cell(outcome, CP_PHASE_REDUCTION)},
        {{"model_reduction_us", "model"},
         cp_cell_time(comparison.shares[CP_SHARE_LOCAL].predicted_us)},
        {{"largest_miss", "largest miss"}, cp_cell_text(comparison.shares[comparison.worst].name)},
    };

    cp_output_fields(out, "profile", fields, CP_COUNT(fields));
}

static void print_traffic(cp_output *out, const cp_result *result)
{
    const cp_choice_name ran = cp_choice_name_of(&result->outcome.ran);

    for (const cp_traffic *t = result->traffic; t < result->traffic + result->traffic_count; t++) {
        const cp_field fields[] = {
            {{"collective", "collective"},
             cp_cell_text(cp_collective_name(result->call.collective))},
            {{"ran", "ran"}, cp_cell_text(ran.text)},
            {{"bytes", "size"}, cp_cell_size(result->call.bytes)},
            {{"peer", "from rank 0 to"}, cp_cell_integer(t->peer)},
            {{"rail", "rail"}, cp_cell_integer(t->rail)},
            {{"sent_bytes", "sent in a call"}, cp_cell_size((uint64_t)llround(t->bytes))},
        };

        cp_output_fields(out, "traffic", fields, CP_COUNT(fields));
    }
}

void cli_print_trial_profile(cp_output *out, const cp_trial *trial)
{
    const cp_result *results = trial->results;
    bool for_people = cp_output_format(out) != CP_FORMAT_JSON;

    if (cp_output_format(out) == CP_FORMAT_CSV || trial->count == 0 ||
        !results->outcome.phase_count)
        return;
    cp_output_paragraph(out,
                        "Where rank 0's time went, beside the model's terms, and what it sent:");
    for (size_t i = 0; i < trial->count; i++)
        print_phases(out, trial, &results[i]);
    /* People see only the last size of each series. */
    for (size_t i = 0; i < trial->count; i++)
        if (!for_people || i + 1 == trial->count ||
            results[i + 1].call.bytes <= results[i].call.bytes)
            print_traffic(out, &results[i]);
}

static void print_gain(cp_output *out, const cp_trial_gain *gain)
{
    const cp_result *usual = gain->by_default;
    const cp_result *tuned = gain->by_table;
    cp_choice pick = tuned->outcome.ran;

    pick.table = false;
    const cp_choice_name names[] = {cp_choice_name_of(&usual->outcome.ran),
                                    cp_choice_name_of(&pick)};
    const cp_field fields[] = {
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(tuned->call.collective))},
        {{"bytes", "size"}, cp_cell_size(tuned->call.bytes)},
        {{"default_ran", "default"}, cp_cell_text(names[0].text)},
        {{"default_us", "time"}, cp_cell_time(usual->timing.median_us)},
        {{"table_ran", "table"}, cp_cell_text(names[1].text)},
        {{"table_us", "time"}, cp_cell_time(tuned->timing.median_us)},
        {{"gain_percent", "gain"}, cp_cell_percent(gain->gain)},
        {{"beyond_noise", "beyond noise"}, cp_cell_bool(gain->beyond_noise)},
    };

    cp_output_fields(out, "gains", fields, CP_COUNT(fields));
}

void cli_print_trial_gains(cp_output *out, const cp_trial *trial)
{
    cp_trial_gain gain;

    for (size_t i = 0; i < trial->count; i++)
        if (cp_trial_gain_of(trial, &trial->results[i], &gain))
            print_gain(out, &gain);
}
