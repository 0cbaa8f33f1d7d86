# Interpreters, package managers, and what runs a command in their environments.
python:
  options:
    code: [-c]
    command: [-m]
    value: [-W, -X]
  operands: [program]
  stdin: code
  functions:
    open: [open, mode]
    .open: [open, mode]
    .read_text: [read]
    .read_bytes: [read]
    .write_text: [write, content]
    .write_bytes: [write]
    .touch: [write]
    .unlink: [delete]
    .mkdir: [mkdir]
    .chmod: [chmod]
    .rename: [move, write]
    rmtree: [delete-tree]
    os.remove: [delete]
    os.unlink: [delete]
    os.rename: [move, write]
    os.replace: [move, write]
    os.truncate: [write]
    os.chmod: [chmod]
    os.chdir: [cwd]
    os.mkdir: [mkdir]
    os.symlink: [text, write]
    makedirs: [mkdir]
    shutil.move: [move, target]
    shutil.copy: [read, target]
    copy2: [read, target]
    copyfile: [read, write]
    system: [script]
    popen: [script]
    subprocess.run: [script]
    subprocess.call: [script]
    check_call: [script]
    check_output: [script]
    Popen: [script]
    pty.spawn: [script]
    pexpect.spawn: [script]
    execute: [sql]
    executescript: [sql]
    urlopen: [url]
    requests.get: [url]
    exec: [code]
    dotenv_values: [read]
    urlretrieve: [url, write]
    copytree: [read, write]
    to_csv: [write]
    to_parquet: [write]
    to_json: [write]
    to_excel: [write]
    write_csv: [write]
    write_parquet: [write]
    savefig: [write]
    savetxt: [write]
    np.save: [write]
    to_pickle: [write]
    to_html: [write]
    to_markdown: [write]
    ZipFile: [open, mode]
    os.rmdir: [delete]
    os.link: [text, write]
    .symlink_to: [write]
    .rmdir: [delete]
  when: [{has: [-c], operands: []}]
py: {like: python}
pypy: {like: python}
zipfile: {options: {write: [-c --create], read: [-e --extract]}, opaque: true, when: [{has: [-e], operands: [folder]}]}
cProfile: {options: {write: [-o --outfile], value: [-s --sort], command: [-m]}, operands: [program], opaque: true}
build: {options: {folder: [-o --outdir]}, opaque: true}
2to3:
  options: {flag: [-w --write], value: [-f --fix, -x --nofix, -j --processes], folder: [-o --output-dir]}
  when: [{has: [-w], operands: [format...], opaque: true}, {has: [-o], operands: []}]
jupyter: {subcommands: true, opaque: true}
jupyter nbconvert:
  options: {value: [--to, --template, --output, --log-level, --config], folder: [--output-dir]}
  opaque: true
  when: [{has: [--inplace, --clear-output], operands: [format...]}]
nbstripout:
  options: {value: [--extra-keys, --keep-metadata-keys, --drop-tagged-cells, --attributes, --max-size, --mode]}
  operands: [edit...]
  opaque: true
  when: [{has: [--dry-run, --verify, -t, --textconv], operands: []}]
papermill:
  options:
    pair: [-p --parameters, -r --parameters_raw]
    value: [-k --kernel, -l --language, -f --parameters_file, -y --parameters_yaml, -b --parameters_base64, --engine, --cwd,
      --log-level, --start-timeout, --execution-timeout, --autosave-cell-every]
    write: [--stdout-file, --stderr-file]
  operands: [read, write]
  opaque: true
tarfile: {like: zipfile}
json.tool: {operands: [read, write], options: {value: [--indent]}}
venv: {options: {value: [--prompt]}, operands: [folder...]}
node:
  options:
    code: [-e --eval, -p --print]
    value: [-r --require, --import, --input-type, --env-file, --loader]
  operands: [program]
  stdin: code
  language: javascript
  functions:
    readFileSync: [read]
    readFile: [read]
    writeFileSync: [write, content]
    writeFile: [write, content]
    appendFileSync: [append, content]
    appendFile: [append, content]
    createWriteStream: [write]
    truncateSync: [write]
    unlinkSync: [delete]
    unlink: [delete]
    rmSync: [delete-tree]
    rmdirSync: [delete-tree]
    rm: [delete-tree]
    removeSync: [delete-tree]
    emptyDirSync: [delete-tree]
    rimrafSync: [delete-tree]
    query: [sql]
    renameSync: [move, write]
    rename: [move, write]
    copyFileSync: [read, write]
    copyFile: [read, write]
    openSync: [open, mode]
    symlinkSync: [text, write]
    mkdir: [mkdir]
    Bun.write: [write, content]
    writeTextFile: [write, content]
    writeTextFileSync: [write, content]
    cpSync: [read, write]
    mkdirSync: [mkdir]
    chmodSync: [chmod]
    process.chdir: [cwd]
    execSync: [script]
    exec: [sql]
    child_process/exec: [script]
    shelljs/exec: [script]
    spawn: [script, arguments]
    spawnSync: [script, arguments]
    execFileSync: [script, arguments]
  when: [{has: [-e, -p], operands: []}]
nodejs: {like: node}
tsx: {like: node}
ts-node: {like: node}
bun:
  like: node
  options: {code: [-e --eval, -p --print], value: [-r --require, --import, --env-file, --loader], cwd: [--cwd]}
  subcommands: true
bun x: {like: npx}
deno: {subcommands: true, opaque: true}
deno eval: {like: node, operands: [code]}
deno run: {like: node}
perl:
  options:
    code: [-e -E]
    backup: [-i]
    optional: [-M -m, -F, -x, -C, -d, -D]
    value: [-I]
  operands: [program]
  stdin: code
  functions:
    open: [text, mode, open]
    unlink: [delete]
    rmtree: [delete-tree]
    remove_tree: [delete-tree]
    copy: [read, target]
    move: [move, target]
    rename: [move, write]
    system: [script]
  when:
    - {has: [-e], operands: [read...]}
    - {has: [-p], prints: sed}
    - {has: [-i], in_place: true, prints: ""}
ruby:
  options:
    code: [-e]
    backup: [-i]
    optional: [-F, -x, -W]
    value: [-I, -r]
    cwd: [-C]
  operands: [program]
  stdin: code
  functions:
    File.open: [open, mode]
    File.read: [read]
    File.write: [write, content]
    IO.write: [write, content]
    FileUtils.touch: [write]
    FileUtils.cp: [read, target]
    FileUtils.mv: [move, target]
    FileUtils.rm: [delete]
    mkdir_p: [mkdir]
    File.delete: [delete]
    File.rename: [move, write]
    rm_rf: [delete-tree]
    rm_r: [delete-tree]
    remove_dir: [delete-tree]
    system: [script]
  when:
    - {has: [-e], operands: [read...]}
    - {has: [-i], in_place: true}
php:
  options: {code: [-r], value: [-d, -c]}
  operands: [program]
  stdin: code
  functions:
    file_get_contents: [read]
    file_put_contents: [write, content]
    fopen: [open, mode]
    unlink: [delete]
    system: [script]
    shell_exec: [script]

uv:
  options:
    value: [--project, --cache-dir, --config-file, --color]
    cwd: [--directory]
  subcommands: true
  opaque: true
uv run:
  options:
    value: [--with, --with-requirements, --with-editable, -p --python, --project, --package, --extra, --group,
      --only-group, --no-group, --env-file, --index, --index-url]
    cwd: [--directory]
  operands: [command]
uvx: {options: {value: [--from, --with, -p --python, --index, --index-url]}, operands: [command]}
uv pip: {subcommands: true, opaque: true}
uv pip compile: {like: pip-compile}
uv export: {like: pip-compile}
pip-compile: {options: {write: [-o --output-file]}, opaque: true}
uv build: {like: build, options: {folder: [-o --out-dir]}}
uv init: {options: {value: [-p --python, --name, --vcs, --build-backend, --description]}, operands: [output], opaque: true}
uv venv: {options: {value: [-p --python, --prompt]}, operands: [folder], opaque: true}
virtualenv: {like: uv venv}
uv tool: {subcommands: true, opaque: true}
uv tool run: {like: uvx}
pipx: {subcommands: true, opaque: true}
pipx run: {options: {value: [--spec, --python]}, operands: [command]}
poetry: {options: {cwd: [-C --directory]}, subcommands: true, opaque: true}
poetry run: {operands: [command]}
poetry export: {options: {write: [-o --output], value: [-f --format]}}
pdm: {like: poetry}
pipenv: {like: poetry}
hatch: {like: poetry}
rye: {like: poetry}
pixi: {like: poetry}
conda: {subcommands: true, opaque: true}
conda run: {options: {value: [-n --name, -p --prefix], cwd: [--cwd]}, operands: [command]}
mamba: {like: conda}
micromamba: {like: conda}
coverage: {subcommands: true, opaque: true}
coverage run: {options: {command: [-m], value: [--source, --rcfile, --include, --omit]}, operands: [command]}
coverage xml: {options: {write: [-o]}, opaque: true}
coverage json: {like: coverage xml}
coverage lcov: {like: coverage xml}
coverage html: {options: {folder: [-d --directory]}, opaque: true}
pip: {subcommands: true, opaque: true}
pip install: {options: {value: [-r --requirement, -e --editable, -i --index-url], folder: [-t --target]}, opaque: true}
pip download: {options: {folder: [-d --dest]}, opaque: true}
pip wheel: {options: {folder: [-w --wheel-dir]}, opaque: true}
pip list: {}
pip show: {}
pip freeze: {}
npx: {options: {value: [-p --package, -w --workspace], script: [-c --call]}, operands: [command]}
bunx: {like: npx}
pnpx: {like: npx}
npm: {options: {cwd: [--prefix], value: [-w --workspace, --registry]}, subcommands: true, opaque: true}
npm exec: {like: npx}
npm x: {like: npx}
npm pkg: {subcommands: true, opaque: true}
npm pkg set: {defaults: {edit: package.json}, opaque: true}
npm pkg delete: {like: npm pkg set}
npm pack: {options: {folder: [--pack-destination]}, opaque: true}
npm ls: {}
npm view: {}
pnpm:
  options: {value: [-F --filter], cwd: [-C --dir]}
  subcommands: true
  runs: [rimraf, prettier, eslint, biome, prisma, husky, lefthook, tsc, jest, vitest, mocha, playwright]
  opaque: true
pnpm exec: {like: npx}
pnpm dlx: {like: npx}
yarn: {like: pnpm, options: {cwd: [--cwd]}}
bundle: {subcommands: true, opaque: true}
bundle exec: {operands: [command]}
rbenv: {like: bundle}
pyenv: {like: bundle}
asdf: {like: bundle}
direnv: {subcommands: true, opaque: true}
direnv exec: {operands: [text, command]}
mise: {subcommands: true, opaque: true}
mise exec: {operands: [text...], command_after_dashes: true}
mise x: {like: mise exec}
dotenv: {options: {value: [-e, -f, -c, -v]}, operands: [command], subcommands: true}
dotenv run: {operands: [command]}
op: {subcommands: true, opaque: true}
op run: {command_after_dashes: true}
doppler: {like: op}
aws-vault: {subcommands: true, opaque: true}
aws-vault exec: {command_after_dashes: true}
nix: {subcommands: true, opaque: true}
nix develop: {options: {command: [-c --command]}, opaque: true}
nix shell: {like: nix develop}
nix-shell: {options: {script: [--run --command]}, opaque: true}
construct: {options: {value: [--as, --format, --range, --profile, --hosts]}, opaque: true}
