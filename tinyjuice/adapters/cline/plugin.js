// Cline ignores a reply after 3 s, and turns off a plugin that is late too often.
const DEADLINE_MS = 2500;

let cwd;
// The agents whose latest request offered no shell.
const shellless = new Set();

export default {
  name: ID,
  manifest: { capabilities: ["hooks"] },
  setup(_, context) {
    cwd = context?.workspaceInfo?.rootPath;
  },
  hooks: {
    beforeModel: guarded(({ snapshot, request }) => {
      if (request.tools.some(({ name }) => name === SHELL)) shellless.delete(snapshot.agentId);
      else shellless.add(snapshot.agentId);
    }),
    afterTool: guarded(async ({ snapshot, toolCall, input, result }) => {
      const { toolName: tool, toolCallId } = toolCall;
      if (tool !== SHELL && !(tool.includes("__") && result.output.content)) return;
      const hasShell = !shellless.has(snapshot.agentId);
      const payload = { cwd, hasShell, tool, toolCallId, args: input, output: result.output };
      const reply = await askHook(payload, DEADLINE_MS);
      return reply && { result: { ...result, ...reply } };
    }),
  },
};
