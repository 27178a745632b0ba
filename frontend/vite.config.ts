import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no font from a data: URL.
  build: { assetsInlineLimit: 0, emptyOutDir: true, license: { fileName: "licenses.txt" } },
  server: {
    proxy: { "/api": server, "/sandbox": server, "/docs": server, "/openapi.json": server },
  },
});
