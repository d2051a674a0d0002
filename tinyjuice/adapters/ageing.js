// Ageing for a host that lets a plugin edit each request. `ageing.py` makes the decisions.
//
// The host's part describes a conversation as a `session`:
//   facts       what the hook needs to know of the agent
//   history     [{role, time, text, tokens, calls: [{id, tool, arguments}], results: [{id, text, …}]}]
//   kept        the choices so far: {results, arguments, until}, or undefined
//   keep(kept)  stores new choices with the conversation
// It applies `kept` to every request: the stubs by call, and no signed reasoning up to `until`.

const COMMAND_HELP = "Age old tool results to make room, with no summary";
const DAY_MS = 24 * 60 * 60 * 1000;
const renewals = new Map();

// Some providers use the same call ids in every turn, and a fork gives messages new ids.
const callKey = (messageTime, callId) => `${messageTime}/${callId}`;

const textOf = (blocks) =>
  typeof blocks === "string"
    ? blocks
    : blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");

const isAllText = (blocks) => blocks.every(({ type }) => type === "text");

async function age(session, moment) {
  const { facts, history, kept } = session;
  const reply = await askHook({ request: "age", ...facts, moment, kept, history });
  if (!reply) return { message: "Nothing was aged: tinyjuice did not answer. Run `tinyjuice doctor`." };
  if (reply.kept) {
    await session.keep(reply.kept);
    session.kept = reply.kept;
  }
  return reply;
}

// Before a request. Gives what `age` does if this is a moment to age, and never throws.
const ageIfDue = guarded(async (session, { lastRequest, limit }) => {
  const { facts, history, kept } = session;
  if (kept && Date.now() - (renewals.get(kept.until) ?? 0) > DAY_MS) {
    renewals.set(kept.until, Date.now());
    await askHook({ request: "renew", kept });
  }
  if (!lastRequest) return undefined;
  const counted = history.findLastIndex(({ tokens }) => tokens);
  const reply = await askHook({
    request: "moment",
    cwd: facts.cwd,
    idleSeconds: (Date.now() - lastRequest) / 1000,
    limit,
    latest: counted < 0 ? [] : history.slice(counted),
  });
  return reply && age(session, reply.moment);
});

// Why a tool must not run, if it would put a stub in a file or overwrite a file that was aged.
const refusalOf = guarded(async (tool, args, loadSession) => {
  if (tool !== "write" && !JSON.stringify(args).includes("[aged ")) return undefined;
  const { facts, history, kept } = await loadSession();
  const call = { tool, arguments: args };
  return kept && (await askHook({ request: "refusal", ...facts, call, kept, history }))?.reason;
});
