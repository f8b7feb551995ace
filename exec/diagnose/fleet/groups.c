/* The different hosts and groups of hosts among the runs. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "exec/diagnose/fleet/analysis.h"

#define DIGITS "0123456789"

/* Puts node9 before node10. */
static int by_name(const void *left, const void *right)
{
    const char *a = ((const cp_fleet_host *)left)->name, *b = ((const cp_fleet_host *)right)->name;
    size_t same = 0;

    while (a[same] && a[same] == b[same])
        same++;

    const size_t digits_a = strspn(a + same, DIGITS), digits_b = strspn(b + same, DIGITS);
    const bool in_number =
        (digits_a && digits_b) || (same > 0 && isdigit((unsigned char)a[same - 1]));

    return in_number && digits_a != digits_b ? CP_ORDER(digits_a, digits_b) : strcmp(a, b);
}

static int by_index(const void *a, const void *b)
{
    return CP_ORDER(*(const size_t *)a, *(const size_t *)b);
}

static int by_members(const void *left, const void *right)
{
    const cp_fleet_group *a = left, *b = right;

    for (size_t i = 0; a->size == b->size && i < a->size; i++)
        if (a->members[i] != b->members[i])
            return CP_ORDER(a->members[i], b->members[i]);
    return CP_ORDER(a->size, b->size);
}

static void list_hosts(const cp_fleet_analysis *a, cp_fleet *fleet)
{
    size_t count = 0;

    for (const cp_fleet_run *run = a->runs; run < a->runs + a->run_count; run++)
        for (size_t i = 0; i < run->hosts->count; i++)
            fleet->hosts[count++] =
                (cp_fleet_host){.name = run->hosts->names[i].text, .peer_ratio = NAN};
    fleet->host_count = cp_sort_distinct(fleet->hosts, count, sizeof *fleet->hosts, by_name);
}

static cp_fleet_group group_of(const cp_fleet *fleet, const cp_host_list *hosts, size_t *members)
{
    for (size_t i = 0; i < hosts->count; i++) {
        const cp_fleet_host key = {.name = hosts->names[i].text};
        const cp_fleet_host *found =
            bsearch(&key, fleet->hosts, fleet->host_count, sizeof key, by_name);

        members[i] = (size_t)(found - fleet->hosts);
    }
    qsort(members, hosts->count, sizeof *members, by_index);
    return (cp_fleet_group){.members = members, .size = hosts->count, .peer_ratio = NAN};
}

static const cp_fleet_group *find_group(const cp_fleet *fleet, const size_t *members, size_t size)
{
    const cp_fleet_group key = {.members = members, .size = size};

    return bsearch(&key, fleet->groups, fleet->group_count, sizeof key, by_members);
}

cp_status cp_list_groups(cp_fleet_analysis *a, cp_error *err)
{
    cp_fleet *fleet = a->fleet;
    size_t places = 1;

    for (size_t i = 0; i < a->run_count; i++)
        places += a->runs[i].hosts->count;
    fleet->hosts = calloc(places, sizeof *fleet->hosts);
    fleet->members = calloc(places, sizeof *fleet->members);
    fleet->groups = calloc(a->run_count + 1, sizeof *fleet->groups);
    a->group_of = calloc(a->run_count + 1, sizeof *a->group_of);
    if (!fleet->hosts || !fleet->members || !fleet->groups || !a->group_of)
        return cp_out_of_memory(err);
    list_hosts(a, fleet);
    for (size_t i = 0, at = 0; i < a->run_count; at += a->runs[i++].hosts->count)
        fleet->groups[i] = group_of(fleet, a->runs[i].hosts, fleet->members + at);
    fleet->group_count =
        cp_sort_distinct(fleet->groups, a->run_count, sizeof *fleet->groups, by_members);
    for (size_t i = 0, at = 0; i < a->run_count; at += a->runs[i++].hosts->count)
        a->group_of[i] = (size_t)(find_group(fleet, fleet->members + at, a->runs[i].hosts->count) -
                                  fleet->groups);
    return CP_OK;
}

const cp_fleet_group *cp_fleet_pair(const cp_fleet *fleet, size_t one, size_t other)
{
    const size_t members[] = {one < other ? one : other, one < other ? other : one};

    return find_group(fleet, members, CP_COUNT(members));
}

const char *cp_group_noun(const cp_fleet *fleet)
{
    /* The groups are in order of size. */
    const bool pairs = fleet->group_count && fleet->groups->size == 2 &&
                       fleet->groups[fleet->group_count - 1].size == 2;

    return pairs ? "pair" : "group";
}

bool cp_group_has(const cp_fleet_group *group, size_t host)
{
    return bsearch(&host, group->members, group->size, sizeof host, by_index) != NULL;
}
