import js from "@eslint/js";
import globals from "globals";

const named = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["crates/web/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["crates/web/browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["crates/sense/**"],
    languageOptions: { globals: named("ARGV", "KWin", "LISTENER", "TextDecoder", "callDBus", "global", "imports", "print", "workspace") },
    // GNOME Shell looks these up by name.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^(enable|disable|init|serve)$" }] },
  },
];
