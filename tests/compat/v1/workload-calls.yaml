format: 1
name: calls
description: A list of calls
source: made up
collectives:
  - {group: tp, collective: reducescatter, size: 48M, count: 2.5, ranks: 4, stride: 2}
  - {collective: allreduce, size: 4}
