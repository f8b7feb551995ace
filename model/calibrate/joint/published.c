#include "model/calibrate/joint/published.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "hwdb/shared_values.h"
#include "model/candidate.h"
#include "model/score/score.h"

#define MOST_PLATFORMS 64

/* A large set says more about its cluster than a small one, but not more about other clusters. So
 * the rows of one source on one profile weigh as the square root of their number, above this many.
 */
#define FULL_WEIGHT_ROWS 1200.0

typedef struct {
    char name[PATH_MAX];
    cp_platform *platform;
} loaded_platform;

typedef struct {
    cp_phrase names[CP_MAX_JOINT_FOLDS];
    size_t count;
} name_list;

typedef struct {
    const cp_refit_request *request;
    loaded_platform platforms[MOST_PLATFORMS];
    size_t platform_count;
    const loaded_platform *files[CP_MAX_JOINT_PROFILES]; /* the one that holds each profile */
    name_list sources, folds;
    int row_counts[CP_MAX_JOINT_PROFILES][CP_MAX_JOINT_FOLDS]; /* by profile and source */
    cp_joint_row *rows;
    cp_joint_problem problem;
    cp_joint_result result;
} refit;

static cp_status load(refit *r, const char *name, const loaded_platform **found, cp_error *err)
{
    loaded_platform *at = r->platforms;

    while (at < r->platforms + r->platform_count && strcmp(at->name, name) != 0)
        at++;
    if (at == r->platforms + MOST_PLATFORMS)
        return cp_fail(err, CP_ERR_INPUT, "more than %d platforms", MOST_PLATFORMS);
    if (at == r->platforms + r->platform_count) {
        if (cp_platform_load(name, NULL, 0, cp_model_schema(), &at->platform, err) != CP_OK)
            return CP_ERR_INPUT;
        (void)snprintf(at->name, sizeof at->name, "%s", name);
        r->platform_count++;
    }
    *found = at;
    return CP_OK;
}

/* A row's platform is a built-in's name, or the path of a file from the folder of the row's own. */
static cp_status load_own(refit *r, const cp_measurement *row, const loaded_platform **found,
                          cp_error *err)
{
    char name[PATH_MAX];

    (void)snprintf(name, sizeof name, "%.*s%s",
                   cp_is_yaml_name(row->platform) ? cp_folder_length(row->file) : 0, row->file,
                   row->platform);
    return load(r, name, found, err);
}

/* Finds the file of profiles of the built-in that a platform is, or else of one that it extends. */
static cp_status load_profiles(refit *r, const cp_platform *platform, const loaded_platform **found,
                               cp_error *err)
{
    const char *home = NULL;
    char path[PATH_MAX];

    for (size_t i = 0; cp_platform_builtin(i); i++)
        if (cp_platform_answers_to(platform, cp_platform_builtin(i)) &&
            (!home || strcmp(platform->name, cp_platform_builtin(i)) == 0))
            home = cp_platform_builtin(i);
    if (!home)
        return cp_fail(err, CP_ERR_INPUT, "%s extends no built-in platform", platform->name);
    (void)snprintf(path, sizeof path, "%s/%s.yaml", r->request->folder, home);
    return load(r, path, found, err);
}

static cp_status find_profile(refit *r, const loaded_platform *file, const char *name,
                              size_t *index, cp_error *err)
{
    cp_joint_problem *problem = &r->problem;
    const cp_profile *profile = NULL;

    if (cp_platform_profile(file->platform, name, &profile, err) != CP_OK)
        return CP_ERR_INPUT;
    for (*index = 0; *index < problem->profile_count; ++*index)
        if (problem->profiles[*index] == profile)
            return CP_OK;
    if (*index == CP_MAX_JOINT_PROFILES)
        return cp_fail(err, CP_ERR_INPUT, "more than %d profiles", CP_MAX_JOINT_PROFILES);
    r->files[*index] = file;
    problem->hardware[*index] = &file->platform->hardware;
    problem->profiles[problem->profile_count++] = profile;
    return CP_OK;
}

static cp_status find_name(name_list *list, const char *name, size_t *index, cp_error *err)
{
    const cp_phrase wanted = cp_phrase_of("%s", name);

    for (*index = 0; *index < list->count; ++*index)
        if (strcmp(list->names[*index].text, wanted.text) == 0)
            return CP_OK;
    if (*index == CP_MAX_JOINT_FOLDS)
        return cp_fail(err, CP_ERR_INPUT, "more than %d sources or folds", CP_MAX_JOINT_FOLDS);
    list->names[list->count++] = wanted;
    return CP_OK;
}

static cp_phrase fold_of(cp_leave_out leave_out, const cp_measurement *row, const cp_platform *home)
{
    if (leave_out == CP_LEAVE_OUT_NODES)
        return cp_phrase_of("%d", row->nodes);
    if (leave_out == CP_LEAVE_OUT_PLATFORM)
        return cp_phrase_of("%s", home->name);
    return cp_phrase_of("%s", leave_out == CP_LEAVE_OUT_SOURCE ? row->source : "");
}

static cp_status add_row(refit *r, const cp_measurement *measured, cp_joint_row *row, cp_error *err)
{
    const loaded_platform *own = NULL;
    const loaded_platform *file = NULL;
    size_t source = 0;

    if (load_own(r, measured, &own, err) || load_profiles(r, own->platform, &file, err) ||
        find_profile(r, file, measured->profile, &row->profile, err) ||
        find_name(&r->sources, measured->source, &source, err) ||
        find_name(&r->folds, fold_of(r->request->leave_out, measured, file->platform).text,
                  &row->fold, err))
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", measured->file, measured->line);
    r->row_counts[row->profile][source]++;

    const cp_row_context context = {.platform = own->platform, .unnamed = CP_PICK_DEFAULT};

    return cp_observe(&context, measured, &row->observation, err);
}

static void weigh(refit *r)
{
    const cp_measurement_set *set = r->request->measurements;
    cp_error unused; /* every source is listed already */
    size_t source = 0;

    for (size_t i = 0; i < set->count; i++) {
        (void)find_name(&r->sources, set->rows[i].source, &source, &unused);
        r->rows[i].weight =
            cp_min(1, sqrt(FULL_WEIGHT_ROWS / r->row_counts[r->rows[i].profile][source]));
    }
}

/* scratch has room for every row. */
static void describe(refit *r, size_t index, double *scratch)
{
    cp_profile *profile = &r->result.profiles[index];
    size_t used = 0;
    size_t count = 0;

    *profile->parent = '\0';
    for (size_t source = 0; source < r->sources.count && used < CP_TEXT_SIZE; source++)
        if (r->row_counts[index][source] > 0)
            used += (size_t)snprintf(profile->fitted_to + used, CP_TEXT_SIZE - used, "%s%s",
                                     used ? ", " : "", r->sources.names[source].text);
    for (size_t i = 0; i < r->problem.row_count; i++)
        if (r->rows[i].profile == index && r->request->leave_out == CP_LEAVE_OUT_SOURCE)
            scratch[count++] =
                cp_relative_error(r->result.predictions[i].cost.us, r->rows[i].observation.us);
    profile->held_out_error = count ? cp_score_of(scratch, count).error : (cp_accuracy){0};
}

/* A file is read again before each of its profiles is saved, since it may hold several. */
static cp_status save_profile(const char *path, const cp_profile *profile, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_status status = cp_platform_load(path, NULL, 0, cp_model_schema(), &platform, err);

    if (status == CP_OK)
        status = cp_platform_save(platform, profile, false, path, err);
    cp_platform_free(platform);
    return status;
}

static cp_status save(refit *r, cp_error *err)
{
    double *scratch = calloc(r->problem.row_count + 1, sizeof *scratch);
    cp_status status = scratch ? CP_OK : cp_out_of_memory(err);
    char path[PATH_MAX];

    for (size_t i = 0; i < r->problem.profile_count && status == CP_OK; i++) {
        describe(r, i, scratch);
        status = save_profile(r->files[i]->name, &r->result.profiles[i], err);
    }
    for (size_t i = 0; i < r->result.class_count && status == CP_OK; i++) {
        const cp_profile *class = &r->result.classes[i];

        (void)snprintf(path, sizeof path, "%s/shared/%s.yaml", r->request->folder, class->name);
        status = cp_shared_values_save(class, cp_model_schema(), path, err);
    }
    free(scratch);
    return status;
}

static cp_status run(refit *r, cp_error *err)
{
    const cp_measurement_set *set = r->request->measurements;
    cp_status status = CP_OK;

    for (size_t i = 0; i < set->count && status == CP_OK; i++)
        status = add_row(r, &set->rows[i], &r->rows[i], err);
    if (status != CP_OK)
        return status;
    weigh(r);
    r->problem.rows = r->rows;
    r->problem.row_count = set->count;
    r->problem.fold_count = r->folds.count;
    status = cp_fit_jointly(&r->problem, &r->result, err);
    return status == CP_OK ? save(r, err) : status;
}

static void answer(const refit *r, cp_refit_answer *answers)
{
    for (size_t i = 0; i < r->problem.row_count; i++) {
        const cp_joint_row *row = &r->rows[i];

        answers[i] =
            (cp_refit_answer){cp_phrase_of("%s:%s", r->files[row->profile]->platform->name,
                                           r->problem.profiles[row->profile]->name),
                              cp_library_name(&row->observation.comm), r->result.predictions[i]};
    }
}

cp_status cp_refit_published(const cp_refit_request *request, cp_refit_answer *answers,
                             cp_error *err)
{
    const size_t count = request->measurements->count;
    refit *r = calloc(1, sizeof *r);

    if (!r)
        return cp_out_of_memory(err);
    r->request = request;
    r->rows = calloc(count + 1, sizeof *r->rows);
    r->result.predictions = calloc(count + 1, sizeof *r->result.predictions);

    cp_status status = CP_OK;

    if (!r->rows || !r->result.predictions)
        status = cp_out_of_memory(err);
    else
        status = run(r, err);
    if (status == CP_OK)
        answer(r, answers);
    for (size_t i = 0; i < r->platform_count; i++)
        cp_platform_free(r->platforms[i].platform);
    free(r->result.predictions);
    free(r->rows);
    free(r);
    return status;
}
