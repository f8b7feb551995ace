/* The roofline's parameters for each kernel on one kind of GPU. A platform file keeps them in its
 * "moe" section, as one profile for each fit.
 *
 * The shipped ones are in hwdb/profiles/moe/, apart from the built-in platforms, so that only the
 * commands that need them parse them. The GPUs of a family share the profiles in one of their
 * files. */
#ifndef COLLPLAN_MODEL_MOE_FITS_H
#define COLLPLAN_MODEL_MOE_FITS_H

#include "model/moe/roofline.h"
#include "model/predict.h"

/* There may be a fit for every kernel, one for every backend, and one for the whole GPU. */
#define CP_MOE_MAX_FITS (CP_MOE_KERNEL_COUNT + CP_MOE_BACKEND_COUNT + 1)

typedef struct {
    cp_moe_kernel kernel; /* exact; or only a backend; or all CP_MOE_ANY */
    double values[CP_MOE_PARAMETER_COUNT];
    bool fitted[CP_MOE_PARAMETER_COUNT]; /* the others follow the fit that it started from */
    int rows, freed;                     /* so many parameters were fitted to so many rows */
    int model;                           /* the parameters of later models are 0 */
    bool borrowed;                       /* it was fitted on another GPU */

    /* These record what the rows covered. An expert's size is hidden times intermediate. */
    double min_tokens, max_tokens, min_expert, max_expert;
    double min_ep, max_ep;        /* of the rows that held the whole batch */
    cp_interval dispatched_ep;    /* of the others */
    cp_interval memory_bandwidth; /* of their GPUs; 0 if unknown */
} cp_moe_fit;

/* The figures of a GPU that the roofline reads. */
typedef struct {
    int sm;
    double memory_bandwidth, bf16_flops, fp8_flops, fp4_flops;
} cp_moe_gpu;

typedef struct {
    cp_moe_gpu gpu; /* the GPU that they were fitted on */
    char fitted_to[CP_TEXT_SIZE];
    cp_accuracy held_out_error; /* with each model shape left out in turn; 0 if unknown */
    cp_moe_fit fits[CP_MOE_MAX_FITS];
    size_t count;
    /* So many shipped fits follow the platform's own. They are of the backends that run after a
     * dispatch, for a platform that was calibrated without them. */
    size_t lent;
} cp_moe_fits;

cp_moe_gpu cp_moe_gpu_of(const cp_hardware *hardware);

/* Loads the platform's own section, or else the shipped fits of the most similar GPU. All are
 * marked as borrowed unless that GPU is the platform's. The profile "datasheet" gives none at all.
 */
cp_status cp_moe_fits_load(const cp_platform *platform, const char *profile, cp_moe_fits *fits,
                           cp_error *err);

/* Fails if the platform has a "moe" section that cannot be read. Opening a platform does not check
 * that. */
cp_status cp_moe_check_section(const cp_platform *platform, cp_error *err);

/* Writes a platform file that is platform plus these fits, which replace any that it had. path may
 * be the platform's own file. */
cp_status cp_moe_fits_save(const cp_platform *platform, const cp_moe_fits *fits, const char *path,
                           cp_error *err);

/* Returns the fit of exactly this kernel or pattern, or NULL. */
const cp_moe_fit *cp_moe_fit_of(const cp_moe_fits *fits, cp_moe_kernel kernel);

/* Returns the kernel's own fit. Failing that, it tries the same kernel in another framework, then
 * the backend's fit, then the GPU's, and last the parameters' initial values. */
cp_moe_fit cp_moe_nearest_fit(const cp_moe_fits *fits, cp_moe_kernel kernel);

typedef struct {
    cp_cost cost;
    double low_us, high_us; /* meant to hold nine real runs in ten */
    cp_basis basis;
    bool timed;         /* this backend and data type were timed in some framework */
    const char *caveat; /* why it is not calibrated, or "" */
} cp_moe_prediction;

cp_moe_prediction cp_moe_predict(const cp_moe_fits *fits, cp_moe_kernel kernel,
                                 const cp_moe_layer *layer, const cp_moe_demand *demand);

#endif
