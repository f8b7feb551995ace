/* The published rules of vendors' tuners, which configs/tuners holds. model/nccl/vendor.h applies
 * them.
 */
#ifndef COLLPLAN_HWDB_VENDOR_TUNER_H
#define COLLPLAN_HWDB_VENDOR_TUNER_H

#include "hwdb/profile.h"

#define CP_MAX_TUNER_REGIONS 40
#define CP_MAX_TUNER_CHANNEL_RULES 24
#define CP_MAX_TUNER_POINTS 20

/* The pair that a region or a channel rule is about, and on which communicators. */
typedef struct {
    char algorithm[24];
    cp_protocol protocol;
    int ranks_per_node;
} cp_tuner_subject;

/* Points whose x is a size. */
typedef struct {
    struct {
        double x, y;
    } at[CP_MAX_TUNER_POINTS];
    size_t count;
} cp_tuner_points;

/* A polygon of sizes and rank counts in which, edges included, the tuner picks one pair. */
typedef struct {
    cp_tuner_subject subject;
    cp_collective collective;
    cp_tuner_points corners;
} cp_tuner_region;

/* The channel counts that the tuner sets after it has picked a pair. */
typedef struct {
    cp_tuner_subject subject;
    int max_nodes;
    uint64_t max_bytes;
    bool bytes_per_node;   /* the sizes of up_to are to be multiplied by the node count */
    cp_tuner_points up_to; /* rising sizes, each with the count up to it; 0 leaves it to NCCL */
} cp_tuner_channels;

/* One version of a tuner on one kind of node. Of the regions and of the channel rules, the first
 * that applies is used. */
typedef struct {
    char name[CP_NAME_SIZE]; /* with the version, as in "aws-ofi-nccl-1.21.1" */
    char version[16];
    bool logarithmic; /* edges are straight between the logarithms of their corners */
    int min_nodes;
    cp_tuner_region regions[CP_MAX_TUNER_REGIONS];
    size_t region_count;
    cp_tuner_channels channels[CP_MAX_TUNER_CHANNEL_RULES];
    size_t channel_rule_count;
} cp_vendor_tuner;

#endif
