# No framework in particular: every tactic, with no limit on its workspace. docs/tactics.md says
# what the keys mean.
format: 1
output_window: true
tactics:
  - {tactic: nccl}
  - {tactic: nccl_symmetric}
  - {tactic: oneshot, fuses: true}
  - {tactic: oneshot_pull}
  - {tactic: twoshot, fuses: true, splits_tokens: true}
  - {tactic: twoshot_symm_mem}
  - {tactic: multimem}
  - {tactic: mnnvl, fuses: true}
default_is: NCCL, as no framework was named
default: []
