import { sveltekit } from '@sveltejs/kit/vite';
import { viteConfig } from './app-config.js';
import { fewerChunks } from './chunks.js';

export default { ...viteConfig({ apiPath: '/api', defaultPort: 3000 }), plugins: [sveltekit(), fewerChunks()] };
