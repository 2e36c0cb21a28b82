"""Lints a Julia script inside the warm worker."""

from pathlib import Path
from typing import Any

from juliacall import Main

from jutulgpt.errors import read_text
from jutulgpt.limits import MAX_REQUEST_BYTES

_syntax_errors = Main.seval(
    """
    function (text::String)
        stream = Base.JuliaSyntax.ParseStream(text)
        Base.JuliaSyntax.parse!(stream)
        source = Base.JuliaSyntax.SourceFile(text)
        faults = filter(fault -> fault.level == :error, stream.diagnostics)
        [(Base.JuliaSyntax.source_line(source, fault.first_byte), fault.message) for fault in Iterators.take(faults, 1)]
    end
    """
)


def lint(program: str, confined: bool = False) -> list[dict[str, Any]]:
    path = Path(program)
    return [
        {
            "check": "syntax",
            "severity": "error",
            "message": f"{path.name}:{line}: {cause}.",
            "fix": "Correct the syntax at this line or just before it.",
            "file": path.name,
            "line": line,
        }
        for line, cause in _syntax_errors(read_text(path, MAX_REQUEST_BYTES))
    ]
