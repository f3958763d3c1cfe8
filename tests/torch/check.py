"""Uses gpuperch with real PyTorch, TensorFlow and tensorboardX. Start it through tests/torch/run."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

HERE = Path(__file__).parent
TORCH, TENSORFLOW = os.environ["TORCH_PYTHON"], os.environ["TENSORFLOW_PYTHON"]
SHARE = Path(os.environ["GPUPERCH_TEST_CLUSTER"], "share")


def output_of(*words, **options):
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, timeout=300, **options).stdout


def gpuperch(line, **options):
    return output_of("gpuperch", *shlex.split(line), **options)


class RealLibraries(unittest.TestCase):
    def test_the_points_are_those_of_tensorboards_reader(self):
        for writer, python in ("torch", TORCH), ("tensorboardx", TORCH), ("tensorflow", TENSORFLOW):
            with self.subTest(writer):
                gpuperch(
                    f"submit {writer} -i gpuperch.local/busybox:1 -v /mnt/nfs_share:/data --tensorboard "
                    f"--logdir /data/{writer} --command -- sleep 999"
                )
                gpuperch(f"wait {writer} --for running")
                output_of(python, HERE / "writers.py", writer, SHARE / writer)
                theirs = json.loads(output_of(TORCH, HERE / "writers.py", "read", SHARE / writer))
                ours = [
                    [point["run"], point["tag"], point["step"], float(point["wallTime"]), float(point["value"])]
                    for point in json.loads(gpuperch(f"metrics {writer} -o json"))
                ]
                gpuperch(f"delete {writer}")
                self.assertGreater(len(theirs), 3000)
                # As text, since NaN is not equal to itself.
                self.assertEqual(sorted(set(map(repr, ours)) ^ set(map(repr, theirs))), [])
                self.assertEqual(len(ours), len(theirs))

    def test_from_a_first_run_to_the_best_checkpoint(self):
        project = shutil.copytree(HERE / "project", Path.home() / "shapes")
        (project / "gpuperch.yaml").write_text("image: gpuperch.local/torch:1\ngpu: 1\n")
        self.assertIn("Width 8, from epoch 0", gpuperch("run -- python train.py", cwd=project))

        script = project / "train.py"
        script.write_text(script.read_text().replace("WIDTH = 8", "WIDTH = 16"))
        gpuperch("run rates --sweep LR=1e-5,3e-3 --detach -- python train.py --lr '$LR'", cwd=project)
        gpuperch("wait sweep/rates")
        best = json.loads(gpuperch("results sweep/rates --sort val/loss -o json"))[0]
        self.assertEqual(best["params"]["LR"], "3e-3")
        self.assertGreater(best["metrics"]["val/accuracy"]["last"], 0.8)
        self.assertIn("+WIDTH = 16", gpuperch(f"diff shapes-0 {best['name']}"))
        gpuperch(f"cp {best['name']}:checkpoint.pt best.pt", cwd=Path.home())
        load = "import torch; print(len(torch.load('best.pt')['network']['0.bias']))"
        self.assertEqual(output_of(TORCH, "-c", load, cwd=Path.home()), "16\n")

    def test_a_resumed_run_goes_on_from_its_checkpoint(self):
        project = shutil.copytree(HERE / "project", Path.home() / "long")
        gpuperch("run long -i gpuperch.local/torch:1 --detach -- python train.py --epochs 120", cwd=project)
        deadline = time.monotonic() + 120
        while (json.loads(gpuperch("describe long -o json"))["progress"] or {"step": 0})["step"] < 3:
            self.assertLess(time.monotonic(), deadline, "tqdm's bar never showed as progress")
            time.sleep(0.5)
        gpuperch("suspend long")
        (project / "train.py").write_text("raise SystemExit('edited')")
        gpuperch("resume long")
        gpuperch("wait long")

        elsewhere = {**os.environ, "HOME": str(project)}
        log = gpuperch("logs long", env=elsewhere)
        self.assertRegex(log, r"(?s)Width 8, from epoch 0.*Stopped\..*Width 8, from epoch [1-9].*120/120")
        curves = json.loads(gpuperch("results long -o json", env=elsewhere))[0]["metrics"]
        self.assertEqual(curves["val/loss"]["step"], 120 * 64 - 1)

    def test_each_failure_under_torchrun_gets_its_sentence(self):
        for how, reason, sentence in (
            ("raise", "ExitCode", r"Rank 1: ValueError: bad batch \(fail.py, line \d+\)"),
            ("shape", "ExitCode", r"Rank 1: RuntimeError: mat1 and mat2 .*\(fail.py"),
            ("loader", "ExitCode", r"Rank 1: KeyError: 'label' \(fail.py"),
            ("module", "ExitCode", "Rank 1: Python has no module timm"),
            ("disk", "ExitCode", "Rank 1: A disk is full"),
            ("shm", "SharedMemory", "Rank 1: .*shared memory"),
            ("kill", "OutOfMemory", "Rank 1: It was killed"),
            ("hang", "ExitCode", "Rank 0: It timed out waiting"),
            ("recover", "ExitCode", "Ended with exit status 1"),
        ):
            with self.subTest(how):
                flags = "-i gpuperch.local/torch:1 --run-as-uid 4321 --shm-size 64Mi --detach"
                launcher = "python -m torch.distributed.run --nproc-per-node 2"
                gpuperch(f"run {how} {flags} -- {launcher} fail.py {how}", cwd=HERE / "project")
                self.assertRaises(subprocess.CalledProcessError, gpuperch, f"wait {how}")
                job = json.loads(gpuperch(f"describe {how} -o json"))
                self.assertRegex(job["message"], sentence, job["evidence"])
                self.assertEqual(job["reason"], reason)


unittest.main(argv=[sys.argv[0], "-v", *sys.argv[1:]])
