/* Working out what a run was: its collective, ranks, nodes and groups.
 *
 * nccl-tests prints busbw = algbw x f, where f is 2(n-1)/n for all-reduce on n ranks, (n-1)/n where
 * the buffer is in n parts, and otherwise 1. In the second case its count column is of one part. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "hwdb/logs/log_file.h"

#define MOST_RANKS (1 << 22)
#define AS_PRINTED 1.02 /* times the rounding of the last digit */
#define REPRINTED 5.0   /* for figures that a script or a person has been over */
#define BIT(collective) (1U << (unsigned)(collective))
#define IN_PARTS (BIT(CP_ALLGATHER) | BIT(CP_REDUCESCATTER) | BIT(CP_ALLTOALL))
#define REDUCING (BIT(CP_ALLREDUCE) | BIT(CP_REDUCESCATTER) | BIT(CP_REDUCE))
#define ROOTED (BIT(CP_BROADCAST) | BIT(CP_REDUCE))
#define NEVER_IN_PLACE (BIT(CP_ALLTOALL) | BIT(CP_SENDRECV)) /* so that half is not checked */

/* What the rows show together. */
typedef struct {
    double least_factor, most_factor;
    int parts; /* 0: not known */
    bool one_side_checked, both_sides_checked;
    const cp_log_row *sample;
} evidence;

typedef struct {
    int least, most;
} rank_range;

typedef struct {
    const cp_log_file *file;
    const cp_log_options *options;
    const cp_log_option_names *names;
    const cp_raw_run *raw;
    evidence seen;
    cp_rank_list_shape listed;
    cp_measurement *out;
} inference;

/* Allows each figure looseness times its rounding. */
static cp_status gather(const cp_raw_run *raw, double looseness, evidence *seen, cp_error *err)
{
    *seen = (evidence){.most_factor = INFINITY};
    for (size_t i = 0; i < raw->row_count; i++) {
        const cp_log_row *row = &raw->rows[i];
        const uint64_t part = row->count * (uint64_t)row->element;

        if (row->bytes == 0 || row->timing_count == 0)
            continue;
        seen->sample = row;
        if (!raw->columns.whole_count && part && row->bytes % part == 0 &&
            row->bytes / part <= MOST_RANKS)
            seen->parts = (int)(row->bytes / part);
        if (row->timing_count == 2 && !isnan(row->timings[0].wrong))
            *(isnan(row->timings[1].wrong) ? &seen->one_side_checked : &seen->both_sides_checked) =
                true;
        for (const cp_log_timing *t = row->timings; t < row->timings + row->timing_count; t++) {
            const double slack = looseness * t->algbw.slack;
            const double bus_slack = looseness * t->busbw.slack;

            if (t->algbw.value <= slack)
                continue;
            seen->least_factor =
                fmax(seen->least_factor, (t->busbw.value - bus_slack) / (t->algbw.value + slack));
            seen->most_factor =
                fmin(seen->most_factor, (t->busbw.value + bus_slack) / (t->algbw.value - slack));
        }
        if (seen->least_factor > seen->most_factor)
            return cp_fail(err, CP_ERR_INPUT,
                           "busbw/algbw on line %zu differs from the rows before it, so they are "
                           "not one run; put each run in a file of its own",
                           row->line);
    }
    return CP_OK;
}

/* Returns the rank counts that give the factor for a collective. If none do, least exceeds most. */
static rank_range ranks_for(const evidence *seen, cp_collective collective)
{
    const double full = collective == CP_ALLREDUCE ? 2 : 1;

    if (collective != CP_ALLREDUCE && !(BIT(collective) & IN_PARTS))
        return (rank_range){2, seen->least_factor <= 1 && seen->most_factor >= 1 ? MOST_RANKS : 0};
    if (seen->least_factor >= full)
        return (rank_range){2, 0};

    const double least = full / (full - seen->least_factor);
    const double most = seen->most_factor < full ? full / (full - seen->most_factor) : MOST_RANKS;
    rank_range range = {(int)fmin(fmax(ceil(least), 2), MOST_RANKS), (int)fmin(most, MOST_RANKS)};

    if (seen->parts > 1)
        range = (rank_range){
            seen->parts, seen->parts >= range.least && seen->parts <= range.most ? seen->parts : 0};
    return range;
}

/* The collectives that could have printed the rows. */
static unsigned possible_collectives(const inference *q)
{
    const cp_log_row *row = q->seen.sample;
    unsigned possible = BIT(CP_COLLECTIVE_COUNT) - 1;

    for (cp_collective c = CP_ALLREDUCE; c < CP_COLLECTIVE_COUNT; c++) {
        const rank_range range = ranks_for(&q->seen, c);

        if (range.least > range.most)
            possible &= ~BIT(c);
    }
    if (q->raw->columns.no_operation)
        return possible & ~ROOTED;
    possible &= row->rooted ? ROOTED : ~ROOTED;
    /* Send/receive prints a reduction that it does not do. */
    possible &= (row->redop == CP_REDOP_REDUCES ? REDUCING : ~REDUCING) | BIT(CP_SENDRECV);
    if (q->seen.parts)
        possible &= q->seen.parts > 1 ? IN_PARTS : ~IN_PARTS;
    return possible;
}

/* Keeps the collectives that usually check their values as these rows do, unless none does. */
static unsigned likely_collectives(const inference *q, unsigned possible)
{
    unsigned likely = possible;

    if (q->seen.one_side_checked != q->seen.both_sides_checked)
        likely &= q->seen.one_side_checked ? NEVER_IN_PLACE : ~NEVER_IN_PLACE;
    return likely ? likely : possible;
}

static void list_collectives(unsigned set, char *list, size_t size)
{
    size_t used = 0;

    list[0] = '\0';
    for (cp_collective c = CP_ALLREDUCE; c < CP_COLLECTIVE_COUNT && used < size; c++)
        if (set & BIT(c))
            used += (size_t)snprintf(list + used, size - used, "%s%s", used ? " or " : "",
                                     cp_collective_name(c));
}

static cp_status find_collective(const inference *q, cp_error *err)
{
    const cp_raw_run *raw = q->raw;
    unsigned possible = possible_collectives(q);
    cp_collective named = CP_ALLREDUCE;
    const bool has_name = cp_parse_collective(raw->program, &named, err) == CP_OK;
    char list[128];

    if (has_name && raw->program_sure)
        possible = BIT(named);
    if (possible == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "the count, redop, root and busbw columns fit no collective that is "
                       "modelled");
    if (q->options->collective_given) {
        q->out->collective = q->options->collective;
        list_collectives(possible, list, sizeof list);
        return possible & BIT(q->out->collective)
                   ? CP_OK
                   : cp_fail(err, CP_ERR_INPUT, "%s is %s, but this run is of %s",
                             q->names->collective, cp_collective_name(q->out->collective), list);
    }
    possible = likely_collectives(q, possible);
    for (q->out->collective = CP_ALLREDUCE; q->out->collective < CP_COLLECTIVE_COUNT;
         q->out->collective++)
        if (possible == BIT(q->out->collective))
            return CP_OK;
    if (has_name && (possible & BIT(named))) {
        cp_log_file_warn(
            q->file, raw->line,
            "taking this for %s, which the command before it names; if it is not, pass %s",
            cp_collective_name(named), q->names->collective);
        q->out->collective = named;
        return CP_OK;
    }
    list_collectives(possible, list, sizeof list);
    return cp_fail(err, CP_ERR_INPUT, "this run could be of %s; say which with %s", list,
                   q->names->collective);
}

static bool within(rank_range range, int ranks)
{
    return ranks >= range.least && ranks <= range.most;
}

static cp_text describe(rank_range range)
{
    cp_text text;

    if (range.least > range.most)
        (void)snprintf(text.text, sizeof text.text, "no number of ranks");
    else if (range.least == range.most)
        (void)snprintf(text.text, sizeof text.text, "%d ranks", range.least);
    else if (range.most == MOST_RANKS)
        (void)snprintf(text.text, sizeof text.text, "%d ranks or more", range.least);
    else
        (void)snprintf(text.text, sizeof text.text, "%d to %d ranks", range.least, range.most);
    return text;
}

/* Returns how many ranks of one group a full node has, or 0 if that is unknown. */
static int full_node(const inference *q)
{
    const cp_platform *platform = q->options->platform;

    return platform ? platform->hardware.accelerator.count / q->out->groups : 0;
}

/* Where rounding leaves several counts, one of them may be the only one that fills its nodes. */
static cp_status ranks_from_rows(const inference *q, rank_range range, cp_error *err)
{
    const int step = q->options->nodes ? q->options->nodes : full_node(q);
    const int first = step ? (range.least + step - 1) / step * step : 0;
    const long long full = (long long)q->options->nodes * full_node(q);

    if (range.least == range.most) {
        q->out->ranks = range.least;
        return CP_OK;
    }
    if (step && first <= range.most && first + step > range.most)
        q->out->ranks = first;
    else if (full <= MOST_RANKS && within(range, (int)full))
        q->out->ranks = (int)full;
    else
        return cp_fail(err, CP_ERR_INPUT,
                       "there is no list of ranks, and busbw/algbw fits %s; pass %s",
                       describe(range).text, q->names->ranks);
    cp_log_file_warn(
        q->file, q->raw->line,
        "busbw/algbw fits %s; taking %d, which fills the nodes; if that is wrong, pass %s",
        describe(range).text, q->out->ranks, q->names->ranks);
    return CP_OK;
}

static cp_status find_ranks(inference *q, cp_error *err)
{
    const rank_range range = ranks_for(&q->seen, q->out->collective);
    const char *said = q->raw->facts.excerpts[CP_LOGGED_SHAPE].text;
    cp_rank_list_shape *listed = &q->listed;

    if (listed->shortened && (!within(range, listed->ranks) || q->options->groups > 1 ||
                              (q->options->ranks && q->options->ranks != listed->ranks) ||
                              cp_count_after(said, "nRanks") > listed->ranks))
        *listed = (cp_rank_list_shape){0};
    if (listed->shortened && !q->options->ranks && range.most >= 2 * listed->ranks)
        cp_log_file_warn(q->file, q->raw->line,
                         "the list of ranks has gaps; taking its rank %d for the last; if it was "
                         "not, pass %s",
                         listed->ranks - 1, q->names->ranks);
    if (listed->ranks && listed->ranks < range.least && range.least <= range.most) {
        cp_log_file_warn(
            q->file, q->raw->line,
            "the list has %d ranks, but busbw/algbw fits %s; taking the list as cut short",
            listed->ranks, describe(range).text);
        *listed = (cp_rank_list_shape){0};
    }
    if (listed->groups == 1 && q->options->groups > 1) /* old versions do not list groups */
        listed->ranks /= q->options->groups;
    if (!listed->ranks && cp_count_after(said, "nRanks") > 0)
        listed->ranks = cp_count_after(said, "nRanks");

    q->out->groups = q->options->groups ? q->options->groups : (int)fmax(listed->groups, 1);
    q->out->ranks = q->options->ranks ? q->options->ranks : listed->ranks;
    if (!q->out->ranks)
        return ranks_from_rows(q, range, err);
    if (within(range, q->out->ranks))
        return CP_OK;
    if (q->options->ranks)
        return cp_fail(err, CP_ERR_INPUT, "%s is %d, but busbw/algbw fits %s", q->names->ranks,
                       q->out->ranks, describe(range).text);
    return cp_fail(err, CP_ERR_INPUT,
                   "the log has %d ranks, but busbw/algbw fits %s; if they were split into groups, "
                   "pass %s, %s and %s",
                   q->out->ranks, describe(range).text, q->names->ranks, q->names->nodes,
                   q->names->groups);
}

static cp_status find_nodes(const inference *q, cp_error *err)
{
    const cp_platform *platform = q->options->platform;
    const int said = cp_count_after(q->raw->facts.excerpts[CP_LOGGED_SHAPE].text, "nNodes");
    const int ranks = q->out->ranks;
    const int full = full_node(q);
    int nodes = q->listed.nodes;

    /* NCCL counts a scale-up domain as one node. */
    if (!nodes && said > 0 && (!platform || platform->hardware.scale_up.nodes == 1))
        nodes = said;
    if (q->options->nodes && nodes && q->options->nodes != nodes)
        cp_log_file_warn(q->file, q->raw->line, "the log shows %d nodes; taking %s %d", nodes,
                         q->names->nodes, q->options->nodes);
    if (q->options->nodes)
        nodes = q->options->nodes;
    if (!nodes && full && (ranks <= full || ranks % full == 0)) {
        nodes = (ranks + full - 1) / full;
        cp_log_file_warn(
            q->file, q->raw->line,
            "no hosts are listed; taking %d ranks to be on %d node%s of %s; if they were "
            "not, pass %s",
            ranks, nodes, nodes == 1 ? "" : "s", platform->name, q->names->nodes);
    }
    if (!nodes && q->options->nodes_optional)
        return CP_OK;
    if (!nodes)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s on %d ranks, but the log does not say on how many nodes; pass %s%s%s",
                       cp_collective_name(q->out->collective), ranks, q->names->nodes,
                       platform ? "" : " or ", platform ? "" : q->names->platform);
    if (ranks % nodes != 0)
        return cp_fail(
            err, CP_ERR_INPUT,
            "%d ranks do not spread evenly over %d nodes, as the model needs; if that is "
            "not the number of nodes, pass %s",
            ranks, nodes, q->names->nodes);
    if (platform && ranks / nodes > full)
        return cp_fail(err, CP_ERR_INPUT,
                       "%d ranks on each of %d node%s are more than %s has accelerators; check %s, "
                       "or pass %s",
                       ranks / nodes * q->out->groups, nodes, nodes == 1 ? "" : "s", platform->name,
                       q->names->platform, q->names->nodes);
    q->out->nodes = nodes;
    return CP_OK;
}

/* Says why the run cannot be measurements, if that is so. */
static void find_problem(const inference *q, cp_log_run *run)
{
    const cp_raw_run *raw = q->raw;
    const int jobs = raw->rank_list.jobs > raw->jobs ? raw->rank_list.jobs : raw->jobs;
    const bool alone = q->listed.ranks == 1 && q->seen.least_factor <= 0;
    cp_collective collective = CP_ALLREDUCE;
    cp_error unused;

    if (alone || q->seen.most_factor < 0.4 ||
        (q->listed.ranks == 1 && raw->jobs > 0 && q->seen.most_factor < 1.01 &&
         q->seen.least_factor > 0.99)) {
        run->state = CP_RUN_ONE_RANK;
        if (jobs > 1)
            (void)snprintf(run->problem, sizeof run->problem,
                           "not one run but %d one-rank jobs, which sent nothing; build nccl-tests "
                           "with MPI=1, and launch it with the same MPI",
                           jobs);
        else
            (void)snprintf(run->problem, sizeof run->problem,
                           "a one-rank job, which sent nothing; give nccl-tests more GPUs with -g, "
                           "or build it with MPI=1");
    } else if ((raw->program_sure || raw->columns.no_operation) && *raw->program &&
               cp_parse_collective(raw->program, &collective, &unused) != CP_OK) {
        run->state = CP_RUN_NOT_MODELLED;
        (void)snprintf(run->problem, sizeof run->problem, "%s is not a collective that is modelled",
                       raw->program);
    } else if (q->seen.sample->rooted && q->seen.parts > 1) {
        run->state = CP_RUN_NOT_MODELLED;
        (void)snprintf(run->problem, sizeof run->problem,
                       "a run of scatter or gather, which are not modelled");
    }
}

cp_status cp_infer_shape(const cp_log_file *file, cp_raw_run *raw, cp_log_run *run,
                         cp_measurement *common, cp_error *err)
{
    inference q = {.file = file,
                   .options = file->options,
                   .names = &file->option_names,
                   .raw = raw,
                   .listed = cp_rank_list_shape_of(&raw->rank_list),
                   .out = common};

    if (raw->ranks)
        q.listed = (cp_rank_list_shape){.ranks = raw->ranks, .nodes = raw->nodes, .groups = 1};

    const bool counted = q.listed.ranks > 1 && !q.listed.shortened;
    cp_status status = gather(raw, counted ? REPRINTED : AS_PRINTED, &q.seen, err);
    if (status != CP_OK || (q.seen.sample && possible_collectives(&q) == 0))
        status = gather(raw, REPRINTED, &q.seen, err);
    if (status != CP_OK)
        return status;
    if (!q.seen.sample) {
        run->state = CP_RUN_NO_RESULTS;
        return CP_OK;
    }
    find_problem(&q, run);
    if (run->state != CP_RUN_TIMED)
        return CP_OK;
    status = find_collective(&q, err);
    if (status == CP_OK)
        status = find_ranks(&q, err);
    if (status == CP_OK)
        status = find_nodes(&q, err);
    return status;
}
