#include "exec/launch/control.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/units.h"
#include "exec/launch/wait.h"

static size_t size_of(int slots)
{
    return sizeof(cp_control_block) + (size_t)slots * sizeof(cp_rank_slot);
}

cp_status cp_control_create(int slots, double timeout_us, cp_control_block **control, cp_error *err)
{
    cp_control_block *made =
        mmap(NULL, size_of(slots), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (made == MAP_FAILED)
        return cp_fail(err, CP_ERR_FAILED, "cannot share memory among the ranks: %s",
                       cp_errno_reason(errno).text);
    made->slot_count = slots;
    made->timeout_us = timeout_us;
    for (int i = 0; i < slots; i++)
        made->slots[i].rank = i;
    *control = made;
    return CP_OK;
}

void cp_control_destroy(cp_control_block *control)
{
    if (control)
        (void)munmap(control, size_of(control->slot_count));
}

static cp_status check(const cp_team *team, cp_error *err)
{
    cp_control_block *control = team->context;
    atomic_uint *heartbeat = &control->slots[team->rank].heartbeat;

    atomic_store_explicit(heartbeat, atomic_load_explicit(heartbeat, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    if (atomic_load_explicit(&control->ending, memory_order_relaxed))
        return cp_fail(err, CP_ERR_FAILED, "the job is ending");
    return CP_OK;
}

static cp_status await(const cp_team *team, int peer, unsigned round, cp_error *err)
{
    cp_control_block *control = team->context;
    cp_wait wait = cp_wait_start();

    while (control->slots[peer].round == round - 1) {
        if (check(team, err) != CP_OK)
            return CP_ERR_FAILED;
        if (!cp_wait_more(&wait, control->timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "waited %s for rank %d",
                           cp_format_time(control->timeout_us).text, peer);
    }
    return CP_OK;
}

static cp_status allgather(const cp_team *team, const void *mine, size_t bytes, void *all,
                           cp_error *err)
{
    cp_control_block *control = team->context;
    cp_rank_slot *own = &control->slots[team->rank];
    size_t done = 0;

    do {
        size_t piece = bytes - done < CP_SLOT_BYTES ? bytes - done : CP_SLOT_BYTES;
        unsigned round = own->round + 1;

        memcpy(own->posted[round % 2], (const char *)mine + done, piece);
        own->round = round;
        for (int peer = 0; peer < team->ranks; peer++) {
            if (await(team, peer, round, err) != CP_OK)
                return CP_ERR_FAILED;
            memcpy((char *)all + (size_t)peer * bytes + done,
                   control->slots[peer].posted[round % 2], piece);
        }
        done += piece;
    } while (done < bytes);
    return check(team, err);
}

cp_team cp_control_team(cp_control_block *control, int slot)
{
    return (cp_team){.rank = slot,
                     .ranks = control->slot_count,
                     .local_rank = slot,
                     .local_ranks = control->slot_count,
                     .machines = 1,
                     .allgather = allgather,
                     .check = check,
                     .context = control};
}

void cp_control_fail(cp_control_block *control, cp_status status, const cp_error *err)
{
    if (atomic_exchange(&control->ending, true))
        return;
    control->failure = *err;
    control->status = status;
}

unsigned cp_control_heartbeat(cp_control_block *control)
{
    unsigned sum = 0;

    for (int i = 0; i < control->slot_count; i++)
        sum += control->slots[i].heartbeat;
    return sum;
}
