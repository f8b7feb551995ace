/* A profile holds a model's parameters as fitted for one software stack on one platform. */
#ifndef COLLPLAN_HWDB_PROFILE_H
#define COLLPLAN_HWDB_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/names.h"

#define CP_NAME_SIZE 64
#define CP_TEXT_SIZE 512
#define CP_MAX_PARAMETERS 160
#define CP_MAX_COVERAGE 192
#define CP_MAX_DIMENSIONS 8

typedef enum {
    CP_UNIT_NONE, /* a ratio */
    CP_UNIT_TIME,
    CP_UNIT_RATE,
    CP_UNIT_SIZE /* may be fractional */
} cp_unit;

/* What a parameter's value belongs to, and so which platforms share it. */
typedef enum {
    CP_OF_PROFILE, /* none do */
    CP_OF_ANY,
    CP_OF_ACCELERATOR,
    CP_OF_NETWORK
} cp_owner;

typedef struct {
    const char *name;
    cp_unit unit;
    double initial;  /* for a profile that neither names it nor shares it */
    double min, max; /* what is physically possible; both above zero */
    const char *help;
    /* This is the model that added the parameter, or 0 for the first. In a profile of an earlier
     * model its value is 0, which must turn its term off. */
    int since;
    cp_owner owner;
    bool varies; /* drivers, libraries and hosts change it, so a published profile may hold it */
} cp_parameter;

/* A model gives the loader a schema, which says what its profiles may hold. */
typedef struct {
    int model_version;
    const cp_parameter *parameters;
    size_t count;
    /* Profiles of this model and later ones take the values that they do not state from
     * hwdb/shared_values.h. It is 0 if none do. */
    int shared_since;
    int digits; /* how many significant figures of a value are saved; 0 means five */

    /* A model that is not of collectives names the quantities, such as "tokens", over which its
     * rows vary. Its profiles record an extent for each, and no list of candidates. */
    const char *const *dimensions;
    size_t dimension_count;
} cp_profile_schema;

/* The least and the greatest value of a quantity in the fitted rows. Both are 0 if unknown. */
typedef struct {
    double min, max;
} cp_interval;

/* One candidate that the fit had measurements for, and between which limits. */
typedef struct {
    cp_collective collective;
    char algorithm[24];
    cp_protocol protocol;
    int min_nodes, max_nodes;
    int min_ranks_per_node, max_ranks_per_node;
    int min_channels, max_channels; /* 0 and 0: the library's count only */
    uint64_t min_bytes, max_bytes;
    bool unforced; /* it ran only where a library picked it, so never against that pick */
    int settings;  /* cp_run_settings_digest() of the runs, or 0 if they ran out of the box */
} cp_coverage;

/* The median and the 90th percentile of |predicted / measured - 1|, as fractions. */
typedef struct {
    double median, p90;
} cp_accuracy;

/* How a platform differs from the one that a profile was fitted on. */
typedef struct {
    /* Each changed figure adds its difference over its mean, which is 0.67 if it is doubled. */
    double node, network;
    bool other_node, other_network; /* they are of another kind, or the difference is not known */
    bool tiers;                     /* the switches above the nodes */
    bool software;                  /* what the network plugin sets for NCCL */
} cp_departure;

typedef struct {
    char name[CP_NAME_SIZE];
    int model_version;
    char parent[2 * CP_NAME_SIZE]; /* "platform/profile" that the fit started from: a record only */
    char library[CP_NAME_SIZE];    /* assumed when a question names none; may be empty */
    char vendor_tuner[CP_NAME_SIZE]; /* the version of the platform's tuner; empty: the newest */
    char fitted_to[CP_TEXT_SIZE];    /* the files and their sources */
    int rows;                        /* 0: written by hand, so nothing is calibrated */
    bool published;                  /* the rows are from other people's clusters */
    cp_accuracy error;               /* on the fitted rows */
    cp_accuracy held_out_error;      /* cross-validated */

    /* Nine runs in ten lie within a factor of 1 + spread of the prediction. One spread applies
     * where latency sets the time, and the other where bandwidth does. They come from
     * cross-validation, and are 0 if unknown. */
    double latency_spread, bandwidth_spread;
    double skew; /* the share by which the spreads are smaller on the faster side */
    /* This is the typical error in the ratio of two close candidates' times. Picks that lie nearer
     * than this are a tie. */
    double tie_margin;

    double values[CP_MAX_PARAMETERS]; /* in the schema's order */
    bool fitted[CP_MAX_PARAMETERS];   /* the others were inherited */
    bool shared[CP_MAX_PARAMETERS];   /* it is not stated, and follows the hardware's class */

    cp_coverage coverage[CP_MAX_COVERAGE];
    size_t coverage_count;
    cp_interval extents[CP_MAX_DIMENSIONS]; /* in the order of the schema's dimensions */

    /* The loader sets this if the hardware is not the one that the profile was fitted on. */
    bool borrowed;
    cp_departure departure;
} cp_profile;

#endif
