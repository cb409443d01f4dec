import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [
        (path, at) for path, at in links(page) if not path.exists() or (at and at not in anchors(path))
    ] == []


def test_every_page_and_picture_is_linked_to():
    linked = {path for page in PAGES for path, _ in links(page)}
    assert set((ROOT / "docs").rglob("*.*")) <= linked


def test_the_source_names_only_pages_that_exist():
    files = (
        path
        for folder in ("app", "engine", "trainer", "benchmarks")
        for path in (ROOT / folder).rglob("*.py")
    )
    named = {
        name for path in files for name in re.findall(r"docs/[\w-]+\.md", path.read_text(encoding="utf-8"))
    }
    assert named and [name for name in named if not (ROOT / name).is_file()] == []
