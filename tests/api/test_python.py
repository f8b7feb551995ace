"""The Python package, against the command that comes with it."""

import json
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import collplan

try:
    import pandas
except ImportError:
    pandas = None

CALL = {"nodes": 16, "collective": "allreduce", "size": "64M"}
QUESTIONS = [
    {"platform": "p5en", "nodes": 2, "ranks": 16, "collective": "allreduce", "bytes": 1 << 20},
    {"platform": "p5", "nodes": 4, "ranks": 32, "collective": "allgather", "bytes": 4096},
]


def command(words):
    return subprocess.run(
        [sys.executable, "-B", "-m", "collplan", *words.split()],
        capture_output=True,
        text=True,
        check=False,
    )


def printed(words):
    return json.loads(command(f"{words} --format json").stdout)


class Package(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_the_command_comes_with_it(self):
        self.assertEqual(command("--version").stdout, f"collplan {collplan.__version__}\n")
        self.assertEqual(command("plan").returncode, 2)

    def test_predict_gives_the_commands_figures(self):
        words = "predict -p p5en -n 16 -c allreduce -s 64M"
        self.assertEqual([asdict(collplan.predict("p5en", **CALL))], printed(words))
        changed = collplan.predict(
            "p5en", **CALL, set={"network.nics": 8}, rules=["none", "no-ll128"], ranks=None
        )
        flags = "--set network.nics=8 --rules none --rules no-ll128"
        self.assertEqual([asdict(changed)], printed(f"{words} {flags}"))

    def test_settings_may_be_a_mapping(self):
        changed = collplan.predict("p5en", **CALL, settings={"NCCL_MAX_CTAS": 2, "graph": 1})
        same = collplan.predict("p5en", **CALL, settings="graph=1 NCCL_MAX_CTAS=2")
        self.assertEqual(changed, same)
        self.assertLessEqual(changed.chosen_channels, 2)

    def test_rows_are_the_commands(self):
        self.assertEqual(collplan.platforms(), printed("platforms"))
        self.assertEqual(
            collplan.plan("p5en", nodes=4, min_size=1024), printed("plan -p p5en -n 4 -b 1K")
        )
        self.assertEqual(
            collplan.tactic_allreduce("p5", tokens=[1, 64], framework="vllm"),
            printed("tactic allreduce -p p5 --tokens 1,64 --framework vllm"),
        )
        self.assertEqual(
            collplan.tactic_moe("dgx-b200", model="Qwen3-30B-A3B", refit=True),
            printed("tactic moe -p dgx-b200 --model Qwen3-30B-A3B --refit")["backends"],
        )

    def test_an_exchange_is_asked_alone_and_in_a_batch(self):
        layer = {"ranks": 16, "tokens": 64, "hidden": 4096, "experts": 128, "topk": 8}
        (alone,) = collplan.tactic_exchange("p5en", backend="pplx", **layer)
        row = {"backend": "pplx", "phase": "combine", "dtype": "bf16", **layer}
        (answer,) = collplan.batch([row], kind="exchange", platform="p5en")
        self.assertEqual(answer["predicted_us"], alone["combine_us"])

    def test_a_batch_of_steps_gives_time_and_memory(self):
        job = {"accelerators": 64, "model": "llama-3-70b", "sequence": 4096, "batch": 64, "tp": 8}
        rows = [{**job, "sharding": sharding} for sharding in ("none", "fsdp")]
        whole, sharded = collplan.batch(rows, kind="step", platform="p5en", algorithm="best")
        # Each of 70.55e9 / 8 weights has 18 bytes of state, of which FSDP keeps an eighth.
        saved = whole["predicted_memory_gib"] - sharded["predicted_memory_gib"]
        self.assertAlmostEqual(saved, 70.55e9 / 8 * 18 * 7 / 8 / 2**30, delta=8)
        self.assertLess(whole["low_ms"], whole["predicted_ms"])

    def test_steps_are_compared_and_searched(self):
        job = {"nodes": 4, "workload": "llama-3-70b-training"}
        h200, b300 = collplan.step(["p5en", "p6-b300"], price=[3.6, None], **job)
        # 32 chips at 3.6 an hour cost 0.032 a second.
        self.assertAlmostEqual(h200["cost_per_million_tokens"], 32000 / h200["tokens_per_s"], 4)
        self.assertIsNone(b300["cost_per_million_tokens"])
        layouts = collplan.step("p5en", search=True, **job)
        self.assertEqual([row["rank"] for row in layouts[:3]], [1, 2, 3])
        self.assertLessEqual(layouts[0]["predicted_ms"], h200["predicted_ms"])

    def test_a_table_is_packed_as_the_command_does(self):
        table = self.folder / "a.table"
        ours, theirs = self.folder / "libnccl-tuner-a.so", self.folder / "libnccl-tuner-b.so"
        collplan.table_build("p5en", nodes=2, output=table)
        row = collplan.table_pack(table, output=ours, next_tuner="ofi")
        command(f"table pack {table} --next-tuner ofi -o {theirs}")
        self.assertEqual(ours.read_bytes(), theirs.read_bytes())
        self.assertIn(f"digest: {row['digest']}", table.read_text())
        self.assertEqual(row["next_tuner"], "ofi")

    def test_a_table_is_written_and_read(self):
        ours, theirs = self.folder / "ours.table", self.folder / "theirs.table"
        collplan.table_build("p5en", nodes=[2, 4], output=ours)
        command(f"table build -p p5en -n 2,4 -o {theirs}")
        self.assertEqual(ours.read_text(), theirs.read_text())
        self.assertIn("baseline", {row["origin"] for row in collplan.table_read(ours)})
        collplan.table_build("p5en", nodes=[2, 4], baseline="nccl", output=ours)
        self.assertEqual({row["min_nodes"] for row in collplan.table_read(ours)}, {2, 4})

    def test_a_batch_takes_a_file_or_rows(self):
        path = self.folder / "rows.csv"
        path.write_text(
            "platform,nodes,ranks,collective,bytes\n"
            "p5en,2,16,allreduce,1048576\np5,4,32,allgather,4096\n"
        )
        self.assertEqual(collplan.batch(path), printed(f"predict --batch {path}"))
        self.assertEqual(collplan.batch(iter(QUESTIONS)), collplan.batch(path))
        self.assertEqual(collplan.batch([]), [])

    def test_a_bad_row_keeps_its_place_and_warns(self):
        with self.assertWarnsRegex(collplan.CollplanWarning, "1 of 2 rows") as caught:
            bad, good = collplan.batch([{**QUESTIONS[0], "profile": "2205"}, QUESTIONS[1]])
        self.assertEqual(caught.filename, __file__)
        self.assertIsNone(bad["predicted_us"])
        self.assertRegex(bad["note"], "^questions:2: .*unknown profile '2205'")
        self.assertGreater(good["predicted_us"], 0)

    def test_a_batch_passes_the_callers_cells_through(self):
        extra = [
            {"label": "# of runs", "id": 1, "channels": float("nan")},
            {"label": "#1", "id": 2.5},
        ]
        rows = collplan.batch({**own, **QUESTIONS[0]} for own in extra)
        self.assertEqual(
            [(row["label"], row["id"]) for row in rows], [("# of runs", 1), ("#1", 2.5)]
        )
        self.assertEqual(rows[0]["predicted_us"], collplan.batch(QUESTIONS)[0]["predicted_us"])
        for questions in (QUESTIONS[0], [QUESTIONS[0], {"platform": None}]):
            with self.assertRaisesRegex(collplan.InputError, "list of dicts"):
                collplan.batch(questions)

    @unittest.skipUnless(pandas, "pandas is not installed")
    def test_pandas_takes_rows_and_gives_questions(self):
        plan = pandas.DataFrame(collplan.plan("p5en", nodes=4))
        self.assertEqual(plan.max_bytes.max(), 16 << 30)
        self.assertEqual([plan[key].dtype.kind for key in ("nodes", "last_us", "tie")], list("ifb"))
        # A gap makes pandas hold these columns as floats, and write 2025.0 and 4.0.
        rows = [{**QUESTIONS[0], "profile": 2025, "channels": 4}, QUESTIONS[1]]
        answers = pandas.DataFrame(collplan.batch(pandas.DataFrame(rows)))
        want = [row["predicted_us"] for row in collplan.batch(rows)]
        self.assertEqual(list(answers.predicted_us), want)

    def test_errors_are_the_librarys(self):
        with self.assertRaisesRegex(collplan.InputError, "did you mean 'channels'"):
            collplan.predict("p5en", **CALL, chanels=4)
        with self.assertRaisesRegex(ValueError, "p5enn"):
            collplan.Communicator("p5enn", nodes=2)
        with self.assertRaisesRegex(collplan.InputError, "NUL"):
            collplan.predict("p5en\0x", **CALL)

    def test_a_changed_file_is_read_again(self):
        path = self.folder / "lab.yaml"
        for nics in ("4", "8"):
            path.write_text(f"format: 1\nextends: p5en\nnetwork: {{nics: {nics}}}\n")
            figures = {row["key"]: row["value"] for row in collplan.platform_figures(path)}
            self.assertEqual(figures["network.nics"], nics)

    def test_a_comparison_has_the_parts_of_the_command(self):
        before, after, job = (self.folder / name for name in ("a.csv", "b.csv", "job.yaml"))
        header = "platform,nodes,ranks,collective,bytes,time_us,library\n"
        before.write_text(header + "lab,2,16,allreduce,1M,100,nccl-2.27.5\n")
        after.write_text(header + "lab,2,16,allreduce,1M,150,nccl-2.30.7\n")
        job.write_text("collectives: [{collective: allreduce, size: 1M}]\n")
        got = collplan.compare(before, after, workload=job, allow_missing=True)
        self.assertFalse(got.summary["passed"])
        self.assertEqual(got.cases[0]["gain_percent"], -50)
        self.assertEqual(asdict(got), printed(f"compare {before} {after} --workload {job}"))

    def test_threads_share_a_communicator(self):
        comm = collplan.Communicator("p5en", nodes=16)
        sizes = [1 << shift for shift in range(10, 30, 4)]
        with ThreadPoolExecutor(4) as pool:
            got = list(pool.map(lambda size: comm.predict("allreduce", size), sizes))
        for size, estimate in zip(sizes, got):
            want = printed(f"predict -p p5en -n 16 -c allreduce -s {size}")[0]
            self.assertEqual(estimate.chosen_algorithm, want["chosen_algorithm"])
            self.assertAlmostEqual(estimate.predicted_us / want["predicted_us"], 1, places=5)
        self.assertEqual(comm.predict("allreduce", 1024.0), got[0])
        for size in (-1, 1 << 64, 1.5, "64M", float("nan")):
            with self.assertRaises(collplan.InputError):
                comm.predict("allreduce", size)


if __name__ == "__main__":
    unittest.main()
