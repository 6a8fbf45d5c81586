import root from '../eslint.config.js';

export default [
  ...root.map((config) => ({ ...config, basePath: '..' })),
  // The dashboard is always served from the root, so a link needs no base path.
  { rules: { 'svelte/no-navigation-without-resolve': 'off' } },
  // A unit test loads these without the aliases, so they reach the shared library by its path.
  {
    files: ['sampler/src/lib/messages/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^(?!.*/define-messages\\.ts$)', message: 'Messages import only defineMessages.' }] },
      ],
    },
  },
];
