a body is read wherever its text comes from:
  policy: |
    gate g {
      on run "gh pr create"
      unless contains(option("--body", file: "--body-file"), "AI")
      deny "No."
    }
  files: {with.md: "Made with AI.\n", without.md: "Made by hand.\n"}
  rows:
    - [pass, run, gh pr create --body "AI helped"]
    - [pass, run, gh pr create -b "AI helped"]
    - [pass, run, gh pr new -db "AI helped"]
    - [pass, run, gh pr create --body=AI]
    - [deny, run, gh pr create --title AI --body none]
    - [deny, run, gh pr create --body AI --body none]
    - [deny, run, gh pr create --fill]
    - [pass, run, gh pr create --body-file with.md]
    - [deny, run, gh pr create -F without.md]
    - [pass, run, 'gh pr create --body "$(cat with.md)"']
    - [deny, run, 'gh pr create --body "$(< without.md)"']
    - [pass, run, "gh pr create --body \"$(cat <<'E'\nAI\nE\n)\""]
    - [pass, run, "gh pr create -F - <<E\nAI\nE"]
    - [pass, run, cat with.md | gh pr create -F -]
    - [deny, run, gh pr create -F - < without.md]
    - [pass, run, gh pr create -F <(echo AI)]
    - [pass, run, echo AI > /tmp/b.md && gh pr create -F /tmp/b.md]
    - [deny, run, echo no > with.md; gh pr create -F with.md]
    - [pass, run, gh pr create -F with.md && rm with.md]
    - [pass, run, b=AI; gh pr create -b "$b"]
    - [ask, run, 'gh pr create --body "$(./describe)"']
    - [ask, run, ./describe > with.md; gh pr create -F with.md]

an option of a program that has no entry:
  policy: |
    gate a { on run "shipit" when option("--env", "-e") == "prod" deny "No." }
    gate b { on run "label" when "wip" in option-values("--add") deny "No." }
  rows:
    - [deny, run, shipit --env prod]
    - [deny, run, shipit --env=prod]
    - [deny, run, shipit -e prod]
    - [deny, run, shipit -eprod]
    - [pass, run, shipit --env test prod]
    - [deny, run, label --add wip --add bug]
    - [pass, run, label --add bug --remove wip]

what a command is piped to and from:
  policy: |
    gate a { on run "npm run check" when piped-to("tail", "head") deny "No." }
    gate b { on run "grep" unless piped-from() deny "No." }
    gate c { on run "mail" when contains(stdin, "secret") deny "No." }
  rows:
    - [deny, run, npm run check | tail -20]
    - [deny, run, npm run check 2>&1 | sort | head]
    - [deny, run, (cd web && timeout 60 npm run check) |& tail]
    - [deny, run, bash -c 'npm run check' | tail]
    - [deny, run, npm run check > >(tail)]
    - [pass, run, npm run check; ls | tail]
    - [pass, run, npm run check > log | tail]
    - [pass, run, npm run check | tee log]
    - [deny, run, grep a f.txt]
    - [pass, run, ps | grep a]
    - [deny, run, ps | wc; grep a f.txt]
    - [deny, run, echo secret | mail a]
    - [pass, run, mail secret <<< hello]

where output goes:
  policy: |
    gate a { on run "pnpm build" unless like(redirected-to, "*.log") deny "No." }
    gate b { on run "token" unless stdout == "variable" deny "No." }
  rows:
    - [deny, run, pnpm build]
    - [pass, run, pnpm build > build.log 2>&1]
    - [pass, run, pnpm run build &>> /tmp/build.log]
    - [pass, run, "{ pnpm build; } > build.log"]
    - [deny, run, pnpm build 2> build.log]
    - [deny, run, pnpm build > /dev/null]
    - [pass, run, t=$(token)]
    - [pass, run, export T="$(token)"]
    - [deny, run, echo $(token)]

what runs a command, and how it was spelt:
  policy: |
    gate g {
      on run "python", "python3"
      unless wrapped-in("uv run") or like(program-path, "*.venv/bin/*")
      deny "No."
    }
  rows:
    - [deny, run, python3 a.py]
    - [deny, run, python3.12 a.py]
    - [deny, run, uv run true && python a.py]
    - [pass, run, uv run python a.py]
    - [pass, run, uv run --with x timeout 5 python a.py]
    - [pass, run, .venv/bin/python a.py]

a pattern holds for each spelling:
  policy: |
    gate a { on run "gh pr create" unless has("--draft") deny "No." }
    gate b { on run "npm install", "pnpm lint", "docker compose down --volumes", "kubectl -n prod" deny "No." }
    gate c { on run "uvx prek run -a", "python -m pip install", "go test -short", "./gradlew clean" deny "No." }
    gate d { on run "shipit --force" deny "No." }
  rows:
    - [pass, run, gh pr create -d]
    - [pass, run, gh pr create -fd]
    - [deny, run, gh pr create -t -d]
    - [deny, run, gh -R a/b pr new]
    - [deny, run, npm i left-pad]
    - [deny, run, pnpm run lint]
    - [deny, run, pnpm --filter web lint]
    - [deny, run, docker-compose -f a.yml down -v]
    - [pass, run, docker compose down]
    - [deny, run, kubectl get pods --namespace=prod]
    - [pass, run, kubectl -n test get prod]
    - [deny, run, uvx prek run -a]
    - [deny, run, uvx prek run --all-files]
    - [pass, run, uvx prek run]
    - [deny, run, python -m pip install a]
    - [deny, run, go test --short ./...]
    - [deny, run, ./gradlew clean]
    - [ask, run, shipit -f]
    - [pass, run, shipit -v]

an earlier command of the line has passed:
  policy: |
    gate a { on commit unless passed("pnpm lint", since: "src/**") deny "No." }
    gate b { on write "dist/app.js" unless passed("uvx prek run -a") deny "No." }
  files: {src/a.py: "", dist/app.js: ""}
  rows:
    - [deny, run, git commit -m x]
    - [pass, run, pnpm lint && git commit -m x]
    - [pass, run, pnpm run lint && pnpm test && git add -A && git commit -m x]
    - [pass, run, (cd src && timeout 60 pnpm lint) && git commit -m x]
    - [pass, run, pnpm lint || exit 1; git commit -m x]
    - [pass, run, set -e; pnpm lint; git commit -m x]
    - [pass, run, if pnpm lint; then git commit -m x; fi]
    - [pass, run, set -o pipefail; pnpm lint | tail && git commit -m x]
    - [pass, run, pnpm lint > src/lint.log && git commit -m x]
    - [pass, run, echo x > src/a.py && pnpm lint && echo x > NEWS && git commit -m x]
    - [deny, run, pnpm lint; git commit -m x]
    - [deny, run, pnpm lint || git commit -m x]
    - [deny, run, "! pnpm lint && git commit -m x"]
    - [deny, run, pnpm lint || true && git commit -m x]
    - [deny, run, pnpm lint | tail && git commit -m x]
    - [deny, run, set -o pipefail; pnpm lint | git commit -F -]
    - [deny, run, pnpm lint & git commit -m x]
    - [deny, run, git commit -m x && pnpm lint]
    - [deny, run, pnpm lint --help && git commit -m x]
    - [deny, run, (cd /tmp/other && pnpm lint) && git commit -m x]
    - [deny, run, ssh box pnpm lint && git commit -m x]
    - [deny, run, pnpm lint && sed -i s/a/b/ src/a.py && git commit -m x]
    - [deny, run, pnpm lint && rm -r src && git commit -m x]
    - [pass, run, uvx prek run -a && rm -r dist]
    - [pass, run, uvx prek run -a && echo x > dist/app.js]
    - [deny, run, uvx prek run && rm -r dist]

an earlier command of the line has run:
  policy: |
    gate a { on run "deploy" unless ran("plan") deny "No." }
    gate b { on run "seed" when ran("seed") deny "Once." }
  rows:
    - [pass, run, plan; deploy]
    - [pass, run, plan || deploy]
    - [pass, run, plan | tail && deploy]
    - [pass, run, sh -c 'timeout 5 plan'; deploy]
    - [deny, run, deploy; plan]
    - [deny, run, plan | deploy]
    - [deny, run, plan & deploy]
    - [deny, run, make && plan; deploy]
    - [deny, run, sh -c 'make && plan'; deploy]
    - [deny, run, if make; then plan; else deploy; fi]
    - [pass, run, cd nowhere; seed]
    - [deny, run, seed; seed]

a command that passed lacked an option:
  policy: gate g { on run "ship" unless passed("pytest !-k !--lf") deny "No." }
  rows:
    - [pass, run, pytest -q && ship]
    - [deny, run, pytest -k one && ship]
    - [deny, run, pytest --lf && ship]

a package manager's tool is seen both ways:
  policy: |
    gate a { on run "tsc", "yarn jest --watch" deny "No." }
    gate b { on run "ship" unless passed("pnpm vitest run") deny "No." }
  rows:
    - [deny, run, yarn tsc --noEmit]
    - [deny, run, yarn jest --watch]
    - [pass, run, yarn jest]
    - [pass, run, pnpm vitest run && ship]
    - [deny, run, pnpm vitest list && ship]
