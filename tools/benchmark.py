#!/usr/bin/env python3
"""Measure Vaquita's speed and footprint against its targets, in one run. Needs Linux, two idle cores and Stockfish."""

import argparse
import itertools
import os
import pty
import random
import re
import resource
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
ROUNDS = 5
GROUPS = ["speed", "footprint", "lab", "analysis", "board"]


@dataclass
class Figure:
    name: str
    value: float
    at_least: float = 0.0
    at_most: float = float("inf")

    def holds(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        target = f">= {self.at_least:g}" if self.at_least else f"<= {self.at_most:g}"
        return f"{self.name:<58} {self.value:>10.2f}  {target:<10} {'ok' if self.holds() else 'MISSED'}"


@dataclass
class Run:
    output: str
    seconds: float
    usage: resource.struct_rusage

    def number(self, pattern: str) -> float:
        """The last match of the pattern's group."""
        return float(re.findall(pattern, self.output)[-1])

    def megabytes(self) -> float:
        return self.usage.ru_maxrss / 1024


def run(program: Path, arguments: str = "", script: str = "") -> Run:
    started = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen([program, *arguments.split()], stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as process:
        assert process.stdin and process.stdout
        process.stdin.write(script.encode())
        process.stdin.close()
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{program} {arguments} failed:\n{output}")
    return Run(output, time.perf_counter() - started, usage)


def ratio(first: Callable[[], float], second: Callable[[], float]) -> float:
    """Taking turns lets both see the same state of the machine."""
    return statistics.median(first() / second() for _ in range(ROUNDS))


def build(folder: str, flags: str) -> Path:
    target = ROOT / "target" / folder
    command = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(target)]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "RUSTFLAGS": flags}, check=True)
    return target / "release" / "vaquita"


def bench_speed(engine: Path, arguments: str = "") -> float:
    return run(engine, f"bench {arguments}").number(r"(\d+) nps")


def perft_speed(engine: Path) -> float:
    result = run(engine, script=f"position startpos\ngo perft 6\nposition fen {KIWIPETE}\ngo perft 5\nquit\n")
    return sum(map(int, re.findall(r"Nodes searched: (\d+)", result.output))) / result.seconds


def train_speed(engine: Path, threads: int) -> float:
    result = run(engine, f"train data=large.bin hidden=256 epochs=2 threads={threads}")
    return 2 * result.number(r"(\d+) training positions") / result.seconds


def handshake_milliseconds(engine: Path) -> float:
    started = time.perf_counter()
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b"uci\n")
        while not process.stdout.read(1 << 16).endswith(b"uciok\n"):
            pass
        return 1000 * (time.perf_counter() - started)


def stop_milliseconds(engine: Path, megabytes: int) -> float:
    """The 99th percentile, over searches that have run for up to 30 ms."""
    delays = []
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def exchange(lines: str, answer: bytes) -> None:
            assert process.stdin and process.stdout
            process.stdin.write(f"{lines}\n".encode())
            process.stdin.flush()
            while not process.stdout.readline().startswith(answer):
                pass

        exchange(f"setoption name Hash value {megabytes}\nisready", b"readyok")
        for _, fen in zip(range(500), itertools.cycle((ROOT / "src/bench.epd").read_text().splitlines())):
            exchange(f"position fen {fen}\ngo infinite\nisready", b"readyok")
            time.sleep(random.uniform(0, 0.03))
            started = time.perf_counter()
            exchange("stop", b"bestmove")
            delays.append(1000 * (time.perf_counter() - started))
    return statistics.quantiles(delays, n=100)[-1]


def cpu_ticks(process_id: int) -> list[int]:
    """User and system time: the process's own, and then its children's."""
    return [int(field) for field in Path(f"/proc/{process_id}/stat").read_text().rsplit(")")[-1].split()[11:15]]


def referee_share(engine: Path) -> float:
    """The match runner's own CPU time, as a percentage of its own and its engines'."""
    arguments = f"match --engine cmd={engine} --engine cmd={engine} --tc 2+0.02 --games 4 --concurrency 2 --pgn m.pgn"
    with subprocess.Popen([engine, *arguments.split()], stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        ticks = cpu_ticks(process.pid)
    return 100 * sum(ticks[:2]) / sum(ticks)


def speed_figures(engine: Path, stockfish: Path) -> Iterator[Figure]:
    native = build("native", "-C target-cpu=native")

    def stockfish_speed() -> float:
        return run(stockfish, "bench").number(r"Nodes/second\s*: (\d+)")

    def search_speed(threads: int) -> float:
        return run(engine, script=f"setoption name Threads value {threads}\ngo movetime 2000\n").number(r" nps (\d+)")

    yield Figure("bench nodes/s, to Stockfish's", ratio(lambda: bench_speed(engine), stockfish_speed), at_least=2.2)
    yield Figure(
        "perft leaves/s, to Stockfish's", ratio(lambda: perft_speed(engine), lambda: perft_speed(stockfish)), 2
    )
    yield Figure("search nodes/s, two threads to one", ratio(lambda: search_speed(2), lambda: search_speed(1)), 1.8)
    yield Figure(
        "bench nodes/s, portable to native", ratio(lambda: bench_speed(engine), lambda: bench_speed(native)), 0.95
    )


def footprint_figures(engine: Path) -> Iterator[Figure]:
    yield Figure("resident MB above Hash", run(engine, script="go movetime 1000\n").megabytes() - 64, at_most=32)
    yield Figure(
        "milliseconds to uciok", statistics.median(handshake_milliseconds(engine) for _ in range(9)), at_most=50
    )
    for megabytes in (64, 1024):
        name = f"milliseconds from stop to bestmove, Hash {megabytes}"
        yield Figure(name, stop_milliseconds(engine, megabytes), at_most=5)


def lab_figures(engine: Path) -> Iterator[Figure]:
    def datagen_speed() -> float:
        return run(engine, "datagen threads=2 games=100 out=speed.bin").number(r"(\d+) nps") / 2

    yield Figure("datagen nodes/s a core, to bench", ratio(datagen_speed, lambda: bench_speed(engine)), at_least=0.9)
    run(engine, "datagen softnodes=50 games=1500 seed=1 out=small.bin")
    run(engine, f"data merge {'small.bin ' * 10} out=large.bin")
    yield Figure("train positions/s on one core, width 256, with loading", train_speed(engine, 1), at_least=300_000)
    yield Figure(
        "train, two threads to one", ratio(lambda: train_speed(engine, 2), lambda: train_speed(engine, 1)), 1.7
    )
    yield Figure("match, per cent of the CPU at 2+0.02", referee_share(engine), at_most=3)
    for command, bound in [
        ("train epochs=2 buffer=2 threads=2 data=", 2 + 48),
        ("data stats ", 48),
        ("data convert out=x.txt ", 48),
    ]:
        small, large = (run(engine, command + name) for name in ("small.bin", "large.bin"))
        name = " ".join(word for word in command.split() if "=" not in word)
        yield Figure(f"{name}, time for ten times the data", large.seconds / small.seconds, at_most=12)
        yield Figure(f"{name}, resident MB for ten times the data", large.megabytes(), at_most=bound)


def analysis_figures(engine: Path) -> Iterator[Figure]:
    def analyse(threads: int) -> Run:
        return run(engine, f"analyse few.pgn out=out.pgn nodes=10000 threads={threads}")

    run(engine, "datagen softnodes=50 games=300 seed=1 out=games.bin")
    run(engine, "datagen softnodes=50 games=6 seed=2 out=few.bin")
    for name, inputs in [("few", "few.bin"), ("small", "games.bin"), ("large", "games.bin " * 10)]:
        run(engine, f"data convert {inputs} out={name}.pgn")
    alone = analyse(1)
    share = 100 * alone.number(r"([\d.]+) s of search") / alone.seconds
    yield Figure("analyse, per cent of the time in search at 10,000 nodes", share, at_least=90)
    yield Figure("analyse, two threads to one", ratio(lambda: analyse(1).seconds, lambda: analyse(2).seconds), 1.8)
    small, large = (run(engine, f"analyse {name}.pgn out=out.pgn html=out.html depth=1") for name in ("small", "large"))
    yield Figure(
        "analyse, resident memory for ten times the games", large.megabytes() / small.megabytes(), at_most=1.05
    )


def board_figures(engine: Path) -> Iterator[Figure]:
    keyboard, device = pty.openpty()
    termios.tcsetwinsize(device, (50, 140))
    environment = {"TERM": "xterm-256color", "HOME": os.getcwd()}
    arguments = [str(engine), "play", "--side", "white", "--movetime", "1e9"]

    def wait_for_silence(seconds: float) -> None:
        while select.select([keyboard], [], [], seconds)[0]:
            os.read(keyboard, 1 << 16)

    def flip_milliseconds() -> float:
        """From the key to the end of a frame that repaints every piece. A frame ends by showing the caret."""
        wait_for_silence(0.005)
        started = time.perf_counter()
        os.write(keyboard, b"\x06")
        frame = b""
        while b"\x1b[?25h" not in frame:
            frame += os.read(keyboard, 1 << 16)
        return 1000 * (time.perf_counter() - started)

    with subprocess.Popen(arguments, stdin=device, stdout=device, env=environment, start_new_session=True) as process:
        wait_for_silence(1)
        os.write(keyboard, b"e4\r\x1a")
        wait_for_silence(1)
        before = sum(cpu_ticks(process.pid))
        time.sleep(5)
        idle = (sum(cpu_ticks(process.pid)) - before) / os.sysconf("SC_CLK_TCK")
        os.write(keyboard, b"d4\r")
        frames = [flip_milliseconds() for _ in range(500)]
        process.terminate()
    yield Figure("play, milliseconds a frame during a search", statistics.quantiles(frames, n=100)[-1], at_most=5)
    yield Figure("play, CPU seconds in five idle seconds", idle, at_most=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stockfish", type=Path, default=shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--only", choices=GROUPS, action="append", help="may be repeated")
    arguments = parser.parse_args()
    engine, stockfish = build(".", ""), arguments.stockfish.resolve()
    groups = {
        "speed": speed_figures(engine, stockfish),
        "footprint": footprint_figures(engine),
        "lab": lab_figures(engine),
        "analysis": analysis_figures(engine),
        "board": board_figures(engine),
    }

    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in arguments.only or GROUPS:
            for figure in groups[name]:
                print(figure, flush=True)
                all_hold &= figure.holds()
    sys.exit(not all_hold)


if __name__ == "__main__":
    main()
