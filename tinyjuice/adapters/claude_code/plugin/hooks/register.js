// The Claude Code mod of tinyjuice. It carries events to Python and back, where
// tinyjuice/adapters/claude_code/mod.py decides. A hook that throws is skipped by the host.
import { ask, guarded } from "./client.js";

const ON_PATH = ["tinyjuice", "hook", "claude-code"];
const MISSING =
  "The tinyjuice command is not on PATH, or is older than this plugin, so nothing is changed. " +
  "To get it: `uv tool install git+URL`, with the URL that `claude plugin marketplace list` shows.";
const NO_ANSWER = "Nothing was aged: tinyjuice gave no answer. `tinyjuice doctor` says why.";
const SHELLS = ["Bash", "PowerShell"];
const NOT_A_SHELL = /^(?!Bash$|PowerShell$)/;
const WORTH_A_CHECK = /tinyjuice retrieve |\[aged /;
// One send takes 4 MiB, and a character at most three bytes.
const SEND_CHARS = 1_000_000;

// A promise of Python's answer to "start", and the settings that it was made for.
let setup, setupKey;
// Fields that the host's hooks get at a session's start, and a mod cannot ask for.
let conversation = {};
let isIdle = true;
let coldTimer, status, ageingNotice;
// By call id, the views of failed commands whose results are about to be stored.
const failureViews = new Map();

function systemFor($, argv, isOneShot) {
  return {
    async open() {
      const root = isOneShot ? undefined : await $.session.root();
      const place = root && { cwd: root, env: { CLAUDE_PROJECT_DIR: root } };
      return { argv, ...(await $.process.open({ argv: [...argv, "--lines"], ...place })) };
    },
    async send({ token }, text) {
      for (let start = 0, end; start < text.length; start = end) {
        end = start + SEND_CHARS;
        if (text.codePointAt(end - 1) > 0xffff) end += 1;
        await $.process.send({ token, text: text.slice(start, end) });
      }
      // A tinyjuice that knows no `--lines` would wait for the end of its input.
      if (isOneShot) await $.process.end({ token });
    },
    async read({ token }) {
      for (;;) {
        const piece = await $.process.read({ token });
        if (piece.stream !== "stderr") return piece.text;
      }
    },
    close: ({ token }) => $.process.close({ token }),
    after(ms, action) {
      const timer = $.clock.after(ms, action);
      return () => timer.cancel();
    },
    isCurrent: (child) => child.argv === argv,
  };
}

// Finds tinyjuice by the user's own hook, or on PATH. A project's settings never name the program.
async function connect($, hooks, layers) {
  const hooksOf = (source) => layers.find((layer) => layer.source === source)?.settings.hooks;
  const installed = (hooksOf("user")?.PostToolUse ?? [])
    .flatMap((group) => group.hooks)
    .filter((hook) => /tinyjuice\.entry.* hook claude-code /.test(hook.args?.join(" ")))
    .map((hook) => [hook.command, ...hook.args]);
  const start = { request: "start", hooks, managed_hooks: hooksOf("policy") };
  for (const argv of [...installed, ON_PATH]) {
    const reply = await ask(systemFor($, argv, true), start);
    if (reply) return reply.hooks ? { ...reply, argv: [...argv, ...reply.flags] } : {};
  }
  return { isMissing: !JSON.stringify(hooks).includes("tinyjuice.entry") };
}

async function askPython($, payload) {
  const { argv } = (await setup) ?? {};
  return argv && ask(systemFor($, argv, false), payload);
}

async function request($, name, fields) {
  const place = { session_id: await $.session.id(), cwd: await $.session.cwd() };
  return askPython($, { request: name, ...conversation, ...place, ...fields });
}

// `$.command.run` is refused while a hook holds the turn, and nothing should wait for a status.
function later($, ms, action) {
  return $.clock.after(ms, guarded(action));
}

async function withView($, e, next) {
  const { argv, tools, reads } = (await setup) ?? {};
  const others = await next(e);
  // Another hook's replacement may be a redaction, which a view of the original would undo.
  if (!argv || others.updatedToolOutput || others.updatedMCPToolOutput) return others;
  if (!new RegExp(tools).test(e.tool_name)) return others;
  if (e.tool_name === "Read" && !new RegExp(reads).test(e.tool_input.file_path)) return others;
  const updatedToolOutput = (await askPython($, e))?.hookSpecificOutput.updatedToolOutput;
  return updatedToolOutput ? { ...others, updatedToolOutput } : others;
}

async function checked($, e, next) {
  const verdict = await next(e);
  const { tool: tool_name, input: tool_input, agentId } = e;
  if (tool_name !== "Write" && !WORTH_A_CHECK.test(JSON.stringify(tool_input))) return verdict;
  const rows = tool_name === "Write" ? slimRows(await $.session.messages({ agentId })) : [];
  const fields = { tool_name, tool_input, verdict, rows, agent_id: agentId };
  return (await request($, "check", fields)) ?? verdict;
}

// The host's rows, less the copies of each result that the model is not sent.
function slimRows(rows) {
  return Array.from(rows, ({ role, text, toolUses, toolResults = [] }) => ({
    role,
    text,
    toolUses: toolUses.map(({ tool_use_id, tool, input }) => ({ tool_use_id, tool, input })),
    toolResults: toolResults.map((result) => ({ ...result, result: undefined, meta: undefined })),
  }));
}

// A message or a block as the provider gets it, less images, signatures and arguments.
function slimBlock({ role, type, text, id, tool_use_id, content }) {
  return { role, type, text, id, tool_use_id, content: content?.map?.(slimBlock) ?? content };
}

async function history($, agentId, rows) {
  return {
    agent_id: agentId,
    rows: slimRows(rows ?? (await $.session.messages({ agentId }))),
    sent: (await $.session.messages({ agentId, as: "api" })).map(slimBlock),
  };
}

async function updateStatus($, fields) {
  if (!fields && !(await $.session.surfaces()).length) return undefined;
  const { startedAt } = await $.session.usage();
  const reply = await request($, "status", { started_ms: startedAt, ...fields });
  status = reply?.text;
  $.ui.invalidate("ui.render");
  return reply;
}

async function whenCold($, tokens) {
  if (!isIdle) return;
  const reply = await updateStatus($, { is_cold: true, tokens, ...(await history($)) });
  if (reply?.compact && isIdle) await $.command.run({ command: "compact", args: reply.compact });
}

// A compaction of ours must never fall through to a summary, even without Python.
function unaged(e, next) {
  return /^\s*tinyjuice( idle)?\s*$/i.test(e.instructions ?? "") ? { skip: NO_ANSWER } : next(e);
}

export function register(on) {
  // Our settings hooks serve wherever mods do not load. Here they would only repeat our work.
  on("settings.read", async ($, e, next) => {
    const read = await next(e);
    if (next.origin.plugin !== "engine") return read;
    const { hooks = {}, env } = read.value;
    const key = JSON.stringify([hooks, env]);
    if (key !== setupKey) [setupKey, setup] = [key, connect($, hooks, e.layers)];
    const ready = await setup;
    return ready.hooks ? { value: { ...read.value, hooks: ready.hooks } } : read;
  });

  on("session.start", async ($, e, next) => {
    const description = "Make room: replace old tool results by stubs that the agent can retrieve";
    await $.command.register({ name: "tinyjuice", description });
    later($, 0, async () => (await setup).isMissing && $.ui.log(MISSING));
    return next(e);
  });

  on("classic.SessionStart", ($, e, next) => {
    conversation = { transcript_path: e.transcript_path, agent_type: e.agent_type };
    coldTimer?.cancel();
    if (e.prompt_cache_likely_expired) later($, 0, () => whenCold($, e.context_tokens));
    else if (e.source !== "startup") later($, 0, () => updateStatus($));
    return next(e);
  });

  // A command's small output matches neither of the first two, and so never leaves the host's
  // thread. The second is for a retrieval, which counts against the saving however small it is.
  const large = { stdout: /^[^]{512}|[^\0-\x7f]/ };
  const small = { stdout: /^[\0-\x7f]{0,511}$/ };
  const smallRetrieval = { tool_input: { command: / retrieve / }, tool_response: small };
  on("classic.PostToolUse", { tool_name: SHELLS, tool_response: large }, withView);
  on("classic.PostToolUse", { tool_name: SHELLS, ...smallRetrieval }, withView);
  on("classic.PostToolUse", { tool_name: NOT_A_SHELL }, withView);

  on("classic.PostToolUseFailure", { tool_name: SHELLS, error: /^[^]{512}/ }, async ($, e, next) => {
    const reply = await askPython($, { request: "failure", ...e });
    if (reply) failureViews.set(e.tool_use_id, { error: e.error, view: reply.text });
    return next(e);
  });

  const failed = { door: "tool-result", message: { content: { is_error: true } } };
  on("session.append", failed, ($, e, next) => {
    const content = e.message.content.map((block) => {
      const { error, view } = failureViews.get(block.tool_use_id) ?? {};
      failureViews.delete(block.tool_use_id);
      return view && block.content === error ? { ...block, content: view } : block;
    });
    return next({ ...e, message: { ...e.message, content } });
  });

  // Python may allow a retrieval, and refuse a call that copies a stub or overwrites a file unseen.
  on("tool.check", { tool: SHELLS, input: { command: WORTH_A_CHECK } }, checked);
  on("tool.check", { tool: NOT_A_SHELL }, checked);

  on("command.run", { command: "tinyjuice" }, ($) => {
    later($, 0, () => $.command.run({ command: "compact", args: "tinyjuice" }));
    return {};
  });

  on("session.compact", async ($, e, next) => {
    const { trigger, instructions, agentId, messages } = e;
    const { context, promptCache } = await $.session.usage();
    const usage = agentId ? {} : { tokens: context.tokens, is_cold: !promptCache?.isWarm };
    const fields = { trigger, instructions, ...usage, ...(await history($, agentId, messages)) };
    const reply = await request($, "compact", fields);
    if (!reply?.rows) return reply ?? unaged(e, next);
    if (trigger === "manual") ageingNotice = reply.message;
    else $.ui.log(reply.message);
    return { messages: reply.rows.map((row) => (typeof row === "number" ? messages[row] : row)) };
  }).catch(($, e, next) => unaged(e, next));

  // The host redraws the conversation after `/compact`, and an earlier notice would scroll away.
  on("command.run", { command: "compact" }, async ($, e, next) => {
    ageingNotice = undefined;
    const result = await next(e);
    if (ageingNotice) $.ui.log(ageingNotice);
    return result;
  });

  on("session.state", ($, e, next) => {
    isIdle = e.status === "idle";
    if (e.status === "busy") later($, 0, () => updateStatus($));
    return next(e);
  });

  on("session.measure", async ($, e, next) => {
    const { expiresAt, recacheTokens } = e.promptCache ?? {};
    const warmMs = (expiresAt ?? 0) - (await $.clock.now());
    if (warmMs > 0) {
      coldTimer?.cancel();
      if (recacheTokens) coldTimer = later($, warmMs + 1000, () => whenCold($, recacheTokens));
    }
    if (warmMs > 0 || !expiresAt) later($, 0, () => updateStatus($));
    return next(e);
  });

  // A dim label in the footer. `$.ui.status` would draw a yellow warning.
  on("ui.render", { component: "SessionMode" }, ($, e, next) => {
    const modes = status ? [...e.props.modes, status] : e.props.modes;
    return next({ ...e, props: { ...e.props, modes } });
  });
}
