import { sveltekit } from '@sveltejs/kit/vite';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [sveltekit()],
  build: { reportCompressedSize: false, rolldownOptions: { checks: { pluginTimings: false } } },
  server: {
    fs: { allow: ['../src/core', '../node_modules'] },
    // The server compares a cookie request's Origin with its Host, so the proxy keeps the Host.
    proxy: { '/api': { target: `http://127.0.0.1:${process.env.PORT ?? 3000}`, changeOrigin: false } },
  },
});
