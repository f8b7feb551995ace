#include "cli/print/explain.h"

#include <math.h>

#include "cli/print/answer.h"
#include "model/candidate.h"
#include "model/nccl/estimate.h"

static void print_terms(cp_output *out, const cp_cost *cost)
{
    static const cp_column columns[] = {
        {"term", "Where the time goes"}, {"time_us", "Time"}, {"share_percent", "Share"}};

    cp_output_list(out, "terms", columns, CP_COUNT(columns));
    for (size_t i = 0; i < cost->term_count; i++) {
        const cp_term *term = &cost->terms[i];
        const cp_cell cells[] = {cp_cell_text(term->name), cp_cell_time(term->us),
                                 cp_cell_percent(term->us / cost->us)};

        cp_output_row(out, cells);
    }
}

static void print_limits(cp_output *out, const cp_cost *cost)
{
    const cp_field fields[] = {
        {{"bottleneck", "Bottleneck"}, cp_cell_text(cost->bottleneck)},
        {{"channels_used", "Channels used"}, cp_cell_integer(cost->channels_used)},
        {{"chunk_bytes", "Chunk"}, cp_cell_size((uint64_t)ceil(cost->chunk_bytes))},
    };

    cp_output_record(out, "limits", fields, CP_COUNT(fields));
}

/* Not finite where NCCL makes no estimate. */
static double nccl_estimate(const cp_comm *comm, const cp_query *query, cp_candidate candidate)
{
    if (candidate.algorithm->nccl == CP_NCCL_NONE)
        return NAN;

    double us = cp_nccl_estimate(&comm->topology, &comm->nccl, query->collective,
                                 candidate.algorithm->nccl, candidate.protocol, query->bytes);
    return us < 0 || us >= CP_NCCL_OPT_IN ? NAN : us;
}

static const char *verdict(const cp_comm *comm, const cp_rival *rival, const cp_prediction *chosen)
{
    if (rival->obstacle)
        return "not eligible";
    if (cp_same_candidate(rival->candidate, chosen->candidate))
        return "chosen";
    if (cp_is_tie(comm, rival->us, chosen->cost.us))
        return "tie";
    return rival->us < chosen->cost.us ? "faster" : "slower";
}

static cp_phrase reason(const cp_comm *comm, const cp_query *query, const cp_rival *rival)
{
    cp_cost cost;

    if (rival->obstacle)
        return cp_phrase_of("%s", rival->obstacle);
    cp_price(comm, query->collective, query->bytes, rival->candidate, &cost);
    return cost.bottleneck ? cp_phrase_of("limited by %s", cost.bottleneck) : (cp_phrase){""};
}

static void print_rivals(cp_output *out, const cp_comm *comm, const cp_query *query,
                         const cp_prediction *chosen)
{
    static const cp_column columns[] = {
        {NULL, "Candidate"},    {"algorithm", NULL},      {"protocol", NULL},
        {"channels", "Ch"},     {"predicted_us", "Time"}, {"slower_percent", "Slower by"},
        {"verdict", "Verdict"}, {"reason", "Why"},
    };
    cp_rival rivals[CP_MAX_RIVALS];
    cp_query like_chosen = *query;

    /* Only `best` searches the channel counts, so only then may its rivals. */
    if (query->pick != CP_PICK_BEST && query->channels == CP_CHANNELS_UNSET)
        like_chosen.channels = CP_CHANNELS_LIBRARY;

    size_t count = cp_rivals(comm, &like_chosen, rivals);
    cp_output_list(out, "candidates", columns, CP_COUNT(columns));
    for (size_t i = 0; i < count; i++) {
        const cp_rival *rival = &rivals[i];
        cp_text name = cp_pair_name(rival->candidate);
        cp_phrase why = reason(comm, query, rival);
        const cp_cell cells[] = {
            cp_cell_text(name.text),
            cp_cell_text(rival->candidate.algorithm->name),
            cp_cell_text(cp_protocol_name(rival->candidate.protocol)),
            rival->obstacle ? cp_cell_empty() : cp_cell_integer(rival->candidate.channels),
            cp_cell_time(rival->us),
            cp_cell_percent(rival->us / chosen->cost.us - 1),
            cp_cell_text(verdict(comm, rival, chosen)),
            cp_cell_text(why.text),
        };

        cp_output_row(out, cells);
    }
}

static void print_nccl(cp_output *out, const cp_comm *comm, const cp_query *query,
                       const cp_prediction *chosen)
{
    cp_query stock = cp_query_best(query->collective, query->bytes);
    cp_candidate pick;
    double us = 0;
    cp_error err;

    stock.pick = CP_PICK_NCCL;
    if (cp_choose(comm, &stock, &pick, &us, &err) != CP_OK) {
        cp_output_paragraph(out, "Stock NCCL has no pick: %s", err.message);
        return;
    }

    cp_phrase name = cp_candidate_name(pick);
    const cp_field fields[] = {
        {{NULL, "Stock NCCL picks"}, cp_cell_text(name.text)},
        {{"algorithm", NULL}, cp_cell_text(pick.algorithm->name)},
        {{"protocol", NULL}, cp_cell_text(cp_protocol_name(pick.protocol))},
        {{"channels", NULL}, cp_cell_integer(pick.channels)},
        {{"nccl_estimate_us", "Its own estimate"}, cp_cell_time(nccl_estimate(comm, query, pick))},
        {{"predicted_us", "Our time for it"}, cp_cell_time(us)},
        {{"gain_percent", "Gain over it"}, cp_cell_percent(us / chosen->cost.us - 1)},
        {{"tie", "A tie"}, cp_cell_bool(cp_is_tie(comm, us, chosen->cost.us))},
    };

    cp_output_record(out, "nccl", fields, CP_COUNT(fields));
}

void cli_explain(cp_output *out, const cp_comm *comm, const cp_query *query,
                 const cp_prediction *prediction)
{
    print_terms(out, &prediction->cost);
    print_limits(out, &prediction->cost);
    print_rivals(out, comm, query, prediction);
    if (cp_runs_nccl(comm))
        print_nccl(out, comm, query, prediction);
}
