// Serves target/web on localhost. As a program, it takes a port.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const self = fileURLToPath(import.meta.url);
export const repository = resolve(self, "../../../..");
export const site = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "web");

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
// An isolated page gets the precise clock that the benchmark needs.
const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

async function respond(request, response) {
  try {
    // Parsing resolves every `..`, and nothing is decoded afterwards, so the path stays in the site.
    const { pathname } = new URL(request.url, "http://localhost");
    const file = join(site, pathname, pathname.endsWith("/") ? "index.html" : "");
    const content = await readFile(file);
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain", ...ISOLATED }).end(content);
  } catch (error) {
    // A page's own files are found only from an address that ends in a slash.
    if (error.code === "EISDIR") response.writeHead(301, { Location: request.url.replace(/^[^?]*\/([^?]*)/, "./$1/") }).end();
    else response.writeHead(404).end("Not found. Try /arena/ or /todomvc/.\n");
  }
}

/** Port 0 takes any free one. */
export async function serve(port) {
  const server = createServer(respond);
  await new Promise((listening, failed) => server.once("error", failed).listen(port, "127.0.0.1", listening));
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

if (process.argv[1] === self) {
  const { origin } = await serve(Number(process.argv[2] ?? 8080));
  console.log(`Ships    ${origin}/arena/\nTodoMVC  ${origin}/todomvc/`);
}
