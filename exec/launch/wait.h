/* Waiting with a deadline, without hogging the CPU. */
#ifndef COLLPLAN_EXEC_LAUNCH_WAIT_H
#define COLLPLAN_EXEC_LAUNCH_WAIT_H

#include <sched.h>
#include <stdbool.h>
#include <time.h>

#define CP_WAIT_YIELD_US 200.0          /* a wait this short only yields */
#define CP_WAIT_LONGEST_SLEEP_US 1000.0 /* a longer one sleeps for a share of its length so far */
#define CP_WAIT_LONGEST_GAP_US 250000.0
#define CP_WAIT_SHORTEST_SLEEP_US 50.0
#define CP_WAIT_SLOW_YIELD_US 1000.0
#define CP_WAIT_BACKOFF_FACTOR 16

typedef struct {
    double last_us, waited_us;
} cp_wait;

static inline double cp_wait_clock(void)
{
    struct timespec now;

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static inline cp_wait cp_wait_start(void)
{
    return (cp_wait){.last_us = cp_wait_clock()};
}

/* Returns the time waited so far. Long gaps are left out, so that a job survives Ctrl-Z. */
static inline double cp_wait_elapsed(cp_wait *wait)
{
    double now = cp_wait_clock();
    double gap = now - wait->last_us;

    wait->last_us = now;
    wait->waited_us += gap < CP_WAIT_LONGEST_GAP_US ? gap : CP_WAIT_LONGEST_GAP_US;
    return wait->waited_us;
}

static inline void cp_wait_sleep(double us)
{
    (void)nanosleep(&(struct timespec){.tv_nsec = (long)(us * 1e3)}, NULL);
}

/* Yielding to a busy process gives it a whole time slice, whereas a sleeper is woken promptly. So
 * after a slow yield this sleeps instead, for some multiple of the time that was lost. */
static inline void cp_wait_yield(void)
{
    static _Thread_local double sleep_until_us;
    double start_us = cp_wait_clock();

    if (start_us < sleep_until_us) {
        cp_wait_sleep(CP_WAIT_SHORTEST_SLEEP_US);
        return;
    }
    (void)sched_yield();
    double lost_us = cp_wait_clock() - start_us;

    if (lost_us > CP_WAIT_SLOW_YIELD_US && lost_us < CP_WAIT_LONGEST_GAP_US)
        sleep_until_us = start_us + CP_WAIT_BACKOFF_FACTOR * lost_us;
}

/* Lets other processes run. Returns false once the deadline has passed. */
static inline bool cp_wait_more(cp_wait *wait, double timeout_us)
{
    double waited = cp_wait_elapsed(wait);
    double sleep_us = waited / 8 < CP_WAIT_LONGEST_SLEEP_US ? waited / 8 : CP_WAIT_LONGEST_SLEEP_US;

    if (waited < CP_WAIT_YIELD_US)
        cp_wait_yield();
    else
        cp_wait_sleep(sleep_us);
    return waited < timeout_us;
}

#endif
