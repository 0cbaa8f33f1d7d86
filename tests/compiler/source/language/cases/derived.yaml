# Each case is a policy and rows of: verdict, effect, subject, and optionally {as, with, layer, waive}.

a file beside the one written:
  policy: |
    gate g { on write "**/modeling_*.py" when exists(f"{parent(path)}/{replace(name, 'modeling', 'modular')}") deny "No." }
  files: {a/modular_x.py: "", modular_top.py: ""}
  rows:
    - [deny, write, a/modeling_x.py]
    - [deny, write, modeling_top.py]
    - [pass, write, b/modeling_x.py]

a package is named after its folder:
  policy: |
    gate g { on write "**/*.go" when capture(content, 'package (\w+)') != basename(parent(path)) deny "No." }
  rows:
    - [pass, write, pkg/kubelet/a.go, {with: package kubelet}]
    - [deny, write, pkg/kubelet/a.go, {with: package other}]

a value in a regular expression or a glob matches only itself:
  policy: |
    gate g { on write "src/**" unless regex(content, f"^# {stem(path)}$") deny "No." }
    gate h { on write "app/**" when matches("app/i/page.ts", f"{parent(path)}/*") warn "No." }
  rows:
    - [pass, write, src/a.b.py, {with: "# a.b"}]
    - [deny, write, src/a.b.py, {with: "# axb"}]
    - [pass, write, src/c++(.py, {with: "# c++("}]
    - [warn, write, app/i/x.ts]
    - [pass, write, "app/[id]/x.ts"]

the nearest folder that holds a file:
  policy: |
    gate g { on write when nearest(path, "package.json") == "packages/ui" ask "No." }
  files: {package.json: "{}", packages/ui/package.json: "{}"}
  rows:
    - [ask, write, packages/ui/src/deep/a.ts]
    - [pass, write, packages/api/a.ts]

an item of a command's words:
  policy: gate g { on run "deploy" when item(operands, 2) == "prod" deny "No." }
  rows:
    - [deny, run, deploy app prod]
    - [pass, run, deploy prod]
    - [ask, run, deploy $WORDS dev]
