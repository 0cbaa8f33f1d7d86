# Compilers, test runners, converters and the tools of infrastructure.
make: {options: {value: [-C --directory, -f --file, -I, -o, -W]}, opaque: true}
cmake: {clusters: false, options: {folder: [-B]}, subcommands: true, opaque: true}
cmake rm: {like: rm}
cmake remove_directory: {like: rimraf}
ar: {operands: [text, write], subcommands: true, opaque: true}
ar t: {}
strip: {options: {write: [-o]}, operands: [edit...], when: [{has: [-o], operands: []}]}
protoc: {options: {folder: [--python_out, --go_out, --js_out, --java_out, --cpp_out]}, opaque: true}
sphinx-build: {options: {value: [-b, -M, -c, -d, -D, -j]}, operands: [text, folder], opaque: true}
mkdocs: {options: {folder: [-d --site-dir]}, opaque: true}
mmdc: {options: {write: [-o --output], read: [-i --input]}}
pdftotext: {clusters: false, options: {value: [-f, -l, -enc]}, operands: [read, write], opaque: true}
convert: {clusters: false, operands: [text..., write], opaque: true}
magick: {like: convert, subcommands: true}
magick identify: {}
ffmpeg: {like: convert, options: {read: [-i], value: [-f]}}
cargo: {options: {value: [--manifest-path, -p --package, --target, --features, --config, -Z]}, opaque: true}
go: {clusters: false, subcommands: true, opaque: true}
go build: {clusters: false, options: {write: [-o]}, opaque: true}
go test: {clusters: false, options: {write: [-o, -coverprofile, -cpuprofile, -memprofile, -trace]}, opaque: true}
go tool: {like: go build}
mockgen: {clusters: false, options: {write: [-destination]}}
gcc: {clusters: false, options: {write: [-o]}, opaque: true}
cc: {like: gcc}
g++: {like: gcc}
c++: {like: gcc}
clang: {like: gcc}
clang++: {like: gcc}
rustc: {like: gcc}
javac: {clusters: false, options: {folder: [-d]}, opaque: true}
jar: {like: tar}
java: {clusters: false, opaque: true}
tsc: {options: {folder: [--outDir], write: [--outFile], value: [-p --project]}, opaque: true}
esbuild: {options: {folder: [--outdir], write: [--outfile]}, opaque: true}
sass: {options: {value: [-s --style, -I --load-path]}, operands: [text, write], opaque: true}
tailwindcss: {options: {write: [-o --output], value: [-i --input]}, opaque: true}
terser: {like: tailwindcss}
postcss: {like: tailwindcss}
openapi-typescript: {like: tailwindcss}
babel: {options: {write: [-o --out-file], folder: [-d --out-dir]}, opaque: true}
rollup: {options: {write: [-o --file], folder: [-d --dir]}, opaque: true}
vite: {options: {folder: [--outDir]}, opaque: true}
jest: {options: {write: [--outputFile], value: [-t --testNamePattern]}, opaque: true}
vitest: {like: jest}
pandoc: {options: {write: [-o --output], value: [-f --from, -t --to]}, operands: [read...]}
dot: {options: {write: [-o], value: [-T]}, operands: [read...]}
pytest: {options: {value: [-k, -m, -p, -c, -n, -o, -W], write: [--junitxml --junit-xml]}, opaque: true}
terraform: {clusters: false, options: {cwd: [-chdir]}, subcommands: true, opaque: true}
terraform plan: {clusters: false, options: {write: [-out]}, opaque: true}
terraform fmt: {clusters: false, operands: [format...], opaque: true, when: [{has: [-check, -write=false], operands: []}]}
tofu: {like: terraform}
helm: {options: {value: [-n --namespace, --kube-context, --kubeconfig]}, opaque: true}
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
ssh-keygen: {options: {value: [-t, -b, -C, -N, -f]}, opaque: true}
gpg: {options: {write: [-o --output]}, opaque: true}
