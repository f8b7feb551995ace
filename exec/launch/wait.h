/* Waiting with a deadline, without hogging the CPU. */
#ifndef COLLPLAN_EXEC_LAUNCH_WAIT_H
#define COLLPLAN_EXEC_LAUNCH_WAIT_H

#include <sched.h>
#include <stdbool.h>
#include <time.h>

#define CP_WAIT_YIELD_US 200.0        /* a wait this short only yields */
#define CP_WAIT_LONGEST_NAP_US 1000.0 /* a longer one sleeps for a share of its length so far */
#define CP_WAIT_LONGEST_GAP_US 250000.0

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

/* The time waited so far. Long gaps are left out, so that a job survives Ctrl-Z. */
static inline double cp_wait_elapsed(cp_wait *wait)
{
    double now = cp_wait_clock();
    double gap = now - wait->last_us;

    wait->last_us = now;
    wait->waited_us += gap < CP_WAIT_LONGEST_GAP_US ? gap : CP_WAIT_LONGEST_GAP_US;
    return wait->waited_us;
}

/* Lets others run. False once the deadline has passed. */
static inline bool cp_wait_more(cp_wait *wait, double timeout_us)
{
    double waited = cp_wait_elapsed(wait);
    double nap = waited / 8 < CP_WAIT_LONGEST_NAP_US ? waited / 8 : CP_WAIT_LONGEST_NAP_US;

    if (waited < CP_WAIT_YIELD_US)
        (void)sched_yield();
    else
        (void)nanosleep(&(struct timespec){.tv_nsec = (long)(nap * 1e3)}, NULL);
    return waited < timeout_us;
}

#endif
