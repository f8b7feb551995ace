/* The faults that make a job slow, each with what it costs by the model. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exec/diagnose/job/prices.h"

/* The ratios of time from which a fault makes the job slow. People choose settings for reasons that
 * the model does not see, such as overlap or memory, so those must cost more, and more again if the
 * job's own calls are not known. */
#define FAULT_LIMIT 1.1
#define SETTING_LIMIT 1.25
#define BLIND_SETTING_LIMIT 1.45
#define WORTH_SAYING 1.05

#define MOST_SETTINGS 256 /* values that are priced */
#define MOST_LISTS 64     /* of NICs, on one host */

typedef struct {
    const cp_job_inquiry *q;
    const cp_job_roster *roster;
    cp_job_prices prices;
} search;

/* The first line that shows a fault, or NULL, and how many hosts have one. */
typedef struct {
    const cp_job_entry *entry;
    size_t hosts;
} sighting;

static sighting sighting_of(cp_job_span span)
{
    return (sighting){cp_job_any(span) ? cp_job_earliest(span) : NULL, cp_job_count_hosts(span)};
}

/* TCP gets every NIC, and the rate that a host can drive, so this is the least that it costs. */
static bool inject_sockets(int nics, cp_faulty_cluster *faulty)
{
    const double bandwidth = faulty->platform.hardware.network.bandwidth;
    const bool done = cp_fault_at(CP_FAULT_SOCKETS)->inject(0, faulty);

    faulty->platform.hardware.network.nics = nics;
    faulty->platform.hardware.network.bandwidth = bandwidth;
    return done;
}

static bool inject_no_gpudirect(int nics, cp_faulty_cluster *faulty)
{
    (void)nics;
    return cp_fault_at(CP_FAULT_NO_GPUDIRECT)->inject(0, faulty);
}

static bool inject_nics(int nics, cp_faulty_cluster *faulty)
{
    faulty->platform.hardware.network.nics = nics;
    return true;
}

static bool inject_no_nvls(int nics, cp_faulty_cluster *faulty)
{
    (void)nics;
    return cp_fault_at(CP_FAULT_NO_NVLS)->inject(0, faulty);
}

static bool inject_shared_memory(int nics, cp_faulty_cluster *faulty)
{
    cp_hardware *hardware = &faulty->platform.hardware;

    (void)nics;
    hardware->scale_up.reduces = false;
    hardware->scale_up.bandwidth = hardware->host.pcie_bandwidth;
    return hardware->host.pcie_bandwidth > 0;
}

static double limit_of(const search *s, double usual)
{
    return s->q->tolerance > 0 ? 1 + s->q->tolerance : usual;
}

/* Whether nothing shows that the job has a second node, as when its log is cut short. */
static bool may_be_on_one_node(const search *s)
{
    return !s->q->diagnosis->nodes && s->roster->hosts <= 1 &&
           !cp_job_any(cp_job_find(s->roster, CP_TOPIC_GPUDIRECT, NULL, NULL));
}

static void report(search *s, cp_fault_id id, sighting seen, cp_job_change change)
{
    change.fault = cp_fault_at(id);
    if (!seen.entry || !change.fault->applies(&s->prices.largest))
        return;

    const cp_job_cost cost = cp_job_price(&s->prices, &change);
    const bool moot =
        id != CP_FAULT_NO_NVLS && id != CP_FAULT_SLOW_SCALE_UP && may_be_on_one_node(s);
    const bool counts =
        !moot && !(cost.ratio <= limit_of(s, id == CP_FAULT_SOCKETS ? 0 : FAULT_LIMIT));
    cp_job_fault *fault = cp_job_add_fault(
        s->q->diagnosis, change.fault->key, counts ? CP_SLOW : CP_HEALTHY,
        cp_phrase_of("%s%s", id == CP_FAULT_SOCKETS ? "" : "that ", change.fault->title).text,
        change.advice);
    fault->cost = cost;
    cp_job_cite(s->roster, seen.entry, seen.hosts, fault);
    if (moot)
        cp_job_append(fault->evidence, " That matters only if the job has several nodes, which "
                                       "the log does not show.");
}

static sighting find_sockets(const cp_job_roster *roster)
{
    const cp_job_span named = cp_job_find(roster, CP_TOPIC_NETWORK, "", "Socket");
    cp_job_span rest = cp_job_find(roster, CP_TOPIC_PROVIDER, NULL, NULL), provider;

    while (!cp_job_any(named) && cp_job_next_value(&rest, &provider))
        if (cp_job_says_sockets(provider.first->said))
            return sighting_of(provider);
    return sighting_of(named);
}

/* Counts the hosts that have a line of the first kind and none of the second. */
static sighting find_without(cp_job_span lacking, cp_job_span having)
{
    sighting seen = {0};
    size_t last = 0;

    for (const cp_job_entry *at = lacking.first; at < lacking.end; at++) {
        const size_t host = at->by->host_number;

        while (cp_job_any(having) && having.first->by->host_number < host)
            having.first++;
        if (at->by->uses_sockets ||
            (cp_job_any(having) && (!host || having.first->by->host_number == host)))
            continue;
        seen.hosts += host != last;
        seen.entry = seen.entry ? seen.entry : at;
        last = host;
    }
    return seen;
}

/* Some connections or adapters of a sound host may lack GPUDirect, so all of them must. */
static sighting find_no_gpudirect(const cp_job_roster *roster)
{
    if (cp_job_any(cp_job_find(roster, CP_TOPIC_GPUDIRECT, NULL, NULL)))
        return find_without(cp_job_find(roster, CP_TOPIC_GPUDIRECT, "", "off"),
                            cp_job_find(roster, CP_TOPIC_GPUDIRECT, "", "on"));
    return find_without(cp_job_find(roster, CP_TOPIC_REMARK, CP_REMARK_HCA_INCAPABLE, NULL),
                        cp_job_find(roster, CP_TOPIC_REMARK, CP_REMARK_HCA_CAPABLE, NULL));
}

/* Counts the different lists of NICs on the first entry's host, as a launcher may give each process
 * its own. The entries have one value. */
static int count_lists(cp_job_span span)
{
    int lists = 0;

    for (const cp_job_entry *at = span.first;
         at < span.end && at->by->host_number == span.first->by->host_number && lists < MOST_LISTS;
         at++) {
        const size_t length = strcspn(at->said->text, ";");
        const cp_job_entry *same = span.first;

        while (strncmp(same->said->text, at->said->text, length) != 0)
            same++;
        lists += same == at;
    }
    return lists;
}

/* Lowers *nics to the fewest that a host lists. NCCL prefers a plugin's NICs to its own. */
static sighting find_fewest_nics(const cp_job_roster *roster, int *nics)
{
    cp_job_span rest = cp_job_find(roster, CP_TOPIC_NICS, "OFI", NULL), span;
    sighting seen = {0};

    if (!cp_job_any(rest))
        rest = cp_job_find(roster, CP_TOPIC_NICS, NULL, NULL);
    while (cp_job_next_value(&rest, &span)) {
        const int64_t count =
            (int64_t)cp_count_after(span.first->said->value, "") * count_lists(span);

        if (count < *nics && !span.first->by->uses_sockets) {
            *nics = (int)count;
            seen = sighting_of(span);
        }
    }
    return seen;
}

static void find_hardware_faults(search *s)
{
    const cp_job_roster *roster = s->roster;
    const cp_hardware *hardware = &s->q->context->platform->hardware;
    int nics = hardware->network.nics;
    const sighting few = find_fewest_nics(roster, &nics);

    report(s, CP_FAULT_SOCKETS, find_sockets(roster),
           (cp_job_change){.inject = inject_sockets,
                           .nics = hardware->network.nics,
                           .advice =
                               "Check that the job can see the network's devices and plugin, "
                               "and set NCCL_NET so that NCCL fails instead of falling back."});
    report(s, CP_FAULT_NO_GPUDIRECT, find_no_gpudirect(roster),
           (cp_job_change){.inject = inject_no_gpudirect,
                           .advice = "Check the peer-memory module or DMA-BUF support, and that "
                                     "NCCL_NET_GDR_LEVEL is unset."});
    report(s, CP_FAULT_NICS_MISSING, few,
           (cp_job_change){.inject = inject_nics,
                           .nics = nics,
                           .advice = cp_fault_at(CP_FAULT_NICS_MISSING)->test});
    report(s, CP_FAULT_NO_NVLS,
           sighting_of(cp_job_find(roster, CP_TOPIC_NVLS, "", "not available")),
           (cp_job_change){.inject = inject_no_nvls,
                           .advice = "Check the fabric manager and the driver's version."});
    if (hardware->scale_up.kind != CP_SCALE_UP_PCIE)
        report(s, CP_FAULT_SLOW_SCALE_UP,
               sighting_of(cp_job_find(roster, CP_TOPIC_REMARK, CP_REMARK_SHARED_MEMORY, NULL)),
               (cp_job_change){.inject = inject_shared_memory,
                               .advice = "Check the links (nvidia-smi nvlink -s), that the ranks "
                                         "see one another's GPUs, and that NCCL_P2P_DISABLE is "
                                         "unset."});
}

static cp_phrase text_of(const cp_job_statement *setting)
{
    return cp_phrase_of("%s=%s", setting->name, setting->value);
}

static cp_job_cost price_settings(search *s, const cp_run_settings *settings)
{
    return cp_job_price(&s->prices, &(cp_job_change){.settings = settings});
}

/* Some settings are faults that a benchmark's curve can show too, and have the same keys. */
static const char *key_of(const cp_run_settings *settings, bool forces)
{
    if (forces)
        return cp_fault_at(CP_FAULT_POOR_ALGORITHM)->key;
    if (settings->max_channels || settings->max_ctas)
        return cp_fault_at(CP_FAULT_FEW_CHANNELS)->key;
    return settings->nvls_off ? cp_fault_at(CP_FAULT_NO_NVLS)->key : "setting";
}

/* Returns the new fault, or NULL if the setting costs nothing or has no model. It makes the job
 * slow only if the settings also cost that much together, as one may undo another. */
static cp_job_fault *report_setting(search *s, const char *text, double together)
{
    const double limit =
        limit_of(s, s->q->diagnosis->logged_calls ? SETTING_LIMIT : BLIND_SETTING_LIMIT);
    cp_run_settings settings = {0};
    cp_error unused;

    if (cp_run_settings_parse(text, &settings, &unused) != CP_OK || *settings.unmodelled)
        return NULL;

    const cp_job_cost cost = price_settings(s, &settings);
    const bool forces =
        strncmp(text, "NCCL_ALGO=", 10) == 0 || strncmp(text, "NCCL_PROTO=", 11) == 0;
    if (isnan(cost.ratio) || (!forces && cost.with_us <= WORTH_SAYING * cost.without_us))
        return NULL;

    cp_job_fault *fault = cp_job_add_fault(
        s->q->diagnosis, key_of(&settings, forces),
        fmin(cost.ratio, together) > limit ? CP_SLOW : CP_HEALTHY,
        cp_phrase_of("the %ssetting %s", forces ? "forced " : "", text).text,
        forces ? "It holds at every size, whatever a tuner would choose."
               : "Unset it, unless it is there to leave SMs or memory to the job.");
    fault->cost = cost;
    return fault;
}

static void find_costly_settings(search *s)
{
    const cp_job_span all = cp_job_find(s->roster, CP_TOPIC_SETTING, NULL, NULL);
    const char *given = s->roster->log->settings;
    cp_run_settings settings = {0};
    cp_run_settings_text canonical, one;
    cp_job_span rest = all, span;
    cp_error unused;

    if (cp_run_settings_format(given, &canonical, &unused) != CP_OK)
        canonical.text[0] = '\0';
    (void)cp_run_settings_parse(canonical.text, &settings, &unused);
    while (cp_job_next_value(&rest, &span))
        (void)cp_run_settings_parse(text_of(span.first->said).text, &settings, &unused);

    const double together = price_settings(s, &settings).ratio;
    rest = all;
    for (int tried = 0; tried < MOST_SETTINGS && cp_job_next_value(&rest, &span); tried++) {
        cp_job_fault *fault = report_setting(s, text_of(span.first->said).text, together);

        if (fault)
            cp_job_cite(s->roster, cp_job_earliest(span), cp_job_count_hosts(span), fault);
    }
    for (const char *at = canonical.text; cp_next_setting(&at, &one);) {
        const cp_phrase key = cp_phrase_of("%.*s", (int)strcspn(one.text, "="), one.text);
        const bool logged = cp_job_any(cp_job_find(s->roster, CP_TOPIC_SETTING, key.text, NULL));
        cp_job_fault *fault = logged ? NULL : report_setting(s, one.text, together);

        if (fault)
            cp_job_append(fault->evidence, "It was given, and is not in the log.");
    }
}

/* Many sound jobs have no tuner, so this is only worth knowing. */
static void find_missing_tuner(search *s)
{
    const cp_job_span none = cp_job_find(s->roster, CP_TOPIC_REMARK, CP_REMARK_NO_TUNER, NULL);

    if (!cp_job_any(none) || cp_job_any(cp_job_find(s->roster, CP_TOPIC_TUNER, NULL, NULL)))
        return;

    const cp_job_cost cost = cp_job_price(&s->prices, &(cp_job_change){.stock_picks = true});
    if (!(cost.with_us > WORTH_SAYING * cost.without_us))
        return;

    cp_job_fault *fault =
        cp_job_add_fault(s->q->diagnosis, "no_tuner", CP_HEALTHY,
                         "that the vendor's tuner is not loaded", "Check NCCL_TUNER_PLUGIN.");
    fault->cost = cost;
    cp_job_cite(s->roster, cp_job_earliest(none), cp_job_count_hosts(none), fault);
}

cp_status cp_job_find_costly_faults(const cp_job_inquiry *q, cp_error *err)
{
    search *s = calloc(1, sizeof *s);

    if (!s)
        return cp_out_of_memory(err);
    s->q = q;
    s->roster = &q->roster;

    const cp_status status = cp_job_prices_make(q, &s->prices, err);
    if (status == CP_OK && s->prices.count > 0) {
        find_hardware_faults(s);
        find_costly_settings(s);
        find_missing_tuner(s);
    }
    free(s);
    return status;
}
