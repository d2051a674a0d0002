import { spawn } from "node:child_process";

// The hook's reply to a payload. Undefined if it has none, is missing, fails or is late.
function ask(payload, deadlineMs = 30000) {
  let child, timer;
  const reply = new Promise((resolve, reject) => {
    const input = JSON.stringify({ host: HOST, ...payload });
    const chunks = [];
    timer = setTimeout(reject, deadlineMs);
    child = spawn(HOOK[0], HOOK.slice(1), { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    for (const source of [child, child.stdin, child.stdout]) source.on("error", reject);
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdin.end(input);
  });
  return reply
    .then(JSON.parse)
    .catch(() => void child?.kill("SIGKILL"))
    .finally(() => clearTimeout(timer));
}

// A handler that returns undefined in place of throwing. Some hosts would give the model the
// error and drop the tool's output.
function guarded(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}
