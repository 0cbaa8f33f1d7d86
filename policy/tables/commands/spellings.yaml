# How options and subcommands may be spelt, so that a rule on `--draft` holds for `-d`, and one on `npm install` for `npm i`.
# These entries give no effects. A subcommand has the options of its parents too.
# Each of `words` lists subcommands that mean the same. One that ends in `|` may be left out in front of a script's
# name, which is any word that starts no other.

spellings/gh:
  words: [pr create | pr new, pr list | pr ls, pr checkout | co, issue create | issue new, issue list | issue ls,
    release create | release new, repo create | repo new, gist create | gist new, secret delete | secret remove,
    variable delete | variable remove]
  options:
    value: [-R --repo]
spellings/gh pr: {}
spellings/gh pr create:
  options:
    flag: [-d --draft, -e --editor, -f --fill, -w --web]
    value: [-a --assignee, -B --base, -b --body, -F --body-file, -H --head, -l --label, -m --milestone, -p --project,
      -r --reviewer, -T --template, -t --title]
spellings/gh pr edit: {options: {value: [-B --base, -b --body, -F --body-file, -m --milestone, -t --title]}}
spellings/gh pr comment: {options: {flag: [-e --editor, -w --web], value: [-b --body, -F --body-file]}}
spellings/gh pr merge:
  options:
    flag: [-d --delete-branch, -m --merge, -r --rebase, -s --squash]
    value: [-A --author-email, -b --body, -F --body-file, -t --subject]
spellings/gh pr review:
  options:
    flag: [-a --approve, -c --comment, -r --request-changes]
    value: [-b --body, -F --body-file]
spellings/gh pr close: {options: {flag: [-d --delete-branch], value: [-c --comment]}}
spellings/gh pr checkout: {options: {flag: [-f --force], value: [-b --branch]}}
spellings/gh pr list:
  options:
    flag: [-d --draft, -w --web]
    value: [-a --assignee, -A --author, -B --base, -H --head, -q --jq, -l --label, -L --limit, -S --search, -s --state,
      -t --template]
spellings/gh pr view: {options: {flag: [-c --comments, -w --web], value: [-q --jq, -t --template]}}
spellings/gh pr checks: {options: {flag: [-w --web], value: [-i --interval, -q --jq, -t --template]}}
spellings/gh issue: {}
spellings/gh issue create:
  options:
    flag: [-e --editor, -w --web]
    value: [-a --assignee, -b --body, -F --body-file, -l --label, -m --milestone, -p --project, -T --template,
      -t --title]
spellings/gh issue edit: {options: {value: [-b --body, -F --body-file, -m --milestone, -t --title]}}
spellings/gh issue comment: {options: {flag: [-e --editor, -w --web], value: [-b --body, -F --body-file]}}
spellings/gh issue close: {options: {value: [-c --comment, -r --reason]}}
spellings/gh issue list:
  options:
    flag: [-w --web]
    value: [-a --assignee, -A --author, -q --jq, -l --label, -L --limit, -m --milestone, -S --search, -s --state,
      -t --template]
spellings/gh issue view: {options: {flag: [-c --comments, -w --web], value: [-q --jq, -t --template]}}
spellings/gh release: {}
spellings/gh release create:
  options:
    flag: [-d --draft, -p --prerelease]
    value: [-n --notes, -F --notes-file, -t --title]
spellings/gh release edit: {options: {value: [-n --notes, -F --notes-file, -t --title]}}
spellings/gh release delete: {options: {flag: [-y --yes]}}
spellings/gh release download: {options: {value: [-A --archive, -D --dir, -O --output, -p --pattern]}}
spellings/gh repo: {}
spellings/gh repo create:
  options:
    flag: [-c --clone]
    value: [-d --description, -g --gitignore, -h --homepage, -l --license, -r --remote, -s --source, -t --team,
      -p --template]
spellings/gh repo edit: {options: {value: [-d --description, -h --homepage]}}
spellings/gh repo sync: {options: {value: [-b --branch, -s --source]}}
spellings/gh run: {}
spellings/gh run list:
  options:
    flag: [-a --all]
    value: [-b --branch, -c --commit, -e --event, -q --jq, -L --limit, -s --status, -t --template, -u --user,
      -w --workflow]
spellings/gh run view:
  options:
    flag: [-v --verbose, -w --web]
    value: [-a --attempt, -j --job, -q --jq, -t --template]
spellings/gh run rerun: {options: {flag: [-d --debug], value: [-j --job]}}
spellings/gh run watch: {options: {value: [-i --interval]}}
spellings/gh workflow: {}
spellings/gh workflow run: {options: {value: [-F --field, -f --raw-field, -r --ref]}}
spellings/gh api:
  options:
    flag: [-i --include]
    value: [-F --field, -H --header, -q --jq, -X --method, -p --preview, -f --raw-field, -t --template]
spellings/gh secret: {}
spellings/gh secret set:
  options:
    flag: [-u --user]
    value: [-a --app, -b --body, -e --env, -f --env-file, -o --org, -r --repos, -v --visibility]
spellings/gh variable: {}
spellings/gh variable set:
  options:
    value: [-b --body, -e --env, -f --env-file, -o --org, -r --repos, -v --visibility]
spellings/gh gist: {}
spellings/gh gist create: {options: {flag: [-p --public, -w --web], value: [-d --desc, -f --filename]}}
spellings/gh label: {}
spellings/gh label create: {options: {flag: [-f --force], value: [-c --color, -d --description]}}
spellings/gh auth: {}
spellings/gh auth status: {options: {flag: [-a --active, -t --show-token], value: [-h --hostname]}}
spellings/gh pr new: {like: spellings/gh pr create}
spellings/gh issue new: {like: spellings/gh issue create}
spellings/gh release new: {like: spellings/gh release create}

spellings/glab:
  words: [mr create | mr new, mr merge | mr accept, mr note | mr comment, issue create | issue new,
    issue note | issue comment]
  options:
    value: [-R --repo]
spellings/glab mr: {}
spellings/glab mr create:
  options:
    flag: [-f --fill, -w --web, -y --yes]
    value: [-a --assignee, -d --description, -H --head, -l --label, -m --milestone, -i --related-issue,
      -s --source-branch, -b --target-branch, -t --title]
spellings/glab mr update:
  options:
    flag: [-f --fill, -r --ready, -y --yes]
    value: [-a --assignee, -d --description, -l --label, -m --milestone, -t --title, -u --unlabel]
spellings/glab mr merge:
  options:
    flag: [-r --rebase, -d --remove-source-branch, -s --squash, -y --yes]
    value: [-m --message]
spellings/glab mr note: {options: {value: [-m --message]}}
spellings/glab mr list:
  options:
    flag: [-A --all, -c --closed, -d --draft, -M --merged]
    value: [-a --assignee, -g --group, -l --label, -m --milestone, -o --order, -F --output, -p --page, -P --per-page,
      -r --reviewer, -S --sort, -s --source-branch, -t --target-branch]
spellings/glab mr approve: {options: {value: [-s --sha]}}
spellings/glab issue: {}
spellings/glab issue create:
  options:
    flag: [-c --confidential, -y --yes]
    value: [-a --assignee, -d --description, -l --label, -m --milestone, -e --time-estimate, -s --time-spent,
      -t --title, -w --weight]
spellings/glab issue update:
  options:
    flag: [-c --confidential, -p --public]
    value: [-a --assignee, -d --description, -l --label, -m --milestone, -t --title, -u --unlabel, -w --weight]
spellings/glab issue note: {options: {value: [-m --message]}}
spellings/glab release: {}
spellings/glab release create:
  options:
    value: [-a --assets-links, -m --milestone, -n --name, -N --notes, -F --notes-file, -r --ref, -D --released-at,
      -T --tag-message]
spellings/glab repo: {}
spellings/glab repo create:
  options:
    flag: [-p --private, -P --public, -s --skipGitInit]
    value: [-d --description, -g --group, -n --name, -t --tag]
spellings/glab repo delete: {options: {flag: [-y --yes]}}
spellings/glab ci: {}
spellings/glab ci run: {options: {flag: [-w --web], value: [-b --branch, -i --input, -f --variables-from]}}
spellings/glab api: {options: {flag: [-i --include], value: [-F --field, -H --header, -X --method, -f --raw-field]}}
spellings/glab variable: {}
spellings/glab variable set:
  options:
    flag: [-m --masked, -p --protected, -r --raw]
    value: [-d --description, -g --group, -s --scope, -t --type, -v --value]
spellings/glab mr new: {like: spellings/glab mr create}
spellings/glab mr accept: {like: spellings/glab mr merge}

spellings/git:
  words: [add | stage]
spellings/git add:
  options:
    flag: [-n --dry-run, -v --verbose, -i --interactive, -p --patch, -e --edit, -f --force, -u --update,
      -N --intent-to-add, -A --all]
spellings/git am:
  options:
    flag: [-i --interactive, -q --quiet, -s --signoff, -u --utf8, -k --keep, -m --message-id, -c --scissors,
      -r --resolved]
    optional: [-S --gpg-sign]
spellings/git apply: {options: {flag: [-N --intent-to-add, -R --reverse, -v --verbose, -q --quiet]}}
spellings/git branch:
  options:
    flag: [-v --verbose, -q --quiet, -r --remotes, -a --all, -d --delete, -m --move, -c --copy, -l --list, -f --force,
      -i --ignore-case]
    optional: [-t --track]
    value: [-u --set-upstream-to]
spellings/git checkout:
  options:
    flag: [-q --quiet, -m --merge, -d --detach, -f --force, -p --patch]
    optional: [-t --track]
spellings/git cherry-pick:
  options:
    flag: [-n --no-commit, -e --edit, -s --signoff]
    optional: [-S --gpg-sign]
    value: [-m --mainline, -X --strategy-option]
spellings/git clean: {options: {flag: [-q --quiet, -n --dry-run, -f --force, -i --interactive], value: [-e --exclude]}}
spellings/git clone:
  options:
    flag: [-v --verbose, -q --quiet, -n --no-checkout, -l --local, -s --shared]
    value: [-j --jobs, -o --origin, -b --branch, -u --upload-pack, -c --config]
spellings/git commit:
  options:
    flag: [-q --quiet, -v --verbose, -s --signoff, -e --edit, -a --all, -i --include, -p --patch, -o --only,
      -n --no-verify, -z --null]
    optional: [-S --gpg-sign, -u --untracked-files]
    value: [-F --file, -m --message, -c --reedit-message, -C --reuse-message, -t --template]
spellings/git fetch:
  options:
    flag: [-v --verbose, -q --quiet, -a --append, -f --force, -m --multiple, -t --tags, -p --prune, -P --prune-tags,
      -k --keep, -u --update-head-ok]
    value: [-j --jobs, -o --server-option]
spellings/git merge:
  options:
    flag: [-e --edit, -v --verbose, -q --quiet]
    optional: [-S --gpg-sign]
    value: [-s --strategy, -X --strategy-option, -m --message, -F --file]
spellings/git mv: {options: {flag: [-v --verbose, -n --dry-run, -f --force]}}
spellings/git pull:
  options:
    flag: [-v --verbose, -q --quiet, -a --append, -f --force, -t --tags, -p --prune, -k --keep]
    optional: [-r --rebase, -S --gpg-sign, -j --jobs]
    value: [-s --strategy, -X --strategy-option, -o --server-option]
spellings/git push:
  options:
    flag: [-v --verbose, -q --quiet, -d --delete, -n --dry-run, -f --force, -u --set-upstream]
    value: [-o --push-option]
spellings/git rebase:
  options:
    flag: [-q --quiet, -v --verbose, -n --no-stat, -f --force-rebase, -m --merge, -i --interactive]
    optional: [-S --gpg-sign, -r --rebase-merges]
    value: [-x --exec, -s --strategy, -X --strategy-option]
spellings/git reset: {options: {flag: [-q --quiet, -p --patch, -N --intent-to-add]}}
spellings/git restore:
  options:
    flag: [-S --staged, -W --worktree, -q --quiet, -m --merge, -p --patch]
    value: [-s --source]
spellings/git revert:
  options:
    flag: [-n --no-commit, -e --edit, -s --signoff]
    optional: [-S --gpg-sign]
    value: [-m --mainline, -X --strategy-option]
spellings/git rm: {options: {flag: [-n --dry-run, -q --quiet, -f --force]}}
spellings/git switch:
  options:
    flag: [-q --quiet, -m --merge, -d --detach, -f --force]
    optional: [-t --track]
    value: [-c --create, -C --force-create]
spellings/git tag:
  options:
    flag: [-l --list, -d --delete, -v --verify, -a --annotate, -e --edit, -s --sign, -f --force, -i --ignore-case]
    value: [-m --message, -F --file, -u --local-user]
spellings/git worktree: {}
spellings/git worktree add: {options: {flag: [-f --force, -d --detach, -q --quiet]}}
spellings/git status:
  options:
    flag: [-v --verbose, -s --short, -b --branch, -z --null]
    optional: [-u --untracked-files, -M --find-renames]
spellings/git remote: {options: {flag: [-v --verbose]}}
spellings/git ls-files:
  options:
    flag: [-c --cached, -d --deleted, -m --modified, -o --others, -i --ignored, -s --stage, -k --killed, -u --unmerged]
    value: [-x --exclude, -X --exclude-from]
spellings/git stash:
  options:
    flag: [-k --keep-index, -S --staged, -p --patch, -q --quiet, -u --include-untracked, -a --all]
    value: [-m --message]
spellings/git log: {options: {flag: [-p --patch]}}
spellings/git diff: {options: {flag: [-p --patch, -w --ignore-all-space], optional: [-U --unified]}}
spellings/git stage: {like: spellings/git add}

spellings/cargo:
  words: [build | b, check | c, test | t, run | r, doc | d, remove | rm]
  options:
    flag: [-v --verbose, -q --quiet, -r --release, -n --dry-run, -f --force]
    value: [-p --package, -F --features, -j --jobs]
spellings/cargo update: {options: {flag: [-b --breaking, -w --workspace]}}

spellings/docker:
  words: [run | container run, exec | container exec, rm | container rm | container remove, stop | container stop,
    kill | container kill, logs | container logs, ps | container ls | container ps | container list,
    rmi | image rm | image remove, images | image ls | image list, pull | image pull, push | image push,
    tag | image tag, build | image build | buildx build | builder build, volume rm | volume remove,
    volume ls | volume list, network rm | network remove]
  options:
    flag: [-D --debug]
    value: [-c --context, -H --host, -l --log-level]
spellings/docker build: {options: {flag: [-q --quiet], value: [-f --file, -t --tag, -o --output]}}
spellings/docker run:
  options:
    flag: [-d --detach, -i --interactive, -P --publish-all, -q --quiet, -t --tty]
    value: [-a --attach, -c --cpu-shares, -e --env, -h --hostname, -l --label, -m --memory, -p --publish, -u --user,
      -v --volume, -w --workdir]
spellings/docker exec:
  options:
    flag: [-d --detach, -i --interactive, -t --tty]
    value: [-e --env, -u --user, -w --workdir]
spellings/docker rm: {options: {flag: [-f --force, -l --link, -v --volumes]}}
spellings/docker rmi: {options: {flag: [-f --force]}}
spellings/docker ps: {options: {flag: [-a --all, -l --latest, -q --quiet, -s --size], value: [-f --filter, -n --last]}}
spellings/docker logs: {options: {flag: [-f --follow, -t --timestamps], value: [-n --tail]}}
spellings/docker images: {options: {flag: [-a --all, -q --quiet], value: [-f --filter]}}
spellings/docker pull: {options: {flag: [-a --all-tags, -q --quiet]}}
spellings/docker push: {options: {flag: [-a --all-tags, -q --quiet]}}
spellings/docker login: {options: {value: [-p --password, -u --username]}}
spellings/docker stop: {options: {value: [-s --signal, -t --timeout]}}
spellings/docker kill: {options: {value: [-s --signal]}}
spellings/docker system: {}
spellings/docker system prune: {options: {flag: [-a --all, -f --force]}}
spellings/docker volume: {}
spellings/docker volume rm: {options: {flag: [-f --force]}}
spellings/docker volume prune: {options: {flag: [-a --all, -f --force]}}
spellings/docker volume ls: {options: {flag: [-q --quiet], value: [-f --filter]}}
spellings/docker image: {}
spellings/docker image prune: {options: {flag: [-a --all, -f --force]}}
spellings/docker network: {}
spellings/docker network rm: {options: {flag: [-f --force]}}
spellings/docker builder: {}
spellings/docker builder prune: {options: {flag: [-a --all, -f --force]}}
spellings/docker container: {}
spellings/docker container prune: {options: {flag: [-f --force]}}
spellings/docker buildx: {}
spellings/docker buildx build: {like: spellings/docker build}
spellings/docker container run: {like: spellings/docker run}
spellings/docker container exec: {like: spellings/docker exec}
spellings/docker container rm: {like: spellings/docker rm}
spellings/docker image rm: {like: spellings/docker rmi}
spellings/docker compose: {options: {value: [-f --file, -p --project-name]}}
spellings/docker compose up:
  options:
    flag: [-d --detach, -V --renew-anon-volumes, -w --watch, -y --yes]
    value: [-t --timeout]
spellings/docker compose down: {options: {flag: [-v --volumes], value: [-t --timeout]}}
spellings/docker compose build: {options: {flag: [-q --quiet], value: [-m --memory]}}
spellings/docker compose run:
  options:
    flag: [-d --detach, -i --interactive, -T --no-tty, -q --quiet, -P --service-ports]
    value: [-e --env, -l --label, -p --publish, -u --user, -v --volume, -w --workdir]
spellings/docker compose exec: {options: {flag: [-d --detach, -T --no-tty], value: [-e --env, -u --user, -w --workdir]}}
spellings/docker compose rm: {options: {flag: [-f --force, -s --stop, -v --volumes]}}
spellings/docker compose logs: {options: {flag: [-f --follow, -t --timestamps], value: [-n --tail]}}
spellings/docker compose ps: {options: {flag: [-a --all, -q --quiet]}}
spellings/docker compose pull: {options: {flag: [-q --quiet]}}
spellings/docker compose stop: {options: {value: [-t --timeout]}}

spellings/kubectl:
  options:
    flag: [-A --all-namespaces, -R --recursive, -w --watch, -i --stdin, -t --tty, -q --quiet]
    value: [-f --filename, -k --kustomize, -n --namespace, -o --output, -l --selector, -c --container]
spellings/kubectl get: {options: {value: [-L --label-columns]}}
spellings/kubectl delete: {options: {flag: [-i --interactive]}}
spellings/kubectl logs: {options: {flag: [-f --follow, -p --previous]}}
spellings/kubectl patch: {options: {value: [-p --patch]}}
spellings/kubectl run: {options: {value: [-l --labels]}}
spellings/helm:
  words: [uninstall | delete | del | un, list | ls]
  options:
    value: [-n --namespace, -f --values, -o --output]
spellings/helm install: {options: {flag: [-g --generate-name], value: [-l --labels]}}
spellings/helm upgrade: {options: {flag: [-i --install], value: [-l --labels]}}
spellings/helm template:
  options:
    flag: [-g --generate-name]
    value: [-a --api-versions, -l --labels, -s --show-only]
spellings/helm list:
  options:
    flag: [-A --all-namespaces, -d --date, -r --reverse, -q --short]
    value: [-f --filter, -m --max, -l --selector]

spellings/uv:
  options:
    flag: [-n --no-cache, -q --quiet, -v --verbose, -U --upgrade]
    value: [-p --python, -i --index-url, -f --find-links, -P --upgrade-package, -C --config-setting]
spellings/uv run: {options: {flag: [-m --module, -s --script], value: [-w --with]}}
spellings/uv add: {options: {value: [-r --requirements, -c --constraints, -m --marker]}}
spellings/uv pip: {}
spellings/uv pip install:
  options:
    value: [-r --requirements, -e --editable, -c --constraints, -b --build-constraints, -t --target]
spellings/uv tool: {}
spellings/uv tool install:
  options:
    flag: [-e --editable]
    value: [-w --with, -c --constraints, -b --build-constraints]
spellings/uv venv: {options: {flag: [-c --clear]}}
spellings/uv build: {options: {value: [-o --out-dir, -b --build-constraints]}}
spellings/uv publish: {options: {value: [-u --username, -p --password, -t --token]}}
spellings/uvx: {like: spellings/uv tool install}
spellings/pip: {options: {flag: [-v --verbose, -q --quiet], value: [-r --requirement]}}
spellings/pip install:
  options:
    flag: [-U --upgrade, -I --ignore-installed]
    value: [-c --constraint, -e --editable, -t --target, -i --index-url, -f --find-links]
spellings/pip uninstall: {options: {flag: [-y --yes]}}
spellings/pytest:
  options:
    flag: [-x --exitfirst, -v --verbose, -q --quiet, -l --showlocals, -f --looponfail, -s, --lf --last-failed,
      --ff --failed-first, --co --collect-only, --sw --stepwise]
    value: [-r --report-chars, -W --pythonwarnings, -c --config-file, -o --override-ini, -n --numprocesses]
spellings/pre-commit: {options: {flag: [-a --all-files, -v --verbose], value: [-c --config]}}
spellings/prek: {like: spellings/pre-commit}
spellings/ruff: {options: {flag: [-q --quiet, -v --verbose, -w --watch, -n --no-cache, -e --exit-zero]}}

spellings/npm:
  words: [install | i | add | in, ci | clean-install, uninstall | remove | rm | un | r, update | up | upgrade,
    run | run-script, test | t | run test, start | run start, exec | x, ls | list, view | info | show, init | create,
    link | ln]
  options:
    flag: [-D --save-dev, -P --save-prod, -O --save-optional, -E --save-exact, -g --global, -S --save, -f --force,
      -y --yes, -s --silent, -q --quiet]
    value: [-w --workspace]
spellings/pnpm:
  words: [run | run-script |, install | i, add, remove | rm | uninstall | un, update | up | upgrade, list | ls, store,
    prune, dedupe, deploy, fetch, import, rebuild, env, setup, publish, pack, exec, dlx, init, create, link, unlink,
    why, outdated, audit, config, patch]
  options:
    flag: [-D --save-dev, -P --save-prod, -O --save-optional, -E --save-exact, -g --global, -r --recursive,
      -w --workspace-root, -s --silent]
    value: [-F --filter, -C --dir]
spellings/yarn:
  words: [run |, install, add, remove, upgrade, up, list, info, global, workspace, workspaces, cache, set, npm, version,
    publish, pack, exec, dlx, init, create, link, unlink, why, outdated, audit, config, patch]
  options:
    flag: [-D --dev, -P --peer, -O --optional, -E --exact, -T --tilde, -s --silent]
spellings/bun:
  words: [run |, install | i, add | a, remove | rm, update, test, build, x, pm, repl, upgrade, publish, pack, exec,
    init, create, link, unlink, why, outdated, audit, patch]
  options:
    flag: [-d -D --dev, -E --exact, -g --global, -f --force]
spellings/bun test: {options: {flag: [-u --update-snapshots], value: [-t --test-name-pattern]}}
spellings/jest:
  options:
    flag: [-u --updateSnapshot, -i --runInBand, -b --bail]
    value: [-c --config, -w --maxWorkers]
spellings/vitest: {options: {flag: [-u --update, -w --watch], value: [-t --testNamePattern, -c --config, -r --root]}}
spellings/playwright: {options: {flag: [-u --update-snapshots], value: [-g --grep, -c --config, -j --workers]}}

spellings/make:
  options:
    flag: [-B --always-make, -i --ignore-errors, -k --keep-going, -n --just-print --dry-run, -q --question, -s --silent,
      -t --touch]
    optional: [-j --jobs]
    value: [-C --directory, -f --file]
spellings/just:
  options:
    flag: [-n --dry-run, -g --global-justfile, -q --quiet, -u --unsorted, -v --verbose, -e --edit]
    value: [-E --dotenv-path, -f --justfile, -d --working-directory]
spellings/ninja: {options: {flag: [-v --verbose], value: [-j, -k, -l, -C, -f, -t]}}
spellings/mvn:
  options:
    flag: [-o --offline, -q --quiet, -B --batch-mode, -U --update-snapshots, -am --also-make]
    value: [-pl --projects, -P --activate-profiles, -D --define, -T --threads, -f --file]
spellings/mvnw: {like: spellings/mvn}
spellings/gradle:
  options:
    flag: [-q --quiet, -i --info, -m --dry-run, -s --stacktrace]
    value: [-x --exclude-task, -P --project-prop, -p --project-dir]
spellings/gradlew: {like: spellings/gradle}
spellings/dotnet: {options: {value: [-c --configuration, -f --framework, -r --runtime, -v --verbosity]}}
