// The client of `tinyjuice hook HOST --lines`, a child that answers one JSON line at a time.
//
// Some hosts give plugins no Node API, so the caller passes a `system`:
//   open()             starts a child
//   send(child, text)  rejects if the child has gone
//   read(child)        the next piece of its output, or undefined when it has ended
//   close(child)       kills it
//   after(ms, action)  starts a timer, and returns a function that stops it
//   isCurrent(child)   optional: false if a new child would get another environment or folder

// About the time that a new child needs to start. No call waits longer for a busy one.
const PATIENCE_MS = 50;

let idleChild;
let latestTurn;

// The reply to a payload. Undefined if there is none, or if tinyjuice is missing, fails or is late.
export async function ask(system, payload, deadlineMs = 30000) {
  const call = { child: undefined, isOver: false };
  const previousTurn = latestTurn;
  const timers = [];
  let endTurn;
  latestTurn = new Promise((resolve) => (endTurn = resolve));
  try {
    timers.push(system.after(PATIENCE_MS, endTurn));
    const late = new Promise((resolve) => timers.push(system.after(deadlineMs, resolve)));
    const line = `${JSON.stringify(payload)}\n`;
    await previousTurn;
    const answer = await Promise.race([answerTo(line, system, call), late]);
    if (answer && !answer.last && !idleChild) [idleChild, call.child] = [call.child, undefined];
    return answer?.reply ?? undefined;
  } catch {
    return undefined;
  } finally {
    call.isOver = true;
    endTurn();
    for (const stop of timers) stop();
    dismiss(system, call);
  }
}

async function answerTo(line, system, call) {
  [call.child, idleChild] = [idleChild, undefined];
  if (call.child && (system.isCurrent?.(call.child) ?? true)) {
    const answer = await exchange(line, system, call.child);
    if (!answer.stale) return answer;
  }
  dismiss(system, call);
  if (call.isOver) return undefined;
  call.child = await system.open();
  return call.isOver ? dismiss(system, call) : exchange(line, system, call.child);
}

// A stale child did nothing with the line, so another may have it. One that died at work may have
// recorded the result, and a second try could then refer the model to that very result.
async function exchange(line, system, child) {
  try {
    await system.send(child, line);
  } catch {
    return { stale: true, last: true };
  }
  const pieces = [];
  while (!pieces.at(-1)?.endsWith("\n")) {
    const piece = await system.read(child);
    if (piece === undefined) throw new Error("tinyjuice ended without a reply");
    pieces.push(piece);
  }
  return JSON.parse(pieces.join(""));
}

function dismiss(system, call) {
  if (call.child) guarded(system.close)(call.child);
  call.child = undefined;
}

// A handler that returns undefined in place of throwing. Some hosts would give the model the
// error and drop the tool's output.
export function guarded(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}
