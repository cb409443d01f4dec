"""Two real processes, started by torchrun, which talk over the loopback interface."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import torch

from engine.errors import InputError
from engine.networks.model_file import read_card
from tests.trainer.tiny_runs import CPU, TINY, differences, run
from trainer.training.loop import MODEL

TWO_GPUS = pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two CUDA GPUs")


def torchrun(*words):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port} -m"
    loopback = [name for _, name in socket.if_nameindex() if name in ("lo", "lo0")]
    interfaces = {f"{backend}_SOCKET_IFNAME": name for backend in ("GLOO", "NCCL") for name in loopback}
    subprocess.run(
        [sys.executable, *launch.split(), *words],
        cwd=Path(__file__).parents[3],
        env=os.environ | interfaces,
        check=True,
        timeout=600,
    )


@pytest.fixture(scope="module", params=["cpu", pytest.param("cuda", marks=TWO_GPUS)])
def launched(request, view_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    torchrun("tests.trainer.tiny_runs", view_folder, folder, request.param)
    return folder


@pytest.fixture(params=TINY)
def folder(request, launched):
    return launched / request.param


def test_both_processes_keep_identical_weights(folder):
    first, second = (safetensors.torch.load_file(folder / f"weights-{rank}.safetensors") for rank in (0, 1))
    assert [name for name in first if not torch.equal(first[name], second[name])] == []
    stopped_early = safetensors.torch.load_file(folder / "diverged" / "checkpoint.safetensors")
    head = "generator.drawing.head.weight" if folder.name == "planned" else "generator.head.weight"
    assert not torch.equal(first[head], stopped_early[f"networks/{head}"])


@pytest.mark.skipif(sys.platform != "linux", reason="reads the names of threads from /proc")
def test_no_thread_of_the_process_group_is_left_to_abort_python_s_shutdown(launched):
    for rank in (0, 1):
        during, after = json.loads((launched / f"threads-{rank}.json").read_text())
        assert during > after == 0


def test_only_the_leader_writes(folder):
    lines = (folder / "unbroken" / "log.jsonl").read_text().splitlines()
    assert [json.loads(line)["step"] for line in lines] == [3, 6, 9]
    assert len(list((folder / "unbroken" / "tensorboard").iterdir())) == 1
    assert read_card(folder / "unbroken" / MODEL).training["processes"] == 2


def test_both_stop_at_the_same_step_for_time_or_divergence(folder):
    first, second = (json.loads((folder / f"report-{rank}.json").read_text()) for rank in (0, 1))
    assert first == second
    assert first["timed"][1] >= 0.3


def test_a_team_resumes_exactly(folder):
    if read_card(folder / "resumed" / MODEL).training["device"] == "cuda":
        pytest.skip("CUDA sums in no fixed order")
    assert differences(folder / "resumed", folder / "unbroken") == []


def test_one_process_goes_on_from_a_team_s_checkpoint(folder, view_set):
    _, state = run(folder / "timed", view_set, TINY[folder.name], steps=None, minutes=0.001, resume=True)
    _, longer = run(folder / "timed", view_set, TINY[folder.name], steps=state.step + 1, resume=True)
    assert longer.step == state.step + 1


def test_each_process_takes_its_own_rows_of_a_batch():
    assert [replace(CPU, rank=rank, size=2).share(6) for rank in (0, 1)] == [slice(0, 3), slice(3, 6)]
    with pytest.raises(InputError, match="4 processes cannot share a batch of 6"):
        replace(CPU, size=4).share(6)
