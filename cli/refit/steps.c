/* The program behind scripts/refit steps, which is not installed. It rewrites the shipped profiles
 * of training steps. Then it prints a row of CSV for each run and each FOLD, predicted by a fit
 * that saw nothing of the run's model, platform or stack. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/output/output.h"
#include "model/step/calibrate/from_files.h"

static void print(cp_output *out, const char *fold, const cp_step_sample *sample,
                  const cp_step_prediction *p)
{
    const cp_field fields[] = {
        {{"left_out", NULL}, cp_cell_text(fold)},
        {{"line", NULL}, cp_cell_integer((int64_t)sample->line)},
        {{"predicted_ms", NULL}, cp_cell_number(p->us / 1e3)},
        {{"low_ms", NULL}, cp_cell_number(p->low_us / 1e3)},
        {{"high_ms", NULL}, cp_cell_number(p->high_us / 1e3)},
        {{"predicted_memory_gib", NULL}, cp_cell_number(p->memory.bytes / (double)CP_GIB)},
        {{"basis", NULL}, cp_cell_text(cp_basis_name(p->basis))},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

static cp_status print_folds(const cp_step_samples *samples, const cp_step_profiles *profiles,
                             char **names, cp_step_prediction *predictions, cp_error *err)
{
    cp_output *out = NULL;
    cp_status status = cp_output_open(stdout, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    for (; *names && status == CP_OK; names++) {
        size_t fold = 0, folds = 0;

        status = cp_parse_name(*names, "fold", cp_step_fold_names, CP_FOLD_KINDS, &fold, err);
        if (status == CP_OK)
            status = cp_step_cross_validate(samples, (cp_step_fold)fold, false, profiles,
                                            predictions, &folds, err);
        for (size_t i = 0; i < samples->count && status == CP_OK && folds > 0; i++)
            print(out, *names, &samples->items[i], &predictions[i]);
    }

    cp_error closing;
    return cp_output_close(out, status == CP_OK ? err : &closing) ? CP_ERR_FAILED : status;
}

static cp_status refit(const cp_step_samples *samples, char **argv, cp_error *err)
{
    cp_step_profiles *profiles = calloc(1, sizeof *profiles);
    cp_step_prediction *predictions = calloc(samples->count + 1, sizeof *predictions);
    cp_status status = profiles && predictions ? CP_OK : cp_out_of_memory(err);
    cp_step_fold fold;

    if (status == CP_OK) {
        (void)snprintf(profiles->fitted_to, CP_TEXT_SIZE, "%s", cp_base_name(argv[1]));
        status = cp_step_fit_and_score(samples, false, profiles, &fold, err);
    }
    if (status == CP_OK)
        status = cp_step_profiles_save_shipped(profiles, argv[2], err);
    if (status == CP_OK)
        status = print_folds(samples, profiles, argv + 3, predictions, err);
    free(predictions);
    free(profiles);
    return status;
}

int main(int argc, char **argv)
{
    cp_step_samples samples = {0};
    size_t others = 0;
    cp_error err;

    if (argc < 3) {
        fputs("usage: collplan-refit-steps RUNS PROFILES [model|platform|stack]...\n", stderr);
        return 2;
    }

    cp_status status = cp_step_samples_load(argv[1], NULL, &samples, &others, &err);
    if (status == CP_OK)
        status = refit(&samples, argv, &err);
    if (status != CP_OK)
        fprintf(stderr, "collplan-refit-steps: %s\n", err.message);
    free(samples.items);
    return status == CP_OK ? 0 : 1;
}
