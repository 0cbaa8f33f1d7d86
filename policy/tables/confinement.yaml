# What tools write as they work, which a confined command may too. A rule that names the path still holds.
#
# caches    places outside the project. One may start with `$NAME`. A missing folder is made if the tool is installed
# programs  what shows that it is installed; by default, the entry's name
# leaves    names in the project that need no fence's leave, unless git tracks them
# beside    `leaves` hold only in a folder with this file
# outputs   the same as `leaves`, but git must also ignore them
# scratch   names that a file has just before it is renamed to one that the fence allows

any:
  programs: [sh]
  caches: [~/.cache, $XDG_CACHE_HOME, /dev/shm, $CLAUDE_CODE_TMPDIR]
  outputs:
    - "{build,_build,.build,dist,out,target,obj,bin,coverage,htmlcov,test-results,playwright-report}"
    - "{.cache,tmp,.tmp,log,logs,*.log,*.o,junit.xml,lcov.info,coverage.{out,xml,json}}"
  scratch: ["*.{tmp,temp,swp,swx,lock,new}", "*.tmp[._-]*", ".tmp*", "*~", "sed??????"]

python:
  programs: []
  caches: [$PIP_CACHE_DIR, $UV_CACHE_DIR, $PYTHONPYCACHEPREFIX]
  leaves: ["{__pycache__,.pytest_cache,pytest-cache-files-*,.mypy_cache,.ruff_cache,.hypothesis}", ".coverage{,.*,-journal}"]
  outputs: ["{.venv,.tox,.nox,*.egg-info}"]

npm:
  caches: [~/.npm, $npm_config_cache]
  leaves: ["{.nyc_output,.eslintcache,*.tsbuildinfo,*.timestamp-*.mjs}"]
  outputs: ["{node_modules,.next,.nuxt,.svelte-kit,.turbo,.vite}"]

pnpm: {caches: [~/.local/share/pnpm/store]}
yarn: {caches: [~/.yarn/berry/cache]}
bun: {caches: [~/.bun/install/cache]}

go: {caches: [~/go/pkg, $GOPATH/pkg, $GOMODCACHE, $GOCACHE]}

# Not `bin` or `config.toml`, which decide what runs later. Cargo makes `target` under another name first.
cargo:
  caches:
    - "{~/.cargo,$CARGO_HOME}/{registry,git,.package-cache*,.global-cache*}"
    - $CARGO_TARGET_DIR
  leaves: [target, "target??????", Cargo.lock]
  beside: Cargo.toml

mvn: {caches: [~/.m2/repository, ~/.m2/wrapper]}
gradle:
  caches: ["~/.gradle/{caches,daemon,native,wrapper,.tmp}"]
  leaves: [.gradle]
dotnet: {caches: [~/.nuget/packages]}
ccache: {caches: [~/.ccache, $CCACHE_DIR]}
