import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder of `src/` imports only from those before it. */
const LAYERS = ['core', 'storage', 'catalog', 'scheduler', 'warehouse', 'ingest', 'api', 'cli'];

const forbidImports = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const layersAfter = (layer) => ({
  regex: `^\\..*/(${LAYERS.slice(LAYERS.indexOf(layer) + 1).join('|')})/`,
  message: `Folders import only from those before them: ${LAYERS.join(' → ')}.`,
});

export default defineConfig(
  globalIgnores(['dist', 'data', '.cache', '**/.svelte-kit']),
  js.configs.recommended,
  typescript.configs.strict,
  svelte.configs.recommended,
  svelte.configs.prettier,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "NewExpression[callee.name='Date'][arguments.length=0], CallExpression[callee.object.name='Date'][callee.property.name='now']",
          message: 'Time comes from the injected clock.',
        },
      ],
    },
  },
  LAYERS.slice(1, -1).map((layer) => ({ files: [`src/${layer}/**`], rules: forbidImports([layersAfter(layer)]) })),
  {
    files: ['src/core/**'],
    rules: forbidImports([layersAfter('core'), { regex: '^node:', message: 'core has no I/O and runs in browsers.' }]),
  },
  {
    files: ['dashboard/src/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: forbidImports([{ regex: '^\\..*/src/(?!core/)', message: 'The dashboard imports only core.' }]),
  },
  { files: ['test/browser/**', 'bench/**'], languageOptions: { globals: globals.browser } },
);
