"""What polya-mpi gains: memory and traffic for each rank, seconds, and a projection from them.

`memory` trains on a large corpus that is generated from a model of the UN passages. `speed` times
one rank against two on the passages themselves, through shared memory and over TCP between two
network namespaces, which needs root. The projection is printed once both have been measured.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import corpora
from common import POLYA, ROOT, hardware, table, table_row, timed

POLYA_MPI = POLYA.with_name("polya-mpi")
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
SHARED_MEMORY = [*MPIRUN, "--mca", "btl", "self,vader"]
LOOPBACK = [*MPIRUN, "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo"]
DOCUMENT_TOKENS = 200
PROJECTED_TOKENS = 10e9
PROJECTED_CORES = 32


@dataclass(frozen=True)
class Outcome:
    seconds: float  # Of training, with its start.
    sweep_seconds: float  # Of each sweep after the first.
    tokens: int
    received_mb: float  # By rank 0, in each of those sweeps.
    peaks_mb: list[float]


def train(
    launcher: Sequence[object], ranks: int, corpus: Path, topics: int, sweeps: int
) -> Outcome:
    job = ["train", corpus, "-k", topics, "--iterations", sweeps, "--threads", 1]
    job += ["--checkpoint-seconds", 10**6]  # A checkpoint would count as traffic.
    with tempfile.TemporaryDirectory(dir=corpus.parent) as folder:
        peaks = Path(folder) / "peaks"
        each = ["time", "-f", "%M", "-a", "-o", peaks, POLYA_MPI]
        log = timed([*launcher, "-n", ranks, *each, *job, "-o", Path(folder) / "run"]).stderr
        peaks_mb = sorted(int(peak) * 1024 / 1e6 for peak in peaks.read_text().split())

    def last(pattern: str) -> float:
        return float(["0", *re.findall(pattern, log)][-1].replace(",", ""))

    tokens = int(last(r"([\d,]+) tokens,"))
    sweep_seconds = tokens / 1e6 / last(r"(\S+)M tokens/s")
    return Outcome(
        last(r"trained in (\S+) s"), sweep_seconds, tokens, last(r"(\S+) MB a sweep"), peaks_mb
    )


def passages(work: Path) -> Path:
    corpus = work / "un.corpus"
    if not corpus.exists():
        tokens = corpora.token_file("un", work)
        timed([POLYA, "import", tokens, "--format", "tokens", "--no-text", "-o", corpus])
    return corpus


def generated(millions: int, work: Path) -> Path:
    corpus = work / f"generated-{millions}M.corpus"
    source = work / "generating-run"
    if not source.exists():
        timed([POLYA, "train", passages(work), "-k", 100, "--iterations", 30, "-o", source])
    if not corpus.exists():
        size = f"--documents {millions * 10**6 // DOCUMENT_TOKENS} --length {DOCUMENT_TOKENS}"
        pipe = f'"$0" generate "$1" {size} | "$0" import - --format tokens --no-text -o "$2"'
        timed(["bash", "-o", "pipefail", "-c", pipe, POLYA, source, corpus])
    return corpus


@contextmanager
def two_namespaces() -> Iterator[list[object]]:
    """An mpirun for two hosts: network namespaces that are joined only to each other."""
    hosts = ["192.0.2.1", "192.0.2.2"]
    prefix = f"polya-{os.getpid()}-"
    first, second = (prefix + host for host in hosts)
    with ExitStack() as undo:
        for name in (first, second):
            timed(["ip", "netns", "add", name])
            undo.callback(subprocess.run, ["ip", "netns", "delete", name], check=False)
        ends = ["name", "wire", "type", "veth", "peer", "name", "wire", "netns", second]
        timed(["ip", "-n", first, "link", "add", *ends])
        for host in hosts:
            timed(["ip", "-n", prefix + host, "address", "add", f"{host}/24", "dev", "wire"])
            for device in ("lo", "wire"):
                timed(["ip", "-n", prefix + host, "link", "set", device, "up"])
        # It stands in for ssh. Open MPI keeps a host's files under its name, so each needs its own.
        agent = Path(undo.enter_context(tempfile.TemporaryDirectory())) / "enter"
        enter = f'ip netns exec "{prefix}$host" unshare --uts sh -c "hostname second; $*"'
        agent.write_text(f"#!/bin/sh\nhost=$1; shift\nexec {enter}\n")
        agent.chmod(0o755)
        network = ["--mca", "btl", "self,tcp", "--mca", "plm_rsh_agent", agent]
        yield ["ip", "netns", "exec", first, *MPIRUN, *network, "--host", ",".join(hosts)]


def measure_memory(options: argparse.Namespace, topics: int) -> dict[str, Outcome]:
    corpus = generated(options.millions, options.work)
    outcomes: dict[str, Outcome] = {}
    for ranks in options.ranks:
        done = outcomes[str(ranks)] = train(SHARED_MEMORY, ranks, corpus, topics, sweeps=2)
        share = done.peaks_mb[-1] / outcomes[str(options.ranks[0])].peaks_mb[-1]
        peaks = [f"{done.peaks_mb[-1]:.0f}", f"{share:.1%}", f"{done.peaks_mb[0]:.0f}"]
        print(table_row([topics, ranks, *peaks, f"{done.received_mb:.0f}"]), flush=True)
    smaller = generated(options.millions // 10, options.work)
    outcomes["smaller"] = train(SHARED_MEMORY, options.ranks[-1], smaller, topics, sweeps=2)
    return outcomes


def measure_speed(options: argparse.Namespace, topics: int) -> dict[str, Outcome]:
    job = (passages(options.work), topics, options.sweeps)
    outcomes = {"one rank": train(SHARED_MEMORY, 1, *job)}
    outcomes["two, shared memory"] = train(SHARED_MEMORY, 2, *job)
    with ExitStack() as stack:
        try:
            name, launcher = "two, TCP between namespaces", stack.enter_context(two_namespaces())
        except RuntimeError as refusal:
            print(f"no network namespaces: {refusal}", file=sys.stderr)
            name, launcher = "two, TCP over loopback", [*LOOPBACK]
        outcomes[name] = train(launcher, 2, *job)
    one = outcomes["one rank"]
    for name, done in outcomes.items():
        sweep = [f"{done.sweep_seconds:.3f}", f"{one.sweep_seconds / done.sweep_seconds:.2f}x"]
        whole = [f"{done.seconds:.1f}", f"{one.seconds / done.seconds:.2f}x"]
        print(table_row([topics, name, *sweep, *whole, f"{done.received_mb:.1f}"]), flush=True)
    return outcomes


def slice_tokens(tokens: float) -> float:
    """As src/sampler/schedule.cpp cuts a sweep."""
    return tokens / min(max(tokens // 2**17, 64), 256)


def project(topics: int, memory: dict[str, Outcome], speed: dict[str, Outcome]) -> None:
    """Each machine draws its share, nets its words' moves, and applies every net move."""
    ranks = max(int(name) for name in memory if name.isdigit())
    large, small = memory[str(ranks)], memory["smaller"]
    move_mb = 2 * memory["2"].received_mb / large.tokens  # Two ranks do not net.

    def kept(done: Outcome) -> float:
        return done.received_mb / (move_mb * done.tokens) * ranks / (ranks - 1) - 1 / ranks

    def growth(a: float, b: float) -> float:
        return math.log(slice_tokens(a) / slice_tokens(b))

    # The share of moves that netting keeps goes on falling as a power of the slice's size.
    power = math.log(kept(large) / kept(small)) / growth(large.tokens, small.tokens)
    net = kept(large) * math.exp(power * growth(PROJECTED_TOKENS, large.tokens))
    # One rank takes draw + apply, and each of two draw / 2 + apply.
    one, *_, tcp = (done.sweep_seconds / done.tokens for done in speed.values())
    apply = max(2 * tcp - one, 0)
    for machines in (16, 64):
        passed = net + 1 / machines
        work = PROJECTED_TOKENS * (one / machines + apply * passed) / PROJECTED_CORES
        gigabytes = PROJECTED_TOKENS * move_mb * passed / 1000
        seconds = [f"{work + 8 * gigabytes / rate:.1f}" for rate in (10, 100)]
        alone = PROJECTED_TOKENS * one / PROJECTED_CORES
        cells = [f"{net:.0%}", f"{gigabytes:.1f}", f"{work:.1f}", *seconds, f"{alone:.0f}"]
        print(table_row([topics, machines, *cells]))


CASES = {
    "memory": (
        measure_memory,
        ["K", "Ranks", "Largest rank, MB", "Share", "Smallest, MB", "Received a sweep, MB"],
    ),
    "speed": (
        measure_speed,
        ["K", "Ranks", "A sweep, s", "Gain", "Training, s", "Gain", "Received a sweep, MB"],
    ),
}
PROJECTION = ["K", "Machines", "Net moves", "Received, GB", "Work, s"]
PROJECTION += ["At 10 Gbit/s, s", "At 100 Gbit/s, s", "One machine, s"]


def record(work: Path, case: str, topics: int) -> Path:
    return work / f"cluster-{case}-{topics}.json"


def recorded(work: Path, case: str, topics: int) -> dict[str, Outcome]:
    path = record(work, case, topics)
    found = json.loads(path.read_text()) if path.exists() else {}
    return {name: Outcome(**fields) for name, fields in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="*", choices=CASES, default=list(CASES))
    parser.add_argument("--topics", nargs="+", type=int, default=[100, 1000])
    parser.add_argument("--ranks", nargs="+", type=int, default=[1, 2, 4, 8], help="for memory")
    parser.add_argument("--millions", type=int, default=200, help="of tokens, for memory")
    parser.add_argument("--sweeps", type=int, default=30, help="for speed")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "bench")
    options = parser.parse_args()
    print(hardware())
    for case in options.cases:
        measure, header = CASES[case]
        print("\n" + table(header), flush=True)
        for topics in options.topics:
            outcomes = {name: asdict(done) for name, done in measure(options, topics).items()}
            record(options.work, case, topics).write_text(json.dumps(outcomes))
    print(f"\nProjection: one sweep of 10 billion tokens, with {PROJECTED_CORES} cores a machine\n")
    print(table(PROJECTION))
    for topics in options.topics:
        memory, speed = (recorded(options.work, case, topics) for case in CASES)
        if "2" in memory and speed:
            project(topics, memory, speed)


if __name__ == "__main__":
    main()
