#include "policy/whatif/sensitivity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SEARCH_FACTOR 1000.0
#define COMMUNICATION_FIGURES 9 /* the others bear only on the step */
#define DIGITS 3
#define BISECTIONS 24

typedef struct {
    const char *key;
    bool less_is_better;
    int most; /* the largest value of a count; 0 for a figure that is not one */
} figure_kind;

static const figure_kind kinds[CP_VARIED_FIGURES] = {
    {"network.bandwidth", false, 0},
    {"network.nics", false, 256},
    {"network.latency", true, 0},
    {"network.oversubscription", true, 0},
    {"scale_up.bandwidth", false, 0},
    {"scale_up.between_nodes", false, 0},
    {"scale_up.nodes", false, 1024},
    {"host.pcie_bandwidth", false, 0},
    {"accelerator.memory_bandwidth", false, 0},
    {"accelerator.bf16_flops", false, 0},
    {"accelerator.fp8_flops", false, 0},
    {"accelerator.fp4_flops", false, 0},
};

/* One figure of one scenario, as it is varied. Its values keep the unit that the platform wrote. */
typedef struct {
    const figure_kind *kind;
    const cp_scenario *scenario;
    const cp_workload *workload;
    const char *text, *unit;
    double value;
    bool of_step; /* a goal is for the step */
} varied_figure;

/* Returns false if the figure is "none". */
static bool read_figure(const figure_kind *which, const cp_scenario *scenario,
                        const cp_workload *workload, varied_figure *varied)
{
    cp_figure figure = {.key = "", .value = ""};
    cp_text number;
    cp_error unused;

    for (size_t i = 0; strcmp(figure.key, which->key) != 0;)
        if (!cp_platform_figure(scenario->platform, i++, &figure))
            return false;

    size_t digits = strspn(figure.value, "0123456789.eE+-");
    *varied =
        (varied_figure){which, scenario, workload, figure.value, figure.value + digits, 0, false};
    (void)snprintf(number.text, sizeof number.text, "%.*s", (int)digits, figure.value);
    return cp_parse_number(number.text, &varied->value, &unused) == CP_OK;
}

static double improved(const varied_figure *varied, double factor)
{
    return varied->kind->less_is_better ? varied->value / factor : varied->value * factor;
}

/* Returns the time that a goal is about, which is infinite if the platform refused the value. */
static double time_of(const varied_figure *varied, const cp_figure_result *tried)
{
    const double us = varied->of_step ? tried->result.step.us : tried->result.time.us;

    return isnan(us) ? INFINITY : us;
}

/* The rate of a precision that the job does not use is left out. */
static bool bears_on(size_t figure, const cp_workload *workload, bool of_step)
{
    const cp_dtype precision = workload->recipe.precision;

    if (figure < COMMUNICATION_FIGURES)
        return true;
    return of_step && (figure == COMMUNICATION_FIGURES ||
                       precision == (figure == COMMUNICATION_FIGURES + 1 ? CP_FP8 : CP_NVFP4));
}

static bool matters_less(const cp_effect *a, const cp_effect *b)
{
    const double pairs[][2] = {{a->step_gain, b->step_gain},
                               {a->step_loss, b->step_loss},
                               {a->gain, b->gain},
                               {a->loss, b->loss}};

    for (size_t i = 0; i < CP_COUNT(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return pairs[i][0] < pairs[i][1];
    return false;
}

static double or_zero(double share)
{
    return isnan(share) ? 0 : share;
}

static cp_figure_result try_value(const varied_figure *varied, double value, int digits)
{
    cp_figure_result tried = {.result = cp_no_scenario_result()};
    char change[2 * CP_NAME_SIZE];
    cp_error refusal;

    (void)snprintf(tried.value.text, sizeof tried.value.text, "%.24s%.15s",
                   cp_format_number(varied->kind->most ? floor(value) : value, digits).text,
                   varied->unit);
    (void)snprintf(change, sizeof change, "%s=%s", varied->kind->key, tried.value.text);
    if (cp_scenario_evaluate(varied->scenario, (const char *[]){change}, 1, varied->workload,
                             &tried.result, &refusal))
        *tried.value.text = '\0';
    return tried;
}

cp_status cp_sensitivity_find(const cp_scenario *scenario, const cp_workload *workload,
                              cp_sensitivity *sensitivity, cp_error *err)
{
    cp_effect *effects = sensitivity->effects;
    cp_scenario_result now = {0};
    varied_figure varied;
    cp_status status = cp_scenario_evaluate(scenario, NULL, 0, workload, &now, err);

    *sensitivity = (cp_sensitivity){.now = now};
    for (size_t i = 0; i < CP_VARIED_FIGURES && status == CP_OK; i++) {
        if (!bears_on(i, workload, !isnan(now.step.us)) ||
            !read_figure(&kinds[i], scenario, workload, &varied))
            continue;

        cp_effect e = {.key = kinds[i].key,
                       .value = varied.text,
                       .better = try_value(&varied, improved(&varied, 2), 6),
                       .worse = try_value(&varied, improved(&varied, 0.5), 6)};
        size_t at = sensitivity->count++;

        e.gain = *e.better.value.text ? 1 - e.better.result.time.us / now.time.us : 0;
        e.loss = *e.worse.value.text ? e.worse.result.time.us / now.time.us - 1 : 0;
        e.step_gain = or_zero(1 - e.better.result.step.us / now.step.us);
        e.step_loss = or_zero(e.worse.result.step.us / now.step.us - 1);
        for (; at > 0 && matters_less(&effects[at - 1], &e); at--)
            effects[at] = effects[at - 1];
        effects[at] = e;
    }
    return status;
}

/* Time need not fall with a count, so each is tried. */
static void count_up(const varied_figure *varied, double goal_us, cp_goal *goal)
{
    goal->needed.result = cp_no_scenario_result();
    for (int value = 1; value <= varied->kind->most && !goal->reached; value++) {
        cp_figure_result tried = try_value(varied, value, 6);

        if (time_of(varied, &tried) < time_of(varied, &goal->needed))
            goal->needed = tried;
        goal->reached = time_of(varied, &tried) <= goal_us;
        goal->by_any = goal->reached && value == 1;
    }
}

/* Returns the factor nearest to far that the platform accepts. */
static double furthest(const varied_figure *varied, double far)
{
    double near = 1;

    if (*try_value(varied, improved(varied, far), DIGITS).value.text)
        return far;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(near * far);

        *(*try_value(varied, improved(varied, middle), DIGITS).value.text ? &near : &far) = middle;
    }
    return near;
}

static void bisect(const varied_figure *varied, double goal_us, cp_goal *goal)
{
    double enough = furthest(varied, SEARCH_FACTOR);
    double too_little = furthest(varied, 1 / SEARCH_FACTOR);
    cp_figure_result worst = try_value(varied, improved(varied, too_little), DIGITS);

    goal->by_any = time_of(varied, &worst) <= goal_us;
    goal->needed = goal->by_any ? worst : try_value(varied, improved(varied, enough), DIGITS);
    goal->reached = time_of(varied, &goal->needed) <= goal_us;
    for (int i = 0; i < BISECTIONS && goal->reached && !goal->by_any; i++) {
        double middle = sqrt(too_little * enough);
        cp_figure_result tried = try_value(varied, improved(varied, middle), DIGITS);

        if (time_of(varied, &tried) <= goal_us) {
            enough = middle;
            goal->needed = tried;
        } else {
            too_little = middle;
        }
    }
}

cp_status cp_goals_find(const cp_scenario *scenario, const cp_workload *workload, const char *key,
                        double goal_us, bool of_step, cp_goal goals[CP_VARIED_FIGURES],
                        size_t *count, cp_error *err)
{
    const char *keys[CP_VARIED_FIGURES];
    size_t only = 0;
    cp_scenario_result now;
    varied_figure varied;

    for (size_t i = 0; i < CP_VARIED_FIGURES; i++)
        keys[i] = kinds[i].key;
    if (key && cp_parse_name(key, "figure", keys, CP_VARIED_FIGURES, &only, err) != CP_OK)
        return CP_ERR_INPUT;

    cp_status status = cp_scenario_evaluate(scenario, NULL, 0, workload, &now, err);
    if (status == CP_OK && of_step && isnan(now.step.us))
        return cp_fail(err, CP_ERR_INPUT,
                       "the step of %s cannot be predicted on %s; expected a "
                       "training job, and a platform that states its FLOP/s",
                       workload->name, scenario->platform->name);
    if (key && only >= COMMUNICATION_FIGURES && !of_step)
        return cp_fail(err, CP_ERR_INPUT, "%s bears only on the step, not on communication",
                       keys[only]);
    *count = 0;
    for (size_t i = 0; i < CP_VARIED_FIGURES && status == CP_OK; i++) {
        if ((key ? i != only : !bears_on(i, workload, of_step)) ||
            !read_figure(&kinds[i], scenario, workload, &varied))
            continue;
        varied.of_step = of_step;
        goals[*count] = (cp_goal){.key = kinds[i].key, .value = varied.text};
        (kinds[i].most ? count_up : bisect)(&varied, goal_us, &goals[(*count)++]);
    }
    if (status == CP_OK && *count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s has no %s to start from; give one with %s",
                       scenario->platform->name, keys[only], scenario->platform->override_origin);
    return status;
}
