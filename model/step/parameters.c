#include "model/step/parameters.h"

#include "base/units.h"

#define RATIO(name, initial, min, max, help)                                                       \
    {                                                                                              \
        name, CP_UNIT_NONE, initial, min, max, help, 0, 0, 0                                       \
    }
#define TIME(name, initial, min, max, help)                                                        \
    {                                                                                              \
        name, CP_UNIT_TIME, initial, min, max, help, 0, 0, 0                                       \
    }
#define SIZE(name, initial, min, max, help)                                                        \
    {                                                                                              \
        name, CP_UNIT_SIZE, initial, min, max, help, 0, 0, 0                                       \
    }

const cp_parameter cp_step_parameters[CP_STEP_PARAMETER_COUNT] = {
    [CP_SP_MATMUL_SM80] = RATIO("matmul.sm80", 0.88, 0.4, 1, "share of the datasheet's rate"),
    [CP_SP_MATMUL_SM90] = RATIO("matmul.sm90", 0.8, 0.4, 1, "share of the datasheet's rate"),
    [CP_SP_MATMUL_SM100] = RATIO("matmul.sm100", 0.68, 0.4, 1, "share of the datasheet's rate"),
    [CP_SP_ATTENTION_SM80] = RATIO("attention.sm80", 0.65, 0.2, 0.9, "share of the bf16 rate"),
    [CP_SP_ATTENTION_SM90] = RATIO("attention.sm90", 0.55, 0.2, 0.9, "share of the bf16 rate"),
    [CP_SP_ATTENTION_SM100] = RATIO("attention.sm100", 0.55, 0.2, 0.9, "share of the bf16 rate"),
    [CP_SP_MATMUL] = RATIO("matmul", 0.92, 0.3, 1, "the stack's share of that"),
    [CP_SP_ATTENTION] = RATIO("attention", 0.7, 0.05, 1, "the stack's share of that"),
    [CP_SP_EXPERTS] = RATIO("experts", 0.85, 0.2, 1, "grouped matmuls' rate over dense ones'"),
    [CP_SP_UNSCALED] = RATIO("unscaled", 0.08, 0.005, 0.8, "share of a matmul at the bf16 rate"),
    [CP_SP_PASSES] = RATIO("passes", 8, 2, 60, "over stored activations"),
    [CP_SP_EXPERT_PASSES] = RATIO("expert_passes", 12, 2, 100, "over the experts' activations"),
    [CP_SP_LOGIT_TRAFFIC] = SIZE("logit_traffic", 24, 6, 200, "moved for each logit"),
    [CP_SP_WEIGHT_TRAFFIC] = SIZE("weight_traffic", 12, 2, 60, "for a weight and micro-batch"),
    [CP_SP_OPTIMIZER_TRAFFIC] = SIZE("optimizer_traffic", 45, 26, 400, "for a weight and step"),
    [CP_SP_RECOMPUTE] = RATIO("recompute", 0.3, 0.2, 0.45, "a second forward pass's share"),
    [CP_SP_LAUNCH] = TIME("launch", 4000, 100, 30000, "the host's time for a dense layer"),
    [CP_SP_EXPERT_LAUNCH] = TIME("expert_launch", 3000, 100, 50000, "and what experts add"),
    [CP_SP_TP] = RATIO("exposed.tp", 0.7, 0.05, 2, "share of the calls' time"),
    [CP_SP_CP] = RATIO("exposed.cp", 0.7, 0.05, 2, "share of the calls' time"),
    [CP_SP_EP] = RATIO("exposed.ep", 0.7, 0.05, 2, "share of the calls' time"),
    [CP_SP_PP] = RATIO("exposed.pp", 0.7, 0.05, 2, "share of the calls' time"),
    [CP_SP_DP] = RATIO("exposed.dp", 1, 0.05, 3, "share of the calls' time"),
    [CP_SP_SHARDS] = RATIO("exposed.fsdp", 0.2, 0.02, 2, "share of the calls' time"),
    [CP_SP_STORED] = RATIO("stored", 1, 0.5, 2, "activations over the count of them"),
    [CP_SP_UNSPLIT] = RATIO("unsplit", 0.1, 0.01, 8, "hidden vectors that tp does not divide"),
    [CP_SP_LOGIT_BYTES] = SIZE("logit_bytes", 6, 2, 24, "held for each logit"),
    [CP_SP_WEIGHT_COPIES] = SIZE("weight_copies", 0.1, 0.01, 8, "further bytes for a weight"),
    [CP_SP_WORKSPACE] = SIZE("workspace", CP_GIB, 64 * CP_MIB, 16 * CP_GIB, "of libraries"),
};
