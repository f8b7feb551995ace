#include "exec/diagnose/pairs.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int slow, fast;    /* how many partners it is slow with, and fast with */
    int slow_and_good; /* slow partners that are fast with another node */
} host;

typedef struct {
    size_t ends[2];
    bool slow;
} pair;

typedef struct {
    host *hosts;
    pair *pairs;
    size_t host_count, pair_count;
} graph;

static size_t add_host(graph *g, const char *name)
{
    for (size_t i = 0; i < g->host_count; i++)
        if (strcmp(g->hosts[i].name, name) == 0)
            return i;
    g->hosts[g->host_count].name = name;
    return g->host_count++;
}

static pair *find_pair(const graph *g, size_t a, size_t b)
{
    for (pair *p = g->pairs; p < g->pairs + g->pair_count; p++)
        if ((p->ends[0] == a && p->ends[1] == b) || (p->ends[0] == b && p->ends[1] == a))
            return p;
    return NULL;
}

static void build(graph *g, const cp_pair_run *runs, size_t count)
{
    for (const cp_pair_run *run = runs; run < runs + count; run++) {
        const size_t a = add_host(g, run->hosts[0]);
        const size_t b = add_host(g, run->hosts[1]);
        pair *known = find_pair(g, a, b);

        if (known)
            known->slow |= run->slow;
        else
            g->pairs[g->pair_count++] = (pair){{a, b}, run->slow};
    }
    for (const pair *p = g->pairs; p < g->pairs + g->pair_count; p++) {
        for (size_t end = 0; end < 2; end++) {
            g->hosts[p->ends[end]].slow += p->slow;
            g->hosts[p->ends[end]].fast += !p->slow;
        }
    }
    for (const pair *p = g->pairs; p < g->pairs + g->pair_count; p++)
        for (size_t end = 0; end < 2; end++)
            g->hosts[p->ends[end]].slow_and_good += p->slow && g->hosts[p->ends[1 - end]].fast > 0;
}

static bool is_bad(const host *h)
{
    return h->fast == 0 && h->slow >= 2 && h->slow_and_good >= 1;
}

/* Returns a node that is known to be good and has not run with this one, or NULL. */
static const char *good_partner(const graph *g, size_t doubtful)
{
    for (size_t i = 0; i < g->host_count; i++)
        if (i != doubtful && g->hosts[i].fast > 0 && !find_pair(g, doubtful, i))
            return g->hosts[i].name;
    return NULL;
}

static cp_pair_finding classify_pair(const graph *g, const pair *p)
{
    const host *a = &g->hosts[p->ends[0]];
    const host *b = &g->hosts[p->ends[1]];
    const size_t doubtful = p->ends[a->fast > 0];

    if (a->fast > 0 && b->fast > 0)
        return (cp_pair_finding){.verdict = CP_BAD_PATH, .hosts = {a->name, b->name}};
    return (cp_pair_finding){.verdict = CP_NODE_OR_PATH,
                             .hosts = {a->name, b->name},
                             .next = {g->hosts[doubtful].name, good_partner(g, doubtful)}};
}

/* Returns the host that is in every pair, or NULL. */
static const host *hub_of(const graph *g)
{
    for (size_t i = 0; i < g->host_count; i++)
        if ((size_t)g->hosts[i].slow == g->pair_count)
            return &g->hosts[i];
    return NULL;
}

/* If one node is in every pair, a pair without it tells whether it is the cause. */
static cp_pair_finding explain_all_slow(const graph *g)
{
    const host *hub = hub_of(g);
    cp_pair_finding finding = {.verdict = CP_ALL_PAIRS_SLOW, .hosts = {hub ? hub->name : NULL}};

    for (size_t i = 0, taken = 0; hub && i < g->host_count && taken < 2; i++)
        if (&g->hosts[i] != hub)
            finding.next[taken++] = g->hosts[i].name;
    return finding;
}

static size_t list_findings(const graph *g, cp_pair_finding *findings)
{
    size_t count = 0;
    bool any_fast = false;

    for (const host *h = g->hosts; h < g->hosts + g->host_count; h++) {
        any_fast |= h->fast > 0;
        if (is_bad(h))
            findings[count++] = (cp_pair_finding){
                .verdict = CP_BAD_NODE, .hosts = {h->name}, .slow_partners = h->slow};
    }
    if (!any_fast) {
        findings[0] = explain_all_slow(g);
        return 1;
    }
    for (const pair *p = g->pairs; p < g->pairs + g->pair_count; p++)
        if (p->slow && !is_bad(&g->hosts[p->ends[0]]) && !is_bad(&g->hosts[p->ends[1]]))
            findings[count++] = classify_pair(g, p);
    return count;
}

cp_status cp_compare_pairs(const cp_pair_run *runs, size_t count, cp_pair_finding *findings,
                           size_t *found, cp_error *err)
{
    graph g = {.hosts = calloc(2 * count + 1, sizeof *g.hosts),
               .pairs = calloc(count + 1, sizeof *g.pairs)};
    const bool allocated = g.hosts && g.pairs;

    if (allocated) {
        build(&g, runs, count);
        *found = g.pair_count < 2 ? 0 : list_findings(&g, findings);
    }
    free(g.hosts);
    free(g.pairs);
    return allocated ? CP_OK : cp_out_of_memory(err);
}
