import { sveltekit } from '@sveltejs/kit/vite';
import { viteConfig } from '../../dashboard/app-config.js';

export default {
  ...viteConfig({ apiPath: '/v1', defaultPort: 3100 }),
  plugins: [sveltekit()],
  // The dashboard's own, which lies nearer to the shared files, cannot be read until the dashboard is built.
  tsconfig: '.svelte-kit/tsconfig.json',
};
