"""Timing a command, and timing keys on a real pseudo-terminal."""
import fcntl
import os
import select
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path
from typing import NamedTuple, Sequence, Union

Command = Sequence[Union[str, Path]]


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def seconds_of(command: Command, runs: int = 5) -> float:
    """The median wall time, after one run that warms the cache."""
    run_once(command)
    return statistics.median(run_once(command) for _ in range(runs))


def usage_of(command: Command, runs: int = 5) -> Usage:
    """A child of Python starts with Python's own peak, so GNU time measures the memory."""
    report = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return Usage(statistics.median(run_once(command) for _ in range(runs)), int(report.stderr.split()[-1]) * 1024 / 1e6)


def output_bytes(command: Command) -> int:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        return int(subprocess.check_output(["wc", "-c"], stdin=process.stdout))


class Screen:
    """The browser in 80 columns. A time runs from the key to the last byte drawn before it sleeps."""

    def __init__(self, command: Command, lines: int = 24) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", lines, 80, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        start = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, env=environment)
        os.close(slave)
        self.startup = self.settle(start, b"help")

    def is_asleep(self) -> bool:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/stat")
        try:
            return all(task.read_text().rpartition(")")[2].split()[0] == "S" for task in tasks)
        except OSError:  # a thread has just ended
            return False

    def settle(self, start: float, wanted: bytes = b"") -> float:
        drawn, last, quiet = b"", start, 0
        while quiet < 3 or wanted not in drawn:
            if select.select([self.master], [], [], 0.004)[0]:
                drawn += os.read(self.master, 1 << 16)
                last, quiet = time.perf_counter(), 0
            else:
                quiet = quiet + 1 if self.is_asleep() else 0
        return last - start

    def press(self, key: str) -> float:
        start = time.perf_counter()
        os.write(self.master, key.encode())
        return self.settle(start)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        os.close(self.master)
