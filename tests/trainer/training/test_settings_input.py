import re
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.networks.paper_generator import PaperArchitecture
from trainer.cli import main
from trainer.training.settings import PRESETS, CompactSettings, PaperSettings
from trainer.training.settings_input import as_toml, changed, flattened, read_changes

CLEAN = 'width = 64\nbatch = 8\nvariant = "single_view"\ngenerator_rate = 0.001\nmixed_precision = false\n'
MEANT = PaperSettings(
    PaperArchitecture(width=64), batch=8, variant="single_view", generator_rate=1e-3, mixed_precision=False
)


def from_file(folder, data, *assignments, preset="paper"):
    (path := folder / "mes réglages.toml").write_bytes(data.encode() if isinstance(data, str) else data)
    return changed(PRESETS[preset], read_changes(path, assignments))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper().rstrip(),
        f"# réglages\n{CLEAN}".encode("cp1252"),
        CLEAN.replace("0.001", "0,001  # a decimal comma"),
        CLEAN.replace("0.001", '"0,001"').replace("8", "'8'"),
        CLEAN.replace("0.001", "1,0E-03").replace("8", "8.0"),
        CLEAN.replace("0.001", ".001").replace("false", "No"),
        CLEAN.replace('"single_view"', "Single view").replace("generator_rate", "generator-rate"),
        CLEAN.replace('"single_view"', "“single-view”").replace(" = ", "\u00a0=\t"),
        CLEAN.replace("generator_rate", "Generator rate"),
        "# mine\n\npreset = Paper\n[architecture]\n" + CLEAN.replace("batch", "[training]\n  batch"),
    ],
)
def test_a_file_means_the_same_however_it_was_saved_or_typed(text, tmp_path):
    assert from_file(tmp_path, text) == MEANT


def test_assignments_override_the_file(tmp_path):
    changes = " Batch = 16 ", "discriminator-rate=0,0004", "steps_a_tick=2,500"
    assert from_file(tmp_path, CLEAN, *changes) == replace(
        MEANT, batch=16, discriminator_rate=4e-4, steps_a_tick=2500
    )


@pytest.mark.parametrize(
    "widths", ["[64, 32, 16]", "64,32,16", "64; 32; 16", "(64 32 16)", "[\n64,\n32,\n16]"]
)
def test_a_list_of_widths(widths, tmp_path):
    assert from_file(tmp_path, f"widths = {widths}", preset="compact").architecture.widths == (64, 32, 16)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bacth = 8", "no setting 'bacth'. Did you mean batch?"),
        ("squareness = 1", "The planned preset has"),
        ("batch = 0", "batch must be a whole number from 2 to 4096, not '0'"),
        ("batch = 8.5", "a whole number"),
        ("batch = true", "a whole number"),
        ("batch = 1e400", "a whole number"),
        ("batch = [8]", "a whole number"),
        ("steps_a_tick = 1.000", "either decimals or thousands"),
        ("out_of_room = 1,500", "could mark thousands"),
        ("generator_rate = nan", "a number from 1e-07 to 0.1"),
        ("variant = both", "joint, single_view, one_encoder or separate"),
        ("mixed_precision = maybe", "true or false"),
        ("width = 100", "width = 100: width must be a multiple of 32"),
        ("width = 1048576", "1 to 1024 channels"),
        ("batch = 8\nBatch = 16", "batch is given twice"),
        ("batch: 8", "line 1"),
        ("batch =", "name = value"),
        ("batch = " + "[" * 5000, "not valid TOML"),
        ("#" * 64_001, "limit of 64 kB"),
        (b"\x89PNG\r\n\x1a\n\x00\xff", "not valid TOML"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_setting_is_named(text, cause, tmp_path):
    with pytest.raises(InputError, match=re.escape(cause)):
        from_file(tmp_path, text)


@pytest.mark.parametrize("settings", [CompactSettings(), PaperSettings(), MEANT])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])  # PowerShell's > writes the second
def test_printed_settings_read_back(settings, encoding, tmp_path):
    data = f"\ufeff{as_toml(settings)}".replace("\n", "\r\n").encode(encoding)
    assert from_file(tmp_path, data, preset=settings.preset) == settings


def test_options_override_assignments_and_a_file_may_name_the_preset(tmp_path, capsys):
    (tmp_path / "s.toml").write_text("preset = 'paper'\nbatch = 8")
    assert main(["settings", "--settings", str(tmp_path / "s.toml")]) == 0
    assert capsys.readouterr().out == as_toml(PaperSettings(batch=8))
    assert main(["settings", "--settings", str(tmp_path / "s.toml"), "--preset", "Compact"]) == 0
    assert capsys.readouterr().out == as_toml(CompactSettings(batch=8))


@given(
    st.sampled_from(list(PRESETS.values())),
    st.data(),
    st.text("019.,e-_ \"'[]{}=#\\\n\rnatruif²٣", max_size=12),
)
def test_any_text_gives_settings_that_read_back_or_a_message(tmp_path_factory, preset, data, value):
    folder, name = tmp_path_factory.getbasetemp(), data.draw(st.sampled_from(list(flattened(preset))))
    found = preset
    with suppress(InputError):
        found = from_file(folder, f"{name} = {value}", preset=preset.preset)
    assert from_file(folder, as_toml(found), preset=preset.preset) == found
