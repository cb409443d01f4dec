"""Breaks, divergence and damaged checkpoints, for every preset."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import torch

from engine.errors import InputError
from engine.networks.model_file import load_model
from tests.trainer.tiny_runs import PAPER, PLANNED, TINY, differences, run
from trainer.cli import main
from trainer.training.checkpoint import read_run_state
from trainer.training.loop import CHECKPOINT, MODEL, DivergedError
from trainer.training.settings_input import as_toml
from trainer.training.team import Team


@pytest.fixture(scope="module", params=TINY.values(), ids=TINY)
def settings(request):
    return request.param


@pytest.fixture(scope="module")
def unbroken(settings, view_set, tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("unbroken"), view_set, settings)
    return folder


def crash_at(step):
    def listener(state, _):
        if state.step == step:
            raise SystemError

    return listener


def logged_steps(folder):
    return [json.loads(line)["step"] for line in (folder / "log.jsonl").read_text().splitlines()]


def test_a_resumed_run_equals_an_unbroken_one(settings, unbroken, view_set, tmp_path):
    for resume, step in ((False, 1), (True, 4), (True, 7)):
        with pytest.raises(SystemError):
            run(tmp_path, view_set, settings, resume=resume, listener=crash_at(step))
    with (tmp_path / "log.jsonl").open("a") as log:
        log.write('{"step": 9, "minutes": 1}\n{"step": 1')  # as a kill before the checkpoint leaves it
    run(tmp_path, view_set, settings, resume=True)
    assert differences(tmp_path, unbroken) == []
    assert logged_steps(tmp_path) == [3, 6, 9]


@pytest.mark.parametrize("settings", [PLANNED], ids=["planned"], indirect=True)
def test_a_run_resumes_exactly_on_either_side_of_the_planner_s_last_step(
    settings, unbroken, view_set, tmp_path
):
    for resume, stops in ((False, iter([False, False, False, True])), (True, iter([True]))):
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path, view_set, settings, resume=resume, interrupted=stops.__next__)
        ended_at = safetensors.torch.load_file(tmp_path / CHECKPOINT)["networks/planned_at"][0]
        assert ended_at == (4 if resume else -1)
    run(tmp_path, view_set, settings, resume=True)
    assert differences(tmp_path, unbroken) == []


@pytest.mark.parametrize("settings", [PLANNED], ids=["planned"], indirect=True)
@pytest.mark.parametrize(
    ("name", "cause"), [("planned_at", "stage"), ("average.planner.facts.rank", "ranks")]
)
def test_a_planner_s_damaged_state_is_refused(settings, unbroken, view_set, tmp_path, name, cause):
    with safetensors.safe_open(unbroken / CHECKPOINT, "pt") as file:
        tensors, header = safetensors.torch.load_file(unbroken / CHECKPOINT), file.metadata()
    tensors[f"networks/{name}"] = torch.ones_like(tensors[f"networks/{name}"])
    safetensors.torch.save_file(tensors, tmp_path / CHECKPOINT, header)
    with pytest.raises(InputError, match=f"damaged.*{cause}"):
        run(tmp_path, view_set, settings, steps=10, resume=True)


def hold_files(monkeypatch, seconds):
    """Another program takes hold of every file after the first step, until so many seconds were waited."""
    rename, waits = Path.replace, []

    def held(source, target):
        if sum(waits) < seconds:
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(source, target)

    monkeypatch.setattr(time, "sleep", waits.append)
    return lambda *_: monkeypatch.setattr(Path, "replace", held)


@pytest.mark.parametrize("settings", [PAPER], ids=["paper"], indirect=True)  # the presets share the loop
@pytest.mark.parametrize("seconds", [0.01, 20, 300], ids=["once", "for a tick", "past the end"])
def test_refused_renames_cost_a_run_nothing(
    settings, unbroken, view_set, tmp_path, monkeypatch, capsys, seconds
):
    run(tmp_path, view_set, settings, listener=hold_files(monkeypatch, seconds))
    assert differences(tmp_path, unbroken) == []
    ours, theirs = (safetensors.torch.load_file(folder / MODEL) for folder in (tmp_path, unbroken))
    assert all(torch.equal(ours[name], theirs[name]) for name in theirs)
    assert ("will be tried again" in capsys.readouterr().err) == (seconds > 3)


def test_a_file_that_is_never_let_go_is_named(view_set, tmp_path, monkeypatch):
    with pytest.raises(PermissionError, match=MODEL):
        run(tmp_path, view_set, PAPER, steps=3, listener=hold_files(monkeypatch, 10_000))


def test_a_diverged_run_stops_and_keeps_its_last_good_model(
    settings, unbroken, view_set, tmp_path, monkeypatch
):
    def spoil(state, _):
        if state.step == 4:
            monkeypatch.setattr(torch, "randn", lambda *shape, **_: torch.zeros(*shape) * torch.nan)

    with pytest.raises(DivergedError, match="before step 6"):
        run(tmp_path, view_set, settings, listener=spoil)
    monkeypatch.undo()
    assert (
        load_model(tmp_path / MODEL).card.training["steps"] == read_run_state(tmp_path / CHECKPOINT).step == 3
    )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("mixed", [True, False])
def test_a_run_on_the_gpu_goes_on_on_the_cpu(settings, mixed, view_set, tmp_path):
    learner, _ = run(
        tmp_path, view_set, replace(settings, mixed_precision=mixed), team=Team(torch.device("cuda"))
    )
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    assert (learner.dtype == torch.bfloat16) == (mixed and native)
    run(tmp_path, view_set, settings, steps=12, resume=True)
    assert logged_steps(tmp_path) == [3, 6, 9, 12]


def test_slow_ticks_do_not_hold_up_checkpoints(view_set, tmp_path):
    with pytest.raises(SystemError):
        run(tmp_path, view_set, replace(PAPER, checkpoint_minutes=1e-6), listener=crash_at(2))
    assert read_run_state(tmp_path / CHECKPOINT).step == 2


def test_a_start_that_failed_can_be_made_again_with_other_settings(view_set, tmp_path):
    with pytest.raises(SystemError):
        run(tmp_path, view_set, PAPER, listener=crash_at(1))
    assert run(tmp_path, view_set, replace(PAPER, views=1), steps=1)[1].settings.views == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_ctrl_c_loses_nothing_and_kill_9_only_the_steps_since_the_last_tick(view_set, view_folder, tmp_path):
    (tmp_path / "tiny.toml").write_text(as_toml(PAPER))
    out = tmp_path / "broken"
    words = ["train", view_folder, "--out", out, "--settings", tmp_path / "tiny.toml", "--device", "cpu"]
    # Sums round alike only on as many threads, and the application's tests leave this process with one.
    threads = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), str(torch.get_num_threads()))

    def stopped_after_a_tick(number, *more):
        command = [sys.executable, "-m", "trainer.cli", *words, *more]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=threads) as process:
            tick = next(line for line in process.stderr if line.startswith("step "))
            process.send_signal(number)
            last_words = process.stderr.read()
        assert read_run_state(out / CHECKPOINT).step >= int(tick.split()[1].rstrip(":"))
        return process.returncode, last_words

    assert stopped_after_a_tick(signal.SIGKILL)[0] == -signal.SIGKILL
    code, last_words = stopped_after_a_tick(signal.SIGINT, "--resume")
    reached = read_run_state(out / CHECKPOINT).step
    assert code == 130 and f"Stopped after step {reached}." in last_words
    assert main([*map(str, words), "--resume", "--steps", str(reached + 1)]) == 0
    run(tmp_path / "whole", view_set, PAPER, steps=reached + 1)
    assert differences(out, tmp_path / "whole") == []


def test_a_resumed_run_refuses_other_settings(unbroken, settings, view_folder, capsys):
    words = ["train", str(view_folder), "--out", str(unbroken), "--resume"]
    assert main([*words, "--preset", settings.preset, "--set", f"batch={settings.batch}"]) == 0
    assert main([*words, "--set", "batch=64"]) == 2
    assert f"has batch = {settings.batch}, not 64" in capsys.readouterr().err
    assert main([*words, "--preset", next(name for name in TINY if name != settings.preset)]) == 2
    assert f"has preset = {settings.preset}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("settings.architecture.latent_size", 10**9, "1024 channels"),
        ("settings.architecture.latent_size", 1024, "not fit the network"),
        ("settings.batch", 10**9, "batch must be"),
        ("settings.steps_a_tick", 0, "steps_a_tick must be"),
        ("settings", [], "damaged"),
        ("step", "nine", "damaged"),
        ("seconds", float("nan"), "damaged"),
        ("adversarial_from", 1, "after its end"),
        ("steps", None, "no length"),
    ],
)
def test_a_checkpoint_is_held_to_the_limits(settings, unbroken, view_set, tmp_path, place, value, cause):
    with safetensors.safe_open(unbroken / CHECKPOINT, "pt") as file:
        header = part = json.loads(file.metadata()["roomsmith"])
    *outer, name = place.split(".")
    for key in outer:
        part = part[key]
    part[name] = value
    tensors = safetensors.torch.load_file(unbroken / CHECKPOINT)
    safetensors.torch.save_file(tensors, tmp_path / CHECKPOINT, {"roomsmith": json.dumps(header)})
    with pytest.raises(InputError, match=cause):
        run(tmp_path, view_set, settings, resume=True)
