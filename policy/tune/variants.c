#include "policy/tune/variants.h"

#include <stdio.h>
#include <string.h>

/* A channel holds an SM, which the job's own kernels then lack. */
#define MOST_CHANNELS 32
/* A channel has a buffer for each peer that it receives from: one in a ring, and three in a tree.
 */
#define BUFFERS_PER_CHANNEL 4
#define NVLS_BUFFERS_PER_CHANNEL 2 /* to reduce and to broadcast */

#define AT(member) offsetof(cp_nccl_setup, member)

/* Each knob is tried at a multiple of what the job has now, up to a limit. Fewer channels need no
 * variable, as the table can ask for them.
 */
static const struct {
    const char *name;
    size_t offset;
    double factor;
    int least, most;
} knobs[] = {
    {"NCCL_MIN_NCHANNELS", AT(channels), 2, 2, MOST_CHANNELS},

    {"NCCL_NCHANNELS_PER_NET_PEER", AT(p2p_peer_channels), 2, 2, 8},
    {"NCCL_NCHANNELS_PER_NET_PEER", AT(p2p_peer_channels), 4, 2, 8},
    {"NCCL_BUFFSIZE", AT(buffer_size), 2, 1 << 20, 1 << 24},
    {"NCCL_BUFFSIZE", AT(buffer_size), 0.5, 1 << 20, 1 << 24},
    {"NCCL_P2P_NET_CHUNKSIZE", AT(p2p_chunk), 2, 1 << 16, 1 << 21},
    {"NCCL_P2P_NET_CHUNKSIZE", AT(p2p_chunk), 0.5, 1 << 16, 1 << 21},
    {"NCCL_P2P_NVL_CHUNKSIZE", AT(p2p_chunk), 2, 1 << 16, 1 << 21},
    {"NCCL_NVLS_CHUNKSIZE", AT(nvls_chunk), 2, 1 << 16, 1 << 20},
    {"NCCL_NVLSTREE_MAX_CHUNKSIZE", AT(nvls_tree_chunk), 0.5, 1 << 16, 1 << 20},
    {"NCCL_NVLS_NCHANNELS", AT(nvls_channels), 2, 2, MOST_CHANNELS},
};

static void add(const cp_tune_setup *setup, const char *change, int bucket, bool in_code,
                cp_variants *variants)
{
    cp_variant variant = {.bucket = bucket, .in_code = in_code};
    cp_error too_long;

    if (variants->count == CP_MAX_VARIANTS ||
        cp_run_settings_merge(setup->variant.settings.text, change, &variant.settings, &too_long) ||
        (bucket == 1 && !strcmp(variant.settings.text, setup->variant.settings.text)))
        return;
    for (const cp_variant *old = variants->items; old < variants->items + variants->count; old++)
        if (old->bucket == bucket && !strcmp(old->settings.text, variant.settings.text))
            return;
    variants->items[variants->count++] = variant;
}

static bool uses_nvls(const cp_tune_setup *setup)
{
    for (size_t i = 0; i < setup->study->job->count; i++) {
        const cp_nccl_algorithm used =
            cp_contender_time((cp_contender){setup, cp_tuned_pick}, i).pick.algorithm->nccl;

        if (used == CP_NCCL_NVLS || used == CP_NCCL_NVLS_TREE)
            return true;
    }
    return false;
}

void cp_add_neighbours(const cp_tune_setup *setup, cp_variants *variants)
{
    const cp_tune_job *job = setup->study->job;
    /* NCCL lets a minimum overrule the limit by which a job keeps SMs for itself. */
    const bool limited = setup->tuning.settings.max_channels || setup->tuning.settings.max_ctas;

    for (size_t i = 0; i < CP_COUNT(knobs); i++) {
        if (limited && knobs[i].offset == AT(channels))
            continue;
        for (size_t kind = 0; kind < job->kinds; kind++) {
            int now = 0;

            memcpy(&now, (const char *)&setup->estimators[kind].comm.nccl + knobs[i].offset,
                   sizeof now);

            const int value = (int)cp_min(now * knobs[i].factor, knobs[i].most);

            if (value >= knobs[i].least && (knobs[i].factor > 1 ? value > now : value < now))
                add(setup, cp_phrase_of("%s=%d", knobs[i].name, value).text, 1, false, variants);
        }
    }
    /* A minimum of CTAs differs from one of channels only in that it reaches NVLS. */
    if (uses_nvls(setup)) {
        if (!limited)
            add(setup, cp_phrase_of("NCCL_MIN_CTAS=%d", MOST_CHANNELS).text, 1, false, variants);
        add(setup, "NCCL_NVLS_ENABLE=0", 1, false, variants);
    }
    if (setup->tuning.settings.registration == CP_REGISTER_NONE)
        add(setup, "register=local", 1, true, variants);
    for (size_t i = 0; i < job->count; i++)
        for (int bucket = 2; job->calls[i].bucketed && bucket <= 4; bucket *= 2)
            add(setup, NULL, bucket, true, variants);
}

bool cp_setting_is_variable(const char *setting)
{
    const size_t length = strspn(setting, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

    return length > 0 && setting[length] == '=' && *setting >= 'A';
}

void cp_add_variants_of(const cp_tune_setup *setup, const cp_points *rows, cp_variants *variants)
{
    for (size_t i = 0; i < rows->count; i++) {
        const char *text = rows->items[i].row->settings;
        const cp_run_settings_text own = cp_settings_beside_channels(rows->items[i].row);
        cp_run_settings_text change = {""};
        cp_run_settings_text setting;
        cp_error unused;

        if (i > 0 && !strcmp(text, rows->items[i - 1].row->settings))
            continue;
        /* Picks are the table's business, and the ways of calling NCCL are the job's. */
        for (text = own.text; cp_next_setting(&text, &setting);)
            if (cp_setting_is_variable(setting.text) && !cp_run_setting_is_harmless(setting.text))
                (void)cp_run_settings_merge(setting.text, change.text, &change, &unused);
        cp_run_settings_drop(&change, "NCCL_ALGO=*");
        cp_run_settings_drop(&change, "NCCL_PROTO=*");
        add(setup, change.text, 1, false, variants);
    }
}

/* A communicator keeps its buffers whichever collectives it runs, so each shape counts once. */
static double buffer_bytes(const cp_tune_setup *setup)
{
    double bytes = 0;

    for (size_t kind = 0; kind < setup->study->job->kinds; kind++) {
        const cp_estimator *e = &setup->estimators[kind];
        const cp_nccl_setup *nccl = &e->comm.nccl;
        const bool sends = e->key.collective >= CP_TUNED_COLLECTIVES;
        const int peers = e->key.collective == CP_ALLTOALL ? e->key.shape.ranks - 1 : 2;
        bool counted = false;

        for (const cp_estimator *other = setup->estimators; other < e; other++)
            counted |= !cp_kind_order(0, other->key.shape, 0, e->key.shape) &&
                       sends == (other->key.collective >= CP_TUNED_COLLECTIVES);
        if (counted)
            continue;
        if (sends)
            bytes += (double)CP_BUFFER_SLOTS * nccl->p2p_chunk *
                     cp_min((double)peers * nccl->p2p_peer_channels, 2.0 * nccl->p2p_channels);
        else
            bytes += (double)BUFFERS_PER_CHANNEL * nccl->channels * nccl->buffer_size +
                     (double)NVLS_BUFFERS_PER_CHANNEL * CP_BUFFER_SLOTS * nccl->nvls_channels *
                         nccl->nvls_chunk * e->comm.nccl.nvls.channels;
    }
    return bytes;
}

static int most_channels(const cp_tune_setup *setup)
{
    double most = 0;

    for (size_t i = 0; i < setup->study->job->count; i++) {
        const cp_tune_call call = cp_setup_call(setup, i);
        const cp_estimator *e = &setup->estimators[call.kind];
        const cp_candidate pick = cp_tuned_pick(e, call.bytes);

        most = cp_max(most, pick.channels ? pick.channels : pick.algorithm->channels(&e->comm));
    }
    return (int)most;
}

cp_setup_cost cp_cost_between(const cp_tune_setup *before, const cp_tune_setup *after)
{
    double larger_bucket = 0;

    for (size_t i = 0; i < before->study->job->count; i++)
        larger_bucket = cp_max(larger_bucket, (double)cp_setup_call(after, i).bytes -
                                                  (double)cp_setup_call(before, i).bytes);
    return (cp_setup_cost){most_channels(after) - most_channels(before),
                           buffer_bytes(after) - buffer_bytes(before) + larger_bucket};
}
