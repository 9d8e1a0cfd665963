// Runs one of the crate's examples, which cargo must have built.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { site } from "../../host-dom/web/serve.mjs";

export function start(example, args = [], profile = "debug") {
  const child = spawn(join(site, "..", profile, "examples", example), args, { stdio: ["pipe", "pipe", "inherit"] });
  const exit = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async read() {
      const { value, done } = await lines.next();
      if (done) throw new Error(`${example} has ended: ${await exit}`);
      return value;
    },
    write: (value) => child.stdin.write(`${JSON.stringify(value ?? null)}\n`),
    stop: () => (child.kill(), exit),
  };
}
