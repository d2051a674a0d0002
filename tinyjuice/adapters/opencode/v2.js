// OpenCode 2. It has two forms of a conversation: the stored one, and that of a request.

function describedV2({ type, time: { created: time }, text, summary, content, tokens }) {
  if (type !== "assistant") return { role: "user", time, text: text ?? summary ?? "" };
  const tools = content.filter((part) => part.type === "tool" && !part.executed);
  const resultOf = ({ id, state: { error, content = [], metadata } }) => ({
    id: callKey(time, id),
    text: textOf(error ? [{ type: "text", text: error.message }, ...content] : content),
    is_error: Boolean(error),
    is_text: isAllText(content),
    exit_code: metadata?.exit,
  });
  const callOf = ({ id, name, state }) => {
    // The input is a string while it streams in.
    const input = typeof state.input === "string" ? {} : state.input;
    return { id: callKey(time, id), tool: name, arguments: input };
  };
  const said = { role: type, time, text: textOf(content), tokens: tokensOf(tokens) };
  return { ...said, calls: tools.map(callOf), results: tools.filter(hasEnded).map(resultOf) };
}

function agedV2(messages, { kept, times }) {
  let turn;
  const agedPart = (part) => {
    const key = callKey(turn, part.id);
    const [input, stub] = [kept.arguments[key], kept.results[key]];
    if (part.type === "tool-call" && input) return { ...part, input };
    if (part.type !== "tool-result" || !stub) return part;
    const { type, value } = part.result;
    if (type !== "error") return { ...part, result: { type: "text", value: stub } };
    const error = { ...value.error, message: stub };
    return { ...part, result: { type, value: { error, content: [] } } };
  };
  return messages.flatMap((message) => {
    if (message.role === "assistant") turn = times.get(message.id);
    if (!(turn <= kept.until)) return message;
    const content = message.content.filter((part) => !isSigned(part.type, part.providerMetadata));
    return content.length ? { ...message, content: content.map(agedPart) } : [];
  });
}

const resultsV2 = (messages) =>
  messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool-result")
    .map(({ id, result }) => ({ id, callID: id, text: JSON.stringify(result) }));

async function setup(host) {
  const facts = { version: 2, cwd: host.location.directory };
  // The calls of `execute` that are running. A script's own calls come under the same id.
  const scripts = new Set();

  const rulesFor = guarded(async (agentID, stored) => {
    const { data } = await host.agent.get({ agentID });
    return [...data.permissions, ...(stored.permissions ?? [])];
  });

  async function sessionOf(sessionID, agent) {
    const stored = await host.session.get({ sessionID });
    const messages = await host.session.context({ sessionID });
    const latest = messages.findLast(({ type }) => type === "assistant");
    const rules = await rulesFor(agent ?? stored.agent ?? latest?.agent, stored);
    return {
      facts: { ...facts, session: sessionID, rules },
      history: messages.map(describedV2),
      kept: stored.metadata?.tinyjuice,
      keep: (tinyjuice) =>
        host.session.update({ sessionID, metadata: { ...stored.metadata, tinyjuice } }),
      times: new Map(messages.map(({ id, time }) => [id, time.created])),
      lastRequest: latest?.time.created,
    };
  }

  const limitOf = guarded(async ({ providerID, id }) => {
    const { data } = await host.model.list();
    return data.find((model) => model.providerID === providerID && model.id === id).limit;
  });

  const ageRequest = guarded(async (event, mayAge) => {
    const session = await sessionOf(event.sessionID, event.agent);
    const { lastRequest } = session;
    if (mayAge) await ageIfDue(session, { lastRequest, limit: await limitOf(event.model) });
    if (session.kept) event.messages = agedV2(event.messages, session);
  });

  async function onRequest(event) {
    await ageRequest(event, true);
    noteRequest(event.sessionID, () => resultsV2(event.messages));
  }

  async function onCall({ tool, id, input, sessionID, agent }) {
    if (tool === "execute") scripts.add(sessionID + id);
    const reason = await refusalOf(tool, input, () => sessionOf(sessionID, agent));
    if (reason) throw new Error(reason);
  }

  async function onResult(event) {
    const { tool, id, input, sessionID, agent, result } = event;
    if (tool === "execute") scripts.delete(sessionID + id);
    // The name of an MCP server's tool is SERVER_TOOL.
    const isCovered = TOOLS.includes(tool) || tool === "execute" || tool.includes("_");
    if (!result || !isCovered || scripts.has(sessionID + id)) return;
    const context = contextOf(sessionID, id);
    const rules = await rulesFor(agent, await host.session.get({ sessionID }));
    const { metadata, content: output } = result;
    const call = { tool, id, sessionID, input, metadata, output };
    const reply = await askHook({ ...facts, context, rules, ...call });
    if (reply) event.result = { ...result, ...reply };
  }

  async function execute({ sessionID }) {
    const { message } = await age(await sessionOf(sessionID), "asked");
    // A plugin's only way to the screen is a notice in the conversation.
    await host.session.synthetic({ sessionID, text: message, description: message, resume: false });
  }

  await host.session.hook("context", guarded(onRequest));
  for (const sideRequest of ["compaction", "generate"]) {
    await host.session.hook(sideRequest, (event) => ageRequest(event, false));
  }
  await host.tool.hook("execute.before", onCall);
  await host.tool.hook("execute.after", guarded(onResult));
  await host.command.transform((commands) => {
    commands.add({ name: ID, description: COMMAND_HELP, execute });
  });
}

// OpenCode 2 calls `setup`, and OpenCode 1 calls `server`.
export default { id: ID, setup, server };
