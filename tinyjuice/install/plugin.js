import { spawn } from "node:child_process";

const surroundings = () => JSON.stringify([process.cwd(), process.env]);

// The client's `system` in Node and Bun.
const node = {
  open() {
    const options = { stdio: ["pipe", "pipe", "ignore"], env: process.env, windowsHide: true };
    const started = spawn(HOOK[0], [...HOOK.slice(1), "--lines"], options);
    for (const part of [started, started.stdin, started.stdout]) {
      part.on("error", () => started.stdout.destroy());
      // An idle child must not keep the host from exiting. During a call, its timer does.
      part.unref?.();
    }
    const pieces = started.stdout.setEncoding("utf8")[Symbol.asyncIterator]();
    return { started, pieces, surroundings: surroundings() };
  },
  send: ({ started }, text) =>
    new Promise((resolve, reject) => {
      started.stdin.write(text, (error) => (error ? reject(error) : resolve()));
    }),
  read: async ({ pieces }) => (await pieces.next()).value,
  close: ({ started }) => started.kill("SIGKILL"),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
  isCurrent: ({ started, surroundings: then }) =>
    (started.exitCode ?? started.signalCode) === null && then === surroundings(),
};

// A host may load this file again for each session or reload. All copies use the first one's child.
const firstAsk = (globalThis[Symbol.for(`tinyjuice ${HOOK.join(" ")}`)] ??= ask);

const askHook = (payload, deadlineMs) => firstAsk(node, { ...payload, host: HOST }, deadlineMs);
