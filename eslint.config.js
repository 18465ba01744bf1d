import js from "@eslint/js";
import globals from "globals";

const named = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["crates/web/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["crates/web/browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["rigs/**"],
    languageOptions: { globals: named("Main", "global", "imports") },
    // The tests' code calls these, through eval.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^(press|point|screenshot)$" }] },
  },
  {
    files: ["crates/sense/**"],
    languageOptions: { globals: named("KWin", "LISTENER", "callDBus", "global", "imports", "workspace") },
    // GNOME Shell looks these up by name.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^(enable|disable|init|serve)$" }] },
  },
];
