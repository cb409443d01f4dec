"""How well DXF drawings of the real flats are read: `python -m benchmarks.dxf [STEP [CONVENTION ...]]`.

Every STEP-th flat is drawn in each convention of `tests/made_up_drawings.py`, and exported by us.
"""

import io
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import ezdxf
import numpy as np

from benchmarks.room_sets import home_records
from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.export.formats import encode
from engine.home import Home
from engine.io.dxf_record import APPLICATION
from engine.plans import open_plan
from engine.scene_file.homes import home_from_dict
from tests.made_up_drawings import OFFICES, comparison, drawing_of

OURS, STRIPPED = "our export", "our export without its record"


def drawn(home: Home, convention: str, catalogue: Catalogue) -> bytes:
    if convention in OFFICES:
        return drawing_of({"Ground floor": home}, OFFICES[convention])
    (data,) = encode(Path("plan.dxf"), home, catalogue).values()
    if convention == OURS:
        return data
    drawing = ezdxf.read(io.StringIO(data.decode()))
    drawing.rootdict.remove(APPLICATION)
    drawing.write(file := io.StringIO())
    return file.getvalue().encode()


def main(step: int, conventions: list[str]) -> None:
    flats = home_records("flats")[::step]
    homes, catalogue = {flat["source"]: home_from_dict(flat) for flat in flats}, Catalogue()
    for convention in conventions:
        totals: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(2, int))
        seconds, wrong = [], []
        for source, home in homes.items():
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder, "plan.dxf")).write_bytes(drawn(home, convention, catalogue))
                started = time.process_time()
                try:
                    subject = open_plan(path).subject
                except InputError as error:
                    subject = Home({})
                    print(source, error)
                seconds.append(time.process_time() - started)
            counts = {"equal": (int(subject == home), 1)} if convention == OURS else comparison(home, subject)
            for name, count in counts.items():
                totals[name] += count
            if not counts["equal" if convention == OURS else "flats: spaces and doors"][0]:
                wrong.append(source.split("/")[-1])
        print(f"{convention}: median {np.median(seconds):.2f} CPU s to read")
        print(", ".join(f"{name} {right}/{every}" for name, (right, every) in totals.items()))
        print("Wrong:", *wrong, end="\n\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1, sys.argv[2:] or [OURS, STRIPPED, *OFFICES])
