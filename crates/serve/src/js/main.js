// Keeps the page connected to its program.

import { Session } from "./session.js";

/** The code with which net/socket.rs closes a page that should not try again. */
const FOR_GOOD = 1008;
const FIRST_DELAY_MS = 250, LONGEST_DELAY_MS = 4000;

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const status = /** @type {HTMLElement} */ (document.getElementById("mirrorset-status"));

/**
 * That of the last connection to have been sent a patch.
 * @type {Session | undefined}
 */
export let session;

/** @param {number} delay How long to wait before the next try, if this one fails. */
function connect(delay) {
  const address = new URL("socket", import.meta.url);
  address.protocol = address.protocol.replace("http", "ws");
  address.search = String(new URLSearchParams({ query: location.search, fragment: location.hash }));
  const socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";

  socket.onmessage = ({ data }) => {
    const restore = session?.close();
    const current = (session = new Session(root, socket));
    current.apply(data);
    restore?.();
    status.textContent = "";
    delay = FIRST_DELAY_MS;
    socket.onmessage = ({ data }) => current.apply(data);
  };
  socket.onclose = ({ code, reason }) => {
    const outlook = code === FOR_GOOD ? "Reload the page to try again." : "Reconnecting…";
    const text = ["Offline", reason, outlook].filter(Boolean).join(". ");
    // A screen reader would say it again.
    if (status.textContent !== text) status.textContent = text;
    if (code !== FOR_GOOD) setTimeout(() => connect(Math.min(2 * delay, LONGEST_DELAY_MS)), delay);
  };
}

connect(FIRST_DELAY_MS);
