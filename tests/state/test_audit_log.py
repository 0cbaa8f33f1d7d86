import hashlib
import json
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from construct_evaluator.state.audit import AuditLog
from construct_evaluator.state.audit_check import verify

# Appends once its input closes. With a byte count, it is killed that far into its write.
WRITER = """
import os, sys
from construct_evaluator.state.audit import AuditLog
root, name, count, dies_at = sys.argv[1:]
if dies_at:
    write = os.write
    os.write = lambda log, line: (write(log, line[:int(dies_at)]), os.kill(os.getpid(), 9))
sys.stdin.read()
for n in range(int(count)):
    AuditLog(root, 20_000, 100).append({"writer": name, "n": n})
"""


def writer(root, name, count=1, dies_at="", **options):
    argv = [sys.executable, "-c", WRITER, str(root), str(name), str(count), str(dies_at)]
    return subprocess.Popen(argv, stdin=subprocess.PIPE, **options)


def finish(process):
    process.communicate()
    return process.returncode


def filled(root, count, *limits):
    log = AuditLog(str(root), *limits)
    for n in range(count):
        log.append({"n": n, "verdict": "deny"})
    return log


def rewrite(log, change, segment=0):
    file = Path(log.path(log.kept()[segment]))
    file.write_bytes(b"".join(change(file.read_bytes().splitlines(keepends=True))))


def faults(log):
    return [(fault.line, fault.message) for fault in verify(log).faults]


def test_the_documented_format_can_be_checked_without_construct(tmp_path):
    log, previous = filled(tmp_path, 3), "0" * 64
    for seq, line in enumerate(Path(log.path(1)).read_bytes().splitlines(), 1):
        record = json.loads(line)
        assert (record["version"], record["seq"], record["prev"]) == (1, seq, previous)
        previous = hashlib.blake2b(line.rpartition(b',"hash":')[0], digest_size=32).hexdigest()
        assert record["hash"] == previous
    assert (verify(log).records, verify(log).hash, faults(log)) == (3, previous, [])


def test_no_log_is_a_whole_log(tmp_path):
    assert faults(AuditLog(str(tmp_path))) == []
    assert list(tmp_path.iterdir()) == []


TAMPERING = {
    "edited": (lambda ls: [*ls[:2], ls[2].replace(b"deny", b"pass"), *ls[3:]], (3, "record 3 was edited")),
    "last edited": (lambda ls: [*ls[:4], ls[4].replace(b"deny", b"passed")], (5, "record 5 was edited")),
    "first removed": (lambda ls: ls[1:], (1, "record 1 was removed or moved")),
    "two removed": (lambda ls: [ls[0], *ls[3:]], (2, "records 2 to 3 were removed or moved")),
    "last removed": (lambda ls: ls[:-1], (0, "record 5 was removed from the end")),
    "emptied": (lambda ls: [], (0, "records 1 to 5 were removed from the end")),
    "swapped": (lambda ls: [*ls[:3], ls[4], ls[3]], (4, "record 4 was removed or moved")),
    "repeated": (lambda ls: [*ls, ls[4]], (6, "record 5 is out of order: it follows record 5")),
    "last cut": (lambda ls: [*ls[:4], ls[4][:30]], (5, "the line where record 5 belongs is not a record")),
}


@pytest.mark.parametrize("case", TAMPERING)
def test_tampering_is_found_and_later_records_do_not_heal_it(tmp_path, case):
    change, fault = TAMPERING[case]
    log = filled(tmp_path, 5)
    rewrite(log, change)
    assert faults(log)[0] == fault
    log.append({"n": "later"})
    assert faults(log)
    assert list(log.records())[-1]["n"] == "later"


@settings(max_examples=60)
@given(st.data())
def test_any_changed_byte_is_found(tmp_path_factory, data):
    log = filled(tmp_path_factory.mktemp("log"), 3)
    file = Path(log.path(1))
    content = bytearray(file.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    file.write_bytes(content)
    assert faults(log)


def test_a_resealed_record_is_found(tmp_path):
    def reseal(line):
        body = line.rpartition(b',"hash":')[0].replace(b"deny", b"pass")
        return b'%s,"hash":"%s"}\n' % (body, hashlib.blake2b(body, digest_size=32).hexdigest().encode())

    middle, last = filled(tmp_path / "a", 3), filled(tmp_path / "b", 3)
    rewrite(middle, lambda ls: [ls[0], reseal(ls[1]), ls[2]])
    rewrite(last, lambda ls: [*ls[:2], reseal(ls[2])])
    assert faults(middle) == [(3, "record 3 does not follow from the record before it")]
    assert faults(last) == [(3, "record 3 is not the one that was written")]


@pytest.mark.parametrize("left", [1, 4])
def test_removing_the_head_does_not_hide_a_removed_record(tmp_path, left):
    log = filled(tmp_path, 5)
    rewrite(log, lambda lines: lines[:left])
    Path(log.folder, "head").unlink()
    assert faults(log)
    log.append({})
    assert faults(log)


def test_rotation_bounds_the_log_and_keeps_the_chain(tmp_path):
    log = filled(tmp_path, 200, 1000, 3)
    numbers = [record["seq"] for record in log.records()]
    assert numbers == list(range(numbers[0], 201))
    assert [record["seq"] for record in log.records(newest_first=True)] == numbers[::-1]
    assert len(log.kept()) == 3
    assert sum(file.stat().st_size for file in Path(log.folder).iterdir()) < 4000
    assert faults(log) == []


@pytest.mark.parametrize("segment", [0, 1, 2])
def test_a_removed_segment_is_found(tmp_path, segment):
    log = filled(tmp_path, 50, 1000, 3)
    Path(log.path(log.kept()[segment])).unlink()
    assert "removed" in faults(log)[0][1]


@pytest.mark.parametrize("before", [0, 2])
@pytest.mark.parametrize(("dies_at", "survives"), [(0, 0), (40, 0), (-1, 0), (9999, 1)])
def test_a_killed_writer_leaves_the_chain_whole(tmp_path, before, dies_at, survives):
    log = filled(tmp_path, before)
    assert finish(writer(tmp_path, "killed", dies_at=dies_at)) == -signal.SIGKILL
    assert faults(log) == []
    log.append({})
    assert (faults(log), verify(log).records) == ([], before + survives + 1)


def test_fifty_writers_lose_nothing_though_one_is_killed_mid_write(tmp_path):
    writers = [writer(tmp_path, name, 10, dies_at=60 if name == 25 else "") for name in range(51)]
    for process in writers:
        process.stdin.close()
    log = AuditLog(str(tmp_path))
    while any(process.poll() is None for process in writers[-3:]):
        assert faults(log) == []
    assert sorted(process.wait() for process in writers) == [-signal.SIGKILL] + [0] * 50
    written = sorted((int(record["writer"]), record["n"]) for record in log.records())
    assert written == [(name, n) for name in range(51) if name != 25 for n in range(10)]
    assert len(log.kept()) > 1
    assert faults(log) == []


def test_a_write_cut_short_by_a_full_disk_is_taken_back(tmp_path):
    log = filled(tmp_path, 2)
    room = Path(log.path(1)).stat().st_size + 50
    full = writer(
        tmp_path,
        "late",
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert finish(full) == 1
    log.append({})
    assert (faults(log), verify(log).records) == ([], 3)
