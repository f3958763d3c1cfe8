"""Read the manual's Markdown: its shell blocks, commands, links and anchors."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"`([^`]+)`")
NOT_RUN = "# Not run by the manual's test, since "


@dataclass(frozen=True)
class Command:
    place: str
    text: str
    why_not_run: str | None


def all_pages() -> list[Path]:
    return sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page: Path, *languages: str) -> list[tuple[int, str]]:
    """Return each block's first line number and its text."""
    text = page.read_text()
    return [(text.count("\n", 0, each.start(3)) + 1, each[3]) for each in FENCE.finditer(text) if each[2] in languages]


def commands(page: Path) -> list[Command]:
    """Return each line of the shell blocks, with its continuation lines and its here-document."""
    found = []
    for start, block in blocks(page, "sh", "bash", "shell"):
        why_not_run = block.splitlines()[0].removeprefix(NOT_RUN) if block.startswith(NOT_RUN) else None
        lines = enumerate(block.splitlines(), start)
        for number, line in lines:
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            parts = [line]
            while parts[-1].endswith("\\"):
                parts.append(next(lines)[1])
            if document := re.search(r"<<'?(\w+)", parts[-1]):
                while parts[-1] != document[1]:
                    parts.append(next(lines)[1])
            found.append(Command(f"{page.relative_to(ROOT)}:{number}", "\n".join(parts), why_not_run))
    return found


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def gpuperch_calls(page: Path) -> list[list[str]]:
    """Return gpuperch's own arguments, wherever a shell block or a span of code calls it."""
    lines = [command.text.replace("\\\n", " ").splitlines()[0] for command in commands(page)]
    lines += [span for span in CODE_SPAN.findall(prose(page)) if span.startswith("gpuperch ")]
    calls = []
    for line in lines:
        for call in re.finditer(r"(?:^|[(;&|] *)(?:gpuperch|\./run) +([^;&|)]*)", line.strip()):
            words = shlex.split(re.split(r" --(?: |$)", call[1])[0], comments=True)
            calls.append(words)
    return calls


def links(page: Path) -> list[str]:
    """Return the targets of the relative links and images."""
    targets = re.findall(r"\]\(([^)\s]+)[^)]*\)", CODE_SPAN.sub("", prose(page)))
    return [target for target in targets if not re.match(r"[a-z]+:", target)]


def anchors(page: Path) -> set[str]:
    """Return the anchors that GitHub gives the headings."""
    seen: Counter[str] = Counter()
    found = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).lower()).replace(" ", "-")
        found.add(f"{name}-{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return found
