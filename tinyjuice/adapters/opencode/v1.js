// OpenCode 1: the hooks of `views.js`, with ageing around them.

function describedV1({ info, parts }) {
  const time = info.time.created;
  const tools = parts.filter(({ type }) => type === "tool");
  const resultOf = ({ callID, state }) => ({
    id: callKey(time, callID),
    text: state.time?.compacted ? "" : (state.output ?? state.error ?? ""),
    is_error: state.status === "error",
    is_text: !state.attachments?.length,
    exit_code: state.metadata?.exit,
  });
  return {
    role: info.role,
    time,
    text: textOf(parts.filter(({ ignored }) => !ignored)),
    tokens: tokensOf(info.tokens),
    calls: tools.map(({ callID, tool, state }) => {
      return { id: callKey(time, callID), tool, arguments: state.input };
    }),
    results: tools.filter(hasEnded).map(resultOf),
  };
}

const hasEnded = ({ state }) => ["completed", "error"].includes(state.status);

function tokensOf(usage) {
  return usage && usage.input + usage.output + usage.cache.read + usage.cache.write;
}

// OpenAI's reasoning stays: its calls refer to it, and it drops what an edit has voided.
function isSigned(type, metadata) {
  const hasSignature = (fields) => fields?.signature || fields?.redactedData;
  return type === "reasoning" && Object.values(metadata ?? {}).some(hasSignature);
}

function agedV1(message, kept) {
  const time = message.info.time.created;
  if (time > kept.until) return message;
  const agedPart = (part) => {
    if (part.type !== "tool") return part;
    const key = callKey(time, part.callID);
    const state = { ...part.state, input: kept.arguments[key] ?? part.state.input };
    if (kept.results[key]) state[state.status === "error" ? "error" : "output"] = kept.results[key];
    return { ...part, state };
  };
  const parts = message.parts.filter(({ type, metadata }) => !isSigned(type, metadata));
  return { ...message, parts: parts.map(agedPart) };
}

function server(plugin) {
  const { client, directory } = plugin;
  const views = viewHooks(plugin);
  // Sessions whose next messages go to the summariser, which gets only the older ones.
  const summarising = new Set();
  let providers;

  // What the model has: nothing before the latest summary, nor after an undo.
  async function storedMessages({ id, revert }) {
    const { data } = await client.session.messages({ path: { id } });
    const undone = data.findIndex(({ info }) => info.id === revert?.messageID);
    const live = undone < 0 ? data : data.slice(0, undone);
    return live.slice(Math.max(live.findLastIndex(({ info }) => info.summary === true), 0));
  }

  async function sessionOf(id, messages) {
    const { data: stored } = await client.session.get({ path: { id } });
    messages ??= await storedMessages(stored);
    return {
      facts: { cwd: directory, session: id, rules: await rulesOf(client, id, agentOf(messages)) },
      history: messages.map(describedV1),
      kept: stored.metadata?.tinyjuice,
      keep(tinyjuice) {
        const body = { metadata: { ...stored.metadata, tinyjuice } };
        return client.session.update({ path: { id }, body, throwOnError: true });
      },
    };
  }

  const limitOf = guarded(async ({ providerID, modelID }) => {
    providers ??= (await client.config.providers()).data.providers;
    return providers.find(({ id }) => id === providerID).models[modelID].limit;
  });

  const tell = guarded((message) => client.tui.showToast({ body: { message, variant: "info" } }));

  const ageRequest = guarded(async (messages) => {
    const { sessionID } = messages.at(-1).info;
    const session = await sessionOf(sessionID, messages);
    const latest = messages.findLast(({ info }) => info.role === "assistant")?.info;
    if (!summarising.delete(sessionID) && latest) {
      const lastRequest = latest.time.created;
      const outcome = await ageIfDue(session, { lastRequest, limit: await limitOf(latest) });
      if (outcome?.kept) await tell(outcome.message);
    }
    if (session.kept) messages.forEach((one, n) => (messages[n] = agedV1(one, session.kept)));
  });

  return {
    ...views,
    config: guarded((config) => {
      config.command = { [ID]: { template: ID, description: COMMAND_HELP }, ...config.command };
    }),
    async "command.execute.before"({ command, sessionID }) {
      if (command !== ID) return;
      const { message } = await age(await sessionOf(sessionID), "asked");
      await tell(message);
      // Only an error keeps a command from becoming a prompt.
      throw new Error(message);
    },
    "experimental.session.compacting": guarded(({ sessionID }) => summarising.add(sessionID)),
    async "experimental.chat.messages.transform"(input, output) {
      await ageRequest(output.messages);
      await views["experimental.chat.messages.transform"](input, output);
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const reason = await refusalOf(tool, args, () => sessionOf(sessionID));
      if (reason) throw new Error(reason);
    },
  };
}
