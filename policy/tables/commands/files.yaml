# Commands that create, copy, change and delete files. The format is in docs/shell.md.
rm:
  options:
    flag: [-r -R --recursive, -f --force, -d --dir, -v --verbose, --no-preserve-root, --one-file-system]
  operands: [delete...]
  recursive: [-r]
unlink: {operands: [delete]}
rmdir: {operands: [rmdir...]}
rimraf: {operands: [delete...], recursive: true, globs: true}
del-cli: {like: rimraf, when: [{has: [-d, --dry-run], dry_run: true}]}
trash: {like: rimraf}
trash-put: {like: rimraf}
gio: {subcommands: true, opaque: true}
gio trash: {like: rimraf}
srm: {like: rm}
shred:
  options:
    flag: [-u --remove]
    value: [-n --iterations, -s --size, --random-source]
  operands: [overwrite...]
  when: [{has: [-u], operands: [delete...]}]
cp:
  options:
    flag: [-r -R --recursive, -a --archive, -f --force, -T --no-target-directory, --parents, -s --symbolic-link, -l --link, -n --no-clobber]
    optional: [--backup, --preserve, --reflink, --update]
    value: [-S --suffix, --no-preserve, --sparse]
    into: [-t --target-directory]
  operands: [copy..., target]
  recursive: [-r, -a]
mv:
  options:
    flag: [-f --force, -T --no-target-directory, -n --no-clobber]
    value: [-S --suffix]
    into: [-t --target-directory]
  operands: [move..., target]
  recursive: true
ln:
  options:
    flag: [-s --symbolic, -f --force, -T --no-target-directory, -n --no-dereference, -r --relative]
    value: [-S --suffix]
    into: [-t --target-directory]
  operands: [link..., target]
link: {operands: [text, write]}
install:
  options:
    flag: [-d --directory, -D, -T --no-target-directory, -s --strip]
    value: [-m --mode, -o --owner, -g --group, -S --suffix]
    into: [-t --target-directory]
  operands: [copy..., target]
  when: [{has: [-d], operands: [mkdir...]}]
rsync:
  options:
    flag: [-r --recursive, -a --archive, -n --dry-run, --list-only, -R --relative, --remove-source-files,
      --delete --del --delete-before --delete-during --delete-after --delete-delay --delete-excluded, --backup, --partial]
    value: [-e --rsh, --exclude, --include, -f --filter, --chmod, --chown, --rsync-path, --port, --timeout, --bwlimit,
      --link-dest, --backup-dir, --suffix, --max-size, --min-size, -T --temp-dir, --out-format, --info, --partial-dir,
      --exclude-from, --include-from, --files-from, --password-file]
    append: [--log-file]
  operands: [sync..., target]
  recursive: [-r, -a]
  slash_means_contents: true
  when: [{has: [-n, --list-only], operands: []}]
scp:
  options:
    flag: [-r]
    value: [-i, -P, -o, -F, -J, -l, -c, -S]
  operands: [sync..., target]
  recursive: [-r]
rclone: {subcommands: true, opaque: true}
rclone copy:
  options: {flag: [-n --dry-run], value: [--include, --exclude, -f --filter, --include-from, --exclude-from, --filter-from, --files-from, --config]}
  operands: [text..., output]
  opaque: true
  when: [{has: [-n], dry_run: true}]
rclone sync: {like: rclone copy, operands: [text..., sync, target], recursive: true, copies_contents: true, mirrors: true}
rclone copyto: {like: rclone copy, operands: [text..., sync, target], recursive: true, copies_contents: true}
cpy: {options: {cwd: [--cwd], value: [--rename, --base]}, operands: [read..., folder], opaque: true, when: [{has: [--dry-run], dry_run: true}]}
cpy-cli: {like: cpy}
copyfiles: {like: cpy, options: {value: [-u --up, -e --exclude]}}
ncp: {operands: [read, output], opaque: true}
ditto: {operands: [read..., write], recursive: true}
touch:
  options:
    value: [-r --reference, -d --date, -t, --time]
  operands: [touch...]
mkdir:
  options:
    flag: [-p --parents]
    value: [-m --mode]
  operands: [mkdir...]
  succeeds: true
mkdirp: {like: mkdir}
mkfifo: {options: {value: [-m --mode]}, operands: [touch...]}
mknod: {options: {value: [-m --mode]}, operands: [touch]}
mktemp:
  options:
    flag: [-d --directory, -t, -u --dry-run]
    optional: [--tmpdir]
    value: [-p, --suffix]
  analysis: mktemp
chmod:
  options:
    flag: [-R --recursive]
    value: [--reference]
  operands: [text, mode...]
  recursive: [-R]
  sets: rights
  # A mode such as -x looks like an option.
  when: [{has: [--reference, -r, -w, -x], operands: [mode...]}]
chown:
  options:
    flag: [-R --recursive]
    value: [--reference, --from]
  operands: [text, mode...]
  recursive: [-R]
  sets: owner
  when: [{has: [--reference], operands: [mode...]}]
chgrp: {like: chown}
chattr: {operands: [mode...], recursive: [-R]}
setfattr: {options: {value: [-n --name, -v --value, -x --remove]}, operands: [touch...]}
chflags: {like: chown, sets: ""}
setfacl:
  options:
    flag: [-R --recursive]
    value: [-m --modify, -x --remove, -M, -X, --set]
  operands: [mode...]
  recursive: [-R]
truncate:
  options:
    value: [-s --size, -r --reference]
  operands: [overwrite...]
fallocate: {options: {value: [-l --length, -o --offset]}, operands: [write]}
tee:
  options:
    flag: [-a --append]
  operands: [save...]
  prints: input
  when: [{has: [-a], operands: [append...]}]
sponge: {like: tee, prints: "", in_place: true}
dd: {analysis: dd}
split:
  options:
    value: [-l --lines, -b --bytes, -n --number, -a --suffix-length, -C --line-bytes, --additional-suffix]
  operands: [read, prefix]
  defaults: {prefix: x}
  opaque: true
csplit: {options: {prefix: [-f --prefix], value: [-b --suffix-format, -n --digits]}, operands: [read], defaults: {prefix: xx}, opaque: true}
rename: {options: {flag: [-n --nono --no-act]}, analysis: rename, opaque: true, when: [{has: [-n], dry_run: true}]}
patch:
  options:
    flag: [--dry-run, -R --reverse]
    value: [-p --strip, -F --fuzz, -z --suffix, -B --prefix]
    diff: [-i --input]
    write: [-o --output, -r --reject-file]
    cwd: [-d --directory]
  operands: [edit, read]
  stdin: diff
  opaque: true
  when: [{has: [--dry-run], dry_run: true}, {has: [-o], operands: [read, read], stdin: ""}]
apply_patch: {operands: [patch], stdin: patch}
applypatch: {like: apply_patch}
dos2unix:
  options: {optional: [-i --info]}
  operands: [edit...]
  when: [{has: [-i], operands: []}, {has: [-n], operands: [read, write]}]
  looks_for: '\r'
unix2dos: {like: dos2unix, looks_for: ""}
mac2unix: {like: dos2unix}
fromdos: {operands: [edit...]}
todos: {like: fromdos}
ed: {options: {value: [-p]}, operands: [edit], opaque: true}
vim: {options: {value: [-c, --cmd, -u, -S]}, operands: [revise...], opaque: true}
vi: {like: vim}
ex: {like: vim}
nvim: {like: vim}
nano: {operands: [revise...]}
emacs: {clusters: false, options: {value: [--eval -eval --execute, -l --load, -f --funcall, --script -script]}, operands: [revise...], opaque: true}
find: {analysis: find}
fd:
  options:
    flag: [-H --hidden, -I --no-ignore, -u --unrestricted, -g --glob]
    value: [-e --extension, -t --type, -E --exclude, -d --max-depth, -S --size, --changed-within, --changed-before]
    command: [-x --exec, -X --exec-batch]
  analysis: fd
  skips_hidden: true
fdfind: {like: fd}

# Archives
tar:
  options:
    flag: [-c --create, -x --extract --get, -t --list, -r --append, -u --update, --delete, -O --to-stdout, --remove-files]
    value: [-f --file, -C --directory, --exclude, -X --exclude-from, -T --files-from, --strip-components, --transform,
      -I --use-compress-program, --owner, --group, --mtime, -b]
  analysis: tar
bsdtar: {like: tar}
gtar: {like: tar}
zip:
  options:
    value: [-x --exclude, -i --include, -P --password]
  operands: [write, read...]
  when: [{has: [-m, --move], operands: [write, delete...], recursive: [-r]}]
cpio:
  options:
    flag: [-o --create, -p --pass-through, -i --extract, -t --list]
    value: [-H --format, -F --file]
    write: [-O]
    read: [-I]
    cwd: [-D --directory]
  opaque: true
  when: [{has: [-p], operands: [folder]}, {has: [-i], defaults: {folder: .}}, {has: [-t, --to-stdout], defaults: {}}]
unzip:
  options:
    flag: [-o]
    value: [-x, -P]
    folder: [-d]
  operands: [read]
  defaults: {folder: .}
  analysis: unzip
  opaque: true
  when: [{has: [-l, -t, -p, -c, -v, -Z], dry_run: true}]
gzip:
  options:
    flag: [-c --stdout --to-stdout, -d --decompress --uncompress, -k --keep, -l --list, -t --test]
    value: [-S --suffix, -T --threads]
  operands: [compress...]
  suffix: .gz
  when: [{has: [-d], operands: [expand...]}, {has: [-r, --recursive], operands: [format...]}, {has: [-c, -l, -t], operands: [read...]}]
pigz: {like: gzip}
bzip2: {like: gzip, suffix: .bz2}
xz: {like: gzip, suffix: .xz}
lzma: {like: gzip, suffix: .lzma}
lzip:
  options:
    flag: [-c --stdout, -d --decompress, -k --keep, -l --list, -t --test]
    value: [-b --member-size, -m --match-length, -s --dictionary-size]
    write: [-o --output]
  operands: [compress...]
  suffix: .lz
  when: [{has: [-d], operands: [expand...]}, {has: [-c, -l, -t, -o], operands: [read...]}]
pbzip2: {like: bzip2}
gunzip: {like: gzip, operands: [expand...]}
bunzip2: {like: gzip, operands: [expand...], suffix: .bz2}
unxz: {like: gzip, operands: [expand...], suffix: .xz}
zstd:
  options: {write: [-o], flag: [-c --stdout, -t --test, -l --list]}
  operands: [prefix...]
  opaque: true
  when: [{has: [-o, -c, -t, -l], operands: [read...]}]
unzstd: {like: zstd, options: {write: [-o], flag: [-c --stdout, -t --test, -l --list, --rm]}, operands: [expand...], suffix: .zst}
7z: {opaque: true, subcommands: true}
7z a:
  options: {optional: [-o, -p, -t, -m, -x, -i, -a, -b, -s]}
  operands: [write, read...]
  when: [{has: [-s=del], operands: [write, delete...], recursive: true}]
7z u: {like: 7z a}
7z d: {like: 7z a, operands: [edit]}
7z x:
  options: {folder: [-o], optional: [-p, -t, -m, -x, -i, -a, -b, -s]}
  operands: [read]
  defaults: {folder: .}
  opaque: true
  when: [{has: [-s=o], defaults: {}}]
7z e: {like: 7z x}
7z l: {}
7za: {like: 7z}
7zz: {like: 7z}
brotli:
  options:
    flag: [-c --stdout, -t --test, -d --decompress, -j --rm]
    value: [-q --quality, -w --lgwin, -S --suffix]
    write: [-o --output]
  operands: [compress...]
  suffix: .br
  when: [{has: [-d], operands: [expand...]}, {has: [-o, -c, -t], operands: [read...]}]
lz4:
  options: {flag: [-c --stdout, -t --test], value: [-D]}
  operands: [read, write]
  opaque: true
  when: [{has: [-c, -t, -m, -r, --list], operands: [read...]}]

# Disks. Their operand is the device.
mkfs:
  options:
    value: [-t --type, -L, -b, -O, -E, -m, -U, -i]
  operands: [device...]
"mkfs.*": {like: mkfs}
mke2fs: {like: mkfs}
mkswap: {like: mkfs}
mkdosfs: {like: mkfs}
newfs: {like: mkfs}
newfs_apfs: {like: mkfs}
newfs_hfs: {like: mkfs}
newfs_msdos: {like: mkfs}
mkntfs: {like: mkfs}
dcfldd: {like: dd}
dc3dd: {like: dd}
ddrescue: {operands: [read, device, write]}
hdparm: {when: [{has: [--security-erase, --security-erase-enhanced, --write-sector], operands: [text..., device]}]}
mdadm: {when: [{has: [--zero-superblock, --create, -C], operands: [device...]}]}
qemu-img: {subcommands: true, opaque: true}
qemu-img convert: {options: {value: [-f, -O, -o]}, operands: [read..., device]}
blkdiscard: {operands: [device...]}
wipefs:
  options: {flag: [-a --all, -n --no-act], value: [-o --offset, -t --types]}
  when: [{has: [-a, -o], operands: [device...]}, {has: [-n], operands: []}]
fdisk:
  options: {flag: [-l --list, -d --dump, -p --print]}
  operands: [device]
  when: [{has: [-l, -d, -p], operands: []}]
sfdisk: {like: fdisk}
gdisk: {like: fdisk}
cfdisk: {like: fdisk}
sgdisk: {like: fdisk, operands: [device...]}
parted: {like: fdisk}
pvcreate: {operands: [device...]}
badblocks: {options: {value: [-b, -c], write: [-o]}, when: [{has: [-w], operands: [device]}]}
cryptsetup: {subcommands: true}
cryptsetup luksFormat: {options: {value: [--type, -c --cipher, -d --key-file]}, operands: [device]}
cryptsetup erase: {operands: [device]}
