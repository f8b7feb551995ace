/* `calibrate` on ever more made-up rows, and on the largest set of measurements, which is kept
 * outside the source tree. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "model/row.h"
#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define MEASUREMENTS "../shared/measurements/p5en-forced.csv"
#define MEASUREMENTS_TARGET_S 5
#define MOST_ROWS 200000
#define TARGET_S 20
#define TARGET_RATIO 10
#define TARGET_MB 256

typedef struct {
    const char *name;
    bool forced;
    int questions; /* the rows ask this many in turn */
} row_kind;

static cp_measurement random_question(test_rng *rng, bool forced)
{
    static const cp_measurement candidates[] = {
        {.collective = CP_ALLREDUCE, .algorithm = "ring", .protocol = "simple"},
        {.collective = CP_ALLREDUCE, .algorithm = "ring", .protocol = "ll128"},
        {.collective = CP_ALLREDUCE, .algorithm = "tree", .protocol = "ll"},
        {.collective = CP_ALLREDUCE, .algorithm = "tree", .protocol = "ll128"},
        {.collective = CP_ALLREDUCE, .algorithm = "tree", .protocol = "simple"},
        {.collective = CP_ALLGATHER, .algorithm = "ring", .protocol = "simple"},
        {.collective = CP_REDUCESCATTER, .algorithm = "ring", .protocol = "ll"},
        {.collective = CP_ALLTOALL, .algorithm = "default", .protocol = "default"}};
    cp_measurement row = candidates[test_random(rng) % CP_COUNT(candidates)];

    if (!forced)
        row.algorithm = row.protocol = "default";
    row.nodes = (int)exp2(test_random_real(rng, 0, 9));
    row.ranks = 8 * row.nodes;
    row.groups = 1;
    row.bytes = (uint64_t)exp2(test_random_real(rng, 10, 34));
    row.library = row.profile = "";
    return row;
}

/* The rows are the model's own for a p5en whose every parameter differs. Each node count is off by
 * up to 5%, which no parameter explains. The noise is 5% too, and one run in a hundred stalls. */
static void write_rows(FILE *file, const row_kind *kind, int count)
{
    const cp_profile_schema *schema = cp_model_schema();
    test_rng noise = {1}, questions = {0};
    cp_platform *platform = NULL;
    cp_error err;

    assert_ok(cp_platform_load("p5en", NULL, 0, schema, &platform, &err), &err);
    cp_profile truth = platform->profiles[platform->default_profile];
    const cp_row_context context = {.platform = platform, .profile = &truth};

    for (size_t i = 0; i < schema->count; i++)
        truth.values[i] =
            fmin(schema->parameters[i].max, truth.values[i] * test_random_real(&noise, 0.6, 1.5));
    (void)fputs("platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us\n", file);
    for (int i = 0; i < count; i++) {
        if (i % kind->questions == 0)
            questions = (test_rng){2};
        const cp_measurement row = random_question(&questions, kind->forced);
        const double factor = (1 + 0.05 * sin(row.nodes)) * test_random_real(&noise, 0.95, 1.05) *
                              (test_random(&noise) % 100 ? 1 : 5);
        cp_question question;
        cp_prediction answer;

        assert_ok(cp_row_resolve(&context, &row, &question, &err), &err);
        assert_ok(cp_predict(&question.comm, &question.query, &answer, &err), &err);
        (void)fprintf(file, "p5en,%d,%d,%s,%s,%s,%" PRIu64 ",%.2f\n", row.nodes, row.ranks,
                      cp_collective_name(row.collective), row.algorithm, row.protocol, row.bytes,
                      answer.cost.us * factor);
    }
    cp_platform_free(platform);
}

static bench_result calibrate(const row_kind *kind, int count)
{
    const char *path = test_scratch_path("rows.csv");
    FILE *file = fopen(path, "w");

    require(file);
    write_rows(file, kind, count);
    require(fclose(file) == 0);
    return bench_run((const char *[]){"calibrate", "-p", "p5en", path, "-o", "-", NULL}, 1);
}

static bool measure_growth(const row_kind *kind)
{
    bench_result result = {0};
    bool met = true;

    for (int count = MOST_ROWS / 100; count <= MOST_ROWS; count *= 10) {
        const double before_s = result.cpu_s;

        result = calibrate(kind, count);
        met &= bench_at_most(test_format("calibrate, %d %s rows", count, kind->name), result.wall_s,
                             TARGET_S, "s");
        bench_note("  CPU time", result.cpu_s, "s");
        if (before_s > 0)
            met &= bench_at_most("  over that of a tenth of the rows", result.cpu_s / before_s,
                                 TARGET_RATIO, "times");
    }
    return bench_at_most("  peak memory", result.peak_mb, TARGET_MB, "MB") && met;
}

static bool measure_published(void)
{
    const char *measurements = test_source_path(MEASUREMENTS);

    if (access(measurements, R_OK) != 0) {
        puts("calibrate on p5en-forced.csv: skipped, as there is no " MEASUREMENTS);
        return true;
    }

    const char *arguments[] = {"calibrate", "-p",         "p5en", "--profile",
                               "2026",      measurements, "-o",   test_scratch_path("fitted.yaml"),
                               NULL};
    bench_result result = bench_run(arguments, 1);
    bool met = bench_at_most("calibrate -p p5en on p5en-forced.csv", result.wall_s,
                             MEASUREMENTS_TARGET_S, "s");

    bench_note("  CPU time", result.cpu_s, "s");
    return met;
}

int main(void)
{
    static const row_kind kinds[] = {{"distinct forced", true, MOST_ROWS},
                                     {"repeated forced", true, 500},
                                     {"distinct default", false, MOST_ROWS}};
    bool met = measure_published();

    for (size_t i = 0; i < CP_COUNT(kinds); i++)
        met &= measure_growth(&kinds[i]);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
