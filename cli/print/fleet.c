#include "cli/print/fleet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memstream.h"

#define MOST_NAMED 3
#define MOST_NEXT_RUNS 10

const char *cli_standing_name(cp_host_standing standing)
{
    static const char *const names[] = {[CP_HOST_SOUND] = "sound",
                                        [CP_HOST_UNTESTED] = "untested",
                                        [CP_HOST_SUSPECT] = "suspect",
                                        [CP_HOST_FAULTY] = "faulty"};

    return names[standing];
}

/* Gives "Bad node: a. ", "Bad nodes: a, b. " or "12 bad nodes. ", and "" if there are none. */
static cp_phrase name_hosts(const cp_fleet *fleet, cp_host_standing standing, const char *label)
{
    cp_phrase names = {""};
    size_t count = 0;

    for (const cp_fleet_host *h = fleet->hosts; h < fleet->hosts + fleet->host_count; h++)
        if (h->standing == standing && count++ < MOST_NAMED)
            names = cp_phrase_of("%s%s%s", names.text, count > 1 ? ", " : "", h->name);
    if (count > MOST_NAMED || (count > 1 && strlen(names.text) > CP_NAME_SIZE))
        return cp_phrase_of("%zu %c%ss. ", count, tolower((unsigned char)*label), label + 1);
    return count ? cp_phrase_of("%s%s: %s. ", label, count > 1 ? "s" : "", names.text) : names;
}

cp_phrase cli_fleet_verdict(const cp_fleet *fleet)
{
    const cp_phrase hosts = cp_phrase_of("%s%s", name_hosts(fleet, CP_HOST_FAULTY, "Bad node").text,
                                         name_hosts(fleet, CP_HOST_SUSPECT, "Suspect node").text);
    cp_phrase paths = {""};

    if (fleet->bad_paths == 1)
        paths = cp_phrase_of("Bad path: %s to %s. ",
                             fleet->hosts[fleet->last_bad_path->members[0]].name,
                             fleet->hosts[fleet->last_bad_path->members[1]].name);
    else if (fleet->bad_paths > 1 && fleet->bad_paths >= fleet->host_count)
        paths = cp_phrase_of(
            "The network is uneven: %zu paths are bad, too many to be separate faults. ",
            fleet->bad_paths);
    else if (fleet->bad_paths > 1)
        paths = cp_phrase_of("%zu bad paths. ", fleet->bad_paths);
    if (fleet->host_count && !*hosts.text && !*paths.text)
        return (cp_phrase){"No node stands out. "};
    return cp_phrase_of("%s%s", hosts.text, paths.text);
}

cp_phrase cli_shared_cause(const cp_fleet *fleet)
{
    const char *noun = cp_group_noun(fleet);

    if (fleet->shared == CP_SYMPTOM_NONE)
        return (cp_phrase){""};

    const cp_phrase what = fleet->shared == CP_SYMPTOM_SLOW
                               ? cp_phrase_of("Every %s is slow against the model", noun)
                               : cp_phrase_of("Most %ss %s", noun,
                                              fleet->shared == CP_SYMPTOM_WRONG_VALUES
                                                  ? "gave wrong values"
                                                  : cp_symptom_name(fleet->shared));
    return fleet->hub ? cp_phrase_of(" %s, and %s is in all of them.", what.text, fleet->hub)
                      : cp_phrase_of(" %s, so look for a cause that the nodes share.", what.text);
}

static cp_status print_next_run(cp_output *out, const cp_fleet *fleet, const cp_next_run *run,
                                cp_error *err)
{
    const bool any = run->collective == CP_COLLECTIVE_COUNT;
    cp_memstream hosts = {0};
    cp_status status = cp_memstream_open(&hosts, err);

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i < run->size; i++)
        (void)fprintf(hosts.out, "%s%s", i ? "," : "", fleet->hosts[run->members[i]].name);
    status = cp_memstream_close(&hosts, CP_OK, err);
    if (status == CP_OK)
        cp_output_row(
            out, (const cp_cell[]){cp_cell_integer(run->round),
                                   cp_cell_text(any ? NULL : cp_collective_name(run->collective)),
                                   cp_cell_text(run->purpose.text), cp_cell_text(hosts.text)});
    free(hosts.text);
    return status;
}

cp_status cli_print_next_runs(cp_output *out, const cp_fleet *fleet, bool all, cp_error *err)
{
    static const cp_column columns[] = {
        {"round", "round"}, {"collective", "run"}, {"purpose", "why"}, {"hosts", "on"}};
    const bool json = cp_output_format(out) == CP_FORMAT_JSON;
    const size_t shown =
        json || all || fleet->next_count < MOST_NEXT_RUNS ? fleet->next_count : MOST_NEXT_RUNS;
    cp_status status = CP_OK;

    if (cp_output_format(out) == CP_FORMAT_CSV || (!json && shown == 0))
        return CP_OK;
    cp_output_list(out, "next_runs", columns, CP_COUNT(columns));
    cp_output_heading(out, "Run these next%s, and diagnose the old and new logs together:",
                      shown < fleet->next_count
                          ? cp_phrase_of(" (%zu of %zu)", shown, fleet->next_count).text
                          : "");
    for (size_t i = 0; i < shown && status == CP_OK; i++)
        status = print_next_run(out, fleet, &fleet->next[i], err);
    return status;
}

static void list_pairs(cp_output *out, const cp_fleet *fleet)
{
    static const cp_column columns[] = {{"verdict", NULL},
                                        {"host", NULL},
                                        {"other_host", NULL},
                                        {"next_host", NULL},
                                        {"next_other_host", NULL}};
    static const char *const verdicts[] = {[CP_BAD_NODE] = "bad_node",
                                           [CP_BAD_PATH] = "bad_path",
                                           [CP_NODE_OR_PATH] = "node_or_path",
                                           [CP_ALL_PAIRS_SLOW] = "all_slow"};

    cp_output_list(out, "pairs", columns, CP_COUNT(columns));
    for (size_t i = 0; i < fleet->pair_count; i++) {
        const cp_pair_finding *f = &fleet->pairs[i];

        cp_output_row(out, (const cp_cell[]){cp_cell_text(verdicts[f->verdict]),
                                             cp_cell_text(f->hosts[0]), cp_cell_text(f->hosts[1]),
                                             cp_cell_text(f->next[0]), cp_cell_text(f->next[1])});
    }
}

void cli_list_fleet(cp_output *out, const cp_fleet *fleet)
{
    static const cp_column columns[] = {{"host", NULL}, {"standing", NULL}, {"peer_ratio", NULL}};

    list_pairs(out, fleet);
    cp_output_list(out, "hosts", columns, CP_COUNT(columns));
    for (size_t i = 0; i < fleet->host_count; i++) {
        const cp_fleet_host *host = &fleet->hosts[i];

        cp_output_row(out, (const cp_cell[]){cp_cell_text(host->name),
                                             cp_cell_text(cli_standing_name(host->standing)),
                                             cp_cell_number(host->peer_ratio)});
    }
}
