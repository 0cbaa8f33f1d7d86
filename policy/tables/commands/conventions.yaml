# The options that mean the same in most programs. They hold for a program that has no entry, and those
# that name an output also for an `opaque` entry that does not list them.
"*":
  clusters: false
  options:
    flag: [--fix --write --in-place --inplace, --dry-run --dryrun --check --help]
    output: [-o, -out, --out, --output, --outfile --outFile --out-file, --output-file --outputFile, --outdir --outDir --out-dir,
      --output-dir --outputDir --output-directory --output-folder, --output-path --outputPath --out-path, --dest --dest-dir,
      --destination, --dist-dir, --build-dir, --target-dir, --report-file, --report-dir, --log-file --logfile]
  when: [{has: [--fix], in_place: true}, {has: [--dry-run], dry_run: true}]
