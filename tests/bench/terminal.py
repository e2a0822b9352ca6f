"""Drives the explorer through a pseudo-terminal, and measures what it sends and when."""

import fcntl
import os
import select
import struct
import subprocess
import termios
import time
from dataclasses import dataclass

from measure import Run, is_running, peak_megabytes

COLUMNS, ROWS = 120, 40
# A pause this long, with no thread at work, ends a reply.
QUIET_SECONDS = 0.03
PATIENCE_SECONDS = 0.05
LONGEST_REPLY_SECONDS = 60
LONGEST_FRAME_SECONDS = 2.0
TYPING_SECONDS = 0.01
MOST_TURNS = 25  # the keys may start jobs of their own


@dataclass
class Reply:
    seconds: float  # from the key to the last byte that it causes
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
        self.seen = b""
        while b"Summary" not in self.seen:  # the tabs come with the first figures
            self.seen += os.read(self.terminal, 1 << 16)
        self.first_screen = Run(time.perf_counter() - start, self.peak())
        rest = self.listen(start, PATIENCE_SECONDS)
        if b"partial" in self.seen:
            self.first_screen = Run(rest.seconds, self.peak())

    def peak(self) -> float:
        return peak_megabytes(self.process.pid)

    def listen(self, start: float, patience: float) -> Reply:
        reply = Reply(0, 0)
        while time.perf_counter() - start < LONGEST_REPLY_SECONDS:
            if select.select([self.terminal], [], [], QUIET_SECONDS if reply.size else patience)[0]:
                data = os.read(self.terminal, 1 << 16)
                self.seen = self.seen[-(1 << 16):] + data
                reply = Reply(time.perf_counter() - start, reply.size + len(data))
            elif not is_running(self.process.pid):
                break
        return reply

    def press(self, keys: str, patience: float = PATIENCE_SECONDS) -> Reply:
        start = time.perf_counter()
        os.write(self.terminal, keys.encode())
        return self.listen(start, patience)

    def press_during(self, slow_keys: str, keys: str) -> list[Reply]:
        """Presses `keys` in turn for as long as the job of `slow_keys` runs, timing each to its own frame."""
        replies: list[Reply] = []
        os.write(self.terminal, slow_keys.encode())
        for key in keys * MOST_TURNS:
            while select.select([self.terminal], [], [], TYPING_SECONDS)[0]:
                os.read(self.terminal, 1 << 16)
            if not is_running(self.process.pid):
                break
            start = time.perf_counter()
            os.write(self.terminal, key.encode())
            if select.select([self.terminal], [], [], LONGEST_FRAME_SECONDS)[0]:
                size = len(os.read(self.terminal, 1 << 16))
                replies.append(Reply(time.perf_counter() - start, size))
        self.listen(time.perf_counter(), QUIET_SECONDS)
        return replies

    def close(self) -> Run:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
        return self.first_screen
