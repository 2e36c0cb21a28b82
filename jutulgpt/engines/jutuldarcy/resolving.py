"""Runs juliapkg, in a process of its own, and writes the path of the Julia that it chose to the given file."""

import socket
import sys
from pathlib import Path

import juliapkg

if __name__ == "__main__":
    socket.setdefaulttimeout(60)
    # juliapkg merges the demands of every package on the path. Ours alone must count: juliacall's would hold Julia
    # below the tested version to suit Python's OpenSSL, which a worker never loads first.
    packages = {str(Path(path).parent.parent) for path in juliapkg.deps.deps_files()}
    sys.path[:] = [*(entry for entry in sys.path if entry not in packages), str(Path(__file__).parent)]
    juliapkg.resolve(force=True)
    Path(sys.argv[1]).write_text(juliapkg.executable(), encoding="utf-8")
