# Commands that run another command.
env:
  options:
    flag: [-i --ignore-environment]
    value: [-u --unset]
    cwd: [-C --chdir]
    script: [-S --split-string]
  operands: [command]
  assignments: true
  shows: variables
cross-env: {operands: [command], assignments: true}
sudo:
  options:
    flag: [-l --list, -e --edit, -i --login, -s --shell]
    optional: [--preserve-env]
    value: [-u --user, -g --group, -p --prompt, -h --host, -C --close-from, -r --role, -t --type, -U, -T]
    cwd: [-D --chdir]
  operands: [command]
  assignments: true
  when: [{has: [-l], dry_run: true}, {has: [-e], operands: [edit...]}, {has: [-i, -s], stdin: script}]
sudoedit: {operands: [edit...]}
doas: {options: {value: [-u, -C]}, operands: [command]}
pkexec: {options: {value: [--user]}, operands: [command]}
gosu: {operands: [text, command]}
su:
  options:
    value: [-s --shell, -g --group]
    script: [-c --command]
  stdin: script
runuser: {options: {value: [-u --user, -g --group], script: [-c --command]}, when: [{has: [-u], operands: [command]}]}
command: {operands: [command], same_shell: true, when: [{has: [-v, -V], operands: [], analysis: which}]}
builtin: {operands: [command], same_shell: true}
noglob: {operands: [command], same_shell: true}
exec: {options: {value: [-a]}, operands: [command]}
nohup: {operands: [command]}
busybox: {operands: [command]}
shx: {operands: [command]}
chronic: {operands: [command]}
unbuffer: {operands: [command]}
fakeroot: {operands: [command]}
caffeinate: {options: {value: [-t, -w]}, operands: [command]}
proxychains: {options: {value: [-f]}, operands: [command]}
setsid: {operands: [command], detaches: true}
time: {options: {value: [-f --format], write: [-o --output]}, operands: [command]}
timeout: {options: {value: [-k --kill-after, -s --signal]}, operands: [text, command]}
gtimeout: {like: timeout}
nice: {options: {value: [-n --adjustment]}, operands: [command]}
ionice: {options: {value: [-c --class, -n --classdata, -p --pid]}, operands: [command]}
chrt: {operands: [text, command]}
taskset: {operands: [text, command]}
stdbuf: {options: {value: [-i --input, -o --output, -e --error]}, operands: [command]}
strace: {options: {value: [-e, -p, -s, -P, -u], write: [-o --output]}, operands: [command]}
ltrace: {like: strace}
valgrind: {options: {write: [--log-file, --xml-file, --callgrind-out-file, --massif-out-file]}, operands: [command]}
unshare: {operands: [command]}
systemd-run: {options: {value: [-p --property, -u --unit, -E --setenv]}, operands: [command], detaches: true}
xvfb-run: {options: {value: [-s --server-args, -n --server-num]}, operands: [command]}
sshpass: {options: {value: [-p, -f, -d]}, operands: [command]}
flock:
  options:
    value: [-w --wait --timeout, -E --conflict-exit-code]
    script: [-c --command]
  operands: [text, command]
watch: {options: {value: [-n --interval]}, operands: [script...], hides_status: true}
concurrently: {options: {value: [-n --names, -c --prefix-colors, -p --prefix, -s --success]}, operands: [script, script, script, script], hides_status: true}
nodemon: {options: {script: [-x --exec], value: [-w --watch, -e --ext, -i --ignore]}, hides_status: true, opaque: true}
at: {options: {value: [-f, -q, -t]}, stdin: script, detaches: true, opaque: true}
batch: {like: at}
entr: {operands: [command], hides_status: true}
hyperfine: {options: {value: [-w --warmup, -r --runs, -n], write: [--export-json, --export-csv, --export-markdown], script: [-p --prepare, -s --setup]}, operands: [script, script, script], hides_status: true}
script:
  options:
    script: [-c --command]
  operands: [write, command]
  hides_status: true
expect: {options: {code: [-c]}, operands: [program], stdin: code}
tmux: {options: {value: [-L, -S, -f]}, subcommands: true, opaque: true}
tmux new-session: {options: {value: [-s, -n, -x, -y, -e], cwd: [-c]}, operands: [script...], detaches: true, opaque: true}
tmux new: {like: tmux new-session}
tmux new-window: {options: {value: [-t, -n], cwd: [-c]}, operands: [script...], detaches: true, opaque: true}
tmux send-keys: {options: {value: [-t]}, operands: [script], detaches: true, opaque: true}
screen: {options: {value: [-S, -c]}, operands: [command], detaches: true, opaque: true}
xargs:
  options:
    flag: ["-0 --null", -r --no-run-if-empty]
    optional: [-i --replace, -l, -e --eof]
    value: [-I -J, -n --max-args, -L --max-lines, -P --max-procs, -d --delimiter, -s --max-chars, -E]
    read: [-a --arg-file]
  operands: [command]
  analysis: xargs
parallel:
  options:
    value: [-j --jobs, -I, -n -N --max-args, --halt, --colsep, -d --delimiter]
    read: [-a --arg-file]
  operands: [command]
  analysis: parallel

# Shells
sh:
  options:
    flag: [-c, -s, -n, -e, -l --login]
    value: [-o, -O, --rcfile --init-file]
  operands: [program]
  analysis: shell
  when: [{has: [-n], dry_run: true}]
bash: {like: sh}
zsh: {like: sh}
dash: {like: sh}
ash: {like: sh}
ksh: {like: sh}
fish: {like: sh}
csh: {like: sh}
tcsh: {like: sh}
pwsh: {clusters: false, options: {code: [-c -Command]}, operands: [program], stdin: code}

# The shell's own commands, which change its state.
cd: {analysis: builtin}
pushd: {analysis: builtin}
popd: {analysis: builtin}
export: {analysis: builtin}
declare: {analysis: builtin}
typeset: {analysis: builtin}
local: {analysis: builtin}
readonly: {analysis: builtin}
unset: {analysis: builtin}
set: {analysis: builtin}
shift: {analysis: builtin}
read: {options: {value: [-d, -n, -N, -p, -t, -u, -i]}, analysis: builtin}
mapfile: {options: {value: [-d, -n, -O, -s, -u]}, analysis: builtin}
readarray: {like: mapfile}
getopts: {analysis: builtin}
let: {analysis: builtin}
eval: {analysis: builtin}
source: {analysis: builtin}
".": {analysis: builtin}
trap: {analysis: builtin}
alias: {analysis: builtin}
exit: {analysis: builtin}
return: {analysis: builtin}
break: {analysis: builtin}
continue: {analysis: builtin}

# Other machines and containers
ssh:
  options:
    value: [-i, -p, -l, -o, -F, -J, -L, -R, -D, -b, -c, -E, -e, -m, -O, -S, -W, -w]
  operands: [text, script...]
  stdin: script
  remote: true
chroot: {operands: [text, command], remote: true, opaque: true}
docker:
  options:
    value: [-H --host, -c --context, --config, -l --log-level]
  subcommands: true
  opaque: true
podman: {like: docker}
nerdctl: {like: docker}
docker exec:
  options:
    flag: [-d --detach]
    value: [-u --user, -w --workdir, --env-file, --index]
    assign: [-e --env]
  operands: [text, command]
  remote: true
  opaque: true
  when: [{has: [-d], detaches: true}]
docker run:
  options:
    flag: [-d --detach, --rm, --init]
    value: [-u --user, -w --workdir, --env-file, --mount, -p --publish, --name, --network --net, --entrypoint,
      --platform, -l --label, -m --memory, --cpus, --add-host, --cap-add, --cap-drop, --device, --gpus, -h --hostname,
      --pull, --restart, --security-opt, --shm-size, --tmpfs, --ulimit, --volumes-from, --link, --pid, --ipc, --dns]
    mount: [-v --volume]
    assign: [-e --env]
  operands: [text, command]
  remote: true
  opaque: true
  when: [{has: [-d], detaches: true}]
docker container: {subcommands: true, opaque: true}
docker container exec: {like: docker exec}
docker container run: {like: docker run}
docker cp: {operands: [sync, target], recursive: true}
docker save: {options: {write: [-o --output]}}
docker export: {like: docker save}
docker compose cp: {like: docker cp}
docker container cp: {like: docker cp}
docker image: {subcommands: true, opaque: true}
docker image save: {like: docker save}
docker ps: {}
docker logs: {}
docker images: {}
docker inspect: {}
docker compose:
  options:
    value: [-f --file, -p --project-name, --profile, --env-file, --project-directory]
  subcommands: true
  opaque: true
docker-compose: {like: docker compose}
docker compose exec: {like: docker exec}
docker compose run: {like: docker run}
kubectl:
  options:
    value: [-n --namespace, --context, --kubeconfig, --cluster, --user, -s --server, -o --output, -l --selector, -c --container]
  subcommands: true
oc: {like: kubectl}
kubectl exec: {options: {value: [-c --container, -n --namespace, --context]}, operands: [text, command], remote: true}
kubectl cp: {options: {value: [-c --container, -n --namespace]}, operands: [sync, target], recursive: true}
vagrant: {subcommands: true, opaque: true}
vagrant ssh: {options: {script: [-c --command]}, remote: true, opaque: true}
heroku run: {options: {value: [-a --app, -r --remote, -s --size, -e --env]}, operands: [script...], remote: true, opaque: true}
heroku run:detached: {like: heroku run}
fly ssh: {subcommands: true, opaque: true}
fly ssh console: {options: {value: [-a --app, -u --user], script: [-C --command]}, remote: true, opaque: true}
railway: {subcommands: true, opaque: true}
railway run: {options: {value: [-s --service, -e --environment]}, operands: [command], opaque: true}
ddev: {subcommands: true, opaque: true}
ddev exec: {options: {value: [-s --service, -d --dir]}, operands: [script...], remote: true, opaque: true}
