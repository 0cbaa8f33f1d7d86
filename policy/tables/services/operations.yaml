# What runs around an application: traffic, CI, monitoring, flags, mail, payments and code hosts.
cli53: {area: dns, destroys: {dns: [rrpurge|rrdelete]}}
flarectl|dnscontrol|octodns-sync: {area: dns}
cloudflared: {area: gateway, reveals: [tunnel token]}
fastly: {area: cdn, spares: [^ purge]}
deck|kong: {area: gateway, destroys: {gateway: [reset]}}
circleci|jenkins-cli|gitlab-runner|travis|argo: {area: ci, destroys: {ci: [clear-queue, context delete]}}
java: {destroys: {ci: ["*jenkins-cli* delete-*|clear-queue"]}}
sentry-cli|datadog-ci|dog|dogshell|grafana-cli|amtool: {area: monitoring}
ldcli|flipt: {area: feature-flag}
twilio|sendgrid: {area: mail}
crontab: {destroys: {other: [-r]}}
postsuper: {destroys: {mail: [-d]}}
stripe:
  area: payment
  destroys: {payment: [cancel|void_invoice|detach, refunds create]}
  reveals: [config --list]
gh|glab:
  area: code-host
  groups: [run]
  destroys:
    merge: [pr merge --admin]
    code-host: [repo archive, label delete, repo edit --visibility]
    ci: [run|ci|schedule delete]
    secret: [secret|variable delete|remove]
  spares: [^ pr|mr|extension|ext|stack, repo delete]
  reveals: [auth status -t, variable get SECRET]
  requests: [^ api]
  # A branch of one's own is pushed again, and `delete-through-api` guards the main one.
  harmless_paths: ["*/git/refs/heads/*", "*/branches/*/protection*", "*/comments/*", "*/pulls/*/reviews/*"]

# HTTP clients.
curl|wget|http|https|xh|xhs|httpx|curlie|awscurl: {requests: [""]}
http|https|xh|xhs: {dry_run: [--offline]}
grpcurl: {destroys: {http: ["*/delete*|*.delete*|*/purge*|*/drop*|*/destroy*"]}, dry_run: [describe|list, "localhost:*|127.0.0.1:*"]}
python|py|pypy:
  clients: [requests, httpx, urllib, aiohttp, boto3]
  libraries: [boto3]
  environment_code: [print(os.environ, print(dict(os.environ, print(os.getenv, print(json.dumps(dict(os.environ]
node|nodejs|tsx|bun|deno:
  clients: [fetch, axios]
  environment_code: [console.log(process.env, console.log(JSON.stringify(process.env]

# Publishing.
npm|pnpm|yarn|bun|lerna:
  tasks: true
  groups: [run, run-script]
  destroys: {package: [^ publish|unpublish|deprecate, npm publish, workspace * publish, workspaces foreach publish, dist-tag|owner rm|remove], secret: [token revoke]}
  spares: [^ remove|rm|uninstall|un|r|prune|i|link|unlink|clean-install]
  reveals: [config get SECRET, token create]
cargo: {destroys: {package: [^ publish|yank, release --execute|-x, workspaces publish], database: [sqlx database drop|reset]}, dry_run: [--undo, publish -n]}
twine: {destroys: {package: [^ upload]}, dry_run: [-r|--repository=testpypi]}
uv|poetry|hatch|pdm|rye|flit|maturin: {destroys: {package: [^ publish|upload]}, dry_run: [-r|--repository|--repo|--index=test*]}
gem: {destroys: {package: [^ push|yank]}}
nuget|choco: {destroys: {package: [^ push|delete]}}
mvn|mvnw: {tasks: true, destroys: {package: [deploy|deploy:*|release:perform], database: [flyway:clean|liquibase:dropall]}}
gradle|gradlew|sbt:
  tasks: true
  destroys: {package: ["publish|*:publish|publish*repository|publishto*central*|publishtosonatype|publishplugins|publishsigned"], database: [flywayclean|dropall]}
  dry_run: [-m]
dart|flutter: {destroys: {package: [pub publish]}, dry_run: [-n]}
pod: {destroys: {package: [trunk push|delete|deprecate]}}
deno|changeset|vsce: {destroys: {package: [^ publish|unpublish]}}
semantic-release|release-it|np: {destroys: {package: [^ $, ^ publish|major|minor|patch]}, dry_run: [-d|--version|--no-publish]}
goreleaser: {destroys: {package: [^ release, ^ $]}, dry_run: [--snapshot|--version|-v|--skip=*publish*]}
crane|skopeo|oras|regctl: {area: package}

# These run a project's own tasks, whose names may tell.
make|gmake|just|task|poe|invoke|inv|composer|nx|turbo|mise|mage: {tasks: true, groups: [run], spares: [^ remove|uninstall|require]}

# These act only on this machine, on what is installed or made again, or they take names that may say anything.
apt|apt-get|dpkg|dnf|yum|apk|pacman|brew|port|snap|flatpak|nix|nix-env|nix-store|winget: {}
stack|cabal|opam|conan|vcpkg|luarocks|zypper|scoop|pip|pipx|pipenv|conda|mamba|micromamba|bundle|pyenv|rbenv|asdf|rustup|go|nvm|sdk: {}
pytest|unittest|tox|nox|jest|vitest|mocha|ava|playwright|cypress|rspec|phpunit|pest|ctest|bats|behave|cucumber|gotestsum: {}
kind|k3d|minikube|awslocal|tflocal|cdklocal|localstack|yalc|act|tilt: {}
systemctl|service|launchctl|journalctl|pm2|supervisorctl|tmux|screen|defaults|xcrun|xcodebuild|adb|ip|iptables|ufw|route: {}
tldr|cheat|info|apropos|whatis|history|fd|fzf|open|code|vim|nvim|say|logger|construct|claude|codex|gemini|jj|hg|svn|gt|git-town|git-spice|gs|but|sl|cmake|ninja|bazel: {}
