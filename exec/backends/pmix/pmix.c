/* Ranks that mpirun or srun started meet through that launcher's PMIx server. */
#include <pmix.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "exec/launch/launcher.h"
#include "exec/launch/wait.h"

/* Like PMIx's own, this state is one to a process. A fence may call back after we have given up. */
static struct {
    const cp_team *alone;
    double timeout_us;
    pmix_proc_t self;
    uint64_t round;
    pmix_info_t collect;
    atomic_bool fenced;
    pmix_status_t fence_status;
} job;

static cp_status failed(const char *call, pmix_status_t code, cp_error *err)
{
    return cp_fail(err, CP_ERR_FAILED, "%s failed: %s", call, PMIx_Error_string(code));
}

static cp_status check(const cp_team *team, cp_error *err)
{
    (void)team;
    return job.alone->check(job.alone, err);
}

static void on_fence(pmix_status_t code, void *unused)
{
    (void)unused;
    job.fence_status = code;
    job.fenced = true;
}

static cp_status fence(const cp_team *team, cp_error *err)
{
    cp_wait wait = cp_wait_start();

    job.fenced = false;
    pmix_status_t code = PMIx_Fence_nb(NULL, 0, &job.collect, 1, on_fence, NULL);

    if (code == PMIX_OPERATION_SUCCEEDED)
        return CP_OK;
    while (code == PMIX_SUCCESS && !job.fenced) {
        if (check(team, err) != CP_OK)
            return CP_ERR_FAILED;
        if (!cp_wait_more(&wait, job.timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "waited %s for the other ranks",
                           cp_format_time(job.timeout_us).text);
    }
    if (code == PMIX_SUCCESS)
        code = job.fence_status;
    return code == PMIX_SUCCESS ? CP_OK : failed("PMIx_Fence", code, err);
}

/* Every fence gathers every key again, so a key for each round would make a sweep quadratic. Two
 * take turns, and each value starts with its round, so that an old one cannot pass for new. */
static const char *current_key(void)
{
    return job.round % 2 ? "collplan.odd" : "collplan.even";
}

static cp_status post(const void *mine, size_t bytes, cp_error *err)
{
    char *stamped = malloc(sizeof job.round + bytes);

    if (!stamped)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    memcpy(stamped, &job.round, sizeof job.round);
    memcpy(stamped + sizeof job.round, mine, bytes);

    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {stamped, sizeof job.round + bytes}};
    pmix_status_t code = PMIx_Put(PMIX_GLOBAL, current_key(), &value);

    free(stamped);
    if (code == PMIX_SUCCESS)
        code = PMIx_Commit();
    return code == PMIX_SUCCESS ? CP_OK : failed("PMIx_Put", code, err);
}

static bool fetch(int rank, bool afresh, void *data, size_t bytes)
{
    pmix_proc_t peer = job.self;
    pmix_info_t refresh = {.key = PMIX_GET_REFRESH_CACHE,
                           .value = {.type = PMIX_BOOL, .data.flag = true}};
    pmix_value_t *value = NULL;

    peer.rank = (pmix_rank_t)rank;
    if (PMIx_Get(&peer, current_key(), afresh ? &refresh : NULL, afresh, &value) != PMIX_SUCCESS)
        return false;
    bool current = value->type == PMIX_BYTE_OBJECT &&
                   value->data.bo.size == sizeof job.round + bytes &&
                   memcmp(value->data.bo.bytes, &job.round, sizeof job.round) == 0;

    if (current)
        memcpy(data, value->data.bo.bytes + sizeof job.round, bytes);
    PMIX_VALUE_RELEASE(value);
    return current;
}

static cp_status allgather(const cp_team *team, const void *mine, size_t bytes, void *all,
                           cp_error *err)
{
    if (bytes == 0)
        return fence(team, err);
    job.round++;
    if (post(mine, bytes, err) != CP_OK || fence(team, err) != CP_OK)
        return CP_ERR_FAILED;
    for (int rank = 0; rank < team->ranks; rank++) {
        char *slot = (char *)all + (size_t)rank * bytes;

        if (rank == team->rank)
            memmove(slot, mine, bytes);
        else if (!fetch(rank, false, slot, bytes) && !fetch(rank, true, slot, bytes))
            return cp_fail(err, CP_ERR_FAILED, "PMIx did not deliver what rank %d posted", rank);
    }
    return CP_OK;
}

static cp_status get_count(pmix_rank_t about, const char *key, int *count, cp_error *err)
{
    pmix_proc_t subject = job.self;
    pmix_value_t *value = NULL;

    subject.rank = about;
    pmix_status_t code = PMIx_Get(&subject, key, NULL, 0, &value);

    if (code != PMIX_SUCCESS)
        return cp_fail(err, CP_ERR_FAILED, "the launcher does not give %s: %s", key,
                       PMIx_Error_string(code));
    *count = value->type == PMIX_UINT16 ? value->data.uint16 : (int)value->data.uint32;
    PMIX_VALUE_RELEASE(value);
    return CP_OK;
}

/* PMIX_NUM_NODES is not used: some launchers count the whole allocation. */
static cp_status count_machines(cp_team *team, cp_error *err)
{
    char first = team->local_rank == 0 ? 1 : 0;
    char *firsts = calloc((size_t)team->ranks, 1);

    if (!firsts)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    cp_status status = allgather(team, &first, 1, firsts, err);

    for (int rank = 0; rank < team->ranks; rank++)
        team->machines += firsts[rank];
    free(firsts);
    return status;
}

static cp_status join(const cp_team *alone, double timeout_us, cp_team *team, cp_error *err)
{
    pmix_status_t code = PMIx_Init(&job.self, NULL, 0);

    if (code != PMIX_SUCCESS)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "cannot reach the launcher's PMIx server: %s",
                       PMIx_Error_string(code));
    job.alone = alone;
    job.timeout_us = timeout_us;
    job.collect =
        (pmix_info_t){.key = PMIX_COLLECT_DATA, .value = {.type = PMIX_BOOL, .data.flag = true}};
    *team = (cp_team){.rank = (int)job.self.rank, .allgather = allgather, .check = check};

    cp_status status = get_count(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, &team->ranks, err);

    if (status == CP_OK)
        status = get_count(PMIX_RANK_WILDCARD, PMIX_LOCAL_SIZE, &team->local_ranks, err);
    if (status == CP_OK)
        status = get_count(job.self.rank, PMIX_LOCAL_RANK, &team->local_rank, err);
    return status == CP_OK ? count_machines(team, err) : status;
}

static void leave(cp_team *team)
{
    (void)team;
    (void)PMIx_Finalize(NULL, 0);
}

const cp_launcher cp_launcher_module = {
    .version = CP_LAUNCHER_VERSION, .join = join, .leave = leave};
