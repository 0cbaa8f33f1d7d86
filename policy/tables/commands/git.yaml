# git. A subcommand that is not listed may write anything.
git:
  options:
    cwd: [-C]
    optional: [--exec-path]
    value: [-c, --config-env, --git-dir, --work-tree, --namespace]
  subcommands: true
  analysis: git
  opaque: true
hub: {like: git}
git commit:
  options:
    flag: [-n --no-verify, --no-verbose, -a --all, --amend, --no-edit, --allow-empty, --dry-run, -s --signoff, -o --only]
    optional: [-u --untracked-files, -S --gpg-sign]
    value: [-m --message, -C --reuse-message, -c --reedit-message, --author, --date, --fixup, --squash, --trailer,
      -t --template, --cleanup]
    read: [-F --file]
  analysis: git-commit
  # Hooks may reformat what is committed.
  opaque: true
  when: [{has: [--dry-run], dry_run: true}]
git commit-tree: {options: {value: [-m, -p], read: [-F]}, analysis: git-commit}
git merge:
  options:
    flag: [--no-verify, --no-verify-signatures, --abort]
    optional: [-S --gpg-sign]
    value: [-m --message, -s --strategy, -X --strategy-option]
    read: [-F --file]
  opaque: true
  when: [{has: [-m, -F], analysis: git-commit}]
git pull: {like: git merge, when: []}
git rebase:
  options:
    flag: [--no-verify]
    value: [--onto, -s --strategy, -X --strategy-option]
    script: [-x --exec]
  hides_status: true
  opaque: true
git am: {options: {flag: [-n --no-verify]}, opaque: true}
git cherry-pick: {options: {flag: [-n --no-commit, --no-verify], value: [-m --mainline, -X --strategy-option]}, opaque: true}
git revert: {like: git cherry-pick}
git push:
  options:
    flag: [-f --force, -d --delete, -n --dry-run, -u --set-upstream, --no-verify, --no-verbose, --all --branches, --mirror,
      --tags, --follow-tags, --prune, --force-if-includes]
    optional: [--force-with-lease, --signed]
    value: [-o --push-option, --repo, --receive-pack --exec]
  analysis: git-push
  when: [{has: [-n], dry_run: true}]
git send-pack: {like: git push}
git reset: {options: {flag: [--hard, --soft, --mixed, --merge, --keep, --help]}, analysis: git-reset, when: [{has: [--hard, --merge, --keep], opaque: true}]}
git clean:
  options:
    flag: [-f --force, -n --dry-run, -i --interactive, -d, -x, -X]
    value: [-e --exclude]
  operands: [format...]
  analysis: git-clean
  opaque: true
  when: [{has: [-n], dry_run: true}]
git checkout:
  options:
    flag: [-f --force, -p --patch, --ours, --theirs, --detach]
    optional: [-t --track]
    value: [-b, -B, --orphan, --conflict, --pathspec-from-file]
  analysis: git-restore
  opaque: true
git restore:
  options:
    flag: [-S --staged, -W --worktree, -p --patch, --ours, --theirs]
    value: [-s --source, --conflict, --pathspec-from-file]
  analysis: git-restore
git switch:
  options:
    flag: [-f --force --discard-changes, -d --detach]
    value: [-c --create, -C --force-create, --orphan]
  analysis: git-restore
  opaque: true
git checkout-index: {options: {flag: [-f --force, -a --all], prefix: [--prefix]}, operands: [edit...], analysis: git-from-index, opaque: true, when: [{has: [--prefix], operands: []}]}
git read-tree: {options: {flag: [--reset, -u]}, analysis: git-from-index, opaque: true}
git rm:
  options:
    flag: [-r, -f --force, --cached, -n --dry-run]
  operands: [delete...]
  recursive: [-r]
  pathspecs: true
  when: [{has: [--cached, -n], dry_run: true}]
git mv:
  options:
    flag: [-f --force, -n --dry-run]
  operands: [move..., target]
  recursive: true
  when: [{has: [-n], dry_run: true}]
git apply:
  options:
    flag: [--check, --stat, --numstat, --cached, -R --reverse]
    value: [-p, --directory, --exclude, --include]
  operands: [diff...]
  stdin: diff
  opaque: true
  when: [{has: [--check, --stat, --numstat, --cached], dry_run: true}]
git stash:
  options: {flag: [-u --include-untracked, -a --all, -q --quiet, -k --keep-index, --index], value: [-m --message]}
  subcommands: true
  analysis: git-stash
  opaque: true
git stash push: {like: git stash, subcommands: false, operands: [format...]}
git stash list: {}
git stash show: {}
git config:
  options:
    flag: [--get, --get-all, --get-regexp, -l --list, --unset, --unset-all, --add, --replace-all, --global, --system,
      --local, --remove-section, --rename-section, -e --edit]
    value: [-f --file, -t --type, --default]
  analysis: git-config
git branch:
  options:
    flag: [-d --delete, -D, -f --force, -m --move, -M, -c --copy, -C, -r --remotes, -a --all, -l --list, --show-current]
    value: [-u --set-upstream-to, --contains, --sort, --format, --points-at]
  analysis: git-branch
git update-ref: {options: {flag: [-d], value: [-m]}, analysis: git-branch}
git worktree: {subcommands: true, opaque: true}
git worktree add: {options: {value: [-b, -B, --reason]}, operands: [folder]}
git worktree remove: {options: {flag: [-f --force]}, analysis: git-worktree-remove, opaque: true}
git worktree move: {like: git mv}
git worktree list: {}
git submodule: {options: {flag: [-f --force, -q --quiet]}, subcommands: true, analysis: git-submodule, opaque: true}
git submodule foreach: {operands: [script...], hides_status: true, opaque: true}
git submodule add: {options: {value: [-b --branch, --name, --depth, --reference]}, operands: [url, folder], opaque: true}
git bisect: {subcommands: true, opaque: true}
git bisect run: {operands: [command], hides_status: true, opaque: true}
git clone:
  options:
    value: [-b --branch, --depth, -o --origin, -c --config, --filter, --reference, -j --jobs]
  operands: [url, folder]
  opaque: true
git init: {options: {value: [-b --initial-branch, --template]}, operands: [folder], opaque: true}
git archive: {options: {write: [-o --output], value: [--format, --prefix]}}
git format-patch: {options: {folder: [-o --output-directory]}, opaque: true, when: [{has: [--stdout], opaque: false}]}
git bundle: {subcommands: true}
git bundle create: {operands: [write]}
git diff:
  options: {flag: [--name-only, --no-index], value: [--diff-filter], write: [--output]}
  when: [{has: [--name-only], analysis: git-files}, {has: [--diff-filter=D], analysis: ""}, {has: [--no-index], operands: [read...]}]
git log: {options: {value: [-n --max-count, -S, -G, --grep, --author, --since, --until], write: [--output]}}
git show: {options: {write: [--output], value: [--format, --pretty]}, operands: [revision...]}
git grep:
  options:
    flag: [-l --files-with-matches --name-only, -i --ignore-case, -F --fixed-strings, -v --invert-match,
      -E --extended-regexp, -P --perl-regexp, -w --word-regexp]
    value: [-e, -f, -A, -B, -C]
  dialect: basic
  when: [{has: [-l], analysis: git-files}]
git ls-files: {options: {flag: [-d --deleted, -c --cached, -o --others, -m --modified], value: [-x --exclude]}, analysis: git-files}
git rev-parse: {analysis: git-rev-parse}
git symbolic-ref: {analysis: git-symbolic-ref}
git merge-file: {options: {flag: [-p --stdout], value: [-L, --marker-size]}, operands: [edit], when: [{has: [-p], operands: []}]}
git tag: {options: {value: [-m --message, -u --local-user], read: [-F --file]}}
git status: {}
git add: {}
git fetch: {}
git remote: {}
git blame: {}
git describe: {}
git reflog: {analysis: git-reflog}
git shortlog: {}
git rev-list: {}
git ls-tree: {}
git ls-remote: {}
git cat-file: {operands: [revision...]}
git merge-base: {}
git show-ref: {}
git for-each-ref: {}
git check-ignore: {}
git diff-tree: {}
git update-index: {}
git notes: {}
git gc: {}
git fsck: {}
git help: {}
git version: {}
