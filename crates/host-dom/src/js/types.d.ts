// What the typed modules use of the others.

/** The class of page.js. */
export interface Page {
  readonly root: Element;
  /** The root's document, and its window, which need not be those of the script. */
  readonly document: Document;
  readonly window: Window & typeof globalThis;
  /** A node's own members, which a form's controls could otherwise hide. */
  own<T>(node: T): T;
  /** A node's number, unless it is foreign or destroyed. */
  numberOf(node: Node): number | undefined;
  /** Aborts when the node is destroyed, or the host is dropped. */
  lifetime(node: Node): AbortSignal;
  /** Queues a report that can wait for the next frame. */
  note(kind: string, node: Node, texts?: string[], data?: number[]): void;
  /** Queues a report, and asks for a frame. */
  report(kind: string, node: Node, texts?: string[], data?: number[], bytes?: Uint8Array): void;
}

/** One sort of state that a control has, as a list of texts. fields.js keeps it in step with the view. */
export interface State<Control extends Element> {
  read(control: Control): string[];
  write(control: Control, value: string[]): void;
  /** What it is when nothing is bound. */
  initial(control: Control): string[];
  /** Mends what moving a control has undone. */
  afterMoves?(): void;
}
