"""Ask for designs, and keep their times and what the outside judge says of them."""

import time
from collections import Counter
from dataclasses import dataclass, field

from benchmarks.room_sets import outside_judge
from engine.designer import Design, Designer, Request
from engine.errors import CannotFurnishError


@dataclass
class Tally:
    designer: Designer
    verbose: bool
    seconds: list[float] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)
    judge = staticmethod(outside_judge())

    def sound(self, name: str, request: Request) -> Design | None:
        """The design, if there is one and the outside judge passes it."""
        start, design = time.perf_counter(), None
        try:
            design = self.designer.design(request)
        except CannotFurnishError as error:
            problem = str(error)
        self.seconds.append(time.perf_counter() - start)
        if design:
            problem = "; ".join(map(" ".join, self.judge(design.scene)))
        if problem:
            self.failures[name] += 1
            if self.verbose:
                print(f"    {request.room.type} {name} seed {request.seed}: {problem}")
        return None if problem else design


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.1%})"
