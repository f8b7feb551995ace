#include "model/step/parameters.h"

#include "base/units.h"

#define ROW(n, u, i, low, high, h)                                                                 \
    {                                                                                              \
        .name = (n), .unit = CP_UNIT_##u, .initial = (i), .min = (low), .max = (high), .help = (h) \
    }

/* No efficiency may pass 1. An exposed share may, since a call within a step also waits for the
 * slowest rank, which the benchmarks behind its price do not. */
const cp_parameter cp_step_parameters[CP_STEP_PARAMETER_COUNT] = {
    [CP_SP_MATMUL_SM80] = ROW("matmul.sm80", NONE, 0.88, 0.4, 1,
                              "a large matmul's share of the datasheet's rate, before Hopper"),
    [CP_SP_MATMUL_SM90] = ROW("matmul.sm90", NONE, 0.8, 0.4, 1, "the same on Hopper"),
    [CP_SP_MATMUL_SM100] = ROW("matmul.sm100", NONE, 0.68, 0.4, 1, "the same from Blackwell on"),
    [CP_SP_ATTENTION_SM80] = ROW("attention.sm80", NONE, 0.65, 0.2, 0.9,
                                 "the best attention's share of the bf16 rate, before Hopper"),
    [CP_SP_ATTENTION_SM90] = ROW("attention.sm90", NONE, 0.6, 0.2, 0.9, "the same on Hopper"),
    [CP_SP_ATTENTION_SM100] =
        ROW("attention.sm100", NONE, 0.6, 0.2, 0.9, "the same from Blackwell on"),
    [CP_SP_MATMUL_SM103] =
        ROW("matmul.sm103", NONE, 1.05, 1, 1.25,
            "what Blackwell Ultra's higher power limit multiplies its rate of matmuls by"),
    [CP_SP_ATTENTION_SM103] = ROW("attention.sm103", NONE, 1.25, 1, 2,
                                  "and what its doubled rate of exponentials does for attention"),
    [CP_SP_MATMUL] =
        ROW("matmul", NONE, 0.93, 0.3, 1, "the share of that matmul rate which the stack reaches"),
    [CP_SP_ATTENTION] = ROW("attention", NONE, 0.7, 0.05, 1,
                            "the share of that attention rate which the stack reaches"),
    [CP_SP_SOFTMAX] = ROW("softmax", NONE, 40, 1, 1000,
                          "a score's softmax, as further values in a head's key and value"),
    [CP_SP_STEP] =
        ROW("step_overhead", TIME, 20000, 100, 100000.0, "the host's time between steps"),
    [CP_SP_EXPERTS] =
        ROW("experts", NONE, 0.85, 0.2, 1, "the rate of experts' matmuls over that of dense ones"),
    [CP_SP_EXPERT_ROWS] =
        ROW("expert_rows", NONE, 200, 8, 4096,
            "the tokens of one expert with which its matmuls reach half that rate"),
    [CP_SP_UNSCALED] = ROW("unscaled", NONE, 0.1, 0.005, 0.8,
                           "the share of a narrow matmul that stays at the bf16 rate"),
    [CP_SP_PASSES] = ROW("passes", NONE, 7, 2, 60, "how often stored activations cross memory"),
    [CP_SP_EXPERT_PASSES] = ROW("expert_passes", NONE, 12, 2, 100, "the same for those of experts"),
    [CP_SP_LOGIT_TRAFFIC] =
        ROW("logit_traffic", SIZE, 24, 6, 200, "what the loss moves for each logit"),
    [CP_SP_WEIGHT_TRAFFIC] =
        ROW("weight_traffic", SIZE, 12, 2, 60, "what a micro-batch moves for each weight"),
    [CP_SP_OPTIMIZER_TRAFFIC] =
        ROW("optimizer_traffic", SIZE, 45, 26, 400, "what the optimizer moves for each weight"),
    [CP_SP_RECOMPUTE] =
        ROW("recompute", NONE, 0.3, 0.2, 0.45, "a second forward pass, as a share of both passes"),
    [CP_SP_LAUNCH] = ROW("launch", TIME, 3000, 100, 30000,
                         "the host's time for a dense layer, forward and backward"),
    [CP_SP_EXPERT_LAUNCH] =
        ROW("expert_launch", TIME, 3000, 100, 50000, "what experts add to that"),
    [CP_SP_TP] = ROW("exposed.tp", NONE, 0.8, 0.05, 1.5,
                     "the share of tensor-parallel calls that compute waits for"),
    [CP_SP_CP] = ROW("exposed.cp", NONE, 0.7, 0.05, 1.5, "the same for context-parallel calls"),
    [CP_SP_ALLTOALL] =
        ROW("exposed.alltoall", NONE, 0.95, 0.05, 1.5, "the same for dispatch and combine"),
    [CP_SP_EXCHANGE] = ROW("exposed.exchange", NONE, 0.6, 0.05, 1.5,
                           "the same where another micro-batch runs meanwhile"),
    [CP_SP_PP] = ROW("exposed.pp", NONE, 0.8, 0.05, 1.5, "the same for transfers between stages"),
    [CP_SP_DP] = ROW("exposed.dp", NONE, 1.1, 0.05, 1.5, "the same for the calls that end a step"),
    [CP_SP_SHARDS] = ROW("exposed.fsdp", NONE, 0.2, 0.02, 1.5,
                         "the same for FSDP's calls, beyond any that outlast compute"),
    [CP_SP_STORED] = ROW("stored", NONE, 1, 0.5, 2, "stored activations over the count of them"),
    [CP_SP_UNSPLIT] = ROW("unsplit", NONE, 0.3, 0.01, 8,
                          "further hidden vectors in a layer, which tp does not divide"),
    [CP_SP_TRANSIENT] = ROW("transient", NONE, 1, 0.1, 16,
                            "what the backward pass works in, as layers' activations"),
    [CP_SP_LOGIT_BYTES] = ROW("logit_bytes", SIZE, 6, 2, 24, "what the loss holds for each logit"),
    [CP_SP_WEIGHT_COPIES] =
        ROW("weight_copies", SIZE, 1, 0.01, 8, "further copies of a weight or its gradient"),
    [CP_SP_WORKSPACE] =
        ROW("workspace", SIZE, CP_GIB, 64 * CP_MIB, 16 * CP_GIB, "what libraries hold"),
};

const cp_step_freedom cp_step_freedoms[CP_STEP_PARAMETER_COUNT] = {
    [CP_SP_MATMUL_SM80] = {0.15, 0, 0},
    [CP_SP_MATMUL_SM90] = {0.15, 0.08, 0},
    [CP_SP_MATMUL_SM100] = {0.15, 0, 0},
    [CP_SP_ATTENTION_SM80] = {0.45, 0, 0},
    [CP_SP_ATTENTION_SM90] = {0.45, 0.3, 0},
    [CP_SP_ATTENTION_SM100] = {0.45, 0, 0},
    [CP_SP_MATMUL_SM103] = {0.08, 0, 0},
    [CP_SP_ATTENTION_SM103] = {0.15, 0, 0},
    [CP_SP_MATMUL] = {0.08, 0.1, 0},
    [CP_SP_ATTENTION] = {0.45, 0.4, 0},
    [CP_SP_SOFTMAX] = {1.5, 0, 0},
    [CP_SP_STEP] = {0.9, 1, 0},
    [CP_SP_EXPERTS] = {0.3, 0, 0.3},
    [CP_SP_EXPERT_ROWS] = {1.2, 0, 0},
    [CP_SP_UNSCALED] = {1.05, 0, 0},
    [CP_SP_PASSES] = {0.6, 0.3, 0},
    [CP_SP_EXPERT_PASSES] = {0.75, 0.4, 0.5},
    [CP_SP_LOGIT_TRAFFIC] = {0.75, 0.4, 0},
    [CP_SP_WEIGHT_TRAFFIC] = {0.6, 0.3, 0},
    [CP_SP_OPTIMIZER_TRAFFIC] = {0.6, 0.5, 0},
    [CP_SP_RECOMPUTE] = {0.22, 0, 0},
    [CP_SP_LAUNCH] = {0.75, 0.5, 0},
    [CP_SP_EXPERT_LAUNCH] = {0.9, 0, 1.2},
    [CP_SP_TP] = {0.6, 0.4, 0},
    [CP_SP_CP] = {0.75, 0, 0},
    [CP_SP_ALLTOALL] = {0.15, 0.3, 0},
    [CP_SP_EXCHANGE] = {0.15, 0.6, 0},
    [CP_SP_PP] = {0.75, 0.5, 0},
    [CP_SP_DP] = {0.45, 0.4, 0},
    [CP_SP_SHARDS] = {0.9, 0.5, 0},
    [CP_SP_STORED] = {0.15, 0.15, 0},
    [CP_SP_UNSPLIT] = {1.5, 1.5, 0},
    [CP_SP_TRANSIENT] = {1.05, 1, 0},
    [CP_SP_LOGIT_BYTES] = {0.6, 0.5, 0},
    [CP_SP_WEIGHT_COPIES] = {1.5, 1.5, 0},
    [CP_SP_WORKSPACE] = {1.05, 0.8, 0},
};
