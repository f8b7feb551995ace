/* The state of a comparison, and its steps in their order. Private to this folder. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_FLEET_ANALYSIS_H
#define COLLPLAN_EXEC_DIAGNOSE_FLEET_ANALYSIS_H

#include "exec/diagnose/fleet/fleet.h"

/* What a series measures. Where one run of each collective is too little, their mean may tell. */
typedef enum {
    CP_SERIES_BANDWIDTH,
    CP_SERIES_LATENCY,
    CP_SERIES_POOLED
} cp_series_measure;

/* The mean of one group's runs in a series. */
typedef struct {
    size_t group;
    double slowdown; /* the log of its time over the series' usual time */
    bool slow_by_model;
    bool typical; /* it is among those from which the usual time and the noise are estimated */
    bool slow;
} cp_group_result;

typedef struct {
    double count, sum, squares;
} cp_moments;

/* Results that can be compared with one another. */
typedef struct {
    cp_series_measure measure;
    cp_collective collective; /* CP_COLLECTIVE_COUNT if pooled */
    size_t kind, group_size;  /* if pooled, the size is that of the smallest group */
    cp_group_result *results; /* by group */
    size_t count;
    cp_moments typical; /* of the slowdowns */
    double noise;       /* their standard deviation */
    /* The least slowdowns that count: of a host over several groups, and of a single group. */
    double host_floor, group_floor;
    uint64_t test; /* the bit that a host's `passed` gets from a normal result */
} cp_peer_series;

/* The tests of whether a run finishes: on one host, and on several. */
#define CP_FINISHES_ALONE ((uint64_t)1)
#define CP_FINISHES_TOGETHER ((uint64_t)2)

typedef struct {
    uint64_t passed; /* a host that passed a test is not why another group failed it */
    bool stands_out; /* it is slow on the whole, so no lucky run clears it */
    /* For a host that is blamed, these say by how many of how many groups, and in which series. */
    size_t bad_groups, groups;
    bool has_others; /* groups, which count against a host that was blamed before it */
    const cp_peer_series *series;
    double slowdown;
    bool may_be_placement; /* sound hosts are about as slow, or it is fast with some */
    size_t planned;        /* the place of the next run that tests it, from 1, or 0 */
    int rounds;            /* the last round of the next runs that it is in */
} cp_host_evidence;

typedef struct {
    int broken_runs, slow_runs;
    cp_collective collective;     /* of its worst symptom */
    uint64_t failed;              /* the test of that symptom */
    const cp_peer_series *series; /* in which it is slowest, if it is slow */
    double slowdown;
    bool may_span_racks;
    bool explained; /* by a host that has been blamed */
    bool repeat;    /* its hosts are sound elsewhere, so only a repeat would tell more */
} cp_group_evidence;

typedef struct {
    cp_fleet *fleet;
    cp_fleet_run *runs;
    size_t run_count;
    size_t *group_of; /* each run's */
    cp_host_evidence *hosts;
    cp_group_evidence *groups;
    cp_peer_series *series;
    size_t series_count;
    cp_suspects *suspects;
} cp_fleet_analysis;

/* Fills the fleet's hosts and groups, and group_of. */
cp_status cp_list_groups(cp_fleet_analysis *a, cp_error *err);

/* Makes the series, and marks the results that are slow by themselves. */
cp_status cp_make_series(cp_fleet_analysis *a, double tolerance, cp_error *err);

/* Returns the chance that noise makes so many results so slow on average. Those of them that are
 * typical are left out of the estimate of the noise. */
double cp_chance_of_slowdown(const cp_peer_series *series, cp_moments tested, cp_moments typical);

void cp_moments_add(cp_moments *moments, double value);

/* These two mark the hosts that are at fault in all their groups as CP_HOST_FAULTY. */
cp_status cp_find_broken_hosts(cp_fleet_analysis *a, cp_error *err);
cp_status cp_find_slow_hosts(cp_fleet_analysis *a, cp_error *err);

/* Marks a host as faulty, and all its groups as explained. */
void cp_blame_host(cp_fleet_analysis *a, size_t host, cp_symptom symptom);

bool cp_group_has(const cp_fleet_group *group, size_t host);

/* Adds the suspects: the faulty hosts, and whatever could account for the groups that are left. */
cp_status cp_name_suspects(cp_fleet_analysis *a, cp_error *err);

/* Plans the runs that would settle what is in doubt. */
cp_status cp_plan_next_runs(cp_fleet_analysis *a, cp_error *err);

/* Whether a host is known not to be the cause of a group's symptom. */
bool cp_is_cleared(const cp_fleet_analysis *a, size_t host, size_t group);
size_t cp_count_uncleared(const cp_fleet_analysis *a, size_t group);

/* Whether a group has a symptom that neither a faulty host nor a shared cause explains. */
bool cp_is_unexplained(const cp_fleet_analysis *a, size_t group);

#endif
