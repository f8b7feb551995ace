/* The keys under `faults` say what is broken in a cluster. Only the simulator reads them. */
#ifndef COLLPLAN_HWDB_FAULTS_H
#define COLLPLAN_HWDB_FAULTS_H

#include <stdbool.h>

/* This names a part or a rank, counted from 0. If it is zeroed, it names none. */
typedef struct {
    bool given;
    int index;
} cp_index;

typedef struct {
    int node; /* the node that has the faulty NICs and link */
    cp_index slow_nic, dead_nic;
    cp_index degraded_link;                     /* the chip whose scale-up links are slow */
    double slow_nic_share, degraded_link_share; /* shares of the healthy rate */
    cp_index straggler;                         /* a rank of the communicator */
    double straggler_delay;                     /* how late the straggler joins the call */
} cp_faults;

static inline bool cp_has_link_faults(const cp_faults *faults)
{
    return faults->slow_nic.given || faults->dead_nic.given || faults->degraded_link.given;
}

static inline bool cp_has_faults(const cp_faults *faults)
{
    return cp_has_link_faults(faults) || faults->straggler.given;
}

#endif
