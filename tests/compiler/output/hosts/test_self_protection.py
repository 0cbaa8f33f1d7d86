"""The safety pack names each host's files by hand, so these tests hold its lists to the hosts' tables."""

import pytest

from construct_compiler.source.host_tables.raw import HOSTS, read_table
from tests.evaluator.shell.support import judge


def gates_on(path):
    return {finding.rule for finding in judge(f"echo '{{' > {path}").findings}


@pytest.mark.parametrize("host", HOSTS)
def test_an_agent_cannot_write_the_files_that_wire_a_host(host):
    wiring = read_table(read_table(host, "hooks.yaml").get("wired_as", host), "hooks.yaml")["wiring"]
    for path in filter(None, (wiring["file"], wiring.get("local_file"))):
        assert "hook-wiring" in gates_on(path), path
    if in_home := read_table(host, "target.yaml").get("user", {}).get("hooks"):
        assert "host-settings" in gates_on(f"~/{in_home}"), in_home


@pytest.mark.parametrize("host", HOSTS)
def test_a_host_has_its_least_version(host):
    assert read_table(host, "hooks.yaml")["version"]
