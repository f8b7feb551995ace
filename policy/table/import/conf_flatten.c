/* Turns an ordered list of rules that may overlap into bands that do not. */
#include <stdlib.h>

#include "model/candidate.h"
#include "policy/table/import/conf.h"
#include "policy/table/words.h"

typedef struct {
    const cp_conf_rule **items;
    size_t count;
} rule_list;

/* Returns the ranks per node that a rule asks for at a node count: 0 for any, -1 for no match. */
static int per_node_of(const cp_conf_rule *rule, int nodes)
{
    if (rule->nodes && rule->nodes != nodes)
        return -1;
    return rule->ranks % nodes == 0 && rule->ranks / nodes <= CP_MAX_PER_NODE ? rule->ranks / nodes
                                                                              : -1;
}

/* Takes the first two different pairs that match at a size. They hold up to the size *last. */
static cp_region region_from(const rule_list *rules, const cp_band *band, uint64_t from,
                             uint64_t *last)
{
    cp_region region = {.from = from};
    size_t found = 0;

    *last = UINT64_MAX;
    for (size_t i = 0; i < rules->count && found < CP_REGION_PICKS; i++) {
        const cp_conf_rule *rule = rules->items[i];
        int per_node = per_node_of(rule, band->nodes.min);
        uint64_t edge = rule->first > from ? rule->first - 1 : rule->last;

        if ((per_node && per_node != band->per_node.min) || rule->last < from ||
            cp_pick_impossible(band, rule->pick))
            continue;
        if (edge < *last && edge < CP_MAX_SIZE)
            *last = edge;
        if (rule->first <= from && !cp_same_pair(rule->pick, region.picks[0]))
            region.picks[found++] = rule->pick;
    }
    region.baseline = found == 0;
    return region;
}

static cp_status add_cell(const rule_list *rules, cp_band band, cp_table *table, cp_error *err)
{
    cp_regions regions;
    cp_status status = CP_OK;
    uint64_t last = 0;

    regions.count = 0;
    for (uint64_t from = 0; status == CP_OK && last != UINT64_MAX; from = last + 1)
        status = cp_regions_add(&regions, region_from(rules, &band, from, &last), err);
    if (status != CP_OK || (regions.count == 1 && !regions.items[0].picks[0].algorithm))
        return status;
    return cp_table_extend(table, band, &regions, err);
}

/* A count that a rule names stands alone, as does 1, where some pairs are impossible. */
static int last_alike(const bool *named, int count, int max)
{
    if (count == 1 || named[count])
        return count;
    while (count < max && !named[count + 1])
        count++;
    return count;
}

static cp_status add_nodes(const cp_conf *conf, cp_band band, rule_list *rules, cp_table *table,
                           cp_error *err)
{
    bool named[CP_MAX_PER_NODE + 1] = {false};
    cp_status status = CP_OK;

    rules->count = 0;
    for (const cp_conf_rule *rule = conf->rules; rule < conf->rules + conf->count; rule++) {
        int per_node = per_node_of(rule, band.nodes.min);

        if (rule->collective == band.collective && per_node >= 0) {
            named[per_node] = true;
            rules->items[rules->count++] = rule;
        }
    }
    for (int r = 1; r <= CP_MAX_PER_NODE && status == CP_OK; r = band.per_node.max + 1) {
        band.per_node = (cp_span){r, last_alike(named, r, CP_MAX_PER_NODE)};
        status = add_cell(rules, band, table, err);
    }
    return status;
}

static void name_node_counts(const cp_conf *conf, bool *named)
{
    for (const cp_conf_rule *rule = conf->rules; rule < conf->rules + conf->count; rule++) {
        named[rule->nodes] = true;
        for (int r = 1; !rule->nodes && r <= CP_MAX_PER_NODE && r <= rule->ranks; r++)
            if (rule->ranks % r == 0 && rule->ranks / r <= CP_MAX_NODES)
                named[rule->ranks / r] = true;
    }
}

cp_status cp_conf_to_table(const cp_conf *conf, cp_table *table, cp_error *err)
{
    bool *named = calloc(CP_MAX_NODES + 1, sizeof *named);
    rule_list rules = {(const cp_conf_rule **)calloc(conf->count + 1, sizeof(cp_conf_rule *)), 0};
    cp_status status = named && rules.items ? CP_OK : cp_out_of_memory(err);

    if (status == CP_OK)
        name_node_counts(conf, named);
    for (cp_band band = {0}; band.collective < CP_TUNED_COLLECTIVES; band.collective++) {
        for (int n = 1; n <= CP_MAX_NODES && status == CP_OK; n = band.nodes.max + 1) {
            band.nodes = (cp_span){n, last_alike(named, n, CP_MAX_NODES)};
            status = add_nodes(conf, band, &rules, table, err);
        }
    }
    free(named);
    free((void *)rules.items);
    return status;
}
