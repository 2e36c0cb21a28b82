"""The opm-simulators wheel as a command that behaves like `flow`: `python wheel.py SIMULATOR DECK OPTION...`."""

import signal
import sys


def main(simulator: str, deck: str, *options: str) -> int:
    from opm import simulators

    # A confined worker may be unable to signal us, and then ends the solve by closing the pipe.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # The wheel's own run() ignores the options.
    flow = getattr(simulators, simulator)(deck, args=list(options))
    if status := flow.step_init():
        return int(status)
    try:
        while not flow.check_simulation_finished():
            # After an action's EXIT, a step does nothing and says so.
            if not flow.step():
                break
    except RuntimeError as error:
        print(f"\nError: {error}", flush=True)
        return 1
    return int(flow.step_cleanup())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
