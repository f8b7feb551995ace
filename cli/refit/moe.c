/* The program behind `scripts/refit moe`, which is not installed. It fits one set of MoE profiles
 * to the timings of a family of GPUs, and prints the errors of fits that each saw nothing of a
 * row's model shape, platform or ep, as the first argument says.
 *
 * With "shape" or "nothing" it writes a file for each platform. The first holds the profiles, and
 * the others only record their GPU and its error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/output/output.h"
#include "base/phrase.h"
#include "model/moe/calibrate/check.h"
#include "model/parameters.h"

#define MOST_PLATFORMS 8

typedef struct {
    cp_platform *platforms[MOST_PLATFORMS];
    size_t count;
    cp_moe_timings timings;
    cp_moe_fits fits;
} family;

static cp_status load(family *f, char *names, char **paths, cp_error *err)
{
    cp_status status = CP_OK;
    char *rest = NULL;

    for (char *name = strtok_r(names, ",", &rest); name && status == CP_OK;
         name = strtok_r(NULL, ",", &rest)) {
        if (f->count == MOST_PLATFORMS)
            return cp_fail(err, CP_ERR_INPUT, "expected at most %d platforms", MOST_PLATFORMS);
        cp_platform **platform = &f->platforms[f->count++];

        status = cp_platform_open(name, (cp_overrides){0}, cp_model_schema(), platform, err);
        for (char **path = paths; *path && status == CP_OK; path++)
            status = cp_moe_timings_load(*path, *platform, &f->timings, err);
    }
    for (char **path = paths; *path; path++)
        cp_append(f->fits.fitted_to, CP_TEXT_SIZE, ", ", "%s", cp_base_name(*path));
    return status;
}

static cp_status print_subset(cp_output *out, const family *f, const char *name,
                              cp_moe_subset subset, cp_error *err)
{
    cp_score score = {0};

    subset.kernel = CP_MOE_EVERY_KERNEL;
    cp_status status = cp_moe_score_of(&f->timings, subset, &score, err);
    const cp_field fields[] = {
        {{"platform", NULL}, cp_cell_text(subset.platform ? subset.platform->name : "all")},
        {{"subset", NULL}, cp_cell_text(name)},
        {{"rows", NULL}, cp_cell_integer((int64_t)score.rows)},
        {{"median_error_percent", NULL}, cp_cell_percent(score.error.median)},
        {{"p90_error_percent", NULL}, cp_cell_percent(score.error.p90)},
    };

    if (score.rows > 0)
        cp_output_fields(out, "errors", fields, CP_COUNT(fields));
    return status;
}

static cp_status print_platform(cp_output *out, const family *f, const cp_platform *platform,
                                cp_error *err)
{
    const cp_moe_subset whole = {.platform = platform, .arrival = CP_MOE_WHOLE_BATCH};
    cp_moe_subset known = whole, alone = whole, dispatched = whole;
    cp_moe_scores scores;

    known.known_kernels = alone.known_kernels = dispatched.known_kernels = true;
    alone.ep_of_one = true;
    dispatched.arrival = CP_MOE_DISPATCHED;
    if (print_subset(out, f, "whole batch", whole, err) ||
        print_subset(out, f, "whole batch; known kernels", known, err) ||
        print_subset(out, f, "ep 1; known kernels", alone, err) ||
        print_subset(out, f, "dispatched; known kernels", dispatched, err) ||
        cp_moe_score_subsets(&f->timings, &scores, err))
        return CP_ERR_FAILED;
    for (size_t i = 0; i < scores.count; i++) {
        cp_moe_subset one = whole;

        one.shape = scores.subsets[i].subset.shape;
        if (one.shape && print_subset(out, f,
                                      cp_phrase_of("whole batch; %d x %d", one.shape->hidden,
                                                   one.shape->intermediate)
                                          .text,
                                      one, err) != CP_OK)
            return CP_ERR_FAILED;
    }
    return CP_OK;
}

static cp_status print(const family *f, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cp_output_open(stdout, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i <= f->count && status == CP_OK; i++)
        status = print_platform(out, f, i < f->count ? f->platforms[i] : NULL, err);
    cp_status closed = cp_output_close(out, err);

    return status == CP_OK ? closed : status;
}

static cp_status save(family *f, const char *folder, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < f->count && status == CP_OK; i++) {
        const cp_moe_subset own = {CP_MOE_EVERY_KERNEL, .platform = f->platforms[i]};
        char path[CP_TEXT_SIZE];
        cp_score score = {0};

        if (snprintf(path, sizeof path, "%s/%s.yaml", folder, f->platforms[i]->name) >=
            (int)sizeof path)
            return cp_fail(err, CP_ERR_INPUT, "%s: the path is too long", folder);
        status = cp_moe_score_of(&f->timings, own, &score, err);
        f->fits.held_out_error = score.error;
        if (status == CP_OK)
            status = cp_moe_fits_save(f->platforms[i], &f->fits, path, err);
        f->fits.count = 0;
    }
    return status;
}

static cp_status refit(family *f, char **arguments, cp_error *err)
{
    static const char *const choices[] = {[CP_MOE_LEAVE_OUT_NOTHING] = "nothing",
                                          [CP_MOE_LEAVE_OUT_SHAPE] = "shape",
                                          [CP_MOE_LEAVE_OUT_PLATFORM] = "platform",
                                          [CP_MOE_LEAVE_OUT_EP] = "ep"};
    size_t leave_out = 0;

    if (cp_parse_name(arguments[0], "fold", choices, CP_COUNT(choices), &leave_out, err) ||
        load(f, arguments[2], arguments + 3, err) ||
        cp_moe_cross_validate(&f->timings, (cp_moe_leave_out)leave_out, &f->fits, err) ||
        print(f, err))
        return CP_ERR_FAILED;
    return leave_out <= CP_MOE_LEAVE_OUT_SHAPE ? save(f, arguments[1], err) : CP_OK;
}

int main(int argc, char **argv)
{
    static family f;
    cp_error err;

    if (argc < 5) {
        fputs(
            "usage: collplan-refit-moe nothing|shape|platform|ep FOLDER PLATFORM,... TIMINGS...\n",
            stderr);
        return 2;
    }
    cp_status status = refit(&f, argv + 1, &err);

    if (status != CP_OK)
        fprintf(stderr, "collplan-refit-moe: %s\n", err.message);
    free(f.timings.rows);
    for (size_t i = 0; i < f.count; i++)
        cp_platform_free(f.platforms[i]);
    return status == CP_OK ? 0 : 1;
}
