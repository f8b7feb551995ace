# SGLang 0.5, with its second custom all-reduce. From sgl-project/sglang: custom_all_reduce_v2.py
# (01ab4da) and configs/custom_all_reduce_v2.py (09e7d8e). Its push kernel is oneshot here, and its
# pull kernels are twoshot. 6 ranks are assumed to have the limits of 8.
format: 1
tactics:
  - {tactic: nccl}
  - {tactic: nccl_symmetric}
  - {tactic: oneshot, when: {ranks: [2, 4, 6, 8]}, workspace: 16M, needs: "2, 4, 6 or 8 ranks"}
  - {tactic: twoshot, when: {ranks: [2, 4, 6, 8]}, workspace: 16M, needs: "2, 4, 6 or 8 ranks"}

default_is: that of SGLang 0.5.14
default:
  - {tactic: oneshot, when: {sm: 90..99, ranks: 2}}
  - {tactic: oneshot, when: {sm: 90..99, ranks: 4, size: ..384K}}
  - {tactic: oneshot, when: {sm: 90..99, ranks: 4, size: ..896K}, unless: {trait: graph}}
  - {tactic: oneshot, when: {sm: 90..99, ranks: [6, 8], size: ..128K}}
  - {tactic: oneshot, when: {sm: 100..109, ranks: 2, size: ..8M}}
  - {tactic: oneshot, when: {sm: 100..109, ranks: 2}, unless: {trait: graph}}
  - {tactic: oneshot, when: {sm: 100..109, ranks: 4, size: ..1152K}}
  - {tactic: oneshot, when: {sm: 100..109, ranks: 4, size: ..3M}, unless: {trait: graph}}
  - {tactic: oneshot, when: {sm: 100..109, ranks: [6, 8], size: ..512K}}
  - {tactic: oneshot, when: {sm: 100..109, ranks: [6, 8], size: ..768K}, unless: {trait: graph}}
  - {tactic: oneshot, when: {size: ..1M}, unless: {sm: 90..109}}
  - {tactic: twoshot}
