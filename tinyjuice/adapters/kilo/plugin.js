// Kilo asks before it runs an unknown command, and `kilo run` refuses, so a footer needs a rule.
// The last rule that matches wins: ours goes first, and any of the user's overrides it.
function allowRetrieval(config) {
  const { permission = {} } = config;
  if (typeof permission === "string" || "*" in permission) return;
  if (typeof permission.bash === "string") return;
  config.permission = { ...permission, bash: { [RETRIEVAL]: "allow", ...permission.bash } };
}

export const Tinyjuice = async (plugin) => ({
  ...viewHooks(plugin),
  config: guarded(allowRetrieval),
});
