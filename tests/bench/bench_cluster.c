/* Predictions against real all-reduces on 4 network namespaces with rate-limited rails. The probe
 * sees only single messages, and nothing is fitted to the runs. It takes about two minutes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#include "base/csv.h"
#include "base/units.h"

#define SIZES 3
#define TIE_PERCENT 5 /* the model's own margin: ring and rdh move the same bytes */

static const char *const algorithms[] = {"ring", "tree", "rdh"};

typedef struct {
    uint64_t bytes;
    double measured_us, predicted_us;
} point;

static int on_cluster(const char *command)
{
    /* NOLINTNEXTLINE(cert-env33-c): the command is this file's own. */
    return system(test_format("'%s' %s", test_source_path("tests/cluster/namespaces"), command));
}

static int collplan(const char *provider, int rails, const char *command, const char *options)
{
    return on_cluster(test_format("'%s' %s --backend fabric -r 4 --netns node --provider %s "
                                  "--rails %d %s",
                                  COLLPLAN_PROGRAM, command, provider, rails, options));
}

static bool read_points(const char *path, point points[SIZES])
{
    static const char *const columns[] = {"bytes", "time_us", "predicted_us"};
    cp_csv *csv = NULL;
    cp_error err;
    bool read = cp_csv_open(path, columns, CP_COUNT(columns), &csv, &err) == CP_OK;

    for (point *p = points; read && p < points + SIZES; p++)
        read = cp_csv_next(csv, &err) == CP_ROW_OK &&
               !cp_csv_size(csv, cp_csv_find(csv, columns[0]), &p->bytes, &err) &&
               !cp_csv_number(csv, cp_csv_find(csv, columns[1]), &p->measured_us, &err) &&
               !cp_csv_number(csv, cp_csv_find(csv, columns[2]), &p->predicted_us, &err);
    cp_csv_close(csv);
    return read;
}

static bool judge(int rails, point points[][SIZES], int size)
{
    const char *where = test_format("%d rail%s, %s", rails, rails > 1 ? "s" : "",
                                    cp_format_size(points[0][size].bytes).text);
    size_t pick = 0;
    double fastest = INFINITY;
    bool met = true;

    for (size_t a = 0; a < CP_COUNT(algorithms); a++) {
        const point *p = &points[a][size];

        met &= bench_at_most(test_format("%s, %s: %.1f ms, predicted %.1f", where, algorithms[a],
                                         p->measured_us / 1e3, p->predicted_us / 1e3),
                             100 * fabs(p->predicted_us / p->measured_us - 1), 10, "%");
        pick = p->predicted_us < points[pick][size].predicted_us ? a : pick;
        fastest = fmin(fastest, p->measured_us);
    }
    return bench_at_most(
               test_format("%s: the pick, %s, behind the winner", where, algorithms[pick]),
               100 * (points[pick][size].measured_us / fastest - 1), TIE_PERCENT, "%") &&
           met;
}

static bool try_rails(const char *provider, int rails)
{
    const char *platform = test_scratch_path("cluster.yaml");
    const char *rows = test_scratch_path("rows.csv");
    point points[CP_COUNT(algorithms)][SIZES];
    bool met = true;

    if (collplan(provider, rails, "run", test_format("--probe -o '%s'", platform)) != 0)
        return false;
    for (size_t a = 0; a < CP_COUNT(algorithms); a++) {
        const char *options = test_format("-p '%s' --algorithm %s -b 1M -e 16M -f 4 -w 0 --iters 1 "
                                          "--runs 5 --tolerance 1000%% --format csv >'%s'",
                                          platform, algorithms[a], rows);

        if (collplan(provider, rails, "verify", options) != 0 || !read_points(rows, points[a]))
            return false;
    }
    for (int size = 0; size < SIZES; size++)
        met &= judge(rails, points, size);
    return met;
}

int main(void)
{
    if (on_cluster("true") != 0) {
        puts("skipped: network namespaces cannot be made here");
        return 0;
    }
    /* libfabric 1.17 calls "net" what later versions call "tcp". */
    const char *provider =
        collplan("net", 1, "run", "--algorithm ring -s 8 >/dev/null 2>&1") == 0 ? "net" : "tcp";
    bool met = try_rails(provider, 1);

    met &= try_rails(provider, 2);
    printf("over the provider %s\n", provider);
    return !met;
}
