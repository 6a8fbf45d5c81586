// What the dashboard's and the sampler's builds have in common.
import { fileURLToPath } from 'node:url';
import adapter from '@sveltejs/adapter-static';

export const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export function svelteConfig({ output, ...kit }) {
  const folder = inRepository(output);
  return {
    // SvelteKit's generated files are not ours to fix.
    compilerOptions: { warningFilter: ({ filename }) => !filename?.includes('.svelte-kit') },
    kit: {
      adapter: adapter({ pages: folder, assets: folder, fallback: 'index.html', precompress: true }),
      alias: {
        // Types only, so a build does not need them to have been generated.
        '$api-types': inRepository('.cache/api-types'),
        $core: inRepository('core'),
        $sampler: inRepository('sampler/pages/src/lib'),
        $contracts: inRepository('sampler/contracts'),
      },
      csp: {
        mode: 'hash',
        directives: {
          'default-src': ['self'],
          'script-src': ['self'],
          // Plot and the floating menus write styles as they draw.
          'style-src': ['self', 'unsafe-inline'],
          // The server's header takes https: away again, unless an admin allows outside thumbnails.
          'img-src': ['self', 'data:', 'https:'],
          'object-src': ['none'],
          'base-uri': ['none'],
          'form-action': ['self'],
        },
      },
      ...kit,
    },
  };
}

export const viteConfig = ({ apiPath, defaultPort }) => ({
  build: { reportCompressedSize: false, rolldownOptions: { checks: { pluginTimings: false } } },
  server: {
    fs: { allow: ['dashboard', 'core', 'sampler', 'node_modules'].map(inRepository) },
    // The server compares a cookie request's Origin with its Host, so the proxy keeps the Host.
    proxy: { [apiPath]: { target: `http://127.0.0.1:${process.env.PORT ?? defaultPort}`, changeOrigin: false } },
  },
});
