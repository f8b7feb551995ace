/* The program behind scripts/refit, which is not installed. It rewrites the shipped profiles of the
 * collectives, and prints a row of CSV for each measurement. The prediction and its range are from
 * a fit that saw nothing of the row's source, platform or node count, as the first argument says.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/output/output.h"
#include "hwdb/logs/load.h"
#include "model/calibrate/joint/published.h"
#include "model/candidate.h"

static cp_status print(const cp_measurement_set *set, const cp_refit_answer *answers, cp_error *err)
{
    cp_output *out = NULL;

    if (cp_output_open(stdout, CP_FORMAT_CSV, &out, err) != CP_OK)
        return CP_ERR_FAILED;
    for (size_t i = 0; i < set->count; i++) {
        const cp_measurement *row = &set->rows[i];
        const cp_prediction *shown = &answers[i].prediction;
        const cp_text pair = cp_pair_name(shown->candidate);
        const cp_field fields[] = {
            {{"file", NULL}, cp_cell_text(row->file)},
            {{"line", NULL}, cp_cell_integer((int64_t)row->line)},
            {{"profile", NULL}, cp_cell_text(answers[i].profile.text)},
            {{"library", NULL}, cp_cell_text(answers[i].library.text)},
            {{"source", NULL}, cp_cell_text(row->source)},
            {{"time_us", NULL}, cp_cell_time(row->time_us)},
            {{"pair", NULL}, cp_cell_text(pair.text)},
            {{"predicted_us", NULL}, cp_cell_time(shown->cost.us)},
            {{"low_us", NULL}, cp_cell_time(shown->low_us)},
            {{"high_us", NULL}, cp_cell_time(shown->high_us)},
            {{"basis", NULL}, cp_cell_text(cp_basis_name(shown->basis))},
        };

        cp_output_fields(out, NULL, fields, CP_COUNT(fields));
    }
    return cp_output_close(out, err);
}

static cp_status refit(const cp_refit_request *request, cp_error *err)
{
    cp_refit_answer *answers = calloc(request->measurements->count + 1, sizeof *answers);

    if (!answers)
        return cp_out_of_memory(err);

    cp_status status = cp_refit_published(request, answers, err);

    if (status == CP_OK)
        status = print(request->measurements, answers, err);
    free(answers);
    return status;
}

int main(int argc, char **argv)
{
    static const char *const choices[] = {[CP_LEAVE_OUT_NOTHING] = "nothing",
                                          [CP_LEAVE_OUT_SOURCE] = "source",
                                          [CP_LEAVE_OUT_PLATFORM] = "platform",
                                          [CP_LEAVE_OUT_NODES] = "nodes"};
    const cp_log_options options = {0};
    cp_logs logs = {0};
    size_t leave_out = 0;
    cp_error err;

    if (argc < 4) {
        fputs("usage: collplan-refit nothing|source|platform|nodes PROFILES MEASUREMENTS...\n",
              stderr);
        return 2;
    }
    cp_status status = cp_parse_name(argv[1], "fold", choices, CP_COUNT(choices), &leave_out, &err);

    for (int i = 3; i < argc && status == CP_OK; i++)
        status = cp_logs_load(argv[i], &options, &logs, &err);
    if (status == CP_OK)
        status = refit(&(cp_refit_request){&logs.rows, argv[2], (cp_leave_out)leave_out}, &err);
    if (status != CP_OK)
        fprintf(stderr, "collplan-refit: %s\n", err.message);
    cp_logs_free(&logs);
    return status == CP_OK ? 0 : 1;
}
