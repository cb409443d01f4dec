import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.io.lengths import INCH, format_length, parse_length, parse_size


@pytest.mark.parametrize(
    "text",
    ["4.2x3.6", "4,2 x 3,6", " 4.2 X 3.6 m ", "420 × 360 cm", "4200*3600mm", "4,200 x 3.600 mm",
     "4m20 by 3 m 60 cm", "4.2\N{NO-BREAK SPACE}Metres x 360 centimeters", "４.２x３.６"],
)  # fmt: skip
def test_metric_sizes(text):
    assert parse_size(text) == (4.2, 3.6)


@pytest.mark.parametrize(
    "text",
    [
        "13' 9.5\"",
        "13'9,5",
        "13ft 9 1/2in",
        "13'-9 1/2\"",
        "13′ 9½″",
        "13’ 9.5”",
        "13' 9.5''",
        "165.5 inches",
        "13 Feet 9-1/2",
    ],
)
def test_feet_and_inches(text):
    assert parse_length(text) == pytest.approx(165.5 * INCH)


def test_a_bare_number_takes_the_unit_beside_it_or_the_default():
    assert (
        parse_size("13 x 12 ft") == parse_size("13ft x 12") == parse_size("13x12", "ft") == (3.9624, 3.6576)
    )


@pytest.mark.parametrize(
    "text", ["", "4.2", "4x3x2", "4x", "nan x 3", "1e3x2", "-4x3", "0x3", "4m2 x 3", "4 yd x 3", "4.2.1x3"]
)
def test_unreadable_sizes_are_refused(text):
    with pytest.raises(InputError):
        parse_size(text)


@given(st.floats(-30, 30), st.booleans())
def test_a_shown_length_reads_back(metres, imperial):
    assert parse_length(format_length(metres, imperial)) == pytest.approx(metres, abs=INCH / 4 + 1e-6)


@given(st.text("0123456789 .,/-'\"xmcftin½", max_size=12))
def test_any_text_gives_a_length_or_a_message(text):
    try:
        assert abs(parse_length(text)) < 1e12
    except InputError as error:
        assert repr(text) in str(error)
