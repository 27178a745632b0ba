// For the k6 scripts and the benchmark's peers, which have no packages of their own to lint with.
import js from "@eslint/js";

const given = (...names) => ({ globals: Object.fromEntries(names.map((name) => [name, "readonly"])) });

export default [
  js.configs.recommended,
  { files: ["k6/**"], languageOptions: given("__ENV", "__VU", "__ITER", "open", "console", "crypto") },
  { files: ["benchmarks/peers/*"], languageOptions: given("process", "console", "performance", "URL") },
];
