"""Our tuners under NVIDIA's released libnccl, whose plugin loaders and selection code run on a CPU.

    test_real_nccl.py BUILD [--download]

It needs ../shared/tools/real_nccl.py. That keeps NCCL's wheels, 200 MB each, in the temporary folder,
and the test is skipped if they are not there, unless it may download them.
"""
import ctypes
import functools
import importlib
import itertools
import multiprocessing
import os
import platform
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

SKIPPED = 77
TOOLS = Path(__file__).resolve().parents[3] / 'shared/tools'
BUILD = Path(sys.argv[1]).resolve()
PLAIN = str(BUILD / 'libnccl-tuner-collplan.so')
STEERING = str(BUILD / 'tests/gpu/nccl/libnccl-tuner-steering.so')
VERSIONS = {'2.30.7': 6, '2.31.2': 6, '2.32.7': 7}  # with the newest API of each
K, M, G = 1 << 10, 1 << 20, 1 << 30
FLOAT8 = 10
PATH_TYPES = {'NVL': 1, 'PIX': 4, 'PXN': 7, 'PHB': 8}
# The paths, the variables, and whether LL128 is then allowed.
LL128_CASES: list[tuple[str, dict[str, str], bool]] = [
    ('NVL PXN', {}, True),
    ('NVL PHB', {}, False),
    ('PIX PIX', {}, False),
    ('NVL PXN', {'NCCL_LL128_C2C': '0'}, False),
    ('NVL PHB', {'NCCL_ALGO': 'ring'}, False),
    ('NVL PIX', {'NCCL_PROTO': 'simple'}, False)]
# The mask with which NCCL asks for a symmetric kernel, and the bytes of struct ncclComm that allow
# one: all GPUs are on NVLink, the windows' state is set up, and 8 ranks share memory.
SYMMETRIC = {'2.31.2': (0x7fffe00000, {0x123f3e: 1, 0x123fb0: 1, 0x123f5c: 8}),
             '2.32.7': (0x3ffffffffe00000, {0x1254f6: 1, 0x1254f8: 1, 0x1255a0: 1, 0x125534: 8})}

TABLE = """format: 2
baseline: vendor
allreduce per_node 8 nodes 16
  0..1M ring/ll128:1
  1M..16M baseline nvls_tree/simple:4
  16M..64M nccl
  64M..256M tree/simple:3
  256M..max ring/simple:2
allgather per_node 8 nodes 16
  0..max pat/simple:1 ring/ll:2
reducescatter per_node 8 nodes 16
  0..max ring/ll:2
"""
CALLS = [('allreduce', 512 * K), ('allreduce', M), ('allreduce', 16 * M), ('allreduce', 64 * M),
         ('allreduce', G), ('allgather', 64 * M), ('broadcast', G)]

libraries: dict[str, Any] = {}
Result = TypeVar('Result')


class Answers(NamedTuple):
    status: int
    picks: list[str]  # such as 'ring/ll:2'
    log: str


def scripted(api: object = '') -> str:
    return str(BUILD / f'tests/tuner/libnccl-tuner-scripted{api}.so')


def in_new_process(work: Callable[[], Result], **variables: str) -> tuple[Result, str]:
    """Returns the result and NCCL's log. NCCL reads its variables and loads its plugins for good."""
    def child() -> None:
        os.environ.update(variables, NCCL_DEBUG='INFO', NCCL_DEBUG_SUBSYS='INIT',
                          NCCL_DEBUG_FILE=log.name)
        sender.send(work())

    receiver, sender = multiprocessing.Pipe(duplex=False)
    with tempfile.NamedTemporaryFile('r') as log, receiver:
        process = multiprocessing.get_context('fork').Process(target=child)
        process.start()
        sender.close()
        result = receiver.recv()
        process.join()
        return result, log.read()


def communicator(version: str, nodes: int = 16, per_node: int = 8, paths: str = '') -> Any:
    """Of p5en. paths, such as 'NVL PIX', replaces the types of the paths inside a node and to the network."""
    tool: Any = sys.modules['real_nccl']
    if paths:
        put, types = tool.put, [PATH_TYPES[name] for name in paths.split()]
        # Of what the tool writes, only a graph's paths start with a bool and have three values.
        tool.put = lambda address, *values, **kind: put(
            address, *(types if len(values) == 3 and isinstance(values[0], bool) else values), **kind)
    return tool.Comm(libraries[version], 'p5en', nodes, per_node)


def ask(version: str, calls: Sequence[tuple[str, int]], fp8: bool = False, net_plugin: str = '',
        paths: str = '', **variables: str) -> Answers:
    def work() -> tuple[int, list[str]]:
        tool: Any = sys.modules['real_nccl']
        if fp8:
            tool.FLOAT32 = FLOAT8
        if net_plugin:
            libraries[version].function('ncclOpenNetPluginLib', ctypes.c_char_p)(net_plugin.encode())
        comm = communicator(version, paths=paths)
        return comm.status, [] if comm.status else ['{}/{}:{}'.format(*comm.pick(*call)) for call in calls]

    (status, picks), log = in_new_process(work, **variables)
    return Answers(status, picks, log)


class Pick(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int) for name in ('algorithm', 'protocol', 'channels'))


class Trace(ctypes.Structure):
    _fields_ = (*((name, ctypes.c_bool) for name in ('asked', 'disabled', 'uncapped', 'seen')), ('ran', Pick))


def steered(wanted: str, call: Callable[[], Result], channels: int = 0) -> tuple[Result, Trace]:
    """Makes a call as the nccl backend does when it wants, say, 'ring/ll' or 'default/ll128'."""
    tool: Any = sys.modules['real_nccl']
    tuner = ctypes.CDLL(STEERING)
    tuner.cp_plugins_stop_watching.restype = Trace
    numbers = [names.index(name) if name != 'default' else -1
               for name, names in zip(wanted.split('/'), (tool.ALGORITHMS, tool.PROTOCOLS))]
    tuner.cp_plugins_steer(Pick(*numbers, channels))
    tuner.cp_plugins_start_watching()
    return call(), tuner.cp_plugins_stop_watching()


def force(version: str, cases: Sequence[tuple[str, int, str]], shape: tuple[int, int] = (16, 8),
          paths: str = '', channels: int = 0, **variables: str) -> list[tuple[str, int, bool]]:
    """For each collective, size and wanted pair: the pair picked, its channels, and whether it is refused."""
    def work() -> list[tuple[str, int, bool]]:
        comm = communicator(version, *shape, paths)
        picks = [steered(wanted, functools.partial(comm.pick, collective, size), channels)
                 for collective, size, wanted in cases]
        return [(f'{pick[0]}/{pick[1]}', pick[2], trace.disabled) for pick, trace in picks]

    return in_new_process(work, NCCL_TUNER_PLUGIN=STEERING, **variables)[0]


def pick_on_windows(version: str, size: int) -> tuple[int, bool]:
    """Returns NCCL's number for what an all-reduce on one node runs, and whether the tuner counts as asked."""
    tool: Any = sys.modules['real_nccl']
    comm = communicator(version, nodes=1)
    mask, fields = SYMMETRIC[version]
    for offset, value in fields.items():
        tool.put(comm.address + offset, value, kind=ctypes.c_uint8)
    memory, result = ctypes.create_string_buffer(512), (ctypes.c_int * 32)()
    task = ctypes.addressof(memory)
    tool.put(task, comm.address, mask, kind=ctypes.c_size_t)
    tool.put(task + 0x10, tool.COLLECTIVES.index('allreduce'), 0, 0, tool.FLOAT32)
    tool.put(task + 0x20, size, 0, size // 4, size // 4, kind=ctypes.c_size_t)
    tool.put(task + 0x40, 1, 3)  # one call, with both buffers in windows
    tool.put(task + 0x60, 1, 64)  # the fewest and the most blocks
    compute = libraries[version].function('ncclTuningCompute', ctypes.c_void_p, ctypes.c_void_p)
    _, trace = steered('default/default', lambda: compute(task, result))
    return result[0], trace.asked


def collplan(*arguments: str) -> None:
    subprocess.run([BUILD / 'collplan', *arguments], check=True, capture_output=True)


class RealNccl(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.table = str(self.folder / 'hand.table')
        Path(self.table).write_text(TABLE)
        collplan('table', 'check', self.table, '--reseal')

    def pack(self, *options: str) -> str:
        path = str(self.folder / 'libnccl-tuner-hand.so')
        collplan('table', 'pack', self.table, '-o', path, *options)
        return path

    def check_steering(self, version: str, got: Answers, handed_on: str = '') -> None:
        stock = ask(version, CALLS, NCCL_TUNER_PLUGIN='none').picks
        pat = 'ring/ll:2' if version == '2.30.7' else 'pat/simple:1'
        self.assertEqual(got.picks, ['ring/ll128:1', handed_on or 'nvls_tree/simple:4', stock[2],
                                     'tree/simple:3', 'ring/simple:2', pat, handed_on or stock[6]])
        self.assertRegex(got.log, rf'Using collplan(-packed)? \(v{VERSIONS[version]}\)')

    def test_the_plain_and_packed_plugins_steer(self) -> None:
        packed = self.pack()
        for version in VERSIONS:
            with self.subTest(version):
                self.check_steering(version, ask(version, CALLS, NCCL_TUNER_PLUGIN=PLAIN,
                                                 COLLPLAN_TABLE=self.table))
                self.check_steering(version, ask(version, CALLS, NCCL_TUNER_PLUGIN=packed))

    def test_model_mode_steers_as_a_built_table_does(self) -> None:
        collplan('table', 'build', '-p', 'p5en', '-n', '16', '-o', self.table)
        packed = self.pack()
        calls = list(itertools.product(('allreduce', 'allgather'), (K << i for i in range(24))))
        for version in VERSIONS:
            got = ask(version, calls, NCCL_TUNER_PLUGIN=PLAIN, COLLPLAN_PLATFORM='p5en').picks
            self.assertEqual(got, ask(version, calls, NCCL_TUNER_PLUGIN=packed).picks)
            self.assertNotEqual(got, ask(version, calls, NCCL_TUNER_PLUGIN='none').picks)

    def test_a_next_tuner_of_any_api_gets_the_rest(self) -> None:
        for version, api in itertools.product(VERSIONS, range(2, 8)):
            packed = self.pack('--next-tuner', scripted(api))
            for ours in ({'NCCL_TUNER_PLUGIN': packed},
                         {'NCCL_TUNER_PLUGIN': PLAIN, 'COLLPLAN_TABLE': self.table,
                          'COLLPLAN_NEXT_TUNER': scripted(api)}):
                with self.subTest(version, api=api, **ours):
                    got = ask(version, CALLS, False, '', SCRIPT='3=0 channels=1', **ours)
                    self.check_steering(version, got, 'ring/ll:1')

    def test_a_next_tuner_sees_and_changes_the_constants_as_it_would_alone(self) -> None:
        def seen(answers: Answers) -> list[str]:
            return [line.split('scripted: ')[1] for line in answers.log.splitlines()
                    if 'scripted: id' in line]

        calls = [('allreduce', K), ('allreduce', G)]
        for version in VERSIONS:
            alone = ask(version, calls, NCCL_TUNER_PLUGIN=scripted(6), SCRIPT='scale=1000')
            if version != '2.31.2':  # which shows a tuner only zeros, and ignores its changes
                self.assertNotEqual(alone.picks, ask(version, calls, NCCL_TUNER_PLUGIN='none').picks)
                self.assertIn('8 to 8 ranks, latency 6.8,', seen(alone)[0])
            for api in (5, 6, 7):
                with self.subTest(version, api=api):
                    chained = ask(version, calls, NCCL_TUNER_PLUGIN=PLAIN, SCRIPT='scale=1000',
                                  COLLPLAN_NEXT_TUNER=scripted(api))
                    self.assertEqual((chained.picks, seen(chained)), (alone.picks, seen(alone)))

    def test_a_missing_table_or_next_tuner_fails_the_communicator(self) -> None:
        for version in VERSIONS:
            for variable in ('COLLPLAN_TABLE', 'COLLPLAN_NEXT_TUNER'):
                got = ask(version, [], False, '', NCCL_TUNER_PLUGIN=PLAIN, **{variable: 'absent'})
                self.assertNotEqual(got.status, 0)
                self.assertIn('absent', got.log)

    def test_without_the_library_nccl_goes_on_with_another_tuner(self) -> None:
        calls = [('allreduce', G)]
        for version in VERSIONS:
            stock = ask(version, calls, NCCL_TUNER_PLUGIN='none').picks
            for net_plugin, picks in (('', stock), (scripted(), ['ring/ll:1'])):
                got = ask(version, calls, net_plugin=net_plugin, SCRIPT='3=0 channels=1',
                          NCCL_TUNER_PLUGIN='libnccl-tuner-absent.so')
                self.assertEqual((got.status, got.picks), (0, picks))
                self.assertNotIn('WARN', got.log)

    def test_the_fp8_guard_holds(self) -> None:
        packed = self.pack()
        calls = [('allreduce', 512 * K), ('allreduce', 4 * G)]
        for version in VERSIONS:
            with self.subTest(version):
                stock = ask(version, calls, fp8=True, NCCL_TUNER_PLUGIN='none').picks
                got = ask(version, [*calls, ('reducescatter', G)], fp8=True, NCCL_TUNER_PLUGIN=packed)
                self.assertNotIn('ring', ' '.join(stock))
                self.assertEqual(got.picks, [*stock, 'ring/ll:2'])

    def test_ll128_runs_only_where_nccl_finds_it_safe(self) -> None:
        """The table asks for ring/ll128 at this size."""
        packed = self.pack()
        for version, (paths, variables, safe) in itertools.product(VERSIONS, LL128_CASES):
            with self.subTest(version, paths=paths, **variables):
                got = ask(version, [('allreduce', 512 * K)], False, '', paths=paths,
                          NCCL_TUNER_PLUGIN=packed, **variables)
                self.assertEqual('ll128' in got.picks[0], safe)

    def test_our_host_chooses_as_each_version_does(self) -> None:
        """The scripts tie, strike out, enable a disabled pair, give NaN, and set channels."""
        scripts = [('allreduce', script) for script in (
            '2=0 4=0', '4=-1 2=0', '4=-1 5=-2 2=0', '20=0 5=0.001', '2=nan 4=0', '5=0 channels=2',
            '3=0 channels=6', '2=0 channels=3', '17=0 channels=8', '4=0 channels=64')]
        scripts += [('allgather', '20=0 channels=4'), ('reducescatter', '3=0 channels=4')]
        sizes = [K, 64 * K, M, G]
        for version, (collective, script) in itertools.product(VERSIONS, scripts):
            with self.subTest(version, script=script):
                calls = [(collective, size) for size in sizes]
                real = ask(version, calls, NCCL_TUNER_PLUGIN=scripted(), SCRIPT=script).picks
                own = ask(version, calls, NCCL_TUNER_PLUGIN=scripted(),
                          SCRIPT=script.split(' channels')[0]).picks
                ours = subprocess.run(
                    [BUILD / 'tests/tuner/print_outcomes', scripted(), version, 'p5en', '16', '8',
                     collective, *map(str, sizes)],
                    env={'SCRIPT': script}, capture_output=True, text=True, check=True).stdout.split()
                # Where our host names no channels, it means NCCL's own.
                self.assertEqual([pick if ':' in pick else f'{pick}:{default.split(":")[1]}'
                                  for pick, default in zip(ours, own)], real)


@unittest.skipUnless(Path(STEERING).exists(), 'the nccl backend was not built')
class Backend(unittest.TestCase):
    """The tuner with which the nccl backend forces a choice, and how the backend keeps its network."""

    def test_every_pair_that_nccl_allows_is_forced_and_no_other(self) -> None:
        tool: Any = sys.modules['real_nccl']
        pairs = [f'{algorithm}/{protocol}' for algorithm in tool.ALGORITHMS for protocol in tool.PROTOCOLS]
        cases = list(itertools.product(tool.COLLECTIVES, (K, M, G), pairs))
        ring = {f'ring/{protocol}' for protocol in tool.PROTOCOLS}
        tree = {f'tree/{protocol}' for protocol in tool.PROTOCOLS}
        for version, shape in itertools.product(VERSIONS, ((1, 8), (16, 8), (16, 1))):
            nvls = {(1, 8): {'nvls/simple'}, (16, 8): {'nvls_tree/simple'}}.get(shape, set())
            pat = {'pat/simple'} if shape == (16, 1) or (shape == (16, 8) and version != '2.30.7') else set()
            blocks = ring | pat | (nvls & {'nvls/simple'})
            allowed = {'allreduce': ring | tree | nvls, 'allgather': blocks, 'reducescatter': blocks}
            with self.subTest(version, shape=shape):
                self.assertEqual(
                    [(case, refused) for case, (ran, _, refused) in zip(cases, force(version, cases, shape))
                     if (ran == case[2], not refused) != (case[2] in allowed.get(case[0], ring),) * 2], [])

    def test_what_is_not_forced_is_left_to_nccl(self) -> None:
        for version in VERSIONS:
            for wanted, variable in (('default/default', {}), ('tree/default', {'NCCL_ALGO': 'tree'}),
                                     ('default/ll', {'NCCL_PROTO': 'll'})):
                calls = [('allreduce', K << i) for i in range(0, 24, 2)]
                got = force(version, [(*call, wanted) for call in calls])
                self.assertEqual([f'{ran}:{channels}' for ran, channels, _ in got],
                                 ask(version, calls, False, '', '', NCCL_TUNER_PLUGIN='none', **variable).picks)

    def test_channels_are_forced(self) -> None:
        for version in VERSIONS:
            self.assertEqual(force(version, [('allreduce', G, 'tree/ll')], channels=2), [('tree/ll', 2, False)])

    def test_an_unsafe_ll128_is_refused_and_does_not_run(self) -> None:
        cases = list(itertools.product(['allreduce'], (K, M, G), ('ring/ll128', 'tree/ll128', 'default/ll128')))
        for version, (paths, variables, safe) in itertools.product(VERSIONS, LL128_CASES):
            with self.subTest(version, paths=paths, **variables):
                got = force(version, cases, (16, 8), paths, 0, **variables)
                self.assertEqual({('ll128' in ran, refused) for ran, _, refused in got}, {(safe, not safe)})

    def test_a_symmetric_kernel_is_told_from_the_others(self) -> None:
        for version, size in itertools.product(SYMMETRIC, (K, 64 * M)):
            with self.subTest(version, size=size):
                (kernel, asked), _ = in_new_process(functools.partial(pick_on_windows, version, size),
                                                    NCCL_TUNER_PLUGIN=STEERING)
                self.assertGreaterEqual(kernel, 7 * 3)  # they come after the algorithms and protocols
                self.assertFalse(asked)

    def test_one_more_reference_keeps_the_network_plugin_loaded(self) -> None:
        def outlasts_a_communicator(version: str) -> bool:
            comm = ctypes.create_string_buffer(0x130000)
            for name in ('ncclNetInit', 'ncclNetFinalize'):
                self.assertEqual(libraries[version].function(name, ctypes.c_void_p)(comm), 0)
            return plugin in Path('/proc/self/maps').read_text()

        plugin = str(BUILD / 'tests/gpu/nccl/libnccl-net-vendor.so')
        for version, references in itertools.product(VERSIONS, '01'):
            kept, log = in_new_process(functools.partial(outlasts_a_communicator, version),
                                       NCCL_NET_PLUGIN=plugin, NCCL_NET_PLUGIN_REF_COUNT=references)
            self.assertIn('Assigned NET plugin Libfabric', log)
            self.assertEqual(kept, references == '1')


def main() -> None:
    wheels = [Path(tempfile.gettempdir()) / f'nccl-wheel-{version}/nvidia' for version in VERSIONS]
    if (not (TOOLS / 'real_nccl.py').exists() or platform.machine() != 'x86_64'
            or not ('--download' in sys.argv or all(wheel.exists() for wheel in wheels))):
        print('Skipped: this needs x86-64, ../shared and the wheels of NCCL')
        sys.exit(SKIPPED)
    for name in [name for name in os.environ if name.startswith(('NCCL_', 'COLLPLAN_'))]:
        del os.environ[name]
    sys.path.insert(0, str(TOOLS))
    tool = importlib.import_module('real_nccl')
    libraries.update({version: tool.Nccl(version) for version in VERSIONS})
    unittest.main(argv=sys.argv[:1])


if __name__ == '__main__':
    main()
