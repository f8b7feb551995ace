#include "policy/whatif/sweep.h"

#include <stdio.h>
#include <string.h>

#include "base/units.h"

#define CHANGE_SIZE ((size_t)2 * CP_NAME_SIZE)

static cp_status check_value(const char *key, const char *value, const cp_platform *platform,
                             cp_error *err)
{
    char change[CHANGE_SIZE];
    cp_platform *variant = NULL;
    int nodes = 0;

    if (strcmp(key, "nodes") == 0)
        return cp_parse_int(value, 1, CP_MAX_NODES, &nodes, err);
    (void)snprintf(change, sizeof change, "%s=%s", key, value);

    /* The caller says where the axis came from, so the overrides have no origin of their own. */
    const cp_overrides overrides = {(const char *[]){change}, 1, ""};
    cp_status status = cp_platform_vary(platform, overrides, &variant, err);

    cp_platform_free(variant);
    return status;
}

cp_status cp_sweep_axis_parse(const char *text, const cp_platform *platform, cp_sweep_axis *axis,
                              cp_error *err)
{
    size_t length = strcspn(text, "=");
    cp_status status = CP_OK;

    if (!text[length] || length == 0 || length >= CP_NAME_SIZE)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected KEY=A,B,C, such as network.nics=8,16 or nodes=2,4, found '%s'",
                       text);
    (void)snprintf(axis->key, CP_NAME_SIZE, "%.*s", (int)length, text);
    axis->count = 0;
    for (text += length; *text && status == CP_OK; text += length) {
        text += 1 + strspn(text + 1, " ");
        length = strcspn(text, ",");
        if (axis->count == CP_MAX_AXIS_VALUES || length >= CP_NAME_SIZE)
            return cp_fail(err, CP_ERR_INPUT, "expected at most %d values of under %d bytes",
                           CP_MAX_AXIS_VALUES, CP_NAME_SIZE);

        char *value = axis->values[axis->count++];
        (void)snprintf(value, CP_NAME_SIZE, "%.*s", (int)length, text);
        status = check_value(axis->key, value, platform, err);
    }
    return status;
}

int cp_sweep_axis_nodes(const cp_sweep_axis *axis, size_t index)
{
    int nodes = 0;
    cp_error unused; /* the values were checked */

    if (strcmp(axis->key, "nodes") == 0)
        (void)cp_parse_int(axis->values[index], 1, CP_MAX_NODES, &nodes, &unused);
    return nodes;
}

/* A whole job is compared on as many chips, and one collective on as many nodes. */
static void time_before(cp_scenario before, int nodes, cp_sweep_point *point)
{
    const cp_workload *workload = point->workload;
    cp_scenario_result result = cp_no_scenario_result();
    cp_error unused;

    before.shape.nodes = nodes;
    before.chips = !workload->calls || workload->calls->stride ? point->result.chips : 0;
    (void)cp_scenario_evaluate(&before, NULL, 0, workload, &result, &unused);
    point->before_us = result.time.us;
    point->before_step_us = result.step.us;
}

void cp_sweep_grid(const cp_scenario scenarios[CP_SCENARIO_COUNT], const cp_workload *workload,
                   const cp_sweep_axis *axes, size_t axis_count,
                   void (*visit)(void *context, const cp_sweep_point *point), void *context)
{
    size_t inner = axis_count > 1 ? axes[1].count : 1;
    cp_scenario after = scenarios[CP_AFTER];
    cp_sweep_point point = {.workload = workload};
    int nodes_priced = 0;
    int chips_priced = 0;
    cp_error err;

    for (size_t i = 0; i < axes[0].count * inner; i++) {
        char texts[CP_MAX_AXES][CHANGE_SIZE];
        size_t count = 0;

        for (size_t a = 0; a < axis_count && a < CP_MAX_AXES; a++) {
            size_t index = a == 0 ? i / inner : i % inner;
            int nodes = cp_sweep_axis_nodes(&axes[a], index);

            point.values[a] = axes[a].values[index];
            if (nodes)
                after.shape.nodes = nodes;
            else
                (void)snprintf(texts[count++], CHANGE_SIZE, "%s=%s", axes[a].key, point.values[a]);
        }
        point.result = cp_no_scenario_result();
        point.refusal = cp_scenario_evaluate(&after, (const char *[]){texts[0], texts[1]}, count,
                                             workload, &point.result, &err) == CP_OK
                            ? NULL
                            : err.message;
        if (!point.refusal &&
            (after.shape.nodes != nodes_priced || point.result.chips != chips_priced)) {
            nodes_priced = after.shape.nodes;
            chips_priced = point.result.chips;
            time_before(scenarios[CP_BEFORE], nodes_priced, &point);
        }
        visit(context, &point);
    }
}
