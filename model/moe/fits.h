/* The roofline's parameters for each kernel on one kind of GPU: a platform file's "moe" section.
 *
 * The shipped ones are in hwdb/profiles/moe/, apart from the built-in platforms, so that no other
 * command parses them and no refit of the collectives touches them. */
#ifndef COLLPLAN_MODEL_MOE_FITS_H
#define COLLPLAN_MODEL_MOE_FITS_H

#include "model/moe/roofline.h"
#include "model/predict.h"

/* Every kernel, every backend, and one for the whole GPU. */
#define CP_MOE_MAX_FITS (CP_MOE_KERNEL_COUNT + CP_MOE_BACKEND_COUNT + 1)

typedef struct {
    cp_moe_kernel kernel; /* exact; or only a backend; or all CP_MOE_ANY */
    double values[CP_MOE_PARAMETER_COUNT];
    int rows, freed; /* the first parameters, this many, were fitted to those rows */
    bool borrowed;   /* on another GPU */

    /* What the rows covered. An expert's size is hidden times intermediate. */
    double min_tokens, max_tokens, min_expert, max_expert, min_ep, max_ep;
} cp_moe_fit;

/* The figures of a GPU that the roofline reads. */
typedef struct {
    int sm;
    double memory_bandwidth, bf16_flops, fp8_flops, fp4_flops;
} cp_moe_gpu;

typedef struct {
    cp_moe_gpu gpu; /* that they were fitted on */
    char fitted_to[CP_TEXT_SIZE];
    cp_accuracy held_out_error; /* with each model shape left out in turn; 0 if unknown */
    cp_moe_fit fits[CP_MOE_MAX_FITS];
    size_t count;
} cp_moe_fits;

cp_moe_gpu cp_moe_gpu_of(const cp_hardware *hardware);

/* The platform's own section, or else the shipped fits of the most similar GPU. All are marked as
 * borrowed unless that GPU is the platform's. The profile "datasheet" gives none at all. */
cp_status cp_moe_fits_load(const cp_platform *platform, const char *profile, cp_moe_fits *fits,
                           cp_error *err);

/* A section as YAML. The caller frees *text. */
cp_status cp_moe_fits_read(const cp_yaml *section, cp_moe_fits *fits, cp_error *err);
cp_status cp_moe_fits_write(const cp_moe_fits *fits, char **text, cp_error *err);

/* The fit of exactly this kernel or pattern, or NULL. */
const cp_moe_fit *cp_moe_fit_of(const cp_moe_fits *fits, cp_moe_kernel kernel);

/* That, or else the first there is of: the same in another framework, the backend's, the GPU's, and
 * the parameters' initial values. */
cp_moe_fit cp_moe_nearest_fit(const cp_moe_fits *fits, cp_moe_kernel kernel);

typedef struct {
    cp_cost cost;
    double low_us, high_us; /* meant to hold nine real runs in ten */
    cp_basis basis;
    bool timed;         /* this backend and data type were, in some framework */
    const char *caveat; /* why it is not calibrated, or "" */
} cp_moe_prediction;

cp_moe_prediction cp_moe_predict(const cp_moe_fits *fits, cp_moe_kernel kernel,
                                 const cp_moe_layer *layer, const cp_moe_demand *demand);

#endif
