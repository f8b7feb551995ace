#include "tests/tune/support/cluster.h"

#include <math.h>
#include <string.h>

void cluster_open(cluster *c, const char *platform, const char *job, uint64_t seed)
{
    cp_error err;

    *c = (cluster){.job = test_format("-p %s %s", platform, job), .seed = seed, .rng = {seed}};

    const char *slower = test_format("network.latency=%d us", test_random_int(&c->rng, 10, 30));

    assert_ok(cp_platform_load(platform, &slower, 1, cp_model_schema(), &c->platform, &err), &err);
}

/* Returns a number from -1 to 1 that depends only on the cluster and the name. */
static double quirk(const cluster *c, const char *name, int salt)
{
    test_rng rng = {c->seed * 1000 + (uint64_t)salt};

    for (; *name; name++)
        rng.state = test_random(&rng) + (unsigned char)*name;
    return test_random_real(&rng, -1, 1);
}

double true_time(const cluster *c, const cp_comm *comm, cp_query query, const char *settings)
{
    cp_run_settings_text setting;
    cp_candidate pick;
    double us = 0;
    cp_error err;

    assert_ok(cp_choose(comm, &query, &pick, &us, &err), &err);

    const int salt = 4 * (int)pick.protocol;
    const char *name = pick.algorithm->name;
    double bend = quirk(c, name, salt) * 2 / 3 +
                  sin(log2((double)query.bytes) / 3 + 3 * quirk(c, name, salt + 1)) / 3;

    /* A setting that changes anything in NCCL more often hurts than helps. */
    while (cp_next_setting(&settings, &setting)) {
        cp_run_settings alone = {0};
        cp_comm with = *comm;

        assert_ok(cp_run_settings_parse(setting.text, &alone, &err), &err);
        cp_comm_configure(&with, &alone);
        if (cp_comm_settings_differ(&with))
            bend +=
                0.15 +
                0.4 * quirk(c, test_format("%llu", (unsigned long long)cp_settings_key(&with, "")),
                            100 + (int)query.collective);
    }
    return us * exp(c->bend * bend);
}

static double time_run(cluster *c, const cp_measurement *row)
{
    const cp_row_context context = {.platform = c->platform, .unnamed = CP_PICK_DEFAULT};
    const double radius = sqrt(-2 * log(1 - test_random_real(&c->rng, 0, 1)));
    const double normal = radius * cos(test_random_real(&c->rng, 0, 2 * acos(-1)));
    const bool stalls = test_random_real(&c->rng, 0, 1) < c->stalls;
    cp_question question;
    cp_error err;

    assert_ok(cp_row_resolve(&context, row, &question, &err), &err);
    return true_time(c, &question.comm, question.query, row->settings) * exp(c->noise * normal) *
           (stalls ? test_random_real(&c->rng, 1.5, 6) : 1);
}

outcome tune(const cluster *c, const char *arguments)
{
    const char *header = "platform,nodes,ranks,groups,collective,algorithm,protocol,channels,bytes,"
                         "settings,time_us\n";
    const char *measured =
        c->rows ? test_format("--measurements %s",
                              test_write_file("done.csv", test_format("%s%s", header, c->rows)))
                : "";
    const outcome result = run(test_format("tune %s %s %s", c->job, arguments, measured));

    if (result.status != 0)
        test_fail("%s", result.err);
    return result;
}

int make_round(cluster *c, int runs)
{
    const char *asked = tune(c, test_format("--next %d", runs)).out;
    cp_measurement_set set = {0};
    const char *rows = "";
    cp_error err;

    assert_ok(cp_load_runs(test_write_file("next.csv", asked), &set, &err), &err);
    for (size_t i = 0; i < set.count; i++) {
        const cp_measurement *row = &set.rows[i];
        const char *text = test_format("%s,%d,%d,%d,%s,%s,%s,%d,%llu,%s", row->platform, row->nodes,
                                       row->ranks, row->groups, cp_collective_name(row->collective),
                                       row->algorithm, row->protocol, row->channels,
                                       (unsigned long long)row->bytes, row->settings);

        if (++c->asked == c->failing)
            c->failed = text;
        if (c->failed && strcmp(text, c->failed) == 0)
            c->asked_failed++;
        else
            rows = test_format("%s%s,%.3f\n", rows, text, time_run(c, row));
    }
    if (*rows)
        c->rows = test_format("%s%s", c->rows ? c->rows : "", rows);

    const int count = (int)set.count;

    assert_true(count <= runs);
    cp_measurement_set_free(&set);
    return count;
}
