#include "tests/gpu/support/drive.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASE_BYTES 1024

typedef struct {
    drive *drive;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int arrived;
    unsigned round;
    char notes[2][DOUBLE_MAX_GPUS][256];
} meeting;

static cp_status check(const cp_team *team, cp_error *err)
{
    meeting *m = team->context;

    pthread_mutex_lock(&m->lock);
    bool ended = m->drive->status != CP_OK;
    pthread_mutex_unlock(&m->lock);
    return ended ? cp_fail(err, CP_ERR_FAILED, "another rank failed") : CP_OK;
}

static cp_status meet(const cp_team *team, const void *mine, size_t bytes, void *all, cp_error *err)
{
    meeting *m = team->context;

    pthread_mutex_lock(&m->lock);
    unsigned round = m->round;

    memcpy(m->notes[round % 2][team->rank], mine, bytes);
    if (++m->arrived == team->ranks) {
        m->arrived = 0;
        m->round++;
        pthread_cond_broadcast(&m->changed);
    }
    while (m->round == round && m->drive->status == CP_OK)
        pthread_cond_wait(&m->changed, &m->lock);
    for (int rank = 0; rank < team->ranks; rank++)
        memcpy((char *)all + (size_t)rank * bytes, m->notes[round % 2][rank], bytes);
    pthread_mutex_unlock(&m->lock);
    return check(team, err);
}

static cp_status echo(const cp_team *team, const void *mine, size_t bytes, void *all, cp_error *err)
{
    if (double_fails("allgather"))
        return cp_fail(err, CP_ERR_FAILED, "a rank was lost");
    for (int rank = 0; rank < team->ranks; rank++)
        memmove((char *)all + (size_t)rank * bytes, mine, bytes);
    return CP_OK;
}

static cp_status run_case(const drive *d, const cp_team *team, cp_session *session,
                          const cp_case *call, cp_outcome *outcome, cp_error *err)
{
    char data[CASE_BYTES] = {0}, refusals[DOUBLE_MAX_GPUS][sizeof outcome->refusal];
    double us = 0;
    cp_status status = d->backend->prepare(session, call, outcome, err);

    if (status == CP_OK)
        status = team->allgather(team, outcome->refusal, sizeof outcome->refusal, refusals, err);
    for (int rank = 0; rank < team->ranks && status == CP_OK && !*outcome->refusal; rank++)
        memcpy(outcome->refusal, refusals[rank], sizeof outcome->refusal);
    if (status == CP_OK && !*outcome->refusal) {
        status = d->backend->write(session, CP_CASE_INPUT, 0, data, call->input_bytes, err);
        if (status == CP_OK)
            status = d->backend->run(session, 2, &us, err);
        if (status == CP_OK)
            status = d->backend->read(session, CP_CASE_OUTPUT, 0, data, call->output_bytes, err);
    }
    return status == CP_OK ? d->backend->finish(session, outcome, err) : status;
}

static void *play_rank(void *argument)
{
    const cp_team *team = argument;
    meeting *m = team->context;
    drive *d = m->drive;
    cp_session *session = NULL;
    cp_setup setup = {0};
    cp_error err;

    double_fail_call(team->rank == d->failing_rank ? d->failing_call : 0);
    cp_status status = d->backend->open(&d->job, team, &session, &setup, &err);

    for (size_t i = 0; i < d->case_count && status == CP_OK; i++) {
        cp_outcome outcome = {.ran = d->cases[i].choice};

        status = run_case(d, team, session, &d->cases[i], &outcome, &err);
        if (team->rank == 0)
            d->outcomes[i] = outcome;
    }
    pthread_mutex_lock(&m->lock);
    if (status != CP_OK && d->status == CP_OK) {
        d->status = status;
        d->err = err;
    }
    pthread_cond_broadcast(&m->changed);
    pthread_mutex_unlock(&m->lock);
    if (session)
        d->backend->close(session);
    if (team->rank == 0)
        d->setup = setup;
    if (team->rank == d->failing_rank)
        d->failed_call = double_failed_call();
    return NULL;
}

void drive_ranks(drive *d)
{
    meeting m = {
        .drive = d, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    bool threads = d->backend->threads;
    int count = threads ? d->ranks : 1;
    cp_team teams[DOUBLE_MAX_GPUS];
    pthread_t ids[DOUBLE_MAX_GPUS];

    for (int rank = 0; rank < count; rank++) {
        teams[rank] = (cp_team){.rank = rank,
                                .ranks = d->ranks,
                                .local_rank = rank,
                                .local_ranks = d->ranks,
                                .machines = d->machines,
                                .threads = threads,
                                .allgather = threads ? meet : echo,
                                .check = check,
                                .context = &m};
        require(pthread_create(&ids[rank], NULL, play_rank, &teams[rank]) == 0);
    }
    for (int rank = 0; rank < count; rank++)
        pthread_join(ids[rank], NULL);
    /* A backend may set these for NCCL. Its process would end here. */
    unsetenv("NCCL_TUNER_PLUGIN");
    unsetenv("NCCL_PROFILER_PLUGIN");
    unsetenv("NCCL_ALLGATHERV_ENABLE");
    unsetenv("NCCL_NET");
    unsetenv("NCCL_NET_PLUGIN_REF_COUNT");
    if (double_live_objects() != 0)
        test_fail("%d objects were left; the call that failed: %s", double_live_objects(),
                  d->failed_call ? d->failed_call : "none");
}

static bool was_noticed(const drive *d)
{
    for (size_t i = 0; i < d->case_count; i++) {
        if (*d->outcomes[i].refusal)
            return true;
    }
    return d->status != CP_OK && *d->err.message;
}

static bool only_releases(const char *call)
{
    static const char *const words[] = {"Free", "Destroy", "Release", "Unmap", "Unbind", "Abort"};

    for (size_t i = 0; i < CP_COUNT(words); i++) {
        if (strstr(call, words[i]))
            return true;
    }
    return false;
}

int fail_each_call(const drive *d, const char *optional)
{
    int count = 0;

    for (int rank = 0; rank < (d->backend->threads ? d->ranks : 1); rank++) {
        for (int call = 1;; call++, count++) {
            drive attempt = *d;

            attempt.failing_rank = rank;
            attempt.failing_call = call;
            drive_ranks(&attempt);
            if (!attempt.failed_call) {
                assert_false(was_noticed(&attempt));
                break;
            }
            if (!was_noticed(&attempt) && !only_releases(attempt.failed_call) &&
                !strstr(optional, attempt.failed_call))
                test_fail("rank %d ignored call %d, %s", rank, call, attempt.failed_call);
        }
    }
    return count;
}

const void *symbol_of_module(const char *module, const char *symbol)
{
    void *library = dlopen(test_format("%s/%s.so", TEST_MODULES, module), RTLD_NOW | RTLD_LOCAL);

    if (!library)
        test_fail("%s", dlerror());
    return dlsym(library, symbol);
}

drive drive_of(const char *module, int ranks)
{
    drive d = {.backend = symbol_of_module(module, "cp_backend_module"),
               .job.timeout_us = 20e6,
               .ranks = ranks};

    require(d.backend);
    return d;
}

cp_case *add_case(drive *d, cp_collective collective, const char *algorithm, const char *protocol,
                  int channels)
{
    cp_choice choice = {.channels = channels};

    require(d->case_count < MAX_CASES);
    snprintf(choice.algorithm, sizeof choice.algorithm, "%s", algorithm);
    snprintf(choice.protocol, sizeof choice.protocol, "%s", protocol);
    d->cases[d->case_count] = cp_case_of(collective, choice, CP_ELEMENT_FP32, CASE_BYTES, d->ranks);
    return &d->cases[d->case_count++];
}
