#include "cli/print/tune.h"

#include <math.h>

#include "model/candidate.h"

#define US_PER_MINUTE 60e6
#define US_PER_HOUR 3600e6

void cli_print_planned_runs(cp_output *out, const cp_platform *platform,
                            const cp_planned_runs *runs)
{
    static const cp_column columns[] = {{"platform", NULL},
                                        {"nodes", "Nodes"},
                                        {"ranks", "Ranks"},
                                        {"groups", "Groups"},
                                        {"collective", "Collective"},
                                        {"algorithm", "Algorithm"},
                                        {"protocol", "Protocol"},
                                        {"channels", "Channels"},
                                        {"bytes", "Size"},
                                        {"settings", "Settings"},
                                        {"cluster_us", "Cluster time"}};

    cp_output_list(out, NULL, columns, CP_COUNT(columns));
    for (size_t i = 0; i < runs->count; i++) {
        const cp_planned_run *run = &runs->items[i];
        const cp_cell cells[] = {cp_cell_text(platform->name),
                                 cp_cell_integer(run->shape.nodes),
                                 cp_cell_integer(run->shape.ranks),
                                 cp_cell_integer(run->shape.groups),
                                 cp_cell_text(cp_collective_name(run->collective)),
                                 cp_cell_text(run->algorithm),
                                 cp_cell_text(run->protocol),
                                 cp_cell_integer(run->channels),
                                 cp_cell_size(run->bytes),
                                 cp_cell_text(run->settings.text),
                                 cp_cell_time(round(run->cluster_us))};

        cp_output_row(out, cells);
    }
}

cp_phrase cli_runs_summary(const cp_next_runs *next, bool listed)
{
    if (next->runs.count == 0)
        return cp_phrase_of("More runs are not worth it: no %srun is expected to change what to "
                            "deploy.",
                            listed ? "listed " : "");
    return cp_phrase_of("%s: about %s min of cluster time, or %s node-hours. They are expected "
                        "to lead to roughly %s%% less communication time.",
                        cp_counted((int)next->runs.count, "more run").text,
                        cp_format_number(next->cluster_us / US_PER_MINUTE, 2).text,
                        cp_format_number(next->node_us / US_PER_HOUR, 2).text,
                        cp_format_number(100 * next->expected_gain, 2).text);
}

static void print_time(cp_output *out, const char *key, const char *title, cp_step_estimate step)
{
    const cp_field fields[] = {
        {{"tuner", NULL}, cp_cell_text(key)},
        {{NULL, "Under"}, cp_cell_text(title)},
        {{"time_us", "Time"}, cp_cell_time(step.us)},
        {{"low_us", "From"}, cp_cell_time(step.low_us)},
        {{"high_us", "To"}, cp_cell_time(step.high_us)},
        {{"measured_percent", "Measured"}, cp_cell_percent(step.measured)},
    };

    cp_output_fields(out, "times", fields, CP_COUNT(fields));
}

static void print_change(cp_output *out, const cp_tune_change *change, bool won, bool deploy)
{
    const double bytes = change->cost.bytes;
    const cp_phrase memory =
        cp_phrase_of("%s%s", bytes < 0 ? "-" : "+", cp_format_size((uint64_t)fabs(bytes)).text);
    const cp_phrase sms = cp_phrase_of("%+d", change->cost.sms);
    const char *where = deploy ? "env.sh" : "not deployed";
    const cp_field fields[] = {
        {{"change", won ? "Change" : "Tried, with no sure gain"}, cp_cell_text(change->name.text)},
        {{"gain_percent", "Saves"}, cp_cell_percent(change->gain)},
        {{"low_percent", "From"}, cp_cell_percent(change->low_gain)},
        {{"high_percent", "To"}, cp_cell_percent(change->high_gain)},
        {{"sms", NULL}, cp_cell_integer(change->cost.sms)},
        {{"memory_bytes", NULL}, cp_cell_integer((int64_t)bytes)},
        {{NULL, "SMs"}, cp_cell_numeral(sms.text)},
        {{NULL, "GPU memory"}, cp_cell_numeral(bytes != 0 ? memory.text : "+0")},
        {{"made_by", "Made by"}, cp_cell_text(change->in_code ? "the job's code" : where)},
    };

    cp_output_fields(out, won ? "changes" : "rejected", fields, CP_COUNT(fields) - !won);
}

static void print_summary(cp_output *out, const cp_tune_verdict *verdict)
{
    const cp_field fields[] = {
        {{"verdict", NULL}, cp_cell_text(verdict->deploy ? "deploy" : "keep the default")},
        {{"reason", NULL}, cp_cell_text(verdict->reason.text)},
        {{"settings", NULL}, cp_cell_text(cp_setup_to_write(verdict)->variant.settings.text)},
        {{"rows", NULL}, cp_cell_integer((int64_t)verdict->usual->study->row_count)},
        {{"noise_percent", NULL}, cp_cell_percent(verdict->usual->study->points.noise)},
    };

    if (cp_output_format(out) != CP_FORMAT_TABLE)
        cp_output_record(out, "summary", fields, CP_COUNT(fields));
    cp_output_paragraph(out, "%s: %s.", cp_verdict_words(verdict), verdict->reason.text);
}

void cli_print_verdict(cp_output *out, const cp_tune_verdict *verdict, const char *subject)
{
    const cp_study *study = verdict->usual->study;
    const cp_phrase usual =
        cp_phrase_of("the default (%s)", cp_baseline_name(&study->tuning.baseline));
    bool in_code = false;

    print_summary(out, verdict);
    cp_output_paragraph(out, "Communication time for %s, from %s:", subject,
                        cp_counted((int)study->row_count, "run").text);
    print_time(out, "nccl", "stock NCCL", verdict->stock);
    print_time(out, "default", usual.text, verdict->by_default);
    print_time(out, "ours", "collplan", verdict->tuned);
    for (size_t i = 0; i < verdict->change_count; i++) {
        print_change(out, &verdict->changes[i], true, verdict->deploy);
        in_code |= verdict->changes[i].in_code;
    }
    for (size_t i = 0; i < verdict->rejected_count; i++)
        print_change(out, &verdict->rejected[i], false, false);
    cp_output_paragraph(
        out, "Ranges aim to hold nine cases in ten. What was not measured is predicted.%s%s",
        verdict->change_count ? " Memory is an estimate. SMs are taken from the job's "
                                "own kernels, and that loss is not counted."
                              : "",
        in_code ? " Changes to the job's code are not in the total." : "");
}

cp_phrase cli_pick_name(cp_candidate pick)
{
    return pick.channels ? cp_candidate_name(pick) : cp_phrase_of("%s", cp_pair_name(pick).text);
}

void cli_print_tuned_calls(cp_output *out, const cp_tune_verdict *verdict)
{
    const cp_tune_job *job = verdict->usual->study->job;

    for (size_t i = 0; i < job->count; i++) {
        const cp_tune_call *call = &job->calls[i];
        const cp_time_estimate was =
            cp_contender_time((cp_contender){verdict->usual, cp_default_pick}, i);
        const cp_time_estimate is =
            cp_contender_time((cp_contender){verdict->best, cp_tuned_pick}, i);
        const cp_phrase before = cli_pick_name(was.pick);
        const cp_phrase after = cli_pick_name(is.pick);
        const cp_field fields[] = {
            {{"collective", "Collective"}, cp_cell_text(cp_collective_name(call->collective))},
            {{"nodes", "Nodes"}, cp_cell_integer(call->shape.nodes)},
            {{"ranks", "Ranks"}, cp_cell_integer(call->shape.ranks)},
            {{"bytes", "Size"}, cp_cell_size(call->bytes)},
            {{"calls", "Calls"}, job->sweep ? cp_cell_empty() : cp_cell_number(call->count)},
            {{"default", "Default"}, cp_cell_text(before.text)},
            {{"default_us", "Time"}, cp_cell_time(was.us)},
            {{"ours", "collplan"}, cp_cell_text(after.text)},
            {{"ours_us", "Time"}, cp_cell_time(is.us)},
            {{"measured", "Measured"}, cp_cell_bool(was.nearest && is.nearest)},
        };

        if (call->sampled || !cp_same_candidate(was.pick, is.pick))
            cp_output_fields(out, "calls", fields, CP_COUNT(fields));
    }
}
