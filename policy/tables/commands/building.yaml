# Compilers, test runners, converters and the tools of infrastructure.
make: {options: {value: [-C --directory, -f --file, -I, -o, -W]}, opaque: true}
cmake: {clusters: false, options: {folder: [-B]}, subcommands: true, opaque: true}
cmake rm: {like: rm}
cmake remove_directory: {like: rimraf}
cmake copy: {like: cp}
cmake copy_if_different: {like: cp}
cmake rename: {like: mv}
cmake touch: {like: touch}
cmake make_directory: {like: mkdir}
meson: {subcommands: true, opaque: true}
meson setup: {options: {value: [-D, --prefix, --buildtype, --backend, --cross-file, --native-file]}, operands: [folder], opaque: true}
objcopy: {options: {value: [-O --output-target, -I --input-target, -j --only-section, -R --remove-section]}, operands: [text, write], opaque: true}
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
hugo: {like: jekyll}
mdbook: {options: {folder: [-d --dest-dir]}, opaque: true}
javadoc: {like: javac}
jsdoc: {like: jekyll}
asciidoctor: {options: {write: [-o --out-file], folder: [-D --destination-dir]}, opaque: true}
doctoc: {options: {value: [--title, --maxlevel]}, operands: [format...]}
markdown-toc: {when: [{has: [-i], operands: [edit]}]}
pdflatex: {clusters: false, options: {folder: [-output-directory --output-directory, -outdir]}, opaque: true}
xelatex: {like: pdflatex}
latexmk: {like: pdflatex}
d2: {options: {value: [-t --theme, -l --layout, --pad]}, operands: [read, output], opaque: true}
wkhtmltopdf: {like: convert}
weasyprint: {like: convert}
pdfunite: {like: convert}
sox: {operands: [text, output], opaque: true}
mogrify: {clusters: false, operands: [text..., format], opaque: true}
optipng: {clusters: false, options: {value: [-o, -strip], write: [-out]}, operands: [format...], when: [{has: [-out], operands: []}]}
svgo: {options: {output: [-o --output], format: [-f --folder], value: [--config, -p --precision]}, operands: [format...], when: [{has: [-o], operands: []}]}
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
go: {clusters: false, subcommands: true, opaque: true}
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
lessc: {like: sass}
swc: {like: babel}
tsup: {like: babel}
webpack: {options: {folder: [-o --output-path]}, opaque: true}
degit: {operands: [text, folder], opaque: true}
tailwindcss: {options: {write: [-o --output], value: [-i --input]}, opaque: true}
terser: {like: tailwindcss}
postcss: {like: tailwindcss}
openapi-typescript: {like: tailwindcss}
babel: {options: {write: [-o --out-file], folder: [-d --out-dir]}, opaque: true}
rollup: {options: {write: [-o --file], folder: [-d --dir]}, opaque: true}
vite: {options: {folder: [--outDir]}, opaque: true}
playwright: {subcommands: true, opaque: true}
playwright screenshot: {operands: [text..., write]}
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
helm: {options: {value: [-n --namespace, --kube-context, --kubeconfig], folder: [-d --destination, --untardir]}, subcommands: true, opaque: true}
helm create: {operands: [folder]}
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
aws s3 sync: {like: aws s3 cp, recursive: true}
aws athena: {options: {sql: [--query-string, --sql]}, opaque: true}
aws rds-data: {like: aws athena}
aws redshift-data: {like: aws athena}
gsutil: {options: {value: [-h, -o, -u]}, prints: download, subcommands: true, opaque: true}
gsutil cp: {options: {flag: [-r -R], value: [-z, -a]}, operands: [sync..., target], recursive: [-r], prints: download, opaque: true}
gcloud: {options: {value: [--project, --account, --configuration, --format]}, subcommands: true, opaque: true}
gcloud sql: {stdin: sql, opaque: true}
openssl: {clusters: false, options: {read: [-in], write: [-out, -keyout]}}
ssh-keygen:
  options: {write: [-f], value: [-t, -b, -C, -N, -P, -F, -R, -E, -m, -Y]}
  opaque: true
  when: [{has: [-l, -y, -e, -i, -F, -B, -L, -Y], dry_run: true}]
keytool: {clusters: false, options: {write: [-destkeystore]}, opaque: true}
mkcert: {clusters: false, options: {write: [-cert-file, -key-file, -p12-file]}, opaque: true}
sops: {options: {flag: [-i --in-place], write: [--output]}, opaque: true, when: [{has: [-i], operands: [text..., edit]}]}
gpg: {options: {write: [-o --output]}, opaque: true}
