"""A model's edit of the user's script: shown as a diff, with each line credited to whoever wrote it."""

import difflib


def diff_of(original: str, edited: str, name: str) -> str:
    old, new = (text.rstrip("\n").splitlines() for text in (original, edited))
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))


def changed_lines(original: str, edited: str) -> list[int]:
    """The lines of the edited script that the original does not have."""
    matcher = difflib.SequenceMatcher(None, original.splitlines(), edited.splitlines(), autojunk=False)
    return [line + 1 for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal" for line in range(start, end)]
