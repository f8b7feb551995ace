/* The program behind `scripts/refit exchange`, which is not installed. It fits all the platforms'
 * runs at once, and prints a row of CSV for each. The prediction and its range are from a fit that
 * saw nothing of the row's token count, rank count or platform, as the first argument says. Only
 * "tokens" rewrites the shipped profiles. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/output/output.h"
#include "model/exchange/calibrate/calibrate.h"
#include "model/exchange/calibrate/fit.h"

#define FIRST_PLATFORM 4 /* among the arguments */

typedef struct {
    cp_platform *platforms[CP_EXCHANGE_MAX_SITES];
    size_t ends[CP_EXCHANGE_MAX_SITES]; /* of each platform's runs */
    size_t count;
    cp_exchange_runs runs;
    cp_exchange_profiles profiles;
} refit;

static void print_run(cp_output *out, const char *platform, const cp_exchange_run *run)
{
    const cp_exchange_prediction *shown = &run->prediction;
    const cp_field fields[] = {
        {{"platform", NULL}, cp_cell_text(platform)},
        {{"domains", NULL}, cp_cell_integer(run->traffic.domains)},
        {{"ranks", NULL}, cp_cell_integer(run->traffic.ranks)},
        {{"backend", NULL}, cp_cell_text(cp_exchange_backends[run->key.backend])},
        {{"phase", NULL}, cp_cell_text(cp_exchange_phases[run->key.phase])},
        {{"tokens", NULL}, cp_cell_integer((int64_t)run->exchange.tokens)},
        {{"time_us", NULL}, cp_cell_time(run->us)},
        {{"predicted_us", NULL}, cp_cell_time(shown->cost.us)},
        {{"low_us", NULL}, cp_cell_time(shown->low_us)},
        {{"high_us", NULL}, cp_cell_time(shown->high_us)},
        {{"basis", NULL}, cp_cell_text(cp_basis_name(shown->basis))},
        {{"supported", NULL}, cp_cell_bool(shown->supported)},
        {{"note", NULL}, cp_cell_text(shown->caveat)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

static cp_status print(const refit *r, cp_error *err)
{
    cp_output *out = NULL;

    if (cp_output_open(stdout, CP_FORMAT_CSV, &out, err) != CP_OK)
        return CP_ERR_FAILED;
    for (size_t i = 0, row = 0; i < r->count; i++)
        for (; row < r->ends[i]; row++)
            print_run(out, r->platforms[i]->name, &r->runs.items[row]);
    return cp_output_close(out, err);
}

static cp_status run(int argc, char **argv, refit *r, cp_error *err)
{
    static const char *const choices[] = {[CP_FOLD_BY_TOKENS] = "tokens",
                                          [CP_FOLD_BY_RANKS] = "ranks",
                                          [CP_FOLD_BY_PLATFORM] = "platform"};
    const char *folder = argv[2], *file = argv[3];
    size_t folds = 0;
    cp_status status = cp_parse_name(argv[1], "fold", choices, CP_COUNT(choices), &folds, err);

    for (int i = FIRST_PLATFORM; i < argc && status == CP_OK; i++, r->count++) {
        status =
            cp_platform_load(argv[i], NULL, 0, cp_model_schema(), &r->platforms[r->count], err);
        if (status == CP_OK)
            status = cp_exchange_runs_load(file, r->platforms[r->count], &r->runs, err);
        r->ends[r->count] = r->runs.count;
    }
    (void)snprintf(r->profiles.fitted_to, CP_TEXT_SIZE, "%s", cp_base_name(file));
    if (status == CP_OK)
        status = cp_exchange_calibrate(&r->runs, (cp_exchange_folds)folds, true, &r->profiles, err);
    for (size_t i = 0; i < r->count && status == CP_OK && folds == CP_FOLD_BY_TOKENS; i++) {
        char path[4096];

        (void)snprintf(path, sizeof path, "%s/%s.yaml", folder, r->platforms[i]->name);
        status = cp_exchange_profiles_save(r->platforms[i], &r->profiles, true, path, err);
    }
    return status == CP_OK ? print(r, err) : status;
}

int main(int argc, char **argv)
{
    cp_error err;

    if (argc <= FIRST_PLATFORM || argc > FIRST_PLATFORM + CP_EXCHANGE_MAX_SITES) {
        fputs("usage: collplan-refit-exchange tokens|ranks|platform FOLDER RUNS PLATFORM...\n",
              stderr);
        return 2;
    }
    static refit whole;
    refit *r = &whole;
    cp_status status = run(argc, argv, r, &err);

    if (status != CP_OK)
        fprintf(stderr, "collplan-refit-exchange: %s\n", err.message);
    for (size_t i = 0; i < r->count; i++)
        cp_platform_free(r->platforms[i]);
    free(r->runs.items);
    return status == CP_OK ? 0 : 1;
}
