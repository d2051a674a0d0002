// By session: the messages of its latest request, and what its model is known to have.
const sessions = new Map();
const MAX_SESSIONS = 16;

// The tool results that a request carries whole. Pruning marks a result as compacted.
function resultsIn(messages) {
  const parts = messages.flatMap((message) => message.parts);
  return parts.filter((part) => part.state?.status === "completed" && !part.state.time?.compacted);
}

function noteRequest(messages) {
  const id = messages.at(-1).info.sessionID;
  const session = sessions.get(id) ?? { results: new Map(), answered: [], due: [] };
  session.messages = messages;
  session.due.push(...session.answered.splice(0));
  for (const { id, state } of resultsIn(messages)) {
    if (!session.results.has(id)) session.results.set(id, state.output);
  }
  sessions.delete(id);
  sessions.set(id, session);
  if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value);
}

// A name that changes whenever the model loses a result, be it by compaction, pruning or undo.
// The messages are read only now, since plugins that load after this one may edit them too.
function contextOf(session) {
  const sent = resultsIn(session.messages);
  const results = new Map(sent.map((part) => [part.id, part.state.output]));
  const hasAll =
    [...session.results].every(([id, output]) => results.get(id) === output) &&
    session.due.every((callID) => sent.some((part) => part.callID === callID));
  if (!hasAll || !session.context) session.context = globalThis.crypto.randomUUID();
  return Object.assign(session, { results, due: [] }).context;
}

// The permission rules of the agent that made a call, of which the last match wins.
const rulesOf = guarded(async (client, id, messages) => {
  const name = messages.findLast(({ info }) => info.role === "user").info.agent;
  const [agents, session] = await Promise.all([
    client.app.agents(),
    client.session.get({ path: { id } }),
  ]);
  const { permission } = agents.data.find((agent) => agent.name === name);
  return [...permission, ...(session.data.permission ?? [])];
});

export const Tinyjuice = async ({ client, directory }) => ({
  "experimental.chat.messages.transform": guarded((_, { messages }) => noteRequest(messages)),
  "tool.execute.after": guarded(async (input, output) => {
    if (!TOOLS.includes(input.tool) && !output.content) return;
    const session = sessions.get(input.sessionID);
    const context = session && contextOf(session);
    session?.answered.push(input.callID);
    const rules = await rulesOf(client, input.sessionID, session?.messages);
    Object.assign(output, await ask({ cwd: directory, context, rules, input, output }));
  }),
});
