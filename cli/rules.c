#include "cli/rules.h"

const cli_option cli_rules_options[] = {
    {"rules", "SET", "add a shipped rule set or a file; none drops the default set", 0, true}, {0}};

const cli_option cli_job_options[] = {
    {"framework", "NAME", "trtllm, vllm or sglang, with a version if known: vllm-0.24.0", 0, false},
    {"dtype", "TYPE", "the data type, such as bf16, fp16, fp32 or fp8", 0, false},
    {"trait", "NAME", "a need of the job that rules can test, such as batch_invariant", 0, true},
    {0}};
