"""Kill a command at a chosen point, as a power cut would: nothing of it runs afterwards."""

import itertools
import os
import sys
import traceback
import warnings

_WRITES = ("os.rename", "os.remove", "os.mkdir", "shutil.copyfile", "sqlite3.connect")
_KILLED = 77


def killed_at(step, command):
    """Run `command` in a copy of this process, and end that before its `step`th write.

    Returns False if the command finished first.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        steps = itertools.count(1)

        def watch(event, _):
            if event in _WRITES and next(steps) == step:
                os._exit(_KILLED)

        sys.addaudithook(watch)
        try:
            command()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, _KILLED)
    return status == _KILLED


def killed_at_each_step(command, start_again, every=1):
    """Yields after each kill, each time a little further into `command`."""
    for step in itertools.count(1, every):
        start_again()
        if not killed_at(step, command):
            assert step > 10
            return
        yield step
