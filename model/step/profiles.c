#include "model/step/profiles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "hwdb/profile_set.h"

#define MODEL_VERSION 1

extern const cp_embedded_file cp_shipped_step_profiles[];

const char *const cp_step_dimensions[CP_STEP_DIMENSION_COUNT] = {
    "sm", "bits", "accelerators", "hidden", "sequence", "tp", "pp", "ep"};

static const char *const hardware_keys[] = {
    "accelerator.sm",         "accelerator.memory_bandwidth",
    "accelerator.bf16_flops", "accelerator.fp8_flops",
    "accelerator.fp4_flops",  "scale_up.bandwidth",
    "scale_up.nodes",         "network.nics",
    "network.bandwidth",      "network.oversubscription"};
static const cp_profile_set_schema schema = {
    .section = CP_STEP_SECTION,
    .profile = {.model_version = MODEL_VERSION,
                .parameters = cp_step_parameters,
                .count = CP_STEP_PARAMETER_COUNT,
                .digits = 4,
                .dimensions = cp_step_dimensions,
                .dimension_count = CP_STEP_DIMENSION_COUNT},
    .hardware_keys = hardware_keys,
    .hardware_key_count = CP_COUNT(hardware_keys),
};

_Static_assert(CP_STEP_DIMENSION_COUNT <= CP_MAX_DIMENSIONS, "a profile has an extent for each");

void cp_step_coordinates(const cp_recipe *recipe, const cp_step_demand *demand,
                         double coordinates[CP_STEP_DIMENSION_COUNT])
{
    const cp_parallelism l = demand->arranged.layout;

    coordinates[CP_STEP_SM] = demand->device.sm;
    coordinates[CP_STEP_BITS] = floor(8 * cp_dtypes[recipe->precision].bytes);
    coordinates[CP_STEP_ACCELERATORS] = (double)l.tp * l.pp * demand->arranged.replicas;
    coordinates[CP_STEP_HIDDEN] = recipe->model.hidden;
    coordinates[CP_STEP_SEQUENCE] = recipe->sequence;
    coordinates[CP_STEP_TP_DEGREE] = l.tp;
    coordinates[CP_STEP_PP_DEGREE] = l.pp;
    coordinates[CP_STEP_EP_DEGREE] = l.ep;
}

/* Finding */

const cp_step_profile *cp_step_profile_named(const cp_step_profiles *profiles, const char *name,
                                             bool own)
{
    for (const cp_step_profile *p = profiles->items; p < profiles->items + profiles->count; p++)
        if (p->own == own && strcmp(p->name, name) == 0)
            return p;
    return NULL;
}

static const cp_step_profile *nearest_version(const cp_step_profiles *profiles,
                                              const cp_stack *stack, bool own)
{
    const cp_step_profile *nearest = NULL;
    double least = INFINITY;

    for (const cp_step_profile *p = profiles->items; p < profiles->items + profiles->count; p++) {
        const cp_stack other = cp_stack_named(p->name);
        double distance =
            stack->version > 0 ? fabs(other.version - stack->version) : -other.version;

        if (p->own == own && strcmp(other.family, stack->family) == 0 && distance < least) {
            least = distance;
            nearest = p;
        }
    }
    return nearest;
}

const cp_step_profile *cp_step_shipped_profile_for(const cp_step_profiles *profiles,
                                                   const cp_stack *stack)
{
    const cp_step_profile *found = nearest_version(profiles, stack, false);

    if (!found)
        found = cp_step_profile_named(profiles, stack->base, false);
    return found ? found : &profiles->items[0];
}

const cp_step_profile *cp_step_profile_for(const cp_step_profiles *profiles, const cp_stack *stack)
{
    const cp_step_profile *shipped = cp_step_shipped_profile_for(profiles, stack);
    const cp_step_profile *own = cp_step_profile_named(profiles, stack->name, true);

    if (!own)
        own = nearest_version(profiles, stack, true);
    if (!own && shipped == profiles->items)
        own = cp_step_profile_named(profiles, CP_ANY_STACK, true);
    return own ? own : shipped;
}

/* Reading */

typedef struct {
    cp_step_profiles *profiles;
    bool own;
} destination;

static cp_status add_profile(void *context, const cp_profile *read, cp_error *err)
{
    const destination *to = context;
    cp_step_profiles *profiles = to->profiles;
    const cp_step_profile *parent =
        to->own ? NULL : cp_step_profile_named(profiles, read->parent, false);
    cp_stack stack = cp_stack_named(read->name);

    if (to->own && cp_stack_parse(read->name, &stack, err) != CP_OK)
        return CP_ERR_INPUT;

    const char *name = *stack.name ? stack.name : CP_ANY_STACK;
    if (cp_step_profile_named(profiles, name, to->own))
        return cp_fail(err, CP_ERR_INPUT, "this stack is given twice");
    if (profiles->count == CP_MAX_STEP_PROFILES)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d stacks, the shipped ones included",
                       CP_MAX_STEP_PROFILES);

    cp_step_profile *p = &profiles->items[profiles->count++];
    *p = (cp_step_profile){.own = to->own,
                           .borrowed = read->borrowed,
                           .rows = read->rows,
                           .error = read->error,
                           .held_out_error = read->held_out_error};
    (void)snprintf(p->name, sizeof p->name, "%s", name);
    (void)snprintf(p->parent, sizeof p->parent, "%.*s", CP_NAME_SIZE - 1, read->parent);
    memcpy(p->platforms, read->fitted_to, sizeof p->platforms);
    memcpy(p->extents, read->extents, sizeof p->extents);
    for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++) {
        p->fitted[i] = read->fitted[i];
        p->values[i] = parent && !read->fitted[i] ? parent->values[i] : read->values[i];
    }
    return CP_OK;
}

static bool same_figures(const cp_hardware *a, const cp_hardware *b)
{
    return cp_same_accelerator(a, b) && a->scale_up.bandwidth == b->scale_up.bandwidth &&
           a->scale_up.nodes == b->scale_up.nodes &&
           a->network.oversubscription == b->network.oversubscription &&
           a->network.nics == b->network.nics && a->network.bandwidth == b->network.bandwidth;
}

cp_status cp_step_profiles_load_own(const cp_platform *platform, cp_step_profiles *profiles,
                                    cp_error *err)
{
    while (profiles->count > 0 && profiles->items[profiles->count - 1].own)
        profiles->count--;

    const cp_yaml *section = cp_platform_section(platform, CP_STEP_SECTION);
    size_t first = profiles->count;
    cp_profile_set set;

    if (!section)
        return CP_OK;

    cp_status status = cp_profile_set_read(section, &schema, add_profile,
                                           &(destination){profiles, true}, &set, err);
    if (status != CP_OK)
        return status;
    memcpy(profiles->fitted_to, set.fitted_to, CP_TEXT_SIZE);
    for (size_t i = first; i < profiles->count; i++)
        profiles->items[i].borrowed |= !same_figures(&set.fitted_on, &platform->hardware);
    return CP_OK;
}

cp_status cp_step_profiles_load(const cp_platform *platform, cp_step_profiles *profiles,
                                cp_error *err)
{
    const cp_embedded_file *file = cp_shipped_step_profiles;
    cp_yaml_document *document = NULL;
    cp_profile_set set;
    cp_status status = cp_yaml_parse(file->name, file->text, file->length, &document, err);

    profiles->count = 0;
    profiles->fitted_to[0] = '\0';
    if (status == CP_OK)
        status = cp_profile_set_read(cp_yaml_root(document), &schema, add_profile,
                                     &(destination){profiles, false}, &set, err);
    cp_yaml_free(document);
    return status == CP_OK ? cp_step_profiles_load_own(platform, profiles, err) : status;
}

cp_status cp_step_check_section(const cp_platform *platform, cp_error *err)
{
    cp_step_profiles *profiles = malloc(sizeof *profiles);

    if (!profiles)
        return cp_out_of_memory(err);

    cp_status status = cp_step_profiles_load(platform, profiles, err);
    free(profiles);
    return status;
}

/* Writing */

/* The result starts zeroed. A value that is the initial one is not written. */
static void to_profile(const cp_step_profile *p, cp_profile *made)
{
    memcpy(made->name, p->name, sizeof p->name);
    memcpy(made->parent, p->parent, sizeof p->parent);
    memcpy(made->fitted_to, p->platforms, sizeof p->platforms);
    memcpy(made->extents, p->extents, sizeof p->extents);
    made->rows = p->rows;
    made->borrowed = p->borrowed;
    made->published = !p->own;
    made->error = p->error;
    made->held_out_error = p->held_out_error;
    for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++) {
        made->fitted[i] = p->fitted[i];
        made->values[i] = p->own || p->fitted[i] ? p->values[i] : cp_step_parameters[i].initial;
    }
}

/* Without a platform, it writes the shipped profiles. */
static cp_status save(const cp_platform *platform, const cp_step_profiles *profiles,
                      const char *path, cp_error *err)
{
    cp_profile *made = calloc(profiles->count + 1, sizeof *made);
    cp_profile_set set = {0};
    size_t count = 0;

    if (!made)
        return cp_out_of_memory(err);
    memcpy(set.fitted_to, profiles->fitted_to, CP_TEXT_SIZE);
    for (size_t i = 0; i < profiles->count; i++)
        if (profiles->items[i].own == (platform != NULL))
            to_profile(&profiles->items[i], &made[count++]);

    cp_status status = platform
                           ? cp_platform_save_set(platform, &schema, &set, made, count, path, err)
                           : cp_profile_set_save(&schema, &set, made, count, path, err);
    free(made);
    return status;
}

cp_status cp_step_profiles_save(const cp_platform *platform, const cp_step_profiles *profiles,
                                const char *path, cp_error *err)
{
    return save(platform, profiles, path, err);
}

cp_status cp_step_profiles_save_shipped(const cp_step_profiles *profiles, const char *path,
                                        cp_error *err)
{
    return save(NULL, profiles, path, err);
}
