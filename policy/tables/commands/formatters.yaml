# A formatter writes the files and folders that it is given. What it changes in the whole project is found afterwards.
prettier:
  options:
    flag: [-w --write]
    value: [--config, --ignore-path, --parser, --plugin, --log-level, --tab-width, --print-width]
  opaque: true
  when: [{has: [-w], operands: [format...]}]
eslint:
  options:
    flag: [--fix]
    value: [-c --config, --ext, -f --format, --rule, --max-warnings, --ignore-path, --ignore-pattern]
    write: [-o --output-file]
  opaque: true
  when: [{has: [--fix], operands: [format...]}]
black:
  options:
    flag: [--check --check-only, --diff]
    value: [-l --line-length, -t --target-version, --config, --exclude, --include, --profile, -c --code]
  operands: [format...]
  opaque: true
  when: [{has: [--check, --diff], operands: []}]
isort: {like: black}
rustfmt: {options: {flag: [--check], value: [--edition, --config]}, operands: [format...], when: [{has: [--check], dry_run: true}]}
ruff: {options: {value: [--config]}, subcommands: true, opaque: true}
ruff format: {like: black}
ruff check:
  options:
    flag: [--fix --fix-only]
    value: [--config, --select, --ignore, --extend-select, --exclude, --output-format, --target-version, --line-length]
    write: [-o --output-file]
  opaque: true
  when: [{has: [--fix], operands: [format...]}, {has: [--diff], operands: []}]
markdownlint: {like: eslint}
markdownlint-cli: {like: eslint}
markdownlint-cli2: {like: eslint}
stylelint: {like: eslint}
mdformat: {like: black}
gofmt: {clusters: false, options: {value: [-r, -i]}, when: [{has: [-w], operands: [format...]}]}
goimports: {like: gofmt}
shfmt: {like: gofmt}
clang-format: {clusters: false, when: [{has: [-i], operands: [format...]}]}
autopep8: {options: {flag: [-i --in-place]}, when: [{has: [-i], operands: [format...]}]}
yapf: {like: autopep8}
autoflake: {like: autopep8}
docformatter: {like: autopep8}
pyupgrade: {operands: [format...]}
gofumpt: {like: gofmt}
buildifier: {clusters: false, operands: [format...], opaque: true}
stylua: {like: rustfmt}
biome: {options: {value: [--config-path, --reporter]}, subcommands: true, opaque: true}
biome check: {opaque: true, when: [{has: [--write, --fix, --apply], operands: [format...]}]}
biome format: {like: biome check}
biome lint: {like: biome check}
oxlint: {like: eslint}
rubocop: {options: {value: [-c --config, --only, --except, -f --format]}, opaque: true, when: [{has: [-a, -A, --autocorrect, --autocorrect-all], operands: [format...]}]}
google-java-format: {options: {flag: [-i -r --replace]}, when: [{has: [-i], operands: [format...]}]}
ktlint: {options: {flag: [-F --format]}, opaque: true, when: [{has: [-F], operands: [format...]}]}
codespell: {options: {flag: [-w --write-changes], value: [-L, -I, -S --skip]}, when: [{has: [-w], operands: [format...], opaque: true}]}
sqlfluff: {subcommands: true}
sqlfluff fix: {options: {value: [-d --dialect, -r --rules, -e --exclude-rules, --config]}, operands: [format...], opaque: true}
sqlfluff format: {like: sqlfluff fix}
standard: {like: eslint}
standardrb: {options: {flag: [--fix --fix-unsafely], value: [--format]}, opaque: true, when: [{has: [--fix], operands: [format...]}]}
sort-package-json:
  options: {flag: [-c --check], value: [-i --ignore]}
  operands: [format...]
  defaults: {format: package.json}
  opaque: true
  when: [{has: [-c, --stdin], dry_run: true}]
dprint: {subcommands: true, opaque: true}
dprint fmt: {options: {value: [-c --config, --excludes, --stdin, -L --log-level]}, operands: [format...], opaque: true}
deno fmt: {like: black}
taplo: {subcommands: true}
taplo fmt: {like: black}
taplo format: {like: black}
dart: {subcommands: true, opaque: true}
dart format: {options: {value: [-o --output, -l --line-length]}, operands: [format...], when: [{has: [-o=none, -o=show, -o=json], operands: []}]}
mix: {subcommands: true, opaque: true}
mix format:
  options: {value: [--dot-formatter, --stdin-filename]}
  operands: [format...]
  opaque: true
  when: [{has: [--check-formatted, --dry-run], operands: []}]
zig: {subcommands: true, opaque: true}
zig fmt: {like: rustfmt, options: {value: [--color, --exclude]}}
nixfmt: {like: rustfmt, options: {flag: [-c --check]}}
scalafmt: {like: black, options: {flag: [--check --test], value: [-c --config, --mode, --exclude]}, when: [{has: [--check], operands: []}]}
swiftformat:
  options: {value: [--config, --swiftversion, --exclude, --cache, --rules, --disable], output: [--output]}
  operands: [format...]
  when: [{has: [--lint, --dryrun, --output, --inferoptions, --infer-options], operands: []}]
swift-format: {like: autopep8, options: {flag: [-i --in-place], value: [--configuration]}, subcommands: true}
swift-format format: {like: swift-format}
cmake-format: {like: autopep8, options: {flag: [-i --in-place], value: [-c --config-files, -l --log-level], write: [-o --outfile-path]}}
yamlfmt: {clusters: false, options: {value: [-conf, -exclude, -extensions, -formatter]}, operands: [format...], when: [{has: [-lint, -dry], operands: []}]}
golines: {like: gofmt}
php-cs-fixer: {subcommands: true}
php-cs-fixer fix: {options: {value: [--config, --rules]}, operands: [format...], opaque: true, when: [{has: [--dry-run], dry_run: true}]}
phpcbf: {operands: [format...], opaque: true}
pint: {options: {value: [--config, --preset]}, operands: [format...], opaque: true, when: [{has: [--test], dry_run: true}]}
typos: {like: codespell, options: {flag: [-w --write-changes], value: [-c --config, --exclude, --format, --locale, --color]}}
ast-grep:
  options: {flag: [-U --update-all], value: [-p --pattern, -r --rewrite, -l --lang, -c --config, -k --kind, --globs, --selector, --strictness]}
  subcommands: true
  when: [{has: [-U], operands: [format...], opaque: true}]
ast-grep run: {like: ast-grep}
ast-grep scan: {like: ast-grep}
jscodeshift:
  options: {flag: [-d --dry], value: [-t --transform, --parser, --parser-config, --extensions, --ignore-pattern, --ignore-config]}
  operands: [format...]
  when: [{has: [-d], dry_run: true}]
