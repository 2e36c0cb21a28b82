import shutil
import subprocess

import pytest

from jutulgpt import bundled


@pytest.mark.julia
def test_the_packages_own_tests_pass_on_bare_julia(settings):
    package = bundled.JULIA / "JutulGPT"
    julia = settings.julia or shutil.which("julia")
    command = [julia, "--startup-file=no", f"--project={package}", package / "test/runtests.jl"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
