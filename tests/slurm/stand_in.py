"""Stands in for nccl-tests 2.19 and NCCL, under srun or mpirun: stand_in.py PROGRAM ARGUMENT...

It reads their arguments and variables, and prints their layout. Its times are made up, and tell what
ran: 1000 for each of NCCL's numbers of the algorithm, 100 for the protocol's, and 1 for a channel.
In the folder that STAND_IN names, ranks meet, and the file `journal` gets a line for each launch.

STAND_IN_UNSAFE  NCCL would not pick LL128 in the group with this number, and it corrupts data
STAND_IN_FAIL    with this first size, it fails before it prints anything
STAND_IN_HANG    it hangs in the middle of this size's row
"""
import getopt
import os
import socket
import sys
import time
from pathlib import Path

ALGORITHMS = ['tree', 'ring', 'collnetdirect', 'collnetchain', 'nvls', 'nvlstree', 'pat']
PROTOCOLS = ['ll', 'll128', 'simple']
ENV = os.environ
PROGRAM = Path(sys.argv[1]).name
OPTIONS = dict(getopt.getopt(sys.argv[2:], 't:g:b:e:i:f:n:m:w:N:p:I:K:c:o:d:r:z:y:T:hG:C:a:R:x:D:V:J:S:M:u:')[0])
FOLDER = Path(ENV['STAND_IN'])
PROCESS = int(ENV.get('OMPI_COMM_WORLD_RANK') or ENV['SLURM_PROCID'])
PROCESSES = int(ENV.get('OMPI_COMM_WORLD_SIZE') or ENV['SLURM_STEP_NUM_TASKS'])
GPUS = int(OPTIONS.get('-g', 1))


def size_of(text: str) -> int:
    return int(text) if text.isdigit() else int(text[:-1]) << 10 * ' KMG'.index(text[-1])


def group_of(process: int) -> int:
    if 'NCCL_TESTS_SPLIT_MASK' in ENV:
        return process & int(ENV['NCCL_TESTS_SPLIT_MASK'], 16)
    operation, value = ENV.get('NCCL_TESTS_SPLIT', 'MOD 1').split()
    return {'MOD': process % int(value, 0), 'DIV': process // int(value, 0)}[operation]


def log(subsystem: str, message: str) -> None:
    if ENV.get('NCCL_DEBUG') == 'INFO' and subsystem in ENV.get('NCCL_DEBUG_SUBSYS', 'INIT,ENV'):
        say(f'{socket.gethostname()}:{os.getpid()}:{os.getpid()} [0] NCCL INFO {message}\n')


def say(text: str) -> None:
    os.write(1, os.fsencode(text))


def report(text: str) -> None:
    if PROCESS == 0:
        say(text)


def gather_hosts() -> list[str]:
    meeting = FOLDER / ENV['PMIX_NAMESPACE']
    meeting.mkdir(exist_ok=True)
    (meeting / str(PROCESS)).symlink_to(socket.gethostname())
    for _ in range(3000):
        if len(os.listdir(meeting)) == PROCESSES:
            break
        time.sleep(0.02)
    return [os.readlink(meeting / str(process)) for process in range(PROCESSES)]


def allowed(variable: str, names: list[str]) -> list[str]:
    value = ENV.get(variable, '^').lower()
    return [name for name in names if (name in value.lstrip('^').split(',')) != value.startswith('^')]


def pick(size: int) -> tuple[str, str]:
    """A tuner other than AWS's takes PAT, whatever was forced."""
    tuner = ENV.get('NCCL_TUNER_PLUGIN', 'none')
    if tuner != 'none' and 'libnccl-ofi-tuner' not in tuner:
        return 'pat', 'simple'
    algorithms, protocols = allowed('NCCL_ALGO', ALGORITHMS), allowed('NCCL_PROTO', PROTOCOLS)
    if 'NCCL_PROTO' not in ENV and ENV.get('STAND_IN_UNSAFE') == str(group_of(PROCESS)):
        protocols.remove('ll128')
    liked = PROTOCOLS[(size >= 1 << 18) + (size >= 1 << 26)]
    return 'ring' if 'ring' in algorithms else algorithms[0], liked if liked in protocols else protocols[-1]


def figure(value: float, width: int) -> str:
    return next(text for digits in (2, 1, 0) if len(text := f'{value:{width}.{digits}f}') <= width or not digits)


def time_size(size: int, ranks: int) -> int:
    """Prints a row, and returns how many values were wrong."""
    in_parts = PROGRAM in ('all_gather_perf', 'reduce_scatter_perf', 'alltoall_perf')
    count = size // 4 // ranks & ~3 if in_parts else size // 4
    size = 4 * count * (ranks if in_parts else 1)
    algorithm, protocol = pick(size)
    channels = min(16, int(ENV.get('NCCL_MAX_CTAS', 16)), int(ENV.get('NCCL_MAX_NCHANNELS', 16)))
    us = 1000 * ALGORITHMS.index(algorithm) + 100 * PROTOCOLS.index(protocol) + channels
    algbw = size / us / 1000
    busbw = algbw * (ranks - 1) / ranks * (1 if in_parts else 2)
    wrong = int(protocol == 'll128' and 'STAND_IN_UNSAFE' in ENV)
    shown = wrong if OPTIONS.get('-c', '1') != '0' else 'N/A'

    report(f'{size:12}  {count:12}     float  {"sum" if "reduce" in PROGRAM else "none":>6}      -1')
    if all(group_of(other) != group_of(PROCESS) for other in range(PROCESS)):
        log('TUNING', f'AllReduce: {4 * count} Bytes -> Algo {algorithm.upper()} proto {protocol.upper()} '
            f'channel{{Lo..Hi}}={{0..{channels - 1}}}')
    if ENV.get('STAND_IN_HANG') == str(size):
        time.sleep(600)
    report(2 * f'  {figure(us, 7)}  {figure(algbw, 6)}  {figure(busbw, 6)}  {shown:>6}' + '\n')
    return wrong


def print_header(size: int, last: int, hosts: list[str]) -> None:
    say('# nccl-tests version 2.19.6 nccl-headers=23007 nccl-library=23007\n'
        f'# Collective test starting: {PROGRAM}\n'
        f'# nThread 1 nGpus {GPUS} minBytes {size} maxBytes {last} step: {OPTIONS["-f"]}(factor) '
        f'warmup iters: {OPTIONS["-w"]} iters: {OPTIONS["-n"]} agg iters: {OPTIONS.get("-m", 1)} '
        f'validation: {OPTIONS.get("-c", 1)} graph: {OPTIONS.get("-G", 0)} unalign: 0\n#\n# Using devices\n')
    for process, host in enumerate(hosts):
        for gpu in range(GPUS):
            device = hosts[:process].count(host) * GPUS + gpu
            say(f'#  Rank {process * GPUS + gpu:2} Group {group_of(process):2} Pid {1000 + process:6} on {host:>10} '
                f'device {device:2} [0000:{0x59 + device:02x}:00] NVIDIA H200\n')


def main() -> int:
    size, last = size_of(OPTIONS['-b']), size_of(OPTIONS['-e'])
    if ENV.get('STAND_IN_FAIL') == str(size):
        return 3
    hosts = gather_hosts()
    if PROCESS == 0:
        settings = [f'{key}={value}' for key, value in sorted(ENV.items()) if key.startswith(('NCCL_', 'FI_EFA'))]
        with (FOLDER / 'journal').open('ab') as journal:
            journal.write(os.fsencode(' '.join([*settings, PROGRAM, *sys.argv[2:]]) + '\n'))
        print_header(size, last, hosts)
    for name in ('NCCL_ALGO', 'NCCL_PROTO', 'NCCL_MAX_CTAS', 'NCCL_BUFFSIZE', 'NCCL_TUNER_PLUGIN'):
        if name in ENV:
            log('ENV', f'{name} set by environment to {ENV[name]}')
    report('#\n'
           '#                                                              out-of-place                       in-place          \n'
           '#       size         count      type   redop    root     time   algbw   busbw  #wrong     time   algbw   busbw  #wrong \n'
           '#        (B)    (elements)                               (us)  (GB/s)  (GB/s)             (us)  (GB/s)  (GB/s)         \n')
    wrong = 0
    while size <= last:
        wrong += time_size(size, GPUS * [group_of(other) for other in range(PROCESSES)].count(group_of(PROCESS)))
        size *= int(OPTIONS['-f'])
    report(f'# Out of bounds values : {wrong} {"FAILED" if wrong else "OK"}\n# Avg bus bandwidth    : 1 \n#\n'
           f'# Collective test concluded: {PROGRAM}\n\n')
    return int(wrong > 0)


if __name__ == '__main__':
    sys.exit(main())
