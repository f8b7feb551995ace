format: 1
rules:
  - name: tree-hangs
    when: {collective: allreduce, nodes: 4.., nccl_version: 2.28, network.kind: [roce, efa]}
    unless: {size: ..<1M}
    exclude: [tree/ll128, nvls_tree]
    fallback: ring/simple
    reason: large trees hang
    source: ticket 1
  - name: always-ring
    when: {sm: 90, trait: batch_invariant}
    pin: ring
    overrides: tree-hangs
    reason: sums must repeat
    source: ticket 2
  - name: no-window
    for: tactic
    forbid: symmetric_window
    reason: it leaks
    source: ticket 3
