/* One scale-up domain as NCCL sees it: by its own planning figure for each kind of link, blind to
 * other groups and to oversubscription. Private to this folder. */
#ifndef COLLPLAN_MODEL_NCCL_VIEW_H
#define COLLPLAN_MODEL_NCCL_VIEW_H

#include "model/topology.h"

/* The rates per channel that NCCL's searches try, like its speed arrays. They fall, and end in
 * 0. */
typedef const double *cp_nccl_speeds;

typedef struct {
    int sm;
    int gpus;       /* in the emptiest domain, whose graphs the others adopt */
    bool networked; /* there are other domains */
    bool nvlink;    /* if not, PCIe joins the GPUs */
    bool nvswitch;
    int lanes; /* separate paths from a GPU to its peers */
    double lane_rate;
    double nvlink_rate; /* of a single NVLink */
    double pcie_rate;   /* of a GPU's link */
    int adapters;
    double adapter_rate;
    bool pinned; /* a GPU may send through its own adapter only */
    bool paired; /* every adapter serves a second GPU as well as its own */
    cp_nccl_speeds intra_speeds, inter_speeds;
} cp_nccl_view;

cp_nccl_view cp_nccl_view_of(const cp_topology *topology, int version);

/* Returns the first speed at or below rate, or else the last. */
const double *cp_nccl_speed_at_most(cp_nccl_speeds speeds, double rate);

/* Returns how many channels of a rate fit in a capacity, up to more than NCCL ever makes. */
int cp_nccl_fit(double capacity, double rate);

#endif
