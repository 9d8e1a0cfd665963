import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { site } from "../serve.mjs";

const MOST_BYTES = 148_000;
const TARGET_BYTES = 105_000;

const { length } = brotliCompressSync(readFileSync(join(site, "table/table_bg.wasm")));
const isWithin = (bytes) => assert.ok(length <= bytes, `it is ${length} bytes with Brotli, and may be ${bytes}`);

test("the table's WebAssembly does not grow", () => isWithin(MOST_BYTES));

test("the table's WebAssembly meets its target", { todo: "the view engine is too large" }, () => isWithin(TARGET_BYTES));
