#include "policy/tune/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/calibrate/from_logs/selection.h"
#include "model/candidate.h"
#include "model/nccl/version.h"
#include "model/tactic.h"
#include "policy/tune/setup.h"

#define PROFILE_NAME "tuned"

bool cp_is_barred(const cp_study *study, cp_candidate pick)
{
    const cp_logs *logs = study->logs;
    int failures = 0;

    for (size_t i = 0; i < logs->run_count; i++) {
        const cp_log_run *run = &logs->runs[i];

        if (run->state == CP_RUN_TIMED || !cp_name_equal(run->algorithm, pick.algorithm->name) ||
            (*run->protocol && !cp_name_equal(run->protocol, cp_protocol_name(pick.protocol))))
            continue;
        if (run->state == CP_RUN_WRONG_VALUES)
            return true;
        failures += run->state == CP_RUN_NO_RESULTS;
    }
    for (size_t i = 0; i < study->points.count && failures > 1; i++)
        if (cp_same_pair(study->points.items[i].key.pick, pick))
            return false;
    return failures > 1;
}

static int version_of(const char *library)
{
    int version = 0;
    cp_error unused;

    return library && *library && cp_nccl_parse_version(library, &version, &unused) == CP_OK
               ? version
               : 0;
}

static bool is_unforced(const cp_measurement *row)
{
    return !*row->algorithm || cp_name_equal(row->algorithm, "default");
}

/* A run that fell back on sockets, or whose picks were our tuner's, would pass for the default's.
 */
static bool is_misleading(const cp_study *study, const cp_log_run *run, const cp_measurement *row)
{
    const cp_log_excerpt *said = run->facts.excerpts;

    return run->state != CP_RUN_TIMED || (said[CP_LOGGED_OWN_TUNER].line && is_unforced(row)) ||
           (said[CP_LOGGED_SOCKETS].line && row->nodes > 1 &&
            study->request.platform->hardware.network.kind != CP_NETWORK_TCP);
}

/* Labels a row of somebody else's log as our scripts would have. The sizes that the network plugin
 * sets for every job are the platform's, and with no tuner the pick was NCCL's own. */
static void relabel(cp_study *study, const cp_log_run *run, cp_measurement *row)
{
    const cp_log_excerpt *said = run->facts.excerpts;
    cp_run_settings_text *own = &study->run_settings[run - study->logs->runs];
    cp_run_settings_text sizes;
    cp_run_settings_text setting;
    cp_error unused;

    if (said[CP_LOGGED_NO_TUNER].line && !said[CP_LOGGED_TUNER].line && is_unforced(row))
        row->algorithm = "nccl";
    if (cp_run_settings_format(said[CP_LOGGED_PLUGIN_SIZES].text, &sizes, &unused) != CP_OK ||
        cp_run_settings_format(row->settings, own, &unused) != CP_OK)
        return;
    for (const char *text = study->settings.text; cp_next_setting(&text, &setting);)
        cp_run_settings_drop(&sizes, setting.text);
    for (const char *text = sizes.text; cp_next_setting(&text, &setting);)
        cp_run_settings_drop(own, setting.text);
    row->settings = own->text;
}

/* A gain is only real against a baseline on the same software, so one profile and one version of
 * NCCL are kept. Unless the request names the version, it is the one that ran last. */
static cp_status choose_rows(cp_study *study, cp_error *err)
{
    cp_table_request *request = &study->request;
    const cp_measurement_set *all = &study->logs->rows;
    const cp_calibration_origins origins = {.name = "the option 'profile'"};
    const cp_calibration_request choice = {.platform = request->platform,
                                           .logs = study->logs,
                                           .profile = request->profile,
                                           .origins = &origins};
    const cp_profile *named = NULL;
    cp_row_selection selection;
    cp_error unknown;

    if (cp_select_rows(&choice, &selection, err) != CP_OK)
        return CP_ERR_INPUT;
    selection.tactics = false;
    if (!request->profile && *selection.label.text &&
        cp_platform_profile(request->platform, selection.label.text, &named, &unknown) == CP_OK)
        request->profile = named->name;
    for (size_t i = all->count; i-- > 0 && !request->library;)
        if (version_of(all->rows[i].library) && cp_row_is_selected(&selection, &all->rows[i]))
            request->library = all->rows[i].library;

    study->rows = calloc(all->count + 1, sizeof *study->rows);
    study->run_settings = calloc(study->logs->run_count + 1, sizeof *study->run_settings);
    if (!study->rows || !study->run_settings)
        return cp_out_of_memory(err);
    for (const cp_measurement *row = all->rows; row < all->rows + all->count; row++) {
        const cp_log_run *run = cp_logs_run_of(study->logs, row);

        if (cp_row_is_selected(&selection, row) && !cp_tactic_named(row->algorithm) &&
            row->bytes > 0 && !(run && is_misleading(study, run, row)) &&
            (!*row->library || version_of(row->library) == version_of(request->library))) {
            study->rows[study->row_count] = *row;
            if (run && !run->facts.excerpts[CP_LOGGED_PLANNED].line)
                relabel(study, run, &study->rows[study->row_count]);
            study->rows[study->row_count++].profile = "";
        }
    }
    if (all->count && !study->row_count &&
        !cp_platform_matches(&selection.matcher, all->rows->platform))
        return cp_refuse_other_platform(request->platform, all->rows, err);
    if (study->row_count < all->count)
        cp_warn(&request->warnings,
                "left out %s: of another platform, profile or library, of no size, or from a run "
                "with wrong values, over sockets or under collplan's tuner",
                cp_counted((int)(all->count - study->row_count), "row").text);
    return CP_OK;
}

static bool every_row_has(const cp_study *study, const char *wanted)
{
    for (size_t i = 0; i < study->row_count; i++) {
        const char *text = study->rows[i].settings;
        cp_run_settings_text setting;

        while (cp_next_setting(&text, &setting) && strcmp(setting.text, wanted) != 0)
            continue;
        if (!*setting.text)
            return false;
    }
    return true;
}

static cp_status find_settings(cp_study *study, cp_error *err)
{
    const char *text = study->row_count ? study->rows[0].settings : "";
    cp_run_settings_text setting;
    cp_status status = CP_OK;

    while (status == CP_OK && cp_next_setting(&text, &setting)) {
        const size_t length = strlen(study->settings.text);

        if (cp_setting_is_unmodelled(setting.text) && every_row_has(study, setting.text))
            status =
                cp_run_settings_merge(setting.text, study->settings.text, &study->settings, err);
        if (strlen(study->settings.text) > length)
            cp_warn(&study->request.warnings,
                    "every run has %.120s, so the job and the next runs are taken to have it too",
                    setting.text);
    }
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "settings");
}

/* Makes a profile the study's, and sets the rows against it. */
static cp_status adopt(cp_study *study, const cp_profile *profile, cp_error *err)
{
    cp_points *points = &study->points;

    study->profile = *profile;
    study->platform = *study->request.platform;
    study->platform.profiles = &study->profile;
    study->platform.profile_count = 1;
    study->platform.default_profile = 0;

    cp_status status =
        cp_tuning_init(&study->platform, NULL, study->request.library, &study->tuning, err);

    study->tuning.policy = &study->policy;
    study->tuning.margin = INFINITY;
    if (study->request.baseline)
        study->tuning.baseline = *study->request.baseline;
    if (status == CP_OK)
        status = cp_run_settings_parse(study->settings.text, &study->tuning.settings, err);
    for (points->count = 0; status == CP_OK && points->count < study->row_count; points->count++)
        status = cp_point_of_row(&study->tuning, &study->rows[points->count],
                                 &points->items[points->count], err);
    if (status == CP_OK)
        cp_points_settle(points);
    return status;
}

/* Fits the rows that are not stalls, unless the last fit had as many. */
static cp_status fit(cp_study *study, const char *parent, cp_error *err)
{
    const cp_warnings quiet = {0};
    cp_logs sound = {.rows.rows = calloc(study->row_count + 1, sizeof(cp_measurement))};
    const cp_calibration_request request = {.platform = study->request.platform,
                                            .logs = &sound,
                                            .name = PROFILE_NAME,
                                            .profile = parent,
                                            .library = study->request.library};
    cp_calibration_result *result = NULL;
    cp_status status = sound.rows.rows ? CP_OK : cp_out_of_memory(err);

    for (size_t i = 0; status == CP_OK && i < study->row_count; i++) {
        cp_point own;

        status = cp_point_of_row(&study->tuning, &study->rows[i], &own, err);
        if (status == CP_OK && cp_point_accepts(cp_points_find(&study->points, &own.key), own.us))
            sound.rows.rows[sound.rows.count++] = study->rows[i];
    }
    if (status == CP_OK && sound.rows.count >= CP_ROWS_PER_PARAMETER &&
        (!study->fit || study->fit->fitted_rows != sound.rows.count))
        status = cp_calibrate_logs(&request, &quiet, &result, err);
    free(sound.rows.rows);
    if (!result)
        return status;
    cp_calibration_result_free(study->fit);
    study->fit = result;
    return adopt(study, &result->fit.profile, err);
}

/* Makes the default's time for a step the geometric mean of its times at all sizes. */
static cp_status weigh_sizes(cp_study *study, cp_error *err)
{
    cp_tune_job *job = study->job;
    cp_tune_setup *setup = NULL;
    double mean = 0;
    const cp_status status =
        cp_setup_open(study, &(cp_variant){study->settings, 1, false}, &setup, err);

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i < job->count; i++) {
        const double us = cp_contender_time((cp_contender){setup, cp_default_pick}, i).us;

        job->calls[i].count = 1 / (us * (double)job->count);
        mean += log(us) / (double)job->count;
    }
    for (size_t i = 0; i < job->count; i++)
        job->calls[i].count *= exp(mean);
    cp_setup_close(setup);
    return CP_OK;
}

static void warn_of_doubts(const cp_study *study)
{
    const cp_warnings *warnings = &study->request.warnings;
    const cp_point *first = NULL;
    int suspects = 0;

    for (size_t i = 0; i < study->points.count; i++)
        if (study->points.items[i].suspect && suspects++ == 0)
            first = &study->points.items[i];
    if (first)
        cp_warn(warnings, "set aside %s that may have stalled, until repeated; the first: %s:%zu",
                cp_counted(suspects, "run").text, first->row->file, first->row->line);
    for (size_t i = 0; i < study->logs->run_count; i++) {
        const cp_log_run *run = &study->logs->runs[i];

        if (run->facts.excerpts[CP_LOGGED_TUNER].line &&
            !run->facts.excerpts[CP_LOGGED_OWN_TUNER].line && !study->tuning.baseline.vendor) {
            cp_warn(warnings,
                    "%s:%zu: a tuner was loaded, but %s has no vendor_tuner; gains are over stock "
                    "NCCL, and our plugin would displace that tuner",
                    run->file, run->facts.excerpts[CP_LOGGED_TUNER].line, study->platform.name);
            break;
        }
    }
    if (study->fit && study->profile.error.median > CP_POOR_FIT)
        cp_warn(warnings,
                "the fit is poor: check that the rows are from this hardware, in good health");
}

cp_status cp_study_init(const cp_table_request *request, const cp_policy *policy, cp_tune_job *job,
                        const cp_logs *logs, cp_study *study, cp_error *err)
{
    cp_tuning start;

    *study = (cp_study){.request = *request, .job = job, .logs = logs, .policy = *policy};
    study->points.items = calloc(logs->rows.count + 1, sizeof(cp_point));
    if (!study->points.items)
        return cp_out_of_memory(err);

    cp_status status = cp_run_settings_format(request->settings, &study->settings, err);

    status = status == CP_OK ? choose_rows(study, err) : cp_fail_at(err, status, "settings");
    if (status == CP_OK)
        status = find_settings(study, err);
    if (status == CP_OK)
        status = cp_tuning_init(request->platform, study->request.profile, study->request.library,
                                &start, err);
    if (status == CP_OK)
        status = adopt(study, start.profile, err);
    /* A model that is far off takes sound rows for stalls, and the first fit clears those. */
    for (int pass = 0; pass < 2 && status == CP_OK; pass++)
        status = fit(study, start.profile->name, err);
    if (status == CP_OK && job->sweep)
        status = weigh_sizes(study, err);
    if (status == CP_OK)
        warn_of_doubts(study);
    return status;
}

void cp_study_free(cp_study *study)
{
    cp_calibration_result_free(study->fit);
    free(study->points.items);
    free(study->rows);
    free(study->run_settings);
}
