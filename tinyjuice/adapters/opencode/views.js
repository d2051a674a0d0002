// By session: the results in its latest request, and those that its model is known to have.
const sessions = new Map();
const MAX_SESSIONS = 16;

// `readResults` gives the request's [{id, callID, text}]. It is called again at the next result,
// since plugins that load after this one may edit the request too.
function noteRequest(sessionID, readResults) {
  const session = sessions.get(sessionID) ?? { results: new Map(), answered: [], due: [] };
  session.readResults = readResults;
  session.due.push(...session.answered.splice(0));
  for (const { id, text } of readResults()) {
    if (!session.results.has(id)) session.results.set(id, text);
  }
  sessions.delete(sessionID);
  sessions.set(sessionID, session);
  if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value);
  return session;
}

// A name that changes whenever the model loses a result, by compaction, pruning, ageing or undo.
function contextOf(sessionID, answeredCallID) {
  const session = sessions.get(sessionID);
  if (!session) return undefined;
  const sent = session.readResults();
  const results = new Map(sent.map(({ id, text }) => [id, text]));
  const hasAll =
    [...session.results].every(([id, text]) => results.get(id) === text) &&
    session.due.every((callID) => sent.some((result) => result.callID === callID));
  if (!hasAll || !session.context) session.context = globalThis.crypto.randomUUID();
  session.answered.push(answeredCallID);
  return Object.assign(session, { results, due: [] }).context;
}

// The rest is for OpenCode 1 and Kilo.

const agentOf = (messages) => messages.findLast(({ info }) => info.role === "user")?.info.agent;

// The permission rules of an agent in a session, of which the last match wins.
const rulesOf = guarded(async (client, id, name) => {
  const [agents, session] = await Promise.all([
    client.app.agents(),
    client.session.get({ path: { id } }),
  ]);
  const { permission } = agents.data.find((agent) => agent.name === name);
  return [...permission, ...(session.data.permission ?? [])];
});

// Pruning leaves a result's text in place, and marks it as compacted.
const wholeResults = (messages) =>
  messages
    .flatMap(({ parts }) => parts)
    .filter(({ state }) => state?.status === "completed" && !state.time?.compacted)
    .map(({ id, callID, state }) => ({ id, callID, text: state.output }));

const viewHooks = ({ client, directory }) => ({
  "experimental.chat.messages.transform": guarded((_, { messages }) => {
    const session = noteRequest(messages.at(-1).info.sessionID, () => wholeResults(messages));
    session.agent = agentOf(messages);
  }),
  "tool.execute.after": guarded(async (input, output) => {
    const { tool, sessionID, callID } = input;
    if (!TOOLS.includes(tool) && !output.content) return;
    const context = contextOf(sessionID, callID);
    const rules = await rulesOf(client, sessionID, sessions.get(sessionID)?.agent);
    Object.assign(output, await askHook({ cwd: directory, context, rules, input, output }));
  }),
});
