const keyOf = ({ toolCallId, content }) => JSON.stringify([toolCallId, content]);

export default function (pi) {
  // A name that changes whenever the model loses a result, and the results given under that name.
  let context;
  const given = new Set();

  // This event follows compaction, a move in the session's tree and other extensions' pruning.
  const onRequest = ({ messages }) => {
    const last = context;
    context = undefined;
    const sent = new Set(messages.filter(({ role }) => role === "toolResult").map(keyOf));
    if (!last || ![...given].every((key) => sent.has(key))) given.clear();
    context = given.size ? last : globalThis.crypto.randomUUID();
  };

  const onResult = async (event, { cwd }) => {
    const { toolName: tool, toolCallId, input, details, isError, content } = event;
    // A script's call has a parent, and needs the data as it is.
    if (event.parentToolCallId || !(TOOLS.includes(tool) || tool.startsWith("mcp__"))) return;
    const tools = pi.getActiveTools();
    const saved = details?.fullOutputPath;
    const reply = await ask({ cwd, context, tools, tool, toolCallId, input, isError, saved, content });
    given.add(keyOf({ toolCallId, content, ...reply }));
    return reply;
  };

  pi.on("context_with_system", guarded(onRequest));
  pi.on("tool_result", guarded(onResult));
}
