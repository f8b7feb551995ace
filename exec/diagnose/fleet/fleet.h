/* Compares runs on groups of hosts with one another, and finds the hosts and paths that account for
 * those that were slow, hung or failed. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_FLEET_FLEET_H
#define COLLPLAN_EXEC_DIAGNOSE_FLEET_FLEET_H

#include "base/phrase.h"
#include "exec/diagnose/diagnose.h"
#include "exec/diagnose/suspects.h"

/* From the mildest to the worst. */
typedef enum {
    CP_SYMPTOM_NONE,
    CP_SYMPTOM_SLOW,
    CP_SYMPTOM_HUNG,
    CP_SYMPTOM_FAILED,
    CP_SYMPTOM_WRONG_VALUES,
    CP_SYMPTOM_COUNT
} cp_symptom;

/* Returns "", "slow", "hung", "failed" or "wrong_values". */
const char *cp_symptom_name(cp_symptom symptom);

typedef struct {
    const cp_host_list *hosts; /* at least one, and each once */
    cp_symptom ending;         /* CP_SYMPTOM_NONE if it finished, however slowly */
    cp_collective collective;  /* CP_COLLECTIVE_COUNT if it did not get as far as to say */

    /* These describe a run that finished. Only runs of one kind are compared. */
    size_t kind;
    const cp_diagnosed_point *points;
    size_t point_count;
    bool slow_by_model;
    bool may_span_racks; /* its hosts may share a scale-up domain, or may not */

    /* The comparison sets these. */
    double peer_ratio; /* its time over the usual one of its kind; NaN if it has no peers */
    bool behind;       /* it is slower than its peers by more than noise and the tolerance */
} cp_fleet_run;

typedef enum {
    CP_HOST_SOUND,
    CP_HOST_UNTESTED, /* every run of it had a faulty host too */
    CP_HOST_SUSPECT,
    CP_HOST_FAULTY
} cp_host_standing;

typedef struct {
    const char *name;
    cp_host_standing standing;
    cp_symptom symptom; /* of a suspect or a faulty host */
    double peer_ratio;  /* the mean of its groups that have no other faulty host, or NaN */
} cp_fleet_host;

/* A set of hosts that ran together, once or more. */
typedef struct {
    const size_t *members; /* indices of hosts, rising */
    size_t size;
    cp_symptom symptom; /* the worst of its runs */
    double peer_ratio;  /* the highest of its kinds of run, or NaN */
} cp_fleet_group;

typedef struct {
    int round; /* from 1; the runs of one round share no host */
    size_t *members;
    size_t size, capacity;
    cp_collective collective; /* CP_COLLECTIVE_COUNT if any will do */
    cp_phrase purpose;
} cp_next_run;

typedef enum {
    CP_BAD_NODE,      /* hosts[0] is slow with every partner */
    CP_BAD_PATH,      /* the hosts are slow together, and each is fast with another */
    CP_NODE_OR_PATH,  /* the hosts are slow together, and another run is needed to tell why */
    CP_ALL_PAIRS_SLOW /* the cause is shared, or is hosts[0] if that is in every pair */
} cp_pair_verdict;

typedef struct {
    cp_pair_verdict verdict;
    const char *hosts[2];
    const char *next[2]; /* the pair to run next; NULL where any other node will do */
} cp_pair_finding;

/* It has no hosts unless there were at least two different groups. */
typedef struct {
    cp_fleet_host *hosts; /* by name, with the numbers in names in their order */
    cp_fleet_group *groups;
    cp_next_run *next;
    cp_pair_finding *pairs; /* what the slow pairs among the groups show */
    size_t host_count, group_count, next_count, pair_count;
    size_t bad_paths; /* that are among the suspects */
    const cp_fleet_group *last_bad_path;

    cp_symptom shared; /* of so many groups that its cause is one that they share */
    const char *hub;   /* with a shared symptom, a host that is in every group, or NULL */

    size_t *members; /* the groups' storage */
    size_t next_capacity, pair_capacity;
} cp_fleet;

/* tolerance is the share by which a run may be slower than its peers, or 0 for the default. The
 * fleet borrows the names of the hosts. Whatever the outcome, the caller calls cp_fleet_free(). */
cp_status cp_compare_fleet(cp_fleet_run *runs, size_t count, double tolerance, cp_fleet *fleet,
                           cp_suspects *suspects, cp_error *err);
void cp_fleet_free(cp_fleet *fleet);

/* Returns the group of just these two hosts, or NULL. */
const cp_fleet_group *cp_fleet_pair(const cp_fleet *fleet, size_t one, size_t other);

/* Returns "pair" if every group has two hosts, and otherwise "group". */
const char *cp_group_noun(const cp_fleet *fleet);

#endif
