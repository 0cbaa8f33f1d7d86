"""A fence lets anyone delete what git ignores and a tool makes again, and nothing more."""


def test_only_an_ignored_build_may_be_cleared(project, agent):
    project.write(".gitignore", "build/\ndist/\ncoverage/\n.env\ndata/\n")
    for path in ("build/a.js", "web/dist/kept.js", "lib/.env", "data/a.db", "target/a.rs"):
        project.write(path, "x")
    project.git("add", "-f", "web/dist/kept.js")
    project.commit()
    writer = agent().dispatch("cx-writer")
    passing = ["rm -rf build", "rm -r build/*", "rm -rf coverage"]
    denied = ["rm -rf web/dist", "rm lib/.env", "rm -r data", "rm -r target", "echo x > build/a.js"]
    assert [one for one in passing + denied if writer.propose(one).verdict == "deny"] == denied
