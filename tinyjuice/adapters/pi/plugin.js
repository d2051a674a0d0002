const keyOf = ({ toolCallId, content }) => JSON.stringify([toolCallId, content]);

function giveViews(pi) {
  // A name that changes whenever the model loses a result, and the results given under that name.
  let context;
  const given = new Set();

  // This event follows compaction, ageing, a move in the session's tree and others' pruning.
  const onRequest = ({ messages }) => {
    const last = context;
    context = undefined;
    const sent = new Set(messages.filter(({ role }) => role === "toolResult").map(keyOf));
    if (!last || ![...given].every((key) => sent.has(key))) given.clear();
    context = given.size ? last : globalThis.crypto.randomUUID();
  };

  const onResult = async (event, { cwd }) => {
    const { toolName: tool, toolCallId, input, details, isError, content } = event;
    // A call with a parent is a script's, which needs the data as it is.
    if (event.parentToolCallId || !(TOOLS.includes(tool) || tool.startsWith("mcp__"))) return;
    const tools = pi.getActiveTools();
    const saved = details?.fullOutputPath;
    const call = { tool, toolCallId, input, isError, saved, content };
    const reply = await askHook({ cwd, context, tools, ...call });
    given.add(keyOf({ toolCallId, content, ...reply }));
    return reply;
  };

  pi.on("context_with_system", guarded(onRequest));
  pi.on("tool_result", guarded(onResult));
}

// Calls `change(message, key)` on each message, where `key` gives the `callKey` of a call's id.
function mapMessages(messages, change) {
  let turn;
  return messages.flatMap((message) => {
    if (message.role === "assistant") turn = message.timestamp;
    return change(message, (id) => callKey(turn, id));
  });
}

function described(message, key) {
  const { role, timestamp: time, content } = message;
  if (role === "toolResult") {
    const result = { text: textOf(content), is_error: message.isError, is_text: isAllText(content) };
    return { role: "user", time, results: [{ id: key(message.toolCallId), ...result }] };
  }
  if (role === "system") return [];
  if (role !== "assistant") {
    return { role: "user", time, text: textOf(content ?? message.summary ?? message.output ?? "") };
  }
  const calls = content
    .filter(({ type }) => type === "toolCall")
    .map((call) => ({ id: key(call.id), tool: call.name, arguments: call.arguments }));
  return { role, time, text: textOf(content), tokens: message.usage?.totalTokens, calls };
}

function aged(message, key, kept) {
  if (message.role === "toolResult") {
    const text = kept.results[key(message.toolCallId)];
    return text ? { ...message, content: [{ type: "text", text }] } : message;
  }
  if (message.role !== "assistant" || message.timestamp > kept.until) return message;
  // OpenAI's reasoning stays: its calls refer to it, and it drops what an edit has voided.
  const isSigned = /anthropic|bedrock/.test(message.api);
  const content = message.content
    .filter(({ type }) => !(isSigned && type === "thinking"))
    .map((block) => {
      const stubbed = block.type === "toolCall" && kept.arguments[key(block.id)];
      return stubbed ? { ...block, arguments: stubbed } : block;
    });
  return { ...message, content };
}

// Pi's own `context_edit` can be added only when a turn ends, too late for a cold cache.
function offerAgeing(pi) {
  const ENTRY = "tinyjuice-aged";

  function sessionOf({ cwd, sessionManager }, messages) {
    messages ??= sessionManager.buildSessionProjection().messages;
    return {
      facts: { cwd, session: sessionManager.getSessionId(), tools: pi.getActiveTools() },
      history: mapMessages(messages, described),
      kept: sessionManager.getBranch().findLast(({ customType }) => customType === ENTRY)?.data,
      keep: (kept) => pi.appendEntry(ENTRY, kept),
    };
  }

  const onCommand = async (_, context) => {
    await context.waitForIdle();
    const { message } = await age(sessionOf(context), "asked");
    if (context.hasUI) context.ui.notify(message, "info");
    else console.error(message);
  };

  const onRequest = async ({ messages }, context) => {
    const session = sessionOf(context, messages);
    // A usage entry is a request that kept the cache warm.
    const latest = context.sessionManager
      .getBranch()
      .findLast(({ type, message }) => type === "usage" || message?.role === "assistant");
    const outcome = await ageIfDue(session, { lastRequest: Date.parse(latest?.timestamp) });
    if (outcome?.kept) context.ui.notify(outcome.message, "info");
    const { kept } = session;
    return kept && { messages: mapMessages(messages, (message, key) => aged(message, key, kept)) };
  };

  const onCompaction = async ({ reason }, context) => {
    if (reason !== "threshold") return;
    const session = sessionOf(context);
    // Pi goes by the provider's latest count, which may be from before the ageing.
    const counted = session.history.findLast(({ tokens }) => tokens);
    if (session.kept?.until >= counted?.time) return { cancel: true };
    const { kept, message } = await age(session, "full");
    if (!kept) return;
    context.ui.notify(message, "info");
    return { cancel: true };
  };

  const onCall = async ({ toolName, input }, context) => {
    const reason = await refusalOf(toolName, input, () => sessionOf(context));
    return reason ? { block: true, reason } : undefined;
  };

  pi.registerCommand(ID, { description: COMMAND_HELP, handler: onCommand });
  pi.on("context", guarded(onRequest));
  pi.on("session_before_compact", guarded(onCompaction));
  pi.on("tool_call", guarded(onCall));
}

export default function (pi) {
  giveViews(pi);
  offerAgeing(pi);
}
