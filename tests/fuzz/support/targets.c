#include "tests/fuzz/support/targets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/numeral.h"
#include "base/settings.h"
#include "base/yaml/edit.h"
#include "cli/args.h"
#include "exec/benchmark/results.h"
#include "exec/diagnose/job/job.h"
#include "hwdb/import/import.h"
#include "hwdb/logs/screen.h"
#include "model/exchange/calibrate/runs.h"
#include "model/moe/fits.h"
#include "model/moe/timings.h"
#include "model/nccl/version.h"
#include "model/step/calibrate/from_files.h"
#include "policy/table/check.h"
#include "policy/table/file.h"
#include "policy/table/import/conf.h"
#include "policy/table/words.h"
#include "policy/tactic/cache.h"
#include "policy/tuner/tuner.h"
#include "policy/whatif/sweep.h"
#include "policy/workload/trace/trace.h"
#include "tests/fuzz/support/traces.h"
#include "tests/support/measurements.h"

#define MAX_WORDS 16

#define expect(condition) ((condition) ? (void)0 : broken(#condition))

static _Noreturn void broken(const char *condition)
{
    (void)fprintf(stderr, "a reader broke its promise: %s\n", condition);
    abort();
}

static void count(fuzz_reading *r, double figure)
{
    expect(isfinite(figure) && figure >= 0);
    r->sum += figure;
}

/* One node of p5en. */
static const cp_comm *usual_comm(void)
{
    static cp_platform *platform;
    static cp_comm comm;
    cp_error err;

    if (!platform)
        expect(!cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &err) &&
               !cp_comm_init(platform, platform->profiles, (cp_shape){1, 8, 1}, NULL, &comm, &err));
    return &comm;
}

static cp_status read_quantity(const char *text, fuzz_reading *r)
{
    static cp_status (*const parsers[])(const char *, double *, cp_error *) = {
        cp_parse_number, cp_parse_rate, cp_parse_flops, cp_parse_time, cp_moe_parse_distribution};
    cp_numeral_style style = {0};
    cp_numeral room;
    cp_status status = CP_ERR_INPUT;
    uint64_t bytes = 0, again = 0;
    double value = 0;

    if (cp_numeral_plain(text, false, &style, &room, &text, &r->err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < CP_COUNT(parsers); i++)
        if (parsers[i](text, &value, &r->err) == CP_OK) {
            count(r, log1p(fabs(value)));
            status = CP_OK;
        }
    if (cp_parse_size(text, &bytes, &r->err) != CP_OK)
        return status;
    expect(!cp_parse_size(cp_exact_size(bytes).text, &again, &r->err) && again == bytes);
    return CP_OK;
}

/* An option's value or a cell: it is accepted if any parser takes it. */
static cp_status read_word(const char *path, fuzz_reading *r)
{
    static cp_sweep_axis axis;
    cp_error *err = &r->err;
    cp_recipe recipe = cp_recipe_default();
    cp_candidate pick;
    cp_collective collective;
    cp_spans spans;
    cp_job job = {0};
    char *text = NULL;
    size_t length = 0;
    int first = 0, last = 0, takers = 0;
    bool flag = false;

    if (cp_file_read(path, CP_MIB, &text, &length, err) != CP_OK)
        return CP_ERR_INPUT;
    takers += !read_quantity(text, r);
    takers += !cp_parse_int(text, -1, CP_MAX_NODES, &first, err);
    takers += !cp_parse_bool(text, &flag, err);
    takers += !cp_parse_collective(text, &collective, err);
    takers += !cp_nccl_parse_version(text, &first, err);
    takers += !cp_parse_version_span(text, &first, &last, err);
    takers += !cp_job_set_framework(&job, text, err);
    takers += !cp_job_add_traits(&job, text, err);
    takers += !cp_parse_spans(text, CP_MAX_NODES, &spans, err);
    takers += !cp_recipe_parse_layout(text, &recipe, err);
    takers += !cp_sweep_axis_parse(text, usual_comm()->platform, &axis, err);
    takers += !cp_parse_pick(text, &pick, err);
    free(text);
    count(r, takers);
    return takers ? CP_OK : CP_ERR_INPUT;
}

static void count_rows(fuzz_reading *r, const cp_measurement_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        const cp_measurement *row = &set->rows[i];

        expect(row->time_us > 0 && row->nodes > 0 && row->ranks > 0);
        count(r, row->time_us);
    }
}

static cp_status read_measurements(const char *path, fuzz_reading *r)
{
    cp_measurement_set set = {0};
    const cp_status status = cp_measurement_load(path, &set, &r->err);

    count_rows(r, &set);
    cp_measurement_set_free(&set);
    return status;
}

static void hear(void *context, const char *message)
{
    count(context, (double)strlen(message));
}

/* First as it is, then with the options that a log may need. */
static cp_status read_log(const char *path, fuzz_reading *r)
{
    cp_log_options options = {.warnings = {hear, r}};
    cp_logs logs = {0};
    cp_status status = cp_logs_load(path, &options, &logs, &r->err);

    options.platform = usual_comm()->platform;
    options.nodes = 1;
    if (status != CP_OK)
        status = cp_logs_load(path, &options, &logs, &r->err);
    count_rows(r, &logs.rows);
    for (size_t i = 0; i < logs.link_count; i++)
        count(r, cp_link_latency(&logs.links[i]) + cp_link_rate(&logs.links[i]));
    cp_logs_free(&logs);
    return status;
}

static cp_status read_job_log(const char *path, fuzz_reading *r)
{
    const cp_row_context context = {.platform = usual_comm()->platform};
    const cp_log_options options = {.platform = context.platform, .warnings = {hear, r}};
    cp_job_log job = {0};
    cp_logs logs = {.job = &job};
    cp_job_diagnosis diagnosis = {0};
    cp_suspects suspects = {0};
    cp_status status = cp_logs_load_files(&path, 1, &options, CP_SCREEN_FLEET, &logs, &r->err);

    if (status == CP_OK)
        status = cp_diagnose_job(&context, 0, &job, &diagnosis, &suspects, &r->err);
    count(r, (double)(diagnosis.fault_count + diagnosis.fact_count + suspects.count));
    cp_suspects_free(&suspects);
    cp_logs_free(&logs);
    cp_job_log_free(&job);
    return status;
}

/* The editing that `calibrate` does to a user's file. */
static cp_status edit_yaml(const char *path, fuzz_reading *r)
{
    static const char *const keys[] = {"profiles", "new", NULL};
    cp_yaml_document *document = NULL;
    cp_status status = cp_yaml_load(path, &document, &r->err);

    if (status == CP_OK)
        status = cp_yaml_expect(cp_yaml_root(document), CP_YAML_MAP, &r->err);
    if (status == CP_OK)
        status = cp_yaml_set(&document, keys, "rows: 1\nfitted: {}\n", &r->err);
    if (status == CP_OK)
        expect(cp_yaml_find(cp_yaml_find(cp_yaml_root(document), keys[0]), keys[1]));
    cp_yaml_free(document);
    return status;
}

static cp_status read_platform(const char *path, fuzz_reading *r)
{
    cp_query query = {.collective = CP_ALLREDUCE, .bytes = CP_MIB};
    cp_platform *platform = NULL;
    cp_prediction prediction;
    cp_comm comm;
    cp_status status = cp_platform_load(path, NULL, 0, cp_model_schema(), &platform, &r->err);

    if (status != CP_OK)
        return status;
    if (!cp_comm_init(platform, platform->profiles, (cp_shape){2, 0, 1}, NULL, &comm, &r->err) &&
        !cp_query_choose("best", "", CP_PICK_DEFAULT, &query, &r->err) &&
        !cp_predict(&comm, &query, &prediction, &r->err))
        count(r, prediction.high_us);
    status = cp_moe_check_section(platform, &r->err);
    if (status == CP_OK)
        status = cp_exchange_check_section(platform, &r->err);
    if (status == CP_OK)
        status = cp_step_check_section(platform, &r->err);
    cp_platform_free(platform);
    return status;
}

static cp_status read_topology(const char *path, fuzz_reading *r)
{
    const cp_topology_source source = {
        .path = path, .name = "imported", .output = "-", .schema = cp_model_schema()};
    cp_platform *platform = NULL;
    char *text = NULL;
    const cp_status status = cp_topology_import(&source, &text, &platform, &r->err);

    if (status == CP_OK)
        count(r, platform->hardware.scale_up.bandwidth + (double)strlen(text));
    cp_platform_free(platform);
    free(text);
    return status;
}

static cp_status read_rules(const char *path, fuzz_reading *r)
{
    const cp_situation situation = cp_situation_of(usual_comm(), CP_ALLREDUCE, CP_MIB);
    cp_rules *rules = NULL;
    cp_ruling ruling;
    const cp_status status = cp_rules_load(path, &rules, &r->err);

    if (status == CP_OK &&
        cp_policy_rule(&(cp_policy){.rules = rules}, &situation, &ruling, &r->err) == CP_OK)
        count(r, (double)ruling.count);
    cp_rules_free(rules);
    return status;
}

static cp_status read_settings(const char *path, fuzz_reading *r)
{
    char variable[CP_SETTING_MAX_VALUE];
    const char *const environment[] = {variable, NULL};
    cp_settings *settings = NULL;

    (void)snprintf(variable, sizeof variable, "COLLPLAN_CONFIG=%s", path);
    const cp_status status = cp_settings_load(CP_SETTINGS_PROGRAM, environment, &settings, &r->err);

    if (status == CP_OK)
        count(r, (double)cp_settings_size(settings, CP_SETTING_FABRIC_CHUNK_SIZE));
    cp_settings_free(settings);
    return status;
}

/* What the plugin does with a sound table. */
static void steer(const cp_table *table, fuzz_reading *r)
{
    const cp_band *found = cp_table_find(table, CP_ALLREDUCE, 2, 8);
    float costs[CP_NCCL_ALGORITHM_COUNT * CP_PROTOCOL_COUNT] = {0};
    cp_table shape = *table;
    cp_tuner *tuner = NULL;
    int channels = 0;

    if (!found)
        return;
    shape.bands += found - table->bands;
    shape.band_count = 1;
    if (cp_tuner_make(&shape, 2, 8, &tuner, &r->err) == CP_OK)
        cp_tuner_steer(tuner, cp_abi_collective(CP_ALLREDUCE), CP_MIB, costs,
                       CP_NCCL_ALGORITHM_COUNT, CP_PROTOCOL_COUNT, &channels);
    count(r, channels);
    free(tuner);
}

/* A changed table fails its digest, so it is also read without one. */
static cp_status read_table(const char *path, fuzz_reading *r)
{
    cp_findings findings = {0};
    cp_table table = {0};

    if (cp_table_load_shape(path, 2, 8, &table, &r->err) == CP_OK)
        cp_table_free(&table);
    if (cp_table_inspect(path, false, &findings, &table, &r->err) != CP_OK)
        return CP_ERR_INPUT;
    (void)cp_table_check_gaps(&table, path, &findings, &r->err);
    if (findings.count == 0)
        steer(&table, r);
    cp_table_free(&table);
    r->err = findings.kept[0];
    return findings.count ? CP_ERR_INPUT : CP_OK;
}

static cp_status read_conf(const char *path, fuzz_reading *r)
{
    cp_conf conf = {0};
    cp_table table = {0};
    cp_status status = cp_conf_read(&(cp_conf_request){.path = path}, &conf, &r->err);

    if (status == CP_OK)
        status = cp_conf_to_table(&conf, &table, &r->err);
    count(r, (double)conf.count);
    cp_table_free(&table);
    free(conf.rules);
    return status;
}

static cp_status read_tactic_cache(const char *path, fuzz_reading *r)
{
    cp_tactic_cache cache = {0};
    const cp_status status =
        cp_tactic_cache_load(&cache, path, usual_comm(), &(cp_job){0}, &r->err);

    for (size_t i = 0; i < cache.count; i++)
        count(r, cache.entries[i].us);
    cp_tactic_cache_free(&cache);
    return status;
}

static cp_status read_model(const char *path, fuzz_reading *r)
{
    cp_transformer model = {0};
    const cp_status status = cp_transformer_load(path, &model, &r->err);

    expect(status != CP_OK || (model.hidden > 0 && model.layers > 0));
    count(r, model.moe_layers);
    return status;
}

static cp_status read_moe_timings(const char *path, fuzz_reading *r)
{
    cp_moe_timings timings = {0};
    const cp_status status = cp_moe_timings_load(path, usual_comm()->platform, &timings, &r->err);

    for (size_t i = 0; i < timings.count; i++)
        count(r, timings.rows[i].us);
    free(timings.rows);
    return status;
}

static cp_status read_exchange_timings(const char *path, fuzz_reading *r)
{
    cp_exchange_runs runs = {0};
    const cp_status status = cp_exchange_runs_load(path, usual_comm()->platform, &runs, &r->err);

    for (size_t i = 0; i < runs.count; i++)
        count(r, runs.items[i].prediction.high_us);
    free(runs.items);
    return status;
}

static cp_status read_step_timings(const char *path, fuzz_reading *r)
{
    cp_step_samples samples = {0};
    size_t others = 0;
    const cp_status status =
        cp_step_samples_load(path, usual_comm()->platform, &samples, &others, &r->err);

    for (size_t i = 0; i < samples.count; i++)
        count(r, samples.items[i].us + samples.items[i].demand.work.model_flops);
    free(samples.items);
    return status;
}

static cp_status read_workload(const char *path, fuzz_reading *r)
{
    cp_workload workload = {0};
    cp_derivation derived;
    const cp_status status = cp_workload_read_any(path, NULL, &workload, &r->err);

    for (size_t i = 0; i < workload.count; i++)
        count(r, workload.calls[i].count * (double)workload.calls[i].bytes);
    if (status == CP_OK && !workload.calls &&
        cp_recipe_derive(&workload.recipe, 64, &derived, &r->err) == CP_OK)
        count(r, derived.state_bytes);
    cp_workload_free(&workload);
    return status;
}

static cp_status read_resume(const char *path, fuzz_reading *r)
{
    static cp_benchmark benchmark;
    cp_results_file file = {.path = path};

    return cp_results_file_close(&file, &benchmark.request.warnings,
                                 cp_results_file_resume(&file, &benchmark, &r->err), &r->err);
}

static cp_status run_command(const char *command, const char *path, cp_error *err)
{
    static const cli_command root = {.name = "collplan", .subcommands = cli_commands};
    char line[CP_SETTING_MAX_VALUE], *words[MAX_WORDS] = {line};
    int used = 1;
    cli_args args;

    (void)snprintf(line, sizeof line, "collplan %s %s", command, path);
    for (char *at = line; at < line + sizeof "collplan " + strlen(command); at++)
        if (*at == ' ') {
            *at = '\0';
            words[used++] = at + 1;
        }
    cp_status status = cli_args_parse(&root, used, words, &args, err);

    if (status == CP_OK)
        status = args.command->run(&args, err);
    cli_args_free(&args);
    return status;
}

static const fuzz_target targets[] = {
    {"word", "word", read_word, NULL},
    {"measurements", "input.csv", read_measurements, NULL},
    {"log", "input.log", read_log, NULL},
    {"yaml_edit", "input.yaml", edit_yaml, NULL},
    {"platform", "input.yaml", read_platform, NULL},
    {"topology", "input", read_topology, NULL},
    {"rules", "input.yaml", read_rules, NULL},
    {"settings", "config", read_settings, NULL},
    {"table", "input.table", read_table, NULL},
    {"conf", "input.conf", read_conf, NULL},
    {"tactic_cache", "input.csv", read_tactic_cache, NULL},
    {"model_json", "config.json", read_model, NULL},
    {"model_yaml", "input.yaml", read_model, NULL},
    {"moe_timings", "input.csv", read_moe_timings, NULL},
    {"step_timings", "input.csv", read_step_timings, NULL},
    {"exchange_timings", "input.csv", read_exchange_timings, NULL},
    {"workload", "input.yaml", read_workload, NULL},
    {"workload_log", "input.log", read_workload, NULL},
    {"workload_trace", "input.json", read_workload, NULL},
    {"kineto", "input.json", fuzz_kineto, NULL},
    {"flight", "input.json", fuzz_flight, NULL},
    {"inspector", "input.log", fuzz_inspector, NULL},
    {"resume", "input.csv", read_resume, NULL},
    {"job_log", "input.log", read_job_log, NULL},
    {"posted_table", "input.log", NULL, "import -n 1 -r 8 -c allreduce"},
    {"batch", "input.csv", NULL, "predict --batch"},
    {"decisions", "input.csv", NULL, "table audit -p pcie-l40s"},
    {"tactic_batch", "input.csv", NULL, "tactic allreduce --batch"},
    {"moe_batch", "input.csv", NULL, "tactic moe --batch"},
    {"step_batch", "input.csv", NULL, "step --batch"},
    {"exchange_batch", "input.csv", NULL, "tactic exchange --batch"},
};

const fuzz_target *fuzz_target_at(size_t index)
{
    return index < CP_COUNT(targets) ? &targets[index] : NULL;
}

fuzz_reading fuzz_read(const fuzz_target *target, const char *path)
{
    fuzz_reading r = {0};

    r.status = target->read ? target->read(path, &r) : run_command(target->command, path, &r.err);
    expect(r.status == CP_OK || *r.err.message);
    return r;
}
