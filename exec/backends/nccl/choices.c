#include "exec/backends/nccl/choices.h"

#include <stdio.h>
#include <string.h>

#include "exec/backends/gpu/runtime.h"

#define MOST_CHANNELS 64
#define P2P_LL_BYTES 16384 /* the default of NCCL_P2P_LL_THRESHOLD */

#define SUMS (1U << CP_ALLREDUCE)
#define BLOCKS (1U << CP_ALLGATHER | 1U << CP_REDUCESCATTER)
#define ROOTED (1U << CP_BROADCAST | 1U << CP_REDUCE)

/* This lists every kernel that NCCL has, in its order. NCCL decides which of them a machine
 * allows. */
static const struct {
    const char *name;
    unsigned collectives;
    cp_protocol first_protocol; /* it has this protocol and the later ones */
} algorithms[] = {
    {"tree", SUMS, CP_LL},
    {"ring", SUMS | BLOCKS | ROOTED, CP_LL},
    {"collnet_direct", SUMS | BLOCKS, CP_SIMPLE},
    {"collnet_chain", SUMS, CP_SIMPLE},
    {"nvls", SUMS | BLOCKS, CP_SIMPLE},
    {"nvls_tree", SUMS, CP_SIMPLE},
    {"pat", BLOCKS, CP_SIMPLE},
};

static const char *algorithm_name(int algorithm)
{
    return algorithm == CP_ANY ? "default" : algorithms[algorithm].name;
}

static const char *protocol_name(int protocol)
{
    return protocol == CP_ANY ? "default" : cp_protocol_name((cp_protocol)protocol);
}

static cp_choice choice_of(cp_nccl_pick pick)
{
    cp_choice choice = {.channels = pick.channels};

    (void)snprintf(choice.algorithm, sizeof choice.algorithm, "%s", algorithm_name(pick.algorithm));
    (void)snprintf(choice.protocol, sizeof choice.protocol, "%s", protocol_name(pick.protocol));
    return choice;
}

size_t cp_libnccl_choices(const cp_run_job *job, cp_collective collective,
                          cp_choice choices[CP_MAX_CHOICES])
{
    size_t count = 0;

    choices[count++] = choice_of(CP_NO_PICK);
    if (cp_is_point_to_point(collective)) {
        choices[count++] = (cp_choice){.algorithm = "p2p", .protocol = "ll"};
        choices[count++] = (cp_choice){.algorithm = "p2p", .protocol = "simple"};
    } else if (job->table) {
        choices[count] = choice_of(CP_NO_PICK);
        choices[count++].table = true;
    }
    if ((SUMS | BLOCKS) >> collective & 1) {
        choices[count] = choice_of(CP_NO_PICK);
        choices[count++].symmetric = true;
    }
    for (int a = 0; a < (int)CP_COUNT(algorithms); a++) {
        if (!(algorithms[a].collectives >> collective & 1))
            continue;
        int most = cp_sums_in_network(a, 1) ? 0 : MOST_CHANNELS;

        for (int p = (int)algorithms[a].first_protocol; p < CP_PROTOCOL_COUNT; p++) {
            for (int channels = 0; channels <= most; channels += channels ? channels : 1)
                choices[count++] = choice_of((cp_nccl_pick){a, p, channels});
        }
    }
    return count;
}

static bool find(const char *name, const char *(*name_of)(int), int count, int *number)
{
    for (*number = CP_ANY; *number < count; ++*number) {
        if (cp_name_equal(name, name_of(*number)))
            return true;
    }
    return false;
}

/* Nothing steers sends and receives, so a choice must be what NCCL does anyway. */
static void check_point_to_point(const cp_case *call, int ranks, cp_outcome *outcome)
{
    const cp_choice *asked = &call->choice;
    uint64_t part = call->bytes / (call->collective == CP_ALLTOALL ? (uint64_t)ranks : 1);
    const char *protocol = cp_protocol_name(part <= P2P_LL_BYTES ? CP_LL : CP_SIMPLE);

    if ((strcmp(asked->algorithm, "default") != 0 && strcmp(asked->algorithm, "p2p") != 0) ||
        (strcmp(asked->protocol, "default") != 0 && strcmp(asked->protocol, protocol) != 0) ||
        asked->channels || asked->symmetric || asked->table)
        cp_gpu_refuse(outcome, "NCCL runs this as p2p/%s, and no tuner can steer it", protocol);
}

bool cp_libnccl_pick_of(const cp_case *call, int ranks, const cp_option_names *names,
                        cp_nccl_pick *pick, cp_outcome *outcome)
{
    const cp_choice *asked = &call->choice;

    *pick = (cp_nccl_pick){CP_ANY, CP_ANY, asked->channels};
    if (cp_is_point_to_point(call->collective))
        check_point_to_point(call, ranks, outcome);
    else if (!find(asked->algorithm, algorithm_name, (int)CP_COUNT(algorithms), &pick->algorithm) ||
             !find(asked->protocol, protocol_name, CP_PROTOCOL_COUNT, &pick->protocol))
        cp_gpu_refuse(outcome, "NCCL has no %s/%s", asked->algorithm, asked->protocol);
    else if (asked->channels > MOST_CHANNELS)
        cp_gpu_refuse(outcome, "NCCL has at most %d channels", MOST_CHANNELS);
    else if (cp_is_forced(*pick) + asked->symmetric + asked->table > 1)
        cp_gpu_refuse(outcome,
                      "a forced choice, symmetric windows and a table exclude each other; "
                      "give %s",
                      cp_name_or(names->default_algorithm, "the default algorithm"));
    return !*outcome->refusal;
}

cp_choice cp_libnccl_plain_choice(cp_choice choice)
{
    if (strcmp(choice.algorithm, "nccl_symmetric") == 0) {
        cp_choice plain = choice_of((cp_nccl_pick){CP_ANY, CP_ANY, choice.channels});

        plain.symmetric = true;
        return plain;
    }
    return choice;
}

void cp_libnccl_confirm(const cp_case *call, cp_nccl_pick pick, bool steered, cp_nccl_trace trace,
                        cp_outcome *outcome)
{
    cp_nccl_pick ran = trace.ran;

    if (call->choice.symmetric) {
        if (trace.asked)
            cp_gpu_refuse(outcome, "NCCL has no symmetric kernel for this here");
    } else if (trace.disabled) {
        cp_gpu_refuse(outcome, "NCCL does not allow %s/%s here", algorithm_name(pick.algorithm),
                      protocol_name(pick.protocol));
    } else if (trace.uncapped) {
        cp_gpu_refuse(outcome,
                      "where the network sums, NCCL does not check a forced channel count");
    } else if (steered && !trace.asked) {
        cp_gpu_refuse(outcome, "NCCL bypassed its tuner; is an NCCL_SYM_ variable set?");
    } else if (!trace.seen || ran.algorithm >= (int)CP_COUNT(algorithms) ||
               ran.protocol >= CP_PROTOCOL_COUNT) {
        cp_gpu_refuse(outcome, "NCCL's profiler interface did not say what ran");
    } else if ((pick.algorithm != CP_ANY && pick.algorithm != ran.algorithm) ||
               (pick.protocol != CP_ANY && pick.protocol != ran.protocol)) {
        cp_gpu_refuse(outcome, "NCCL ran %s/%s instead", algorithm_name(ran.algorithm),
                      protocol_name(ran.protocol));
    } else {
        /* A table or the site's tuner may differ from the default in nothing but channels. */
        if (pick.channels == 0 && cp_is_forced(pick))
            ran.channels = 0;
        outcome->ran = choice_of(ran);
        outcome->ran.table = call->choice.table;
    }
}
