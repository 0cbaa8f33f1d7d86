/* eslint-disable */
/* eslint no-ternary: "error" */
// Written by `construct sync`. It hands each event to the evaluator in .construct/generated.
// Export nothing else from this file: OpenCode silently drops a plugin that does.
// Only functions are declared at the top level, since a formatter would add or drop a statement's semicolon.

// prettier-ignore
function hookLine(moment) {
  const HOOK_LINES = {
  "start": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode start; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) || echo '{\"notice\":\"Construct refuses changes that it cannot check: its evaluator or Python 3.9+ is missing. Run: construct sync\"}'",
  "prompt": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode prompt; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) || echo '{\"notice\":\"Construct refuses changes that it cannot check: its evaluator or Python 3.9+ is missing. Run: construct sync\"}'",
  "before": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode before; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) && exit; [ $? = 3 ] && exit 2; command -p grep -Ev \"[.](env|ssh|aws|netrc|npmrc|pem|key)[^a-z]\" | command -p grep -Eq '\"command\": ?\"(construct (sync|doctor)|git restore [.]construct/generated|(cat|head|tail|ls|pwd|wc|grep|git status)( [A-Za-z0-9_./ -]*)?)\"|\"tool_name\": ?\"(glob|grep|question|read)\"' && exit; echo \"Construct refuses changes that it cannot check: its evaluator or Python 3.9+ is missing. Run: construct sync\" >&2; exit 2",
  "after": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode after; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) || :",
  "agent-start": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode agent-start; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) || :",
  "agent-stop": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode agent-stop; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) || echo '{\"notice\":\"Construct refuses changes that it cannot check: its evaluator or Python 3.9+ is missing. Run: construct sync\"}'",
  "stop": "until [ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }; do [ . -ef .. ] && break; cd -P .. || break; done; (set hook opencode stop; . ./.construct/generated/construct_evaluator/launcher.sh; exit 1) || echo '{\"notice\":\"Construct refuses changes that it cannot check: its evaluator or Python 3.9+ is missing. Run: construct sync\"}'"
}
  return HOOK_LINES[moment]
}

// Never rejects. With no readable answer, a tool call is refused and anything else goes on.
// prettier-ignore
async function evaluate(moment, payload) {
  const { spawn } = await import("node:child_process")
  const { fileURLToPath } = await import("node:url")
  const root = fileURLToPath(new URL("../..", import.meta.url))
  // OpenCode would wait for ever.
  const TIMEOUT_MS = 300000
  return new Promise((resolve) => {
    const fail = (cause) => {
      const text = `Construct could not check this: ${cause}. Run \`construct doctor\`.`
      resolve(moment === "before" ? { decision: "block", reason: text } : { notice: text })
    }
    const hook = spawn("/bin/sh", ["-c", hookLine(moment)], { cwd: root })
    const timer = setTimeout(() => {
      hook.kill("SIGKILL")
      fail("no answer came in time")
    }, TIMEOUT_MS)
    const chunks = []
    const errors = []
    hook.on("error", (error) => fail(error.message))
    hook.on("close", (status) => {
      clearTimeout(timer)
      const text = Buffer.concat(chunks).toString().trim()
      const reason = Buffer.concat(errors).toString().trim()
      if (status === 2 && reason) return resolve({ decision: "block", reason })
      try {
        resolve(status === 0 && !text ? {} : JSON.parse(text))
      } catch {
        fail(`the hook ended with status ${status} and no answer`)
      }
    })
    hook.stdout.on("data", (chunk) => chunks.push(chunk))
    hook.stderr.on("data", (chunk) => errors.push(chunk))
    hook.stdin.on("error", () => {})
    hook.stdin.end(JSON.stringify({ hook_event_name: moment, ...payload }))
  })
}

// prettier-ignore
function textOf(parts) {
  const texts = (parts ?? []).filter((part) => part.type === "text")
  return texts.map((part) => part.text).join("\n")
}

// prettier-ignore
function append(output, text) {
  if (!text) return
  if (Array.isArray(output.content)) output.content.push({ type: "text", text })
  else output.output = `${output.output ?? ""}\n\n${text}`
}

// prettier-ignore
function take(map, key) {
  const value = map.get(key)
  map.delete(key)
  return value
}

// prettier-ignore
export async function Construct({ client, directory }) {
  // The evaluator gives up first. This holds when it cannot keep count.
  const MAX_RETURNS = 8
  const briefs = new Map()
  const promptWarnings = new Map()
  const callWarnings = new Map()
  const lastWords = new Map()
  const returns = new Map()
  const sentBack = new Set()
  const failed = new Set()

  const session = async (id) => {
    const { data } = await client.session.get({ path: { id } })
    if (!data) throw new Error(`Construct cannot tell which agent owns session ${id}.`)
    return data
  }

  const tell = (message) => client.tui?.showToast({ body: { message, variant: "warning" } })?.catch(() => {})

  // Tool hooks name no agent, but each subagent has a session of its own.
  const report = async (moment, id, fields) => {
    const own = await session(id)
    let top = id
    for (let parent = own.parentID; parent; parent = (await session(parent)).parentID) top = parent
    const who = { session_id: top, agent_type: own.agent, agent_id: own.parentID ? id : undefined }
    const answer = await evaluate(moment, { ...who, cwd: directory, ...fields })
    if (answer.notice) tell(answer.notice)
    return answer
  }

  // Sends the agent back if it may not stop, and returns the text that it then ends on.
  const sendBack = async (moment, id, text) => {
    const count = returns.get(id) ?? 0
    const answer = await report(moment, id, { last_assistant_message: text, stop_hook_active: count > 0 })
    if (answer.decision !== "block" || count >= MAX_RETURNS) {
      returns.delete(id)
      return { notice: answer.notice }
    }
    returns.set(id, count + 1)
    sentBack.add(id)
    const body = { agent: (await session(id)).agent, parts: [{ type: "text", text: answer.reason }] }
    const reply = await client.session.prompt({ path: { id }, body })
    return { again: true, text: textOf(reply?.data?.parts) }
  }

  const holdToContract = async (child, output) => {
    const [, head, first, tail] = output.output.match(/^(.*?<task_result>\n?)(.*?)(\n?<\/task_result>\s*(?:<\/task>\s*)?)$/s) ?? []
    let turn = { again: true, text: first ?? output.output }
    while (turn.again) {
      output.output = (head ?? "") + turn.text + (tail ?? "")
      turn = await sendBack("agent-stop", child, turn.text)
    }
    append(output, turn.notice)
  }

  const call = (input, args) => ({ tool_name: input.tool, tool_input: args, tool_use_id: input.callID })

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      failed.delete(sessionID)
      if (sentBack.delete(sessionID)) return
      const inSubagent = Boolean((await session(sessionID)).parentID)
      const agent = { agent_type: message.agent }
      if (!briefs.has(sessionID)) {
        briefs.set(sessionID, (await report(inSubagent ? "agent-start" : "start", sessionID, agent)).context)
      }
      if (inSubagent) return
      // The host marks what it adds itself, such as an attached file or a background task's report.
      const typed = textOf((parts ?? []).filter((part) => !part.synthetic))
      const answer = await report("prompt", sessionID, { ...agent, prompt: textOf(parts), typed })
      promptWarnings.set(sessionID, answer.context)
      if (answer.decision === "block") {
        // The host shows a generic error in place of this one.
        tell(answer.reason)
        throw new Error(answer.reason)
      }
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      system.push(...[briefs.get(sessionID), promptWarnings.get(sessionID)].filter(Boolean))
    },

    "tool.execute.before": async (input, output) => {
      const answer = await report("before", input.sessionID, call(input, output.args))
      if (answer.decision === "block") throw new Error(answer.reason)
      if (answer.context) callWarnings.set(input.callID, answer.context)
    },

    "tool.execute.after": async (input, output) => {
      const child = input.tool === "task" && output.metadata?.sessionId
      if (child && !output.metadata.background) await holdToContract(child, output)
      const result = { tool_response: { exit: output.metadata?.exit } }
      const answer = await report("after", input.sessionID, { ...call(input, input.args), ...result })
      append(output, take(callWarnings, input.callID))
      append(output, answer.reason ?? answer.context)
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      lastWords.set(sessionID, text)
    },

    event: async ({ event }) => {
      const id = event.properties?.sessionID
      // A turn that the person cut short, or that the provider failed, is not the agent stopping.
      if (event.type === "session.error") failed.add(id)
      if (event.type !== "session.idle" || failed.has(id)) return
      const text = take(lastWords, id) ?? ""
      try {
        if (!(await session(id)).parentID) await sendBack("stop", id, text)
      } catch {
        // `opencode run` shuts down without waiting.
      }
    },
  }
}
