#include "policy/rules/condition.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

#define UNKNOWN (-1)
#define OF_EXPERTS (CP_BIT(CP_DECIDE_MOE) | CP_BIT(CP_DECIDE_EXCHANGE))
#define NOT_EXCHANGE (~CP_BIT(CP_DECIDE_EXCHANGE))

typedef enum {
    DTYPE,
    TRAIT,
    FRAMEWORK,
    FRAMEWORK_VERSION,
    SM,
    COLLECTIVE,
    LIBRARY,
    NODES,
    RANKS,
    RANKS_PER_NODE,
    SIZE,
    TOKENS,
    HIDDEN,
    EXPERTS,
    TOPK,
    EVEN_EXPERTS,
    EXPERT_TP,
    DOMAINS,
    SCALE_UP,
    SCALE_UP_REDUCES,
    NETWORK,
    NETWORK_ORDERED,
    NETWORK_GPUDIRECT,
    NETWORK_REDUCES,
    HOST_CPU,
    FACT_COUNT
} fact_id;

_Static_assert(FACT_COUNT <= CP_MAX_CONDITIONS, "a rule may test every fact");

typedef enum {
    AS_NAME,
    AS_DTYPE,
    AS_COLLECTIVE,
    AS_BOOL,
    AS_COUNT,
    AS_CAPABILITY,
    AS_SIZE,
    AS_VERSION
} fact_type;

/* These follow the order of their enums in hwdb/platform.h. */
static const char *const scale_ups[] = {"nvswitch", "nvlink", "torus", "pcie", NULL};
static const char *const networks[] = {"efa", "infiniband", "roce", "tcp", NULL};
static const char *const cpus[] = {"intel", "amd", "arm", NULL};

static const struct {
    const char *key;
    fact_type type;
    unsigned unknown_in; /* bit per cp_decision */
    const char *const *names;
} facts[FACT_COUNT] = {
    [DTYPE] = {"dtype", AS_DTYPE, 0, NULL},
    [TRAIT] = {"trait", AS_NAME, 0, cp_job_traits},
    [FRAMEWORK] = {"framework", AS_NAME, 0, cp_job_frameworks},
    [FRAMEWORK_VERSION] = {"framework_version", AS_VERSION, 0, NULL},
    [SM] = {"sm", AS_CAPABILITY, 0, NULL},
    [COLLECTIVE] = {"collective", AS_COLLECTIVE, OF_EXPERTS, NULL},
    [LIBRARY] = {"nccl_version", AS_VERSION, 0, NULL},
    [NODES] = {"nodes", AS_COUNT, 0, NULL},
    [RANKS] = {"ranks", AS_COUNT, 0, NULL},
    [RANKS_PER_NODE] = {"ranks_per_node", AS_COUNT, 0, NULL},
    [SIZE] = {"size", AS_SIZE, OF_EXPERTS, NULL},
    [TOKENS] = {"tokens", AS_COUNT, CP_BIT(CP_DECIDE_ALGORITHM), NULL},
    [HIDDEN] = {"hidden", AS_COUNT, CP_BIT(CP_DECIDE_ALGORITHM), NULL},
    [EXPERTS] = {"experts", AS_COUNT, NOT_EXCHANGE, NULL},
    [TOPK] = {"topk", AS_COUNT, NOT_EXCHANGE, NULL},
    [EVEN_EXPERTS] = {"even_experts", AS_BOOL, NOT_EXCHANGE, NULL},
    [EXPERT_TP] = {"expert_tp", AS_COUNT, NOT_EXCHANGE, NULL},
    [DOMAINS] = {"domains", AS_COUNT, NOT_EXCHANGE, NULL},
    [SCALE_UP] = {"scale_up.kind", AS_NAME, 0, scale_ups},
    [SCALE_UP_REDUCES] = {"scale_up.reduces", AS_BOOL, 0, NULL},
    [NETWORK] = {"network.kind", AS_NAME, 0, networks},
    [NETWORK_ORDERED] = {"network.ordered", AS_BOOL, 0, NULL},
    [NETWORK_GPUDIRECT] = {"network.gpudirect", AS_BOOL, 0, NULL},
    [NETWORK_REDUCES] = {"network.reduces", AS_BOOL, 0, NULL},
    [HOST_CPU] = {"host.cpu", AS_NAME, 0, cpus},
};

static int64_t place_of(const char *name, const char *const *names)
{
    for (int64_t i = 0; name && names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return UNKNOWN;
}

static int64_t unless_zero(int64_t value)
{
    return value ? value : UNKNOWN;
}

static int64_t hardware_fact(fact_id fact, const cp_hardware *hardware)
{
    switch (fact) {
    case SCALE_UP:
        return hardware->scale_up.kind;
    case SCALE_UP_REDUCES:
        return hardware->scale_up.reduces;
    case NETWORK:
        return hardware->network.kind;
    case NETWORK_ORDERED:
        return hardware->network.ordered;
    case NETWORK_GPUDIRECT:
        return hardware->network.gpudirect;
    case NETWORK_REDUCES:
        return hardware->network.reduces;
    default:
        return hardware->host.cpu;
    }
}

static int64_t value_of(fact_id fact, const cp_job *job, const cp_situation *s)
{
    switch (fact) {
    case DTYPE:
        return place_of(job->dtype, cp_dtype_names);
    case FRAMEWORK:
        return place_of(job->framework, cp_job_frameworks);
    case FRAMEWORK_VERSION:
        return unless_zero(job->framework_version);
    case SM:
        return unless_zero(job->sm ? job->sm : s->sm);
    case COLLECTIVE:
        return s->collective;
    case LIBRARY:
        return unless_zero(s->nccl_version);
    case NODES:
        return unless_zero(s->nodes);
    case RANKS:
        return unless_zero(s->ranks);
    case RANKS_PER_NODE:
        return unless_zero(s->nodes ? s->ranks / s->nodes : 0);
    case SIZE:
        return unless_zero((int64_t)s->bytes);
    case TOKENS:
        return unless_zero(s->tokens);
    case HIDDEN:
        return unless_zero(s->hidden);
    case EXPERTS:
        return unless_zero(s->experts);
    case TOPK:
        return unless_zero(s->topk);
    case EVEN_EXPERTS:
        return s->experts && s->ranks ? s->experts % s->ranks == 0 : UNKNOWN;
    case EXPERT_TP:
        return unless_zero(s->expert_tp);
    case DOMAINS:
        return unless_zero(s->domains);
    default:
        return s->hardware ? hardware_fact(fact, s->hardware) : UNKNOWN;
    }
}

static bool holds(const cp_condition *condition, const cp_job *job, const cp_situation *situation)
{
    fact_id fact = (fact_id)condition->fact;
    int64_t value = fact == TRAIT ? UNKNOWN : value_of(fact, job, situation);

    for (size_t i = 0; i < condition->span_count; i++) {
        cp_rule_span span = condition->spans[i];

        if (fact == TRAIT ? (job->traits & CP_BIT(span.low)) != 0
                          : span.low <= value && value <= span.high)
            return true;
    }
    return false;
}

static bool all_hold(const cp_conditions *conditions, const cp_job *job,
                     const cp_situation *situation)
{
    for (size_t i = 0; i < conditions->count; i++)
        if (!holds(&conditions->items[i], job, situation))
            return false;
    return true;
}

bool cp_conditions_apply(const cp_conditions *when, const cp_conditions *unless, const cp_job *job,
                         const cp_situation *situation)
{
    return all_hold(when, job, situation) && !(unless->count && all_hold(unless, job, situation));
}

uint64_t cp_conditions_steady(const cp_conditions *conditions, uint64_t bytes, uint64_t last)
{
    for (const cp_condition *c = conditions->items; c < conditions->items + conditions->count;
         c++) {
        for (size_t i = 0; c->fact == SIZE && i < c->span_count; i++) {
            uint64_t low = (uint64_t)c->spans[i].low, high = (uint64_t)c->spans[i].high;
            uint64_t edge = bytes < low ? low - 1 : high;

            if (bytes <= edge && edge < last)
                last = edge;
        }
    }
    return last;
}

/* Reads one value. It gives a span because the version 2.27 stands for all of 2.27.x. */
static cp_status parse_value(fact_id fact, const char *text, cp_rule_span *span, cp_error *err)
{
    cp_status status = CP_OK;
    cp_dtype dtype = CP_BF16;
    cp_collective collective = CP_ALLREDUCE;
    uint64_t bytes = 0;
    size_t index = 0;
    bool truth = false;
    int first = 0, last = 0;

    switch (facts[fact].type) {
    case AS_NAME:
        status = cp_parse_listed(text, facts[fact].key, facts[fact].names, &index, err);
        first = last = (int)index;
        break;
    case AS_DTYPE:
        status = cp_parse_dtype(text, CP_JOB_DTYPES, &dtype, err);
        first = last = (int)dtype;
        break;
    case AS_COLLECTIVE:
        status = cp_parse_collective(text, &collective, err);
        first = last = (int)collective;
        break;
    case AS_BOOL:
        status = cp_parse_bool(text, &truth, err);
        first = last = truth;
        break;
    case AS_COUNT:
        status = cp_parse_int(text, 1, INT_MAX, &first, err);
        last = first;
        break;
    case AS_CAPABILITY:
        if (cp_parse_int(text, 30, 999, &first, err) != CP_OK)
            return cp_fail(err, CP_ERR_INPUT,
                           "expected a compute capability such as 90 or 103, got '%s'", text);
        last = first;
        break;
    case AS_VERSION:
        status = cp_parse_version_span(text, &first, &last, err);
        break;
    case AS_SIZE:
        status = cp_parse_size(text, &bytes, err);
        *span = (cp_rule_span){(int64_t)bytes, (int64_t)bytes};
        return status;
    }
    *span = (cp_rule_span){first, last};
    return status;
}

static cp_status parse_bound(fact_id fact, const char *text, size_t length, cp_rule_span *span,
                             cp_error *err)
{
    char bound[64];

    for (; length && *text == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    if (length >= sizeof bound)
        return cp_fail(err, CP_ERR_INPUT, "expected a shorter value than '%s'", text);
    (void)snprintf(bound, sizeof bound, "%.*s", (int)length, text);
    return length ? parse_value(fact, bound, span, err) : CP_OK;
}

/* Reads "8", "2..8", "9..", "..4" or "..<4". */
static cp_status parse_span(fact_id fact, const char *text, cp_rule_span *span, cp_error *err)
{
    const char *dots = strstr(text, "..");
    bool below = dots && dots[2] == '<' && dots[3];
    const char *high = dots ? dots + 2 + below : "";
    cp_rule_span from = {0, 0}, to = {INT64_MAX, INT64_MAX};

    if (facts[fact].type < AS_COUNT)
        return parse_value(fact, text, span, err);
    if (strpbrk(text, ">=") || strchr(text, '<') != (below ? dots + 2 : NULL) ||
        (dots == text && !*high))
        return cp_fail(
            err, CP_ERR_INPUT,
            "expected a value or a range written LOW..HIGH, LOW.., ..HIGH or ..<HIGH, got '%s'",
            text);
    if (!dots)
        return parse_value(fact, text, span, err);
    if (parse_bound(fact, text, (size_t)(dots - text), &from, err) != CP_OK ||
        parse_bound(fact, high, strlen(high), &to, err) != CP_OK)
        return CP_ERR_INPUT;
    if (below)
        to.high = to.low - 1;
    if (from.low > to.high)
        return cp_fail(err, CP_ERR_INPUT, "expected a range that rises, got '%s'", text);
    *span = (cp_rule_span){from.low, to.high};
    return CP_OK;
}

cp_status cp_rule_items(const cp_yaml *node, const cp_yaml *items[CP_MAX_RULE_ITEMS], size_t *count,
                        cp_error *err)
{
    bool list = node && node->kind == CP_YAML_LIST;

    *count = 0;
    if (list && (node->count < 1 || node->count > CP_MAX_RULE_ITEMS))
        return cp_yaml_fail(node, err, "expected 1 to %d items, got %zu", CP_MAX_RULE_ITEMS,
                            node->count);
    for (const cp_yaml *item = list ? node->first : node; item; item = list ? item->next : NULL) {
        if (item->kind != CP_YAML_SCALAR)
            return cp_yaml_fail(item, err, "expected a value or a list of values");
        items[(*count)++] = item;
    }
    return CP_OK;
}

static cp_status read_condition(const cp_yaml *node, fact_id fact, cp_condition *condition,
                                cp_error *err)
{
    const cp_yaml *items[CP_MAX_RULE_ITEMS];
    size_t count = 0;

    if (cp_rule_items(node, items, &count, err) != CP_OK)
        return CP_ERR_INPUT;
    *condition = (cp_condition){.fact = fact, .span_count = count};
    for (size_t i = 0; i < count; i++)
        if (parse_span(fact, items[i]->text, &condition->spans[i], err) != CP_OK)
            return cp_yaml_fail_at(items[i], err);
    return CP_OK;
}

cp_status cp_conditions_read(const cp_yaml *map, cp_decision decision, cp_conditions *conditions,
                             cp_error *err)
{
    const char *keys[FACT_COUNT];

    for (fact_id fact = 0; fact < FACT_COUNT; fact++)
        keys[fact] = facts[fact].key;
    if (cp_yaml_keys(map, keys, FACT_COUNT, err) != CP_OK)
        return CP_ERR_INPUT;
    if (map && map->count == 0)
        return cp_yaml_fail(map, err, "expected a condition; leave the key out if there is none");
    for (fact_id fact = 0; fact < FACT_COUNT; fact++) {
        /* A condition without a value is refused, as dropping it would widen the rule. */
        const cp_yaml *node = cp_yaml_find(map, keys[fact]);

        if (!node)
            continue;
        if (facts[fact].unknown_in & CP_BIT(decision))
            return cp_yaml_fail(node, err, "is never known in this kind of choice; check 'for'");
        if (read_condition(node, fact, &conditions->items[conditions->count++], err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}
