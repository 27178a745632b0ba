import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  build: {
    // The content security policy allows no font from a data: URL.
    assetsInlineLimit: 0,
    emptyOutDir: true,
    license: { fileName: "licenses.txt" },
    // React changes less often than the app, so browsers keep it across releases.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "react", test: /node_modules[\\/]react(-dom)?[\\/]/ }] } },
    },
  },
  server: {
    proxy: { "/api": server, "/sandbox": server, "/docs": server, "/openapi.json": server },
  },
});
