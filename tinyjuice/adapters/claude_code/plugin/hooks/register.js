// The Claude Code mod of tinyjuice. It carries events to Python and back, where
// tinyjuice/adapters/claude_code/mod.py decides. A hook that throws is skipped by the host.
import { ask, guarded } from "./client.js";

const ON_PATH = ["tinyjuice", "hook", "claude-code"];
const MISSING =
  "The tinyjuice command is not on PATH, or is older than this plugin, so nothing is changed. " +
  "To get it: `uv tool install git+URL`, with the URL that `claude plugin marketplace list` shows.";
const NO_ANSWER = "Nothing was aged: tinyjuice gave no answer. `tinyjuice doctor` says why.";
const SHELLS = ["Bash", "PowerShell"];
// One send takes 4 MiB, and a character at most three bytes.
const SEND_CHARS = 1_000_000;

// A promise of Python's answer to "start", and the settings that it was made for.
let setup, setupKey;
// Fields that the host's hooks get at a session's start, and a mod cannot ask for.
let conversation = {};
let isIdle = true;
// At a launch, the hook for SessionStart runs before the conversation can be read.
let markStarted;
const started = new Promise((resolve) => (markStarted = resolve));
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

// Spares Python the results that it would leave alone. A retrieval counts however small it is.
function isWanted({ tool_name, tool_input, tool_response }, { tools, reads, floor }) {
  if (!new RegExp(tools).test(tool_name)) return false;
  if (tool_name === "Read") return new RegExp(reads).test(tool_input.file_path);
  const bytes = new TextEncoder().encode(tool_response.stdout).length;
  return !SHELLS.includes(tool_name) || bytes >= floor || tool_input.command.includes(" retrieve ");
}

// The host's rows, less the copies of each result that the model is not sent.
function slimRows(rows) {
  return rows.map(({ role, text, toolUses, toolResults = [] }) => ({
    role,
    text,
    toolUses: toolUses.map(({ tool_use_id, tool, input }) => ({ tool_use_id, tool, input })),
    toolResults: toolResults.map((result) => ({ ...result, result: undefined, meta: undefined })),
  }));
}

// A message or a block, less images and reasoning.
function slimBlock({ source, signature, thinking, data, content, ...rest }) {
  return { ...rest, content: content?.map?.(slimBlock) ?? content };
}

// The conversation as the model has it. In any other form the host also lists what a compaction
// has replaced.
async function sentMessages($, agentId) {
  const messages = await $.session.messages({ agentId, as: "api" });
  return Array.from(messages, slimBlock);
}

async function updateStatus($, fields) {
  if (!fields && !(await $.session.surfaces()).length) return undefined;
  const { startedAt } = await $.session.usage();
  const reply = await request($, "status", { started_ms: startedAt, ...fields });
  status = reply?.text;
  $.ui.invalidate("ui.render");
  return reply;
}

// At a resume, and when the cache expires. Python also renews the originals of the stubs.
async function afterPause($, isCold, tokens) {
  await started;
  const fields = { sent: await sentMessages($), is_cold: isCold && isIdle, tokens };
  const reply = await updateStatus($, fields);
  if (reply?.compact && isIdle) await compact($, reply.compact);
}

// The host does not run our `command.run` hook for a command of our own.
async function compact($, args) {
  await $.command.run({ command: "compact", args });
  showAgeingNotice($);
}

// The host redraws the conversation after `/compact`, and an earlier notice would scroll away.
function showAgeingNotice($) {
  if (ageingNotice) $.ui.log(ageingNotice);
  ageingNotice = undefined;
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
    markStarted();
    const description = "Make room: replace old tool results by stubs that the agent can retrieve";
    await $.command.register({ name: "tinyjuice", description });
    later($, 0, async () => (await setup).isMissing && $.ui.log(MISSING));
    return next(e);
  });

  on("classic.SessionStart", ($, e, next) => {
    conversation = { transcript_path: e.transcript_path, agent_type: e.agent_type };
    coldTimer?.cancel();
    if (e.source === "resume" || e.source === "fork") {
      later($, 0, () => afterPause($, e.prompt_cache_likely_expired, e.context_tokens));
    } else if (e.source !== "startup") later($, 0, () => updateStatus($));
    return next(e);
  });

  on("classic.PostToolUse", async ($, e, next) => {
    const ready = await setup;
    const others = await next(e);
    // Another hook's replacement may be a redaction, which a view of the original would undo.
    const isReplaced = others.updatedToolOutput || others.updatedMCPToolOutput;
    if (isReplaced || !ready.argv || !isWanted(e, ready)) return others;
    const updatedToolOutput = (await askPython($, e))?.hookSpecificOutput.updatedToolOutput;
    return updatedToolOutput ? { ...others, updatedToolOutput } : others;
  });

  on("classic.PostToolUseFailure", { tool_name: SHELLS }, async ($, e, next) => {
    const isLarge = e.error.length >= (await setup).floor;
    const reply = isLarge && (await askPython($, { request: "failure", ...e }));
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
  on("tool.check", async ($, e, next) => {
    const verdict = await next(e);
    const { tool: tool_name, input: tool_input, agentId } = e;
    const isWrite = tool_name === "Write";
    if (!isWrite && !/tinyjuice retrieve |\[aged /.test(JSON.stringify(tool_input))) return verdict;
    const messages = isWrite ? await sentMessages($, agentId) : [];
    const sent = JSON.stringify(messages).includes("[aged ") ? messages : [];
    const fields = { tool_name, tool_input, verdict, sent, agent_id: agentId };
    return (await request($, "check", fields)) ?? verdict;
  });

  on("command.run", { command: "tinyjuice" }, ($) => {
    later($, 0, () => compact($, "tinyjuice"));
    return {};
  });

  on("session.compact", async ($, e, next) => {
    const { trigger, instructions, agentId, messages } = e;
    const { context, promptCache } = await $.session.usage();
    const usage = agentId ? {} : { tokens: context.tokens, is_cold: !promptCache?.isWarm };
    const history = { rows: slimRows(messages), sent: await sentMessages($, agentId) };
    const fields = { trigger, instructions, agent_id: agentId, ...usage, ...history };
    const reply = await request($, "compact", fields);
    if (!reply?.rows) return reply ?? unaged(e, next);
    if (trigger === "manual") ageingNotice = reply.message;
    else $.ui.log(reply.message);
    return { messages: reply.rows.map((row) => (typeof row === "number" ? messages[row] : row)) };
  }).catch(($, e, next) => unaged(e, next));

  on("command.run", { command: "compact" }, async ($, e, next) => {
    const result = await next(e);
    showAgeingNotice($);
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
      coldTimer = later($, warmMs + 1000, () => afterPause($, true, recacheTokens));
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
