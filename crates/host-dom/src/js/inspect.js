const PREFIXES = { "http://www.w3.org/2000/svg": "svg-", "http://www.w3.org/1998/Math/MathML": "mathml-" };

export function childNumbers(page, parent) {
  return [...page.own(page.nodes[parent]).childNodes].map((child) => page.numberOf(child)).filter(Boolean);
}

/** What a real node is now, as triples of a sort, a name and a value. */
export function describe(interpreter, number) {
  const { page, events, drags } = interpreter;
  const node = page.nodes[number];
  if (!node) return [];
  const own = page.own(node);
  const facts = [["kind", (PREFIXES[own.namespaceURI] ?? "") + (own.localName ?? "text"), ""]];
  const text = interpreter.textOf(node)?.data;
  if (text) facts.push(["text", "", text]);
  if (own.nodeType === Node.ELEMENT_NODE) {
    const translation = drags.translations.get(node);
    for (const { name, value } of own.attributes) {
      if (name !== "class" && name !== "style") facts.push(["attribute", name, value]);
    }
    for (const name of own.classList) facts.push(["class", name, ""]);
    for (const name of own.style) {
      if (!(name === "translate" && translation)) facts.push(["style", name, own.style.getPropertyValue(name)]);
    }
    if (translation) facts.push(["translation", "", translation.join()]);
    if (own.matches("input, select, textarea") && own.value) facts.push(["value", "", own.value]);
    if (own.checked) facts.push(["checked", "", ""]);
    if (own.matches("select[multiple]")) facts.push(["choices", "", JSON.stringify(Array.from(own.selectedOptions, ({ value }) => value))]);
    if (own.matches("dialog:modal")) facts.push(["modal", "", ""]);
    for (const [type, mark] of events.marks) if (mark in node) facts.push(["listener", type, ""]);
  }
  return facts.flat();
}
