# Commands that read, search and transform text.
cat: {operands: [read...], prints: input}
tac: {operands: [read...], prints: lines, keeps_lines: true}
head:
  options:
    value: [-n --lines, -c --bytes]
  operands: [read...]
  prints: lines
tail:
  options:
    value: [-n --lines, -c --bytes, -s --sleep-interval, --pid]
  operands: [read...]
  prints: lines
sort:
  options:
    value: [-k --key, -t --field-separator, -S --buffer-size, -T --temporary-directory, --parallel]
    write: [-o --output]
  operands: [read...]
  prints: lines
  keeps_lines: true
shuf: {options: {value: [-n --head-count, -i --input-range], write: [-o --output]}, operands: [read], prints: lines}
uniq: {options: {value: [-f --skip-fields, -s --skip-chars, -w --check-chars]}, operands: [read, write], prints: lines, keeps_lines: true}
less: {operands: [read...]}
more: {like: less}
bat: {options: {value: [-l --language, -r --line-range, --style, --theme]}, operands: [read...]}
batcat: {like: bat}
view: {like: less}
nl: {like: less}
rev: {like: less, prints: rev}
od: {like: less}
hexdump: {like: less}
strings: {like: less}
fold: {like: less}
fmt: {like: less}
pr: {like: less}
expand: {like: less}
unexpand: {like: less}
column: {options: {value: [-s, -o, -c]}, operands: [read...]}
paste: {options: {value: [-d --delimiters]}, operands: [read...]}
join: {options: {value: [-t, "-1", "-2", -j, -o, -a, -v, -e]}, operands: [read...]}
comm: {like: less}
zcat: {like: less}
bzcat: {like: less}
xzcat: {like: less}
pv: {like: cat}
xxd: {options: {value: [-l, -s, -c, -g]}, operands: [read, write], clusters: false}
base64: {options: {value: [-w --wrap], read: [-i --input], write: [-o --output]}, operands: [read], analysis: base64}
base32: {like: less}
cut: {options: {value: [-d --delimiter, -f --fields, -c --characters, -b --bytes], flag: [-s --only-delimited]}, operands: [read...], prints: cut}
tr: {options: {flag: [-c -C --complement, -d --delete, -s --squeeze-repeats]}, prints: tr}
iconv: {options: {value: [-f --from-code, -t --to-code], write: [-o --output]}, operands: [read...]}
diff:
  options:
    flag: [-q --brief]
    value: [-U, -C, -x --exclude, -I, -L --label]
  operands: [read...]
  when: [{has: [-q], operands: []}]
sdiff: {options: {write: [-o --output]}, operands: [read...]}
grep:
  options:
    flag: [-r -R --recursive, -l --files-with-matches, -L --files-without-match, -q --quiet --silent, -c --count,
      -i --ignore-case, -v --invert-match, -F --fixed-strings, -o --only-matching, -E --extended-regexp,
      -P --perl-regexp, -G --basic-regexp, -w --word-regexp, -x --line-regexp, -z --null-data]
    optional: [--color --colour]
    value: [-e --regexp, -m --max-count, -A --after-context, -B --before-context, -C --context, --include, --exclude,
      --exclude-dir, -d --directories, -D, --binary-files]
    read: [-f --file]
  operands: [text, read...]
  prints: lines
  when:
    - {has: [-e, -f], operands: [read...]}
    - {has: [-o], prints: matches}
    - {has: [-q, -c], operands: [], prints: ""}
    - {has: [-l, -L], operands: [], analysis: search}
  recursive: [-r, -d=recurse]
  dialect: basic
egrep: {like: grep, dialect: extended}
fgrep: {like: grep, dialect: fixed}
zgrep: {like: grep, dialect: ""}
rg:
  options:
    flag: [-l --files-with-matches, --files-without-match, --files, -q --quiet, -c --count, -i --ignore-case,
      -v --invert-match, -F --fixed-strings, -. --hidden, -u --unrestricted, -S --smart-case, -w --word-regexp,
      -x --line-regexp, -U --multiline, --no-ignore]
    value: [-e --regexp, -m --max-count, -A --after-context, -B --before-context, -C --context, -g --glob, --iglob,
      -t --type, -T --type-not, -r --replace, -j --threads, -M --max-columns, -d --max-depth, --color, --sort,
      --encoding]
    read: [-f --file]
  operands: [text, read...]
  prints: lines
  when:
    - {has: [-e, -f], operands: [read...]}
    - {has: [-o, --only-matching], prints: matches}
    - {has: [-q, -c], operands: [], prints: ""}
    - {has: [-l, --files-without-match, --files], operands: [], analysis: search}
  skips_hidden: true
  recursive: true
  dialect: perl
  types:
    c: ["*.[chH]", "*.[chH].in", "*.cats"]
    cpp: ["*.[ChH]", "*.cc", "*.[ch]pp", "*.[ch]xx", "*.hh", "*.inl", "*.in"]
    css: ["*.css", "*.scss"]
    go: ["*.go"]
    html: ["*.htm", "*.html", "*.ejs"]
    java: ["*.java", "*.jsp", "*.jspx", "*.properties"]
    js: ["*.js", "*.jsx", "*.vue", "*.cjs", "*.mjs"]
    json: ["*.json", "composer.lock", "*.sarif"]
    md: ["*.markdown", "*.md", "*.mdown", "*.mdwn", "*.mkd", "*.mkdn", "*.mdx"]
    py: ["*.py", "*.pyi"]
    rust: ["*.rs"]
    toml: ["*.toml", "Cargo.lock"]
    ts: ["*.ts", "*.tsx", "*.cts", "*.mts"]
    yaml: ["*.yaml", "*.yml"]
ag: {like: rg, any_case: true}
ack: {like: rg, skips_hidden: false}
sed:
  options:
    flag: [-n --quiet --silent, -E -r --regexp-extended, -s --separate, -z --null-data]
    backup: [-i -I --in-place]
    code: [-e --expression]
    value: [-l --line-length]
    program: [-f --file]
  operands: [code, read...]
  language: sed
  prints: sed
  when:
    - {has: [-e, -f], operands: [read...]}
    - {has: [-i], in_place: true, prints: ""}
gsed: {like: sed}
sd:
  options: {flag: [-p --preview, -F -s --fixed-strings --string-mode], value: [-f --flags, -n]}
  operands: [text, text, edit...]
  analysis: replace
  when: [{has: [-p], operands: [text, text, read...]}]
awk:
  options:
    value: [-F --field-separator, -v --assign, -i --include]
    code: [-e --source]
    program: [-f --file]
  operands: [code, read...]
  language: awk
  prints: awk
  functions: {system: [script]}
  when:
    - {has: [-e, -f], operands: [read...]}
    - {has: [-i=inplace], in_place: true, prints: ""}
gawk: {like: awk}
mawk: {like: awk}
nawk: {like: awk}
jq:
  options:
    flag: [--args, --jsonargs]
    pair: [--arg, --argjson, --slurpfile, --rawfile]
    value: [--indent, -L]
    read: [-f --from-file]
  operands: [text, read...]
  when: [{has: [-f], operands: [read...]}, {has: [--args, --jsonargs], operands: []}]
yq:
  options:
    flag: [-i --inplace --in-place]
    pair: [--arg]
    value: [-o --output-format, -p --input-format, -I --indent]
  operands: [text, read...]
  subcommands: true
  when: [{has: [-i], in_place: true}]
yq e: {like: yq, subcommands: false}
yq eval: {like: yq, subcommands: false}
yq eval-all: {like: yq, subcommands: false}
tomlq: {like: yq}
xq: {like: yq}
dasel: {subcommands: true}
dasel put:
  options: {edit: [-f --file], write: [-o --out], value: [-v --value, -t --type, -r --read, -w --write, -s --selector]}
  when: [{has: [-o=-, -o=stdout], dry_run: true}]
dasel delete: {like: dasel put}
xmlstarlet: {subcommands: true}
xmlstarlet ed:
  options:
    flag: [-L --inplace]
    value: [-N, -d --delete, -i --insert, -a --append, -s --subnode, -r --rename, -u --update, -t --type, -n, -v --value, -x --expr]
    pair: [-m --move, --var]
  when: [{has: [-L], operands: [edit...]}]
xmllint: {clusters: false, options: {write: [-o --output -output], value: [--xpath, --schema]}}
xsltproc: {like: xmllint}
mlr: {when: [{has: [-I], operands: [text..., edit], opaque: true}]}
crudini:
  options: {flag: [--set, --del, --merge], write: [--output]}
  when: [{has: [--set, --del, --merge], operands: [edit]}, {has: [--output], operands: []}]
recode: {operands: [text, edit...]}
msgfmt: {options: {write: [-o --output-file]}}
xgettext: {like: msgfmt, opaque: true}
json: {options: {flag: [-I --in-place], value: [-e, -c], read: [-f]}, when: [{has: [-I], in_place: true}]}
tree: {options: {value: [-L, -I, -P], write: [-o]}}
ls:
  options:
    flag: [-d --directory, -l, -a --all, -A --almost-all, -R --recursive]
    value: [-I --ignore]
  analysis: ls
echo: {analysis: echo, shows: words, succeeds: true}
printf: {analysis: printf, shows: words}
pwd: {inert: true, analysis: pathname}
dirname: {analysis: pathname}
basename: {options: {flag: [-a --multiple], value: [-s --suffix]}, analysis: pathname}
realpath: {options: {value: [--relative-to]}, analysis: pathname}
readlink: {analysis: pathname}
seq: {analysis: seq}
date: {options: {value: [-d --date, -r, -f]}, analysis: name}
uuidgen: {analysis: name}
whoami: {analysis: name}
hostname: {analysis: name}
uname: {analysis: name}
id: {analysis: name}
nproc: {analysis: name}
arch: {analysis: name}
expr: {analysis: name}
bc: {analysis: name}
wc: {analysis: digest}
md5sum: {analysis: digest}
sha1sum: {analysis: digest}
sha256sum: {analysis: digest}
sha512sum: {analysis: digest}
shasum: {analysis: digest}
cksum: {analysis: digest}

# These write nothing, and show no file's contents.
":": {inert: true, succeeds: true}
"true": {inert: true, succeeds: true}
"false": {inert: true, fails: true}
"[": {analysis: builtin}
test: {analysis: builtin}
cmp: {}
stat: {}
file: {}
du: {}
df: {}
"yes": {}
sleep: {}
wait: {inert: true}
which: {analysis: which}
whereis: {}
type: {}
hash: {}
man: {}
help: {}
printenv: {shows: named-variables}
ps: {}
pgrep: {}
kill: {}
pkill: {}
killall: {}
jobs: {}
lsof: {}
lsblk: {}
free: {}
uptime: {}
ping: {}
dig: {}
ss: {}
netstat: {}
umask: {inert: true}
ulimit: {}
shopt: {inert: true}
clear: {}
tput: {}
cloc: {}
tokei: {}
envsubst: {}
pbcopy: {}
