# Compilers, test runners, converters and the tools of infrastructure.
make: {options: {cwd: [-C --directory], value: [-f --file, -I, -o, -W]}, opaque: true}
cmake: {clusters: false, options: {folder: [-B]}, subcommands: true, opaque: true}
cmake rm: {like: rm}
cmake remove_directory: {like: rimraf}
cmake copy: {like: cp}
cmake copy_if_different: {like: cp}
cmake rename: {like: mv}
cmake touch: {like: touch}
cmake make_directory: {like: mkdir}
meson: {subcommands: true, opaque: true}
meson setup:
  options:
    value: [-D, --prefix, --libdir, --buildtype, --backend, --cross-file, --native-file, --default-library, --optimization,
      --warnlevel, --wrap-mode, --unity, --pkg-config-path, --cmake-prefix-path]
  operands: [folder]
  opaque: true
objcopy: {options: {value: [-O --output-target, -I --input-target, -j --only-section, -R --remove-section]}, operands: [text..., write], opaque: true}
ranlib: {operands: [edit...]}
ctags: {options: {write: [-f -o]}, opaque: true}
ar: {operands: [text, write], subcommands: true, opaque: true}
ar t: {}
strip: {options: {write: [-o]}, operands: [edit...], when: [{has: [-o], operands: []}]}
protoc: {options: {folder: [--python_out, --go_out, --js_out, --java_out, --cpp_out, --pyi_out, --grpc_python_out, --go-grpc_out,
  --csharp_out, --ruby_out, --php_out, --kotlin_out, --objc_out, --ts_out, --doc_out]}, opaque: true}
grpc_tools.protoc: {like: protoc}
sphinx-build: {options: {value: [-b, -M, -c, -d, -D, -j]}, operands: [text, folder], opaque: true}
sphinx: {like: sphinx-build}
jekyll: {options: {folder: [-d --destination]}, opaque: true}
hugo: {options: {folder: [-d --destination], cwd: [-s --source]}, opaque: true}
mdbook: {options: {flag: [-o --open], folder: [-d --dest-dir]}, opaque: true}
javadoc: {like: javac}
jsdoc: {like: jekyll}
asciidoctor: {options: {write: [-o --out-file], folder: [-D --destination-dir]}, opaque: true}
doctoc:
  options: {value: [-t --title, -m --maxlevel, --entryprefix, --syntax, --toc-location, -l --loglevel]}
  operands: [format...]
  when: [{has: [-d, --dryrun, -s, --stdout], operands: []}]
markdown-toc: {options: {value: [--append, --bullets, --maxdepth]}, when: [{has: [-i], operands: [edit]}]}
pdflatex: {clusters: false, options: {folder: [-output-directory --output-directory, -outdir]}, opaque: true}
xelatex: {like: pdflatex}
latexmk: {like: pdflatex}
d2:
  options: {value: [-t --theme, --dark-theme, -l --layout, --pad, --scale, --target, --animate-interval, --timeout, -h --host, -p --port]}
  operands: [read, output]
  subcommands: true
  opaque: true
d2 fmt: {like: rustfmt}
d2 validate: {}
wkhtmltopdf: {like: convert}
weasyprint:
  options: {value: [-s --stylesheet, -a --attachment, -e --encoding, -m --media-type, -u --base-url, -j --jpeg-quality, -D --dpi, --pdf-variant]}
  operands: [text..., write]
  opaque: true
pdfunite: {like: convert}
sox:
  options: {value: [-r --rate, -c --channels, -b --bits, -e --encoding, -t --type, -v --volume, -C --compression]}
  operands: [text, output]
  opaque: true
  when: [{has: [-m, -M, --combine, --i, --info], operands: []}]
mogrify: {clusters: false, options: {folder: [-path]}, operands: [text..., format], opaque: true, when: [{has: [-path, -format], operands: []}]}
optipng:
  clusters: false
  options: {value: [-o, -strip], write: [-out, -log], folder: [-dir]}
  operands: [format...]
  when: [{has: [-out, -dir], operands: []}, {has: [-simulate], dry_run: true}]
svgo:
  options: {flag: [-i --input, -f --folder], output: [-o --output], value: [--config, -p --precision, -s --string, --datauri, --eol, --exclude]}
  operands: [format...]
  when: [{has: [-o], operands: []}]
inkscape: {options: {write: [-o --export-filename]}, opaque: true}
gs: {clusters: false, options: {write: [-o, -sOutputFile]}, opaque: true}
mkdocs: {options: {folder: [-d --site-dir]}, opaque: true}
mmdc: {options: {write: [-o --output], read: [-i --input]}}
pdftotext: {clusters: false, options: {value: [-f, -l, -enc]}, operands: [read, write], opaque: true}
convert: {clusters: false, operands: [text..., write], opaque: true}
magick: {like: convert, subcommands: true}
magick mogrify: {like: mogrify}
magick identify: {}
ffmpeg: {like: convert, options: {read: [-i], value: [-f]}}
cargo: {options: {value: [--manifest-path, -p --package, --target, --features, --config, -Z]}, subcommands: true, opaque: true}
cargo new: {options: {value: [--name, --vcs, --edition, --registry]}, operands: [folder], opaque: true}
cargo init: {like: cargo new}
dotnet: {options: {output: [-o --output]}, opaque: true}
go: {clusters: false, options: {cwd: [-C]}, subcommands: true, opaque: true}
go build: {clusters: false, options: {write: [-o]}, opaque: true}
go test: {clusters: false, options: {write: [-o, -coverprofile, -cpuprofile, -memprofile, -trace]}, opaque: true}
go tool: {like: go build}
go fmt: {clusters: false, operands: [format...], opaque: true}
mockgen: {clusters: false, options: {write: [-destination]}}
gcc: {clusters: false, options: {write: [-o, -MF]}, opaque: true}
cc: {like: gcc}
g++: {like: gcc}
c++: {like: gcc}
clang: {like: gcc}
clang++: {like: gcc}
rustc: {like: gcc}
javac: {clusters: false, options: {folder: [-d]}, opaque: true}
kotlinc: {clusters: false, options: {output: [-d]}, opaque: true}
jar: {like: tar}
java: {clusters: false, opaque: true}
tsc: {options: {folder: [--outDir, --declarationDir], write: [--outFile], value: [-p --project]}, opaque: true}
esbuild: {options: {folder: [--outdir], write: [--outfile]}, opaque: true}
sass: {options: {value: [-s --style, -I --load-path]}, operands: [text, write], opaque: true}
lessc: {clusters: false, operands: [text, write], opaque: true, when: [{has: [-l, --lint], operands: []}]}
swc: {like: babel}
tsup: {like: babel}
webpack: {options: {folder: [-o --output-path]}, opaque: true}
degit: {options: {value: [-F --files]}, operands: [text, folder], opaque: true}
tailwindcss: {options: {write: [-o --output], value: [-i --input]}, opaque: true}
terser: {like: tailwindcss}
postcss: {like: tailwindcss}
openapi-typescript: {like: tailwindcss}
babel: {options: {write: [-o --out-file], folder: [-d --out-dir]}, opaque: true}
rollup: {options: {write: [-o --file], folder: [-d --dir]}, opaque: true}
vite: {options: {folder: [--outDir]}, opaque: true}
playwright: {subcommands: true, opaque: true}
playwright screenshot:
  options:
    value: [-b --browser, --channel, --color-scheme, --device, --lang, --load-storage, --timeout, --user-agent, --viewport-size,
      --wait-for-selector, --wait-for-timeout, --paper-format]
    write: [--save-har, --save-storage]
  operands: [text..., write]
playwright pdf: {like: playwright screenshot}
jest: {options: {flag: [-o --onlyChanged], write: [--outputFile], value: [-t --testNamePattern]}, opaque: true}
vitest: {like: jest}
pandoc: {options: {write: [-o --output], value: [-f --from, -t --to]}, operands: [read...]}
dot: {options: {write: [-o], value: [-T]}, operands: [read...]}
pytest: {options: {value: [-k, -m, -p, -c, -n, -o, -W], write: [--junitxml --junit-xml, --html, --json-report-file, --report-log]}, opaque: true}
terraform: {clusters: false, options: {cwd: [-chdir]}, subcommands: true, opaque: true}
terraform plan: {clusters: false, options: {write: [-out]}, opaque: true}
terraform fmt: {clusters: false, operands: [format...], opaque: true, when: [{has: [-check, -write=false], operands: []}]}
tofu: {like: terraform}
helm: {options: {value: [-n --namespace, --kube-context, --kubeconfig]}, subcommands: true, opaque: true}
helm package: {options: {folder: [-d --destination, --untardir]}, opaque: true}
helm pull: {like: helm package}
helm create: {options: {value: [-p --starter, -n --namespace]}, operands: [folder]}
aws: {options: {value: [--profile, --region, --output, --endpoint-url, --query]}, subcommands: true, opaque: true}
aws s3: {prints: download, subcommands: true, opaque: true}
aws s3 cp:
  options:
    flag: [--recursive, --dryrun, --delete]
    value: [--profile, --region, --endpoint-url, --exclude, --include, --acl, --content-type, --cache-control, --storage-class]
  operands: [sync, target]
  recursive: [--recursive]
  prints: download
  opaque: true
  when: [{has: [--dryrun], dry_run: true}]
aws s3 sync: {like: aws s3 cp, recursive: true, copies_contents: true}
aws athena: {options: {sql: [--query-string, --sql]}, opaque: true}
aws rds-data: {like: aws athena}
aws redshift-data: {like: aws athena}
gsutil: {options: {value: [-h, -o, -u]}, prints: download, subcommands: true, opaque: true}
gsutil cp: {options: {flag: [-r -R], value: [-z, -a]}, operands: [sync..., target], recursive: [-r], prints: download, opaque: true}
gsutil rsync:
  options: {flag: [-r -R, -n, -d --delete], value: [-x, -y, -a]}
  operands: [sync, target]
  recursive: true
  copies_contents: true
  opaque: true
  when: [{has: [-n], dry_run: true}]
vercel: {subcommands: true, opaque: true}
vercel env: {subcommands: true, opaque: true}
vercel env pull: {options: {value: [--environment, --git-branch]}, operands: [write], defaults: {write: .env.local}, opaque: true}
gcloud: {options: {value: [--project, --account, --configuration, --format]}, subcommands: true, opaque: true}
gcloud sql: {stdin: sql, opaque: true}
openssl: {clusters: false, options: {read: [-in], write: [-out, -keyout]}}
ssh-keygen:
  options: {write: [-f], value: [-t, -b, -C, -N, -P, -F, -R, -E, -m, -Y, -r]}
  opaque: true
  when: [{has: [-l, -y, -e, -i, -F, -B, -L, -Y, -r], dry_run: true}]
keytool: {clusters: false, options: {write: [-destkeystore]}, opaque: true}
mkcert: {clusters: false, options: {write: [-cert-file, -key-file, -p12-file]}, opaque: true}
sops: {options: {flag: [-i --in-place], write: [--output]}, opaque: true, when: [{has: [-i], operands: [text..., edit]}]}
gpg: {options: {write: [-o --output]}, opaque: true}
