// The Claude Code mod of tinyjuice. It carries events to Python and back: ../../mod.py decides.
import { ask, guarded } from "./client.js";

const ON_PATH = ["tinyjuice", "hook", "claude-code"];
const MISSING =
  "The tinyjuice command is not on PATH, or is older than this plugin, so nothing is changed. To get" +
  " it, run `uv tool install git+URL` with the URL that `claude plugin marketplace list` shows.";
// One send takes 4 MiB, and a character at most three bytes.
const SEND_CHARS = 1_000_000;

// A promise of Python's answer to "start", and the settings that it was made for.
let setup, setupKey;
// The fields by which the host's hooks name this conversation.
let conversation = {};
let isIdle = true;
let coldTimer;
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
      // Version 0.1.0 knows no `--lines`, and would wait for the end of its input.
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
    .map((hook) => [hook.command, ...(hook.args ?? [])])
    .filter((argv) => /tinyjuice\.entry.* hook claude-code /.test(argv.slice(1).join(" ")));
  const request = { request: "start", hooks, managed_hooks: hooksOf("policy") };
  for (const argv of [...installed, ON_PATH]) {
    const reply = await ask(systemFor($, argv, true), request);
    if (reply) return { ...reply, argv: [...argv, ...reply.flags] };
  }
  return { isMissing: !JSON.stringify([hooks, hooksOf("policy")]).includes("tinyjuice.entry") };
}

async function askPython($, payload) {
  const { argv } = (await setup) ?? {};
  return argv && ask(systemFor($, argv, false), payload);
}

async function request($, name, fields) {
  const place = { session_id: await $.session.id(), cwd: await $.session.cwd() };
  return askPython($, { request: name, ...conversation, ...place, ...fields });
}

function byteLength(value) {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

// The host's rows, less the copies of each result that the model is not sent.
function slimRows(rows) {
  return Array.from(rows, ({ role, text, toolUses, toolResults = [] }) => ({
    role,
    text,
    toolUses: toolUses.map(({ tool_use_id, tool, input }) => ({ tool_use_id, tool, input })),
    toolResults: toolResults.map(({ tool_use_id, text, isError }) => ({ tool_use_id, text, isError })),
  }));
}

// A message or a block as the provider gets it, less images, signatures and arguments.
function slimBlock({ role, type, text, id, tool_use_id, content }) {
  return { role, type, text, id, tool_use_id, content: content?.map?.(slimBlock) ?? content };
}

async function history($, agentId, rows) {
  const sent = await $.session.messages({ agentId, as: "api" });
  return {
    agent_id: agentId,
    rows: slimRows(rows ?? (await $.session.messages({ agentId }))),
    sent: sent.map(slimBlock),
  };
}

async function showStatus($, fields) {
  const { startedAt } = await $.session.usage();
  const reply = await request($, "status", { started_ms: startedAt, ...fields });
  if ((await $.session.surfaces()).length) $.ui.status(reply?.text || undefined);
  return reply;
}

async function whenCold($, tokens) {
  if (!isIdle) return;
  const reply = await showStatus($, { is_cold: true, tokens, ...(await history($)) });
  if (reply?.compact && isIdle) await $.command.run({ command: "compact", args: reply.compact });
}

// Runs once the present hook has returned, which `$.command.run` needs.
function later($, ms, action) {
  return $.clock.after(ms, guarded(action));
}

async function age($, e) {
  const { context, promptCache } = await $.session.usage();
  const usage = e.agentId ? {} : { tokens: context.tokens, is_cold: !promptCache?.isWarm };
  const { trigger, instructions } = e;
  return request($, "compact", { trigger, instructions, ...usage, ...(await history($, e.agentId, e.messages)) });
}

// `/compact tinyjuice` must never fall through to a summary, even without Python.
function unaged(e, next, why = "tinyjuice gave no answer; `tinyjuice doctor` says why.") {
  return /^\s*tinyjuice( idle)?\s*$/i.test(e.instructions ?? "") ? { skip: why } : next(e);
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
    else if (e.source !== "startup") later($, 0, () => showStatus($));
    return next(e);
  });

  on("classic.PostToolUse", async ($, e, next) => {
    const { wanted } = (await setup) ?? {};
    const others = await next(e);
    // Another hook's replacement may be a redaction, which a view of the original would undo.
    if (!wanted || others.updatedToolOutput || others.updatedMCPToolOutput) return others;
    if (!new RegExp(wanted.tools).test(e.tool_name)) return others;
    const isLarge = e.tool_name !== "Read" && byteLength(e.tool_response) >= wanted.bytes;
    if (!isLarge && !new RegExp(wanted.signs).test(JSON.stringify(e))) return others;
    const updatedToolOutput = (await askPython($, e))?.hookSpecificOutput.updatedToolOutput;
    return updatedToolOutput ? { ...others, updatedToolOutput } : others;
  });

  on("classic.PostToolUseFailure", { tool_name: ["Bash", "PowerShell"] }, async ($, e, next) => {
    const reply = await askPython($, { request: "failure", ...e });
    if (reply) failureViews.set(e.tool_use_id, { error: e.error, view: reply.text });
    return next(e);
  });

  on("session.append", { door: "tool-result", message: { content: { is_error: true } } }, ($, e, next) => {
    const content = e.message.content.map((block) => {
      const { error, view } = failureViews.get(block.tool_use_id) ?? {};
      failureViews.delete(block.tool_use_id);
      return view && block.content === error ? { ...block, content: view } : block;
    });
    return next({ ...e, message: { ...e.message, content } });
  });

  on("tool.check", { tool: ["Bash", "PowerShell", "Write", "Edit", "MultiEdit", "NotebookEdit"] }, async ($, e, next) => {
    const verdict = await next(e);
    const { wanted } = (await setup) ?? {};
    const { tool, input, agentId } = e;
    if (!wanted || (tool !== "Write" && !new RegExp(wanted.inputs).test(JSON.stringify(input)))) return verdict;
    const rows = tool === "Write" ? await $.session.messages({ agentId }) : [];
    const fields = { tool_name: tool, tool_input: input, verdict, agent_id: agentId, rows: slimRows(rows) };
    return (await request($, "check", fields)) ?? verdict;
  });

  on("command.run", { command: "tinyjuice" }, ($) => {
    later($, 0, () => $.command.run({ command: "compact", args: "tinyjuice" }));
    return {};
  });

  on("session.compact", async ($, e, next) => {
    const reply = await age($, e);
    if (reply?.skip) return { skip: reply.skip };
    if (!reply?.rows) return unaged(e, next);
    $.ui.log(reply.message);
    return { messages: reply.rows.map((row) => (typeof row === "number" ? e.messages[row] : row)) };
  }).catch(($, e, next) => unaged(e, next));

  on("session.state", ($, e, next) => {
    isIdle = e.status === "idle";
    return next(e);
  });

  on("session.measure", async ($, e, next) => {
    const { expiresAt, recacheTokens } = e.promptCache ?? {};
    coldTimer?.cancel();
    const left = (expiresAt ?? 0) - (await $.clock.now());
    if (left > 0 && recacheTokens) coldTimer = later($, left + 1000, () => whenCold($, recacheTokens));
    if (left > 0 || !expiresAt) later($, 0, () => showStatus($));
    return next(e);
  });
}
