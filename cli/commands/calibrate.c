/* `collplan calibrate`: fits a profile to measurements and writes a platform file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/calibrate/links.h"
#include "cli/commands/calibrate/moe.h"
#include "cli/print/calibration.h"
#include "model/nccl/version.h"
#include "model/parameters.h"
#include "model/tactic.h"

#define POOR_FIT 0.25 /* median error */

static const cli_option options[] = {
    {"output", "FILE", "the platform file to write; it may be the one that -p names", 'o', false},
    {"name", "NAME", "of the new profile; by default the rows' own, or 'calibrated'", 0, false},
    {"parent", "P[:PROFILE]", "start from another platform's profile", 0, false},
    {"network-parent", "P[:PROFILE]", "take the parameters that act across nodes from this one", 0,
     false},
    {"keep-default", NULL, "do not make the new profile the default", 0, false},
    CLI_MOE_INPUT_OPTION,
    {0}};

typedef struct {
    cp_platform *stated;
    const cp_platform *platform; /* that, or the one with the latency of a link test */
    cp_profile parent;
    bool parent_times_tactics;
    char parent_name[2 * CP_NAME_SIZE];
    const char *label; /* rows of other profiles are left out; "" if no row has one */
    const char *library;
    bool tactics;          /* some rows time a tactic, so the profile is about those alone */
    const char *framework; /* of the first such row, or NULL */
    cp_logs logs;
    cli_link_figures link;
    cp_observation *observations;
    size_t count;
    char origin[CP_TEXT_SIZE]; /* the files and sources of the observations */
    cp_calibration result;
} job;

static cp_status load_inputs(const cli_args *args, job *j, cp_error *err)
{
    cp_status status = cli_load_platform(args, NULL, &j->stated, err);

    if (status == CP_OK)
        status = cli_load_logs(args, args->operands, args->operand_count, j->stated,
                               CLI_TUNING_DATA, &j->logs, err);
    if (status == CP_OK)
        status = cli_read_link_figures(args, j->stated, &j->logs, &j->link, err);
    j->platform = j->link.platform ? j->link.platform : j->stated;
    return status;
}

static void find_tactics(job *j)
{
    for (size_t i = 0; i < j->logs.rows.count && !j->tactics; i++) {
        const cp_measurement *row = &j->logs.rows.rows[i];

        j->tactics = cp_tactic_named(row->algorithm) &&
                     (!*row->profile || strcmp(row->profile, j->label) == 0) &&
                     cp_platform_answers_to(j->platform, row->platform);
        j->framework = j->tactics ? cp_framework_of(row->library) : NULL;
    }
}

/* One profile describes one software stack, so rows that name several must not be mixed. */
static cp_status find_label(const cli_args *args, job *j, cp_error *err)
{
    const cp_measurement *first = NULL;
    const char *wanted = cli_has(args, "name") ? cli_text(args, "name") : cli_text(args, "profile");
    const cp_measurement *other = NULL;

    for (size_t i = 0; i < j->logs.rows.count; i++) {
        const cp_measurement *row = &j->logs.rows.rows[i];

        if (!*row->profile || !cp_platform_answers_to(j->platform, row->platform))
            continue;
        if (wanted && strcmp(row->profile, wanted) == 0) {
            j->label = wanted;
            return CP_OK;
        }
        first = first ? first : row;
        if (!other && strcmp(row->profile, first->profile) != 0)
            other = row;
    }
    if (other)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s:%zu: profile: expected '%s' as on earlier rows, got '%s'; choose one "
                       "with --name",
                       other->file, other->line, first->profile, other->profile);
    j->label = first ? first->profile : "";
    return CP_OK;
}

/* Takes the parameters from first on. */
static void inherit(job *j, const cp_platform *platform, const cp_profile *profile, size_t first)
{
    size_t used = first ? strlen(j->parent_name) : 0;

    if (first == 0) {
        j->parent = *profile;
        j->parent_times_tactics = cp_is_tactic_profile(profile);
    }
    for (size_t i = first; i < CP_PARAMETER_COUNT; i++)
        j->parent.values[i] = profile->values[i];
    if (snprintf(j->parent_name + used, sizeof j->parent_name - used, "%s%s:%s", used ? " + " : "",
                 platform->name, profile->name) < 0)
        j->parent_name[used] = '\0';
}

static cp_status inherit_from_option(const cli_args *args, const char *option, size_t first, job *j,
                                     cp_error *err)
{
    const char *text = cli_text(args, option);

    if (!text)
        return CP_OK;
    const char *colon = strrchr(text, ':');
    char *name = strndup(text, colon ? (size_t)(colon - text) : strlen(text));
    cp_platform *platform = NULL;
    const cp_profile *profile = NULL;

    if (!name)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    cp_status status = cp_platform_load(name, NULL, 0, cp_model_schema(), &platform, err);

    if (status == CP_OK)
        status = cp_platform_profile(platform, colon ? colon + 1 : NULL, &profile, err);
    if (status == CP_OK)
        inherit(j, platform, profile, first);
    cp_platform_free(platform);
    free(name);
    return cli_blame(status, option, err);
}

static cp_status find_parent(const cli_args *args, job *j, cp_error *err)
{
    const char *name = cli_text(args, "profile");
    const cp_profile *own = NULL;

    if (name && cli_has(args, "parent"))
        return cp_fail(err, CP_ERR_INPUT, "give the parent by --profile or by --parent, not both");
    if (!name && cp_platform_profile(j->platform, j->label, &own, err) == CP_OK)
        name = j->label;
    if (j->tactics && (!name || !*name))
        name = cp_tactic_profile(j->platform, j->framework)->name;
    cp_status status = cli_blame(cp_platform_profile(j->platform, name, &own, err), "profile", err);

    if (status != CP_OK)
        return status;
    inherit(j, j->platform, own, 0);
    status = inherit_from_option(args, "parent", 0, j, err);
    if (status != CP_OK)
        return status;
    if (!j->tactics && j->parent_times_tactics)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s was fitted to all-reduce tactics, and these rows time none; expected a "
                       "parent that 'collplan platforms' lists",
                       j->parent_name);
    return inherit_from_option(args, "network-parent", CP_FIRST_NETWORK_PARAMETER, j, err);
}

/* Adds a word to a list separated by commas, unless it is there or does not fit. */
static void add_once(char list[CP_TEXT_SIZE], const char *word)
{
    size_t used = strlen(list);
    size_t length = strlen(word);

    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return;
    if (length && used + length + 2 < CP_TEXT_SIZE)
        (void)snprintf(list + used, CP_TEXT_SIZE - used, "%s%s", used ? ", " : "", word);
}

static void add_file(job *j, const char *path)
{
    const char *slash = strrchr(path, '/');

    add_once(j->origin, slash ? slash + 1 : path);
}

static cp_status observe(job *j, cp_error *err)
{
    char sources[CP_TEXT_SIZE] = "";
    /* The tactics' parent says nothing of NCCL, which one of them calls. */
    const cp_profile *profile =
        j->tactics ? &j->platform->profiles[j->platform->default_profile] : &j->parent;
    const cp_row_context context = {j->platform, profile, NULL, j->library, CP_PICK_DEFAULT};

    j->observations = calloc(j->logs.rows.count + 1, sizeof *j->observations);
    if (!j->observations)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (size_t i = 0; i < j->logs.rows.count; i++) {
        const cp_measurement *row = &j->logs.rows.rows[i];

        if (!cp_platform_answers_to(j->platform, row->platform) ||
            (*row->profile && strcmp(row->profile, j->label) != 0) ||
            (j->tactics &&
             (!cp_tactic_named(row->algorithm) || cp_framework_of(row->library) != j->framework)))
            continue;
        cp_observation *observation = &j->observations[j->count++];
        cp_status status = cp_observe(&context, row, observation, err);

        if (status != CP_OK)
            return status;
        add_file(j, row->file);
        if (!cp_logs_run_of(&j->logs, row))
            add_once(sources, row->source);
    }
    if (j->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: platform: expected rows for '%s', got '%s'",
                       j->logs.rows.rows->file, j->logs.rows.rows->line, j->platform->name,
                       j->logs.rows.rows->platform);
    if (j->count < j->logs.rows.count)
        cli_warn("left out %zu rows of other platforms or profiles%s",
                 j->logs.rows.count - j->count,
                 j->tactics ? ", or that are not one framework's tactics" : "");
    size_t used = strlen(j->origin);

    if (*sources)
        (void)snprintf(j->origin + used, sizeof j->origin - used, " (%s)", sources);
    return CP_OK;
}

/* Link tests set where the fit starts. By themselves, they leave the rest of the parent as it is.
 */
static cp_status fit(job *j, cp_error *err)
{
    cp_profile *profile = &j->result.profile;

    cli_apply_link_figures(&j->link, &j->parent);
    for (size_t i = 0; i < j->logs.link_count; i++)
        add_file(j, j->logs.links[i].file);
    if (j->logs.rows.count == 0) {
        memcpy(profile->values, j->parent.values, sizeof profile->values);
        profile->model_version = cp_model_schema()->model_version;
        cli_apply_link_figures(&j->link, profile);
        return CP_OK;
    }

    const cp_status status = observe(j, err);
    return status == CP_OK ? cp_calibrate(&j->parent, j->observations, j->count, &j->result, err)
                           : status;
}

static cp_status describe(const cli_args *args, job *j, cp_error *err)
{
    cp_profile *profile = &j->result.profile;
    const char *name = cli_text(args, "name");

    if (!name && j->tactics && !*j->label)
        name = j->framework ? j->framework : CP_TACTIC_PROFILE;
    if (!name)
        name = *j->label ? j->label : "calibrated";
    if (!*name || strlen(name) >= sizeof profile->name)
        return cp_fail(err, CP_ERR_INPUT, "--name: expected 1 to %zu characters, got '%s'",
                       sizeof profile->name - 1, name);
    (void)snprintf(profile->name, sizeof profile->name, "%s", name);
    (void)snprintf(profile->parent, sizeof profile->parent, "%s", j->parent_name);
    (void)snprintf(profile->library, sizeof profile->library, "%s", j->library);
    (void)snprintf(profile->fitted_to, sizeof profile->fitted_to, "%s", j->origin);
    return CP_OK;
}

static cp_status write_results(const cli_args *args, const job *j, cp_error *err)
{
    const char *path = cli_text(args, "output");
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    if (j->result.kept_parent)
        cli_warn("a fit did no better than the parent on rows left out, so its values are kept");
    if (j->result.profile.error.median > POOR_FIT)
        cli_warn("the fit is poor: check that the rows are from this hardware, in good health");
    status = cp_platform_save(j->platform, &j->result.profile,
                              !j->tactics && !cli_has(args, "keep-default"), path, err);
    if (status != CP_OK || strcmp(path, "-") == 0)
        return cli_output_close(out, status, err);
    if (j->logs.link_count > 0)
        cli_print_link_figures(out, &j->link);
    if (j->count > 0)
        cli_print_calibration(out, path, &j->parent, &j->result);
    else
        cp_output_paragraph(out, "Wrote %s, with the profile '%s'.", path, j->result.profile.name);
    return cli_output_close(out, status, err);
}

static cp_status calibrate(const cli_args *args, job *j, cp_error *err)
{
    cp_status status = cli_require(args, "output", err);
    int version = 0;

    if (status == CP_OK && cli_has(args, "library"))
        status = cli_blame(cp_nccl_parse_version(cli_text(args, "library"), &version, err),
                           "library", err);
    if (status == CP_OK)
        status = load_inputs(args, j, err);
    if (status == CP_OK)
        status = find_label(args, j, err);
    if (status == CP_OK) {
        find_tactics(j);
        status = find_parent(args, j, err);
    }
    if (status != CP_OK)
        return status;

    j->library = version ? cli_text(args, "library") : j->parent.library;
    status = fit(j, err);
    if (status == CP_OK)
        status = describe(args, j, err);
    return status == CP_OK ? write_results(args, j, err) : status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    if (cli_has_moe_timings(args))
        return cli_calibrate_moe(args, err);
    job *j = calloc(1, sizeof *j);

    if (!j)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    cp_status status = calibrate(args, j, err);

    free(j->observations);
    cp_logs_free(&j->logs);
    cp_platform_free(j->link.platform);
    cp_platform_free(j->stated);
    free(j);
    return status;
}

const cli_command cmd_calibrate = {
    .name = "calibrate",
    .summary = "fit the model to measurements or logs, and write a platform file",
    .usage = "-p P FILE... -o PLATFORM.yaml [OPTION...]",
    .details =
        "The fit starts from the profile that --profile names, or else the one that the rows "
        "name, or\n"
        "the default. It frees at most one parameter for each ten rows; the others keep "
        "their values.\n"
        "A FILE is measurement CSV or a log. Tests of one link (OSU, fabtests) set the network's\n"
        "latency and the efficiency of its NICs.",
    .example = "collplan calibrate -p p5en sweep.csv -o my-cluster.yaml",
    .options = {cli_platform_options, options, cli_log_options, cli_link_options, cli_set_options,
                cli_profile_options, cli_format_options},
    .min_operands = 1,
    .max_operands = CLI_MANY,
    .run = run,
};
