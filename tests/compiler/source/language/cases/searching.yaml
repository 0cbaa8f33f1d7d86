a file from Windows is searched as any other:
  policy: |
    gate a { on write "a" when capture(content, '(?m)^v=(.*)$') == "1" deny "No." }
    gate b { on write "b" when regex(content, '^#!.*sh\n') deny "No." }
    gate c { on write "c" when contains(content, "one\ntwo") deny "No." }
    gate d { on write "d" when regex(content, '\r\n|^\ufeff') deny "No." }
  rows:
    - [deny, write, a, {with: "v=1\r\nx\r\n"}]
    - [deny, write, b, {with: "\uFEFF#!/bin/sh\r\n"}]
    - [deny, write, c, {with: "one\r\ntwo\r\n"}]
    - [deny, write, d, {with: "one\r\n"}]
    - [deny, write, d, {with: "\uFEFFone\n"}]
    - [pass, write, d, {with: "one\n"}]

a list or a table is searched as it is written:
  policy: |
    gate a { on call when contains(arguments, "DROP") deny "No." }
    gate b { on write "a.json" when contains(value("files"), ".env") deny "No." }
  rows:
    - [deny, call, db/query, {with: '{"steps": [{"sql": "DROP TABLE a"}]}'}]
    - [pass, call, db/query, {with: '{"sql": "SELECT 1"}'}]
    - [deny, write, a.json, {with: '{"files": ["dist", ".env"]}'}]
    - [pass, write, a.json, {with: '{"other": ".env"}'}]

a comment's phrase may have capitals:
  policy: gate g { on write when count(comments-saying("TODO", "Step N")) > 0 deny "No." }
  rows:
    - [deny, write, a.py, {with: "# todo: this"}]
    - [deny, write, a.py, {with: "# step 2"}]
    - [pass, write, a.py, {with: "# step n"}]

the keys of a JSON file are its sections:
  policy: gate g { on write "package.json" when count(changed-sections("dependencies")) > 0 deny "No." }
  files: {package.json: '{"name": "a", "dependencies": {}}'}
  rows:
    - [deny, write, package.json, {with: '{"name": "a", "dependencies": {"ms": "2"}}'}]
    - [pass, write, package.json, {with: '{"name": "b", "dependencies": {}}'}]
