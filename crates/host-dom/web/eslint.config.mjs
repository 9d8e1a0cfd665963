// Run from the repository's root, to which these paths are relative.

import js from "@eslint/js";
import globals from "globals";

export default [
  {
    // The files of release 0.1.0.
    ignores: [
      "crates/host-dom/src/js/{apply,drags,events,fields,frames,inspect,page}.js",
      "crates/host-dom/web/{bench,browser,screenshots,serve}.mjs",
      "crates/host-dom/web/tests/{arena.test,host.test,names.test,support,todomvc.test}.mjs",
      "**/target/",
    ],
  },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  // Tests run in Node.js, and hand functions to a page.
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
