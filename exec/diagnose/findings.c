/* What NCCL's own lines, and the shape of a run, add to its curve. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/phrase.h"
#include "exec/diagnose/curve.h"
#include "model/nccl/version.h"

#define WORTH_SAYING 1.1 /* of one time over another */

static const cp_log_excerpt *line_of(const cp_diagnosed_curve *c, cp_log_fact fact)
{
    return c->facts->excerpts[fact].line ? &c->facts->excerpts[fact] : NULL;
}

static const cp_log_excerpt *set_to(const cp_diagnosed_curve *c, cp_log_fact variable,
                                    const char *value)
{
    const char *found = cp_log_facts_setting(c->facts, variable);

    return found && cp_name_equal(found, value) ? line_of(c, variable) : NULL;
}

static const cp_log_excerpt *either(const cp_log_excerpt *a, const cp_log_excerpt *b)
{
    return a ? a : b;
}

static cp_fault_evidence on_sockets(const cp_diagnosed_curve *c)
{
    const cp_log_excerpt *network = line_of(c, CP_LOGGED_NETWORK);
    /* A libfabric plugin is a network of its own to NCCL, even over TCP. */
    const bool rdma =
        line_of(c, CP_LOGGED_PROVIDER) || line_of(c, CP_LOGGED_GPUDIRECT) ||
        (network && !strstr(network->text, "fabric") && !strstr(network->text, "OFI"));
    const cp_log_excerpt *shown = line_of(c, CP_LOGGED_SOCKETS);

    if (!shown && !rdma && c->comm.platform->hardware.network.kind != CP_NETWORK_EFA)
        shown = set_to(c, CP_SET_IB_DISABLE, "1");
    return (cp_fault_evidence){shown, rdma && !shown};
}

static cp_fault_evidence on_gpudirect(const cp_diagnosed_curve *c)
{
    const cp_log_excerpt *shown =
        either(line_of(c, CP_LOGGED_GPUDIRECT_DISABLED), line_of(c, CP_LOGGED_STAGED));

    if (on_sockets(c).shown) /* TCP never has GPUDirect, so that is no second fault. */
        return (cp_fault_evidence){NULL, true};
    if (line_of(c, CP_LOGGED_GPUDIRECT))
        return (cp_fault_evidence){NULL, !line_of(c, CP_LOGGED_STAGED)};
    shown = either(shown, set_to(c, CP_SET_NET_GDR_LEVEL, "0"));
    return (cp_fault_evidence){either(shown, set_to(c, CP_SET_NET_GDR_LEVEL, "LOC")), false};
}

/* A plugin may list a NIC twice, and a host may have more than it uses, so a log that lists enough
 * NICs does not rule the fault out. */
static cp_fault_evidence on_nics(const cp_diagnosed_curve *c)
{
    const int found = c->facts->nics;
    const bool few = found > 0 && found < c->comm.platform->hardware.network.nics;

    return (cp_fault_evidence){few && !on_sockets(c).shown ? line_of(c, CP_LOGGED_NICS) : NULL,
                               false};
}

static cp_fault_evidence on_nvls(const cp_diagnosed_curve *c)
{
    const cp_log_excerpt *shown =
        either(set_to(c, CP_SET_NVLS_ENABLE, "0"), line_of(c, CP_LOGGED_NO_NVLS));
    const cp_log_excerpt *channels = line_of(c, CP_LOGGED_CHANNELS);

    if (!shown && channels && strstr(channels->text, " 0 nvls channels") &&
        c->comm.nccl.nvls_channels > 0)
        shown = channels;
    return (cp_fault_evidence){shown, false};
}

static cp_fault_evidence on_channels(const cp_diagnosed_curve *c)
{
    const int usual = c->query.channels > 0 ? c->query.channels : c->comm.nccl.channels;
    const int made = cp_count_after(c->facts->excerpts[CP_LOGGED_CHANNELS].text, "");

    for (cp_log_fact limit = CP_SET_MAX_NCHANNELS; limit <= CP_SET_MAX_CTAS; limit++) {
        const int most = cp_count_after(c->facts->excerpts[limit].text, "=");

        if (most > 0 && most < usual)
            return (cp_fault_evidence){line_of(c, limit), false};
    }
    /* Other faults lower the count too, so by itself a low one shows nothing. */
    return (cp_fault_evidence){NULL, made >= usual};
}

/* A list such as "^NVLS" is not part of what was expected. */
static cp_fault_evidence on_algorithm(const cp_diagnosed_curve *c)
{
    const cp_log_excerpt *shown = c->query.pick == CP_PICK_FORCED ? NULL : line_of(c, CP_SET_ALGO);

    if (!shown && !c->query.protocol_forced)
        shown = line_of(c, CP_SET_PROTO);
    return (cp_fault_evidence){shown, false};
}

static cp_fault_evidence on_scale_up(const cp_diagnosed_curve *c)
{
    const bool direct = c->comm.platform->hardware.scale_up.kind != CP_SCALE_UP_PCIE;

    return (cp_fault_evidence){either(set_to(c, CP_SET_P2P_DISABLE, "1"),
                                      direct ? line_of(c, CP_LOGGED_SHARED_MEMORY) : NULL),
                               false};
}

cp_fault_evidence cp_fault_evidence_of(const cp_diagnosed_curve *c, cp_fault_id fault)
{
    static cp_fault_evidence (*const checks[CP_FAULT_COUNT])(const cp_diagnosed_curve *) = {
        [CP_FAULT_SOCKETS] = on_sockets,         [CP_FAULT_NO_GPUDIRECT] = on_gpudirect,
        [CP_FAULT_NICS_MISSING] = on_nics,       [CP_FAULT_NO_NVLS] = on_nvls,
        [CP_FAULT_SLOW_SCALE_UP] = on_scale_up,  [CP_FAULT_FEW_CHANNELS] = on_channels,
        [CP_FAULT_POOR_ALGORITHM] = on_algorithm};

    if (!cp_fault_at(fault)->applies(&c->comm))
        return (cp_fault_evidence){NULL, true};
    return checks[fault] ? checks[fault](c) : (cp_fault_evidence){NULL, false};
}

void cp_add_finding(cp_diagnosis *diagnosis, const char *format, ...)
{
    va_list arguments;

    if (diagnosis->finding_count == CP_MAX_FINDINGS)
        return;
    va_start(arguments, format);
    (void)vsnprintf(diagnosis->findings[diagnosis->finding_count++], sizeof *diagnosis->findings,
                    format, arguments);
    va_end(arguments);
}

static void quote(cp_diagnosis *diagnosis, const char *subject, const cp_log_excerpt *line)
{
    if (line)
        cp_add_finding(diagnosis, "%s: '%s' (line %zu).", subject, line->text, line->line);
}

static void report_network(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis)
{
    if (c->comm.topology.domains == 1)
        return;
    quote(diagnosis, "Network", line_of(c, CP_LOGGED_NETWORK));
    quote(diagnosis, "Provider", line_of(c, CP_LOGGED_PROVIDER));
    quote(diagnosis, "The network plugin failed", line_of(c, CP_LOGGED_PLUGIN_FAILED));
    if (line_of(c, CP_LOGGED_GPUDIRECT))
        quote(diagnosis, "Some connections lack GPUDirect RDMA", line_of(c, CP_LOGGED_STAGED));
    if (on_gpudirect(c).shown && line_of(c, CP_LOGGED_VERSION) &&
        c->comm.nccl.version <= CP_NCCL(2, 22, 3))
        cp_add_finding(diagnosis, "NCCL up to 2.22.3 can miss a renamed peer-memory module, and "
                                  "then turns GPUDirect RDMA off.");
}

static bool same_choice(cp_logged_choice a, cp_logged_choice b)
{
    return a.algorithm == b.algorithm && a.protocol == b.protocol;
}

typedef struct {
    int logged, unlike_stock; /* sizes at which NCCL said what ran */
    int wanted, followed;     /* sizes at which the tuner also said what it chose */
} pick_counts;

static pick_counts count_picks(const cp_diagnosed_curve *c)
{
    pick_counts counts = {0};

    for (size_t i = 0; i < c->count; i++) {
        cp_query stock = cp_query_best(c->query.collective, c->points[i].bytes);
        const cp_logged_pick *pick = cp_log_facts_pick(c->facts, stock.collective,
                                                       c->comm.topology.shape.ranks, stock.bytes);
        cp_candidate modelled;
        cp_error unused;
        double us = 0;

        if (!pick || pick->ran.algorithm < 0)
            continue;
        stock.pick = CP_PICK_NCCL;
        counts.logged++;
        counts.wanted += pick->wanted.algorithm >= 0;
        counts.followed += same_choice(pick->ran, pick->wanted);
        counts.unlike_stock += cp_choose(&c->comm, &stock, &modelled, &us, &unused) == CP_OK &&
                               !same_choice(pick->ran, (cp_logged_choice){modelled.algorithm->nccl,
                                                                          (int)modelled.protocol});
    }
    return counts;
}

static void report_picks(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis)
{
    const pick_counts picks = count_picks(c);
    const bool tuner = line_of(c, CP_LOGGED_TUNER);

    if (picks.wanted)
        cp_add_finding(diagnosis, "The tuner's pick ran at %d of the %d sizes where it made one.",
                       picks.followed, picks.wanted);
    else if (picks.logged)
        cp_add_finding(diagnosis,
                       "What ran differs from stock NCCL's modelled pick at %d of %d sizes%s.",
                       picks.unlike_stock, picks.logged,
                       tuner && !picks.unlike_stock ? ", so the tuner changed nothing" : "");
    else if (tuner)
        cp_add_finding(diagnosis, "Whether the tuner's picks ran is not logged; add TUNING to "
                                  "NCCL_DEBUG_SUBSYS.");
}

static void report_tuner(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis)
{
    const cp_log_excerpt *tuner = line_of(c, CP_LOGGED_TUNER);

    quote(diagnosis, "Tuner", tuner);
    quote(diagnosis, "Its account", line_of(c, CP_LOGGED_OWN_TUNER));
    if (tuner)
        quote(diagnosis, "This overrides the tuner",
              either(line_of(c, CP_SET_ALGO), line_of(c, CP_SET_PROTO)));
    else if (line_of(c, CP_SET_TUNER_PLUGIN) && line_of(c, CP_LOGGED_NO_TUNER))
        quote(diagnosis, "A tuner was asked for, but none loaded", line_of(c, CP_SET_TUNER_PLUGIN));
    else
        quote(diagnosis, "No tuner plugin loaded", line_of(c, CP_LOGGED_NO_TUNER));
    report_picks(c, diagnosis);
}

/* Returns the model's time for the largest size with nothing forced, or NaN if it has none. */
static double unforced_us(const cp_diagnosed_curve *c)
{
    cp_query query = cp_query_best(c->query.collective, c->points[c->count - 1].bytes);
    cp_candidate candidate;
    cp_error unused;
    double us = 0;

    query.pick = CP_PICK_DEFAULT;
    return cp_choose(&c->comm, &query, &candidate, &us, &unused) == CP_OK ? us : NAN;
}

/* With two nodes, a tree sends about half of what a ring does over the network. */
static void report_shape(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis)
{
    const cp_topology *topology = &c->comm.topology;
    const bool forced = c->query.pick == CP_PICK_FORCED;
    const char *domains = topology->nodes_per_domain > 1 ? "racks" : "nodes";

    if (diagnosis->health == CP_HEALTHY && topology->domains == 2 && !forced &&
        topology->ranks_per_domain > 1 && c->query.collective == CP_ALLREDUCE &&
        c->comm.platform->hardware.runtime.kind == CP_RUNTIME_NCCL)
        cp_add_finding(diagnosis,
                       "All-reduce on two %s loads the network lightly, so it can hide a slow "
                       "one, and its busbw will be lower on more %s. To test the network, "
                       "also run it with NCCL_ALGO=Ring.",
                       domains, domains);
    if (diagnosis->health == CP_SLOW && topology->domains > 1 && topology->domains % 2)
        cp_add_finding(
            diagnosis,
            "An odd number of %s can make rings cross rails; compare with a run on one fewer.",
            domains);
}

void cp_add_findings(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis)
{
    const cp_diagnosed_point *largest = &c->points[c->count - 1];
    const double forcing = largest->expected_us / unforced_us(c);

    if (isnan(diagnosis->large_ratio))
        cp_add_finding(diagnosis, "No size is large enough to test bandwidth; run up to 1 GiB "
                                  "or more.");
    if (forcing > WORTH_SAYING)
        cp_add_finding(diagnosis,
                       "The run is judged by what was forced on it, which at %s should take "
                       "%.0f%% longer than the default.",
                       cp_format_size(largest->bytes).text, 100 * (forcing - 1));
    for (cp_fault_id id = CP_FAULT_SOCKETS; diagnosis->health != CP_SLOW && id < CP_FAULT_COUNT;
         id++)
        quote(diagnosis, cp_phrase_of("The log shows a fault (%s)", cp_fault_at(id)->title).text,
              id == CP_FAULT_POOR_ALGORITHM ? NULL : cp_fault_evidence_of(c, id).shown);
    report_network(c, diagnosis);
    report_tuner(c, diagnosis);
    quote(diagnosis, "A search of the topology failed", line_of(c, CP_LOGGED_NO_PATH));
    quote(diagnosis, "NCCL's first warning", line_of(c, CP_LOGGED_WARNING));
    report_shape(c, diagnosis);
}
