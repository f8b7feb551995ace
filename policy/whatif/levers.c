#include "policy/whatif/levers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define REACH 1000.0
#define DIGITS 3
#define BISECTIONS 24

typedef struct {
    const char *key;
    bool less_is_better;
    int most; /* of a count; 0 for a figure that is not one */
} lever;

static const lever levers[CP_LEVER_COUNT] = {
    {"network.bandwidth", false, 0},
    {"network.nics", false, 256},
    {"network.latency", true, 0},
    {"network.oversubscription", true, 0},
    {"scale_up.bandwidth", false, 0},
    {"scale_up.between_nodes", false, 0},
    {"scale_up.nodes", false, 1024},
    {"host.pcie_bandwidth", false, 0},
    {"accelerator.memory_bandwidth", false, 0},
};

/* A lever on one side. Values keep the unit that the platform wrote. */
typedef struct {
    const lever *lever;
    const cp_side *side;
    const cp_workload *workload;
    const char *text, *unit;
    double value;
} grip;

/* Returns false if the figure is "none". */
static bool take(const lever *which, const cp_side *side, const cp_workload *workload, grip *g)
{
    cp_figure figure = {.key = "", .value = ""};
    cp_text number;
    cp_error unused;

    for (size_t i = 0; strcmp(figure.key, which->key) != 0;)
        if (!cp_platform_figure(side->platform, i++, &figure))
            return false;

    size_t digits = strspn(figure.value, "0123456789.eE+-");
    *g = (grip){which, side, workload, figure.value, figure.value + digits, 0};
    (void)snprintf(number.text, sizeof number.text, "%.*s", (int)digits, figure.value);
    return cp_parse_number(number.text, &g->value, &unused) == CP_OK;
}

static double improved(const grip *g, double factor)
{
    return g->lever->less_is_better ? g->value / factor : g->value * factor;
}

/* A value that the platform refuses takes for ever. */
static cp_setting_tried try_value(const grip *g, double value, int digits)
{
    cp_setting_tried tried = {.trial.time.us = INFINITY};
    char change[2 * CP_NAME_SIZE];
    cp_error refusal;

    (void)snprintf(tried.value.text, sizeof tried.value.text, "%.24s%.15s",
                   cp_format_number(g->lever->most ? floor(value) : value, digits).text, g->unit);
    (void)snprintf(change, sizeof change, "%s=%s", g->lever->key, tried.value.text);
    if (cp_side_try(g->side, (const char *[]){change}, 1, g->workload, &tried.trial, &refusal))
        *tried.value.text = '\0';
    return tried;
}

cp_status cp_sensitivity(const cp_side *side, const cp_workload *workload,
                         cp_effect effects[CP_LEVER_COUNT], size_t *count, cp_error *err)
{
    cp_scenario now;
    grip g;
    cp_status status = cp_side_try(side, NULL, 0, workload, &now, err);

    *count = 0;
    for (size_t i = 0; i < CP_LEVER_COUNT && status == CP_OK; i++) {
        if (!take(&levers[i], side, workload, &g))
            continue;

        cp_effect e = {.key = levers[i].key,
                       .value = g.text,
                       .better = try_value(&g, improved(&g, 2), 6),
                       .worse = try_value(&g, improved(&g, 0.5), 6)};
        size_t at = (*count)++;

        e.gain = *e.better.value.text ? 1 - e.better.trial.time.us / now.time.us : 0;
        e.loss = *e.worse.value.text ? e.worse.trial.time.us / now.time.us - 1 : 0;
        for (; at > 0 && (effects[at - 1].gain < e.gain ||
                          (effects[at - 1].gain == e.gain && effects[at - 1].loss < e.loss));
             at--)
            effects[at] = effects[at - 1];
        effects[at] = e;
    }
    return status;
}

/* Time need not fall with a count, so each is tried. */
static void count_up(const grip *g, double goal_us, cp_goal *goal)
{
    goal->needed.trial.time.us = INFINITY;
    for (int value = 1; value <= g->lever->most && !goal->reached; value++) {
        cp_setting_tried tried = try_value(g, value, 6);

        if (tried.trial.time.us < goal->needed.trial.time.us)
            goal->needed = tried;
        goal->reached = tried.trial.time.us <= goal_us;
        goal->by_any = goal->reached && value == 1;
    }
}

/* The factor nearest to far that the platform accepts. */
static double furthest(const grip *g, double far)
{
    double near = 1;

    if (*try_value(g, improved(g, far), DIGITS).value.text)
        return far;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(near * far);

        *(*try_value(g, improved(g, middle), DIGITS).value.text ? &near : &far) = middle;
    }
    return near;
}

static void bisect(const grip *g, double goal_us, cp_goal *goal)
{
    double enough = furthest(g, REACH);
    double too_little = furthest(g, 1 / REACH);
    cp_setting_tried worst = try_value(g, improved(g, too_little), DIGITS);

    goal->by_any = worst.trial.time.us <= goal_us;
    goal->needed = goal->by_any ? worst : try_value(g, improved(g, enough), DIGITS);
    goal->reached = goal->needed.trial.time.us <= goal_us;
    for (int i = 0; i < BISECTIONS && goal->reached && !goal->by_any; i++) {
        double middle = sqrt(too_little * enough);
        cp_setting_tried tried = try_value(g, improved(g, middle), DIGITS);

        if (tried.trial.time.us <= goal_us) {
            enough = middle;
            goal->needed = tried;
        } else {
            too_little = middle;
        }
    }
}

cp_status cp_goals_find(const cp_side *side, const cp_workload *workload, const char *key,
                        double goal_us, cp_goal goals[CP_LEVER_COUNT], size_t *count, cp_error *err)
{
    const char *keys[CP_LEVER_COUNT];
    size_t only = 0;
    cp_scenario now;
    grip g;

    for (size_t i = 0; i < CP_LEVER_COUNT; i++)
        keys[i] = levers[i].key;
    if (key && cp_parse_name(key, "figure", keys, CP_LEVER_COUNT, &only, err) != CP_OK)
        return CP_ERR_INPUT;

    cp_status status = cp_side_try(side, NULL, 0, workload, &now, err);
    *count = 0;
    for (size_t i = 0; i < CP_LEVER_COUNT && status == CP_OK; i++) {
        if ((key && i != only) || !take(&levers[i], side, workload, &g))
            continue;
        goals[*count] = (cp_goal){.key = levers[i].key, .value = g.text};
        (levers[i].most ? count_up : bisect)(&g, goal_us, &goals[(*count)++]);
    }
    if (status == CP_OK && *count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s has no %s to start from; give one with %s",
                       side->platform->name, keys[only], side->platform->override_origin);
    return status;
}
