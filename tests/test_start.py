"""start.py on imitated machines. No command is run."""

import subprocess

import pytest

import start


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Start on such a machine, and return the pip arguments that installed torch, if any did."""

    def started(system, card=None, *, processor="x86_64", version="2.36", unreachable=()):
        installs = []

        def run(command, **_):
            words = list(map(str, command))
            failed = any(word.startswith("torch") for word in words) and (
                "--index-url" not in words or words[-1].endswith(unreachable)
            )
            if "pip" in words and not failed:
                installs.append(" ".join(words[5:]))
            return subprocess.CompletedProcess(command, int(failed), card)

        monkeypatch.setattr(subprocess, "run", run)
        monkeypatch.setattr(subprocess, "call", lambda command, **_: run(command).returncode)
        monkeypatch.setattr("shutil.which", lambda name: name == "nvidia-smi" and card is not None)
        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr("platform.machine", lambda: processor)
        monkeypatch.setattr("platform.mac_ver", lambda: (version, "", processor))
        monkeypatch.setattr("platform.libc_ver", lambda: ("glibc" if version else "", version))
        monkeypatch.setattr("sysconfig.get_platform", lambda: f"win-{processor}".replace("x86_64", "amd64"))
        monkeypatch.setattr(start, "ENVIRONMENT", tmp_path)
        assert start.main([]) == 0 and installs.pop() == "--editable ."
        return installs

    return started


def install_of(build):
    return [f"torch==2.13.0+{build} --index-url https://download.pytorch.org/whl/{build}"] if build else []


@pytest.mark.parametrize(
    ("system", "card", "build"),
    [
        ("Linux", None, "cpu"),
        ("Linux", "8.9, 580.65.06\n", None),  # RTX 40: PyPI's build
        ("Linux", "8.0, 535.104.05\n", "cu126"),  # A100 with a driver from before CUDA 13
        ("Linux", "7.0, 580.65.06\n", "cu126"),  # V100
        ("Linux", "8.6, 580.65.06\n6.1, 580.65.06\n", "cu126"),  # RTX 30 beside GTX 10
        ("Windows", None, None),
        ("Windows", "8.6, 581.29\n", "cu130"),
        ("Windows", "12.0, 581.29\n", "cu130"),  # RTX 50
        ("Windows", "6.1, 581.29\n", "cu126"),  # GTX 10
    ],
)
def test_each_card_gets_a_build_with_kernels_for_it(machine, capsys, system, card, build):
    assert machine(system, card) == install_of(build)
    assert "use the CPU" not in capsys.readouterr().out


@pytest.mark.parametrize(("system", "build"), [("Linux", "cpu"), ("Windows", None)])
@pytest.mark.parametrize(
    "card",
    [
        "12.0, 572.16\n",  # RTX 50 with a driver from before CUDA 13
        "8.6, 516.94\n",
        'Field "compute_cap" is not a valid field to query.\n',
        "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.\n",
        "7.0, 580.65\n",  # its index cannot be reached
    ],
)
def test_a_card_that_gets_no_build_is_told_of_and_the_cpu_is_used(machine, capsys, system, build, card):
    assert machine(system, card, unreachable=("cu126",)) == install_of(build)
    assert "will use the CPU" in capsys.readouterr().out


def test_a_recent_mac_takes_pypi_s_build(machine):
    assert machine("Darwin", processor="arm64", version="14.0") == []


@pytest.mark.parametrize(
    ("system", "processor", "version"),
    [
        ("Darwin", "x86_64", "15.1"),
        ("Darwin", "arm64", "13.6"),
        ("Windows", "arm64", ""),
        ("Linux", "x86_64", "2.17"),
        ("Linux", "x86_64", ""),  # musl
        ("Linux", "armv7l", "2.36"),
    ],
)
def test_a_platform_without_wheels_is_refused_before_anything_is_installed(
    machine, tmp_path, system, processor, version
):
    with pytest.raises(SystemExit, match="built only for Linux"):
        machine(system, processor=processor, version=version)
    assert not any(tmp_path.iterdir())
