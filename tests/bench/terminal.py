"""Drives the explorer through a pseudo-terminal, and measures what it sends and when."""

import fcntl
import os
import select
import struct
import subprocess
import termios
import time
from dataclasses import dataclass

from measure import Run, peak_megabytes

COLUMNS, ROWS = 120, 40
# A frame is written at once, so a pause this long is its end.
QUIET_SECONDS = 0.03
PATIENCE_SECONDS = 2.0


@dataclass
class Reply:
    seconds: float  # from the key to the last byte of the frame
    size: int


class Explorer:
    def __init__(self, *command: object) -> None:
        self.terminal, own_end = os.openpty()
        fcntl.ioctl(own_end, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        settings = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "XDG_CONFIG_HOME": "/nonexistent"}
        start = time.perf_counter()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *map(str, command)],
            stdin=own_end,
            stdout=own_end,
            stderr=own_end,
            env={"PATH": os.environ["PATH"], **settings},
        )
        os.close(own_end)
        seen = b""
        while b"Callers" not in seen:
            seen += os.read(self.terminal, 1 << 16)
        self.first_screen = time.perf_counter() - start
        self.listen(start, 0.3)

    def listen(self, start: float, patience: float) -> Reply:
        reply = Reply(0, 0)
        while select.select([self.terminal], [], [], QUIET_SECONDS if reply.size else patience)[0]:
            reply.size += len(os.read(self.terminal, 1 << 16))
            reply.seconds = time.perf_counter() - start
        return reply

    def press(self, keys: str, patience: float = PATIENCE_SECONDS) -> Reply:
        start = time.perf_counter()
        os.write(self.terminal, keys.encode())
        return self.listen(start, patience)

    def close(self) -> Run:
        peak = peak_megabytes(self.process.pid)
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
        return Run(self.first_screen, peak)
