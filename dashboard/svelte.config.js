import adapter from '@sveltejs/adapter-static';

const output = '../dist/dashboard';

export default {
  // SvelteKit's generated files are not ours to fix.
  compilerOptions: { warningFilter: ({ filename }) => !filename?.includes('.svelte-kit') },
  kit: {
    adapter: adapter({ pages: output, assets: output, fallback: 'index.html', precompress: true }),
    alias: { $core: '../src/core' },
    csp: {
      mode: 'hash',
      directives: {
        'default-src': ['self'],
        'script-src': ['self'],
        // Plot and the floating menus write styles as they draw.
        'style-src': ['self', 'unsafe-inline'],
        'img-src': ['self', 'data:'],
        'object-src': ['none'],
        'base-uri': ['none'],
        'form-action': ['self'],
      },
    },
  },
};
