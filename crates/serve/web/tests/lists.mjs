// Asking a page about its virtual lists.

import assert from "node:assert/strict";

/** Waits until `read` gives what is expected, and fails with the difference if it never does. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((done) => setTimeout(done, 25))) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (difference) {
      if (Date.now() > deadline) throw difference;
    }
  }
}

/** The texts of the rows that are wholly inside a list's box, from the top, and whether rows cover the box. */
export function rowsInView(list) {
  return list.evaluate((box) => {
    const { top, bottom } = box.getBoundingClientRect();
    const rows = [...box.firstElementChild.children].map((row) => ({ row, at: row.getBoundingClientRect() }));
    const inside = rows.filter(({ at }) => at.top >= top - 1 && at.bottom <= bottom + 1);
    return {
      texts: inside.map(({ row }) => (row.querySelector("span") ?? row).textContent),
      current: inside.filter(({ row }) => row.id === box.getAttribute("aria-activedescendant")).map(({ row }) => (row.querySelector("span") ?? row).textContent)[0],
      isCovered: rows.some(({ at }) => at.top <= top + 1) && rows.some(({ at }) => at.bottom >= bottom - 1),
    };
  });
}
