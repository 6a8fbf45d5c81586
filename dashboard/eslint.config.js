import root from '../eslint.config.js';

export default [
  ...root.map((config) => ({ ...config, basePath: '..' })),
  // The dashboard is always served from the root, so a link needs no base path.
  { rules: { 'svelte/no-navigation-without-resolve': 'off' } },
];
