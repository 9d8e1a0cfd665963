import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Stands between a browser and a served address, to delay, count and cut what passes. */
export async function relay(address) {
  const url = new URL(address);
  const [port, sockets] = [Number(url.port), new Set()];
  const server = createServer({ noDelay: true }, (near) => {
    if (link.isCut) return void near.destroy();
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from);
      from.on("data", (data) => {
        link.bytes += data.length;
        setTimeout(() => to.write(data), link.delay);
      });
      from.on("close", () => setTimeout(() => to.end(), link.delay)).on("error", () => to.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = server.address().port;
  const link = {
    address: url.href,
    /** In milliseconds, each way. */
    delay: 0,
    bytes: 0,
    isCut: false,
    cut() {
      link.isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    close() {
      link.cut();
      server.close();
    },
  };
  return link;
}
