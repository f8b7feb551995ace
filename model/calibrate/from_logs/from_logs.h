/* Makes a new profile from logs and measurements: it chooses the rows and the parent, adds what
 * link tests show, fits, and names and describes the result. The caller saves it. */
#ifndef COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_FROM_LOGS_H
#define COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_FROM_LOGS_H

#include "hwdb/logs/load.h"
#include "model/calibrate/calibrate.h"

/* What the caller calls the members of a request, such as its flags. Messages repeat these. */
typedef struct {
    const char *name, *profile, *parent, *network_parent, *link_nics;
} cp_calibration_origins;

/* Only the platform and the logs are required. The other members may be NULL or 0. */
typedef struct {
    const cp_platform *platform;
    const cp_logs *logs;

    /* The new profile's name. By default it is the profile that the rows name, or else the tactics'
     * framework, or else "calibrated". Where rows name several profiles, this chooses one. */
    const char *name;
    /* The platform's profile that the fit starts from. By default it is the one that the rows name,
     * or else the platform's default. Without a name, this chooses the rows too. */
    const char *profile;
    /* Another platform's profile to start from instead, as "PLATFORM" or "PLATFORM:PROFILE". */
    const char *parent;
    /* A profile, written like parent, that supplies the parameters that act across nodes. */
    const char *network_parent;
    /* NCCL's version for rows that name none. By default it is the parent's. */
    const char *library;
    /* The version of the vendor's tuner that the rows ran under. By default it is that of the
     * platform's profile that the fit starts from, or the newest if there is a parent instead. */
    const char *vendor_tuner;
    /* How many NICs a bandwidth test used. By default it is 1. */
    int link_nics;

    const cp_calibration_origins *origins; /* NULL: messages use the members' own names */
    const cp_progress *progress;
} cp_calibration_request;

/* What link tests (OSU, fabtests) show. A figure is 0 if no test shows it. */
typedef struct {
    double latency, rate; /* the best of all the tests */
    double efficiency;    /* the rate as a share of the NICs' own */
} cp_link_figures;

typedef struct {
    /* The request's platform, with the link tests' latency. The profile is to be saved with it. */
    cp_platform *platform;
    cp_profile parent;  /* the values that the fit started from */
    cp_calibration fit; /* its profile has a name and a description */
    size_t fitted_rows; /* 0 if the logs hold only link tests; then only fit.profile is set */
    bool tactics;       /* the profile is for all-reduce tactics, so it must not be the default */
    cp_link_figures link;
} cp_calibration_result;

/* Rows of other platforms or profiles are left out, with a warning. The request's platform must
 * outlive the result. On CP_OK the caller calls cp_calibration_result_free(). */
cp_status cp_calibrate_logs(const cp_calibration_request *request, const cp_warnings *warnings,
                            cp_calibration_result **result, cp_error *err);
void cp_calibration_result_free(cp_calibration_result *result);

/* Whether a fitted value is reason to doubt the rows. */
typedef enum {
    CP_VALUE_PLAUSIBLE,
    CP_VALUE_AT_BOUND,
    CP_VALUE_FAR_FROM_PARENT
} cp_plausibility;

/* parameter is an index into the model's schema. */
cp_plausibility cp_fitted_plausibility(const cp_calibration_result *result, size_t parameter);

#endif
