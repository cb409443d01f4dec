"""Seeded damage for the readers' fuzz tests. FUZZ_ROUNDS=50 runs fifty times as many cases."""

import copy
import os
import random
import re

ROUNDS = float(os.environ.get("FUZZ_ROUNDS", "1"))

NUMBERS = [0, 1, -1, 2, 3, 7, 255, 65536, 2**31, 2**64, 0.5, -0.001, 1e-300, 49.9, 9e6, 1e30, 1e308]
VALUES = [*NUMBERS, float("nan"), float("inf"), None, True, "", "1", "x", "../..", "\0", "\ud800", [], {}]
VALUES += [[0], [[0, 0]], [0, 0, 0], ["a", "b"], {"a": 1}]
WORDS = [
    b"",
    b"-",
    b"/",
    b" ",
    b"\n",
    b"#",
    b",",
    b'"',
    b"[",
    b"\\\n",
    b"\0",
    b"\xff\x7f",
    b"\xff" * 4,
    b"nan",
]


def cases(count):
    """One random generator for each case, so that a failing one can be run alone."""
    return (random.Random(seed) for seed in range(round(count * ROUNDS)))


def damaged_bytes(data, rng):
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randrange(len(data) + 1) if rng.random() < 0.6 else min(rng.randrange(200), len(data))
        numbers, way = list(re.finditer(rb"-?\d+\.?\d*", data[:20_000])), rng.random()
        if way < 0.35 and numbers:
            (start, end), new = rng.choice(numbers).span(), str(rng.choice(NUMBERS)).encode()
        elif way < 0.65:
            end, new = start + 1, rng.randbytes(1)
        elif way < 0.95:
            end, new = start + rng.randrange(5), rng.choice(WORDS)
        else:
            end, new = len(data), b""
        data = data[:start] + new + data[end:]
    return data


def damaged_tree(tree, rng):
    """Parsed JSON with a value or two replaced or removed. Every field is as likely as a long list."""
    tree = copy.deepcopy(tree)
    for _ in range(rng.choice((1, 1, 2))):
        parent = tree
        while parent:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.85:
                parent = parent[key]
                continue
            if rng.random() < 0.1:
                del parent[key]
            else:
                parent[key] = copy.deepcopy(rng.choice(NUMBERS if rng.random() < 0.5 else VALUES))
            break
    return tree
