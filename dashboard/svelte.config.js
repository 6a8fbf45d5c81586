import { svelteConfig } from './app-config.js';

export default svelteConfig({
  output: 'dist/dashboard',
  // One type check covers both apps, so that what they share is checked once.
  typescript: {
    config: ({ include }) =>
      void include.push('../../sampler/pages/src/**/*.ts', '../../sampler/pages/src/**/*.svelte'),
  },
});
