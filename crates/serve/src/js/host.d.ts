// The server makes host.js, which exports all the modules of mirrorset-host-dom. This is what the others use of it.

export { Choices, Modal } from "../../../host-dom/src/js/controls.js";
export { Copies } from "../../../host-dom/src/js/copies.js";
export { EditableText } from "../../../host-dom/src/js/editable.js";
export { Layout } from "../../../host-dom/src/js/layout.js";
export { Payloads } from "../../../host-dom/src/js/payloads.js";
export { Properties } from "../../../host-dom/src/js/properties.js";
export { Styles } from "../../../host-dom/src/js/styles.js";
export { Units } from "../../../host-dom/src/js/units.js";

import type { Page as Nodes } from "../../../host-dom/src/js/types";

export interface Report {
  kind: string;
  number: number;
  texts: string[];
  data: number[];
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Page extends Nodes {}
export class Page {
  constructor(root: Element, copies: object);
  node(number: number): HTMLElement | undefined;
  nextReport(): Report | undefined;
  wakeOnReport(frames: { request(): void; flush(): void }): void;
  close(): void;
}

export class Events {
  constructor(page: Page, payloads: object);
}

export class Fields {
  constructor(page: Page, choices: object, editable: object, modal: object);
  set(field: HTMLElement, state: number, value: string[]): void;
}

export class Drags {
  constructor(page: Page, units: object);
}

export class Interpreter {
  constructor(page: Page, events: Events, fields: Fields, drags: Drags, styles: object, layout: object, properties: object);
  run(words: Uint32Array, text: string, hasMoves: boolean): void;
}
