const MAX_ENTRIES = 256;
// Where each session's latest command ran, and the command of each process left in the background.
// OpenClaw may load this file once for its hooks and once more for its middleware.
const { places, commands } = (globalThis[Symbol.for("tinyjuice")] ??= {
  places: new Map(),
  commands: new Map(),
});

function keep(map, key, value) {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_ENTRIES) map.delete(map.keys().next().value);
}

// The footer's command exists only on the gateway's machine, and an allowlist would refuse it.
function canRetrieve(config, { sessionKey, agentId }) {
  const agent = config.agents?.entries?.[agentId];
  const { security, mode } = { ...config.tools?.exec, ...agent?.tools?.exec };
  return places.get(sessionKey) === "gateway" && ![security, mode].includes("allowlist");
}

async function onResult(config, { toolName: tool, toolCallId, args, cwd, result }, context) {
  const { content, details } = result;
  // In code mode `exec` runs a script, whose result is no command's output.
  if (!TOOLS.includes(tool) || "code" in args || content.length !== 1) return;
  if (tool === "exec" && details?.status === "running") {
    return keep(commands, details.sessionId, args.command);
  }
  const command = args.action === "poll" ? commands.get(args.sessionId) : args.command;
  const call = { cwd, tool, toolCallId, command, workdir: args.workdir };
  const [{ text }] = content;
  const reply = await askHook({ ...call, canRetrieve: canRetrieve(config, context), text });
  // A malformed result would cost the model the output.
  if (typeof reply?.text !== "string") return;
  return { result: { ...result, content: [{ type: "text", text: reply.text }] } };
}

export default {
  id: "tinyjuice",
  register(api) {
    // Any middleware makes OpenClaw cut the end off a long result, so none may be that long.
    if (!(Number.parseInt(process.env[KEPT_VARIABLE]) <= MOST_KEPT)) return;
    api.on("resolve_exec_env", guarded(({ sessionKey, host }) => keep(places, sessionKey, host)));
    const middleware = guarded((event, context) => onResult(api.config, event, context));
    api.registerAgentToolResultMiddleware(middleware, { runtimes: RUNTIMES });
  },
};
