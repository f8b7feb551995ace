#include "exec/launch/board.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/units.h"
#include "exec/launch/wait.h"

static size_t size_of(int seats)
{
    return sizeof(cp_board) + (size_t)seats * sizeof(cp_seat);
}

cp_status cp_board_create(int seats, double timeout_us, cp_board **board, cp_error *err)
{
    cp_board *made =
        mmap(NULL, size_of(seats), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (made == MAP_FAILED)
        return cp_fail(err, CP_ERR_FAILED, "cannot share memory among the ranks: %s",
                       cp_errno_reason(errno).text);
    made->seat_count = seats;
    made->timeout_us = timeout_us;
    for (int i = 0; i < seats; i++)
        made->seats[i].rank = i;
    *board = made;
    return CP_OK;
}

void cp_board_destroy(cp_board *board)
{
    if (board)
        (void)munmap(board, size_of(board->seat_count));
}

static cp_status check(const cp_team *team, cp_error *err)
{
    cp_board *board = team->context;
    atomic_uint *pulse = &board->seats[team->rank].pulse;

    atomic_store_explicit(pulse, atomic_load_explicit(pulse, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    if (atomic_load_explicit(&board->ending, memory_order_relaxed))
        return cp_fail(err, CP_ERR_FAILED, "the job is ending");
    return CP_OK;
}

static cp_status await(const cp_team *team, int peer, unsigned round, cp_error *err)
{
    cp_board *board = team->context;
    cp_wait wait = cp_wait_start();

    while (board->seats[peer].round == round - 1) {
        if (check(team, err) != CP_OK)
            return CP_ERR_FAILED;
        if (!cp_wait_more(&wait, board->timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "waited %s for rank %d",
                           cp_format_time(board->timeout_us).text, peer);
    }
    return CP_OK;
}

static cp_status allgather(const cp_team *team, const void *mine, size_t bytes, void *all,
                           cp_error *err)
{
    cp_board *board = team->context;
    cp_seat *own = &board->seats[team->rank];
    size_t done = 0;

    do {
        size_t piece = bytes - done < CP_SEAT_BYTES ? bytes - done : CP_SEAT_BYTES;
        unsigned round = own->round + 1;

        memcpy(own->posted[round % 2], (const char *)mine + done, piece);
        own->round = round;
        for (int peer = 0; peer < team->ranks; peer++) {
            if (await(team, peer, round, err) != CP_OK)
                return CP_ERR_FAILED;
            memcpy((char *)all + (size_t)peer * bytes + done, board->seats[peer].posted[round % 2],
                   piece);
        }
        done += piece;
    } while (done < bytes);
    return check(team, err);
}

cp_team cp_board_team(cp_board *board, int seat)
{
    return (cp_team){.rank = seat,
                     .ranks = board->seat_count,
                     .local_rank = seat,
                     .local_ranks = board->seat_count,
                     .machines = 1,
                     .allgather = allgather,
                     .check = check,
                     .context = board};
}

void cp_board_fail(cp_board *board, cp_status status, const cp_error *err)
{
    if (atomic_exchange(&board->ending, true))
        return;
    board->failure = *err;
    board->status = status;
}

unsigned cp_board_pulse(cp_board *board)
{
    unsigned sum = 0;

    for (int i = 0; i < board->seat_count; i++)
        sum += board->seats[i].pulse;
    return sum;
}
