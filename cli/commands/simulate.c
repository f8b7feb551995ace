/* `collplan simulate`: one collective call, message by message, over the cluster's links. */
#include <math.h>
#include <string.h>

#include "cli/print/answer.h"
#include "cli/print/explain.h"
#include "cli/print/progress.h"
#include "cli/print/rules.h"
#include "cli/rules.h"
#include "model/simulator/simulate.h"
#include "model/simulator/timeline.h"

static const cli_option options[] = {
    {"explain", NULL, "add the closed form's reasons for the choice, as 'predict' gives them", 0,
     false},
    {"trace", "FILE", "write a timeline of every message, which Perfetto opens", 0, false},
    {"exact", NULL, "run every channel of a long call, and not a few that stand for all", 0, false},
    {0}};

typedef struct {
    const cp_comm *comm;
    cp_query query;
    cp_prediction closed_form;
    cp_simulation simulation;
} simulated_call;

static cp_caveats note_of(const simulated_call *s)
{
    cp_phrase remark =
        cp_phrase_of("simulated; the closed form%s gives %s",
                     cp_has_faults(&s->comm->platform->hardware.faults) ? ", without faults," : "",
                     cp_format_time(s->closed_form.cost.us).text);

    return cp_answer_note(s->comm, remark.text);
}

static void warn_of_disagreement(const simulated_call *s)
{
    if (s->simulation.disagrees)
        cli_warn("this is %.0f%% from the closed form, which alone is fitted to measurements: "
                 "take times from 'predict', and the effect of a fault from here",
                 100 * s->simulation.gap);
}

static cp_cell time_if_any(const cp_output *out, double us)
{
    return us > 0 || cp_output_format(out) != CP_FORMAT_TABLE ? cp_cell_time(us) : cp_cell_empty();
}

static cp_phrase channels_of(const simulated_call *s)
{
    int channels = s->simulation.channels;

    if (s->simulation.channels_run == channels)
        return cp_phrase_of("%d", channels);
    if (s->simulation.channels_run == 1 && !cp_has_link_faults(&s->comm->platform->hardware.faults))
        return cp_phrase_of("%d, all alike, so one was run", channels);
    return cp_phrase_of("%d, with %d run for all; --exact runs each", channels,
                        s->simulation.channels_run);
}

static void print_run(cp_output *out, const simulated_call *s)
{
    const cp_simulation *simulation = &s->simulation;
    cp_phrase channels = channels_of(s);
    const cp_field fields[] = {
        {{"last_rank_us", "Last rank done"}, cp_cell_time(simulation->run.us)},
        {{"jitter_us", "Added for jitter"}, time_if_any(out, simulation->correction.jitter_us)},
        {{"hidden_us", "Hidden by other calls"},
         time_if_any(out, simulation->correction.hidden_us)},
        {{"closed_form_us", NULL}, cp_cell_time(s->closed_form.cost.us)},
        {{NULL, "Channels"}, cp_cell_text(channels.text)},
        {{"channels_used", NULL}, cp_cell_integer(simulation->channels)},
        {{"channels_run", NULL}, cp_cell_integer(simulation->channels_run)},
        {{"messages", "Messages"}, cp_cell_integer((int64_t)simulation->run.messages)},
        {{"events", NULL}, cp_cell_integer((int64_t)simulation->run.events)},
    };

    cp_output_record(out, "run", fields, CP_COUNT(fields));
}

static void print_links(cp_output *out, const cp_simulation *simulation)
{
    static const cp_column columns[] = {{"link", "busiest links"},
                                        {"others_alike", "others alike"},
                                        {"bytes", "carried"},
                                        {"busy_us", "busy"},
                                        {"busy_percent", "of the time"}};

    cp_output_list(out, "links", columns, CP_COUNT(columns));
    for (size_t i = 0; i < simulation->busiest_count; i++) {
        const cp_link_load *load = &simulation->busiest[i];
        const cp_cell cells[CP_COUNT(columns)] = {
            cp_cell_text(load->name),
            cp_cell_integer(load->alike),
            load->bytes > 0 ? cp_cell_size((uint64_t)load->bytes) : cp_cell_empty(),
            cp_cell_time(load->busy_us),
            cp_cell_percent(load->busy_us / simulation->prediction.cost.us),
        };

        cp_output_row(out, cells);
    }
}

/* CSV has only the row that `predict` would print, so that one reader serves both. */
static void print_simulation(cp_output *out, const simulated_call *s)
{
    cli_print_answer(out, "prediction", s->comm, &s->query, &s->simulation.prediction,
                     note_of(s).text);
    if (cp_output_format(out) == CP_FORMAT_CSV)
        return;
    print_run(out, s);
    print_links(out, &s->simulation);
}

static cp_status simulate(simulated_call *s, const cli_args *args, cp_error *err)
{
    const char *trace = cli_text(args, "trace");
    cp_simulate_options how = {.most_observed = CP_TIMELINE_MAX_MESSAGES,
                               .fold_steps = cli_has(args, "exact") ? INFINITY : 0,
                               .progress = cli_progress,
                               .algorithm_option = "--algorithm"};
    cp_timeline timeline;

    if (!trace)
        return cp_simulate(s->comm, &s->query, &s->closed_form, &how, &s->simulation, err);
    if (strcmp(trace, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "--trace: expected a file; the results go to stdout");
    cp_status status = cp_timeline_open(&s->comm->topology, &timeline, err);

    if (status != CP_OK)
        return status;
    how.observer = &timeline.observer;
    status = cp_simulate(s->comm, &s->query, &s->closed_form, &how, &s->simulation, err);
    cp_status closed = cp_timeline_close(&timeline, status == CP_OK ? trace : NULL, err);

    return status == CP_OK ? closed : status;
}

static cp_status answer(const cli_args *args, const cp_comm *comm, const cp_loaded_policy *policy,
                        cp_error *err)
{
    simulated_call s = {.comm = comm};
    cp_output *out = NULL;
    cp_status status = cp_read_query(&args->options, &s.query, err);

    s.query.filter = &policy->filter;
    if (status == CP_OK)
        status = cp_predict(comm, &s.query, &s.closed_form, err);
    if (status == CP_OK)
        status = simulate(&s, args, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;
    warn_of_disagreement(&s);
    print_simulation(out, &s);
    if (cli_has(args, "explain")) {
        cp_output_paragraph(out, "What follows is the closed form, on healthy hardware.");
        cli_explain(out, comm, &s.query, &s.closed_form);
        cli_explain_rules(out, &policy->policy, comm, &s.query);
    }
    return cp_output_close(out, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_loaded_policy policy = {0};
    cp_platform *platform = NULL;
    cp_comm comm;
    cp_status status = cli_load_platform(args, NULL, &platform, err);

    if (status == CP_OK)
        status = cp_read_comm(&args->options, platform, &comm, err);
    if (status == CP_OK)
        status = cp_read_policy(&args->options, &policy, err);
    if (status == CP_OK)
        status = answer(args, &comm, &policy, err);
    cp_loaded_policy_free(&policy);
    cp_platform_free(platform);
    return status;
}

const cli_command cmd_simulate = {
    .name = "simulate",
    .summary = "run one collective call message by message, with any faults",
    .usage = "-p P -n NODES -c COLLECTIVE -s SIZE [OPTION...]",
    .details =
        "The candidate is the one that 'predict' chooses on healthy hardware, unless you force "
        "one.\n"
        "Faults are keys of the platform: faults.slow_nic, faults.dead_nic and "
        "faults.degraded_link\n"
        "name a NIC or a chip of faults.node, and faults.straggler a rank. faults.slow_nic_share,\n"
        "faults.degraded_link_share and faults.straggler_delay say how bad they are.",
    .example = "collplan simulate -p p5en -n 4 -c allreduce -s 1G --algorithm ring --set "
               "faults.slow_nic=3\n"
               "collplan simulate -p p5en -n 2 -c allreduce -s 4M --trace timeline.json",
    .options = {CLI_CLUSTER_OPTIONS, cli_query_options, options, CLI_POLICY_OPTIONS,
                cli_format_options},
    .heeds_faults = true,
    .run = run,
};
