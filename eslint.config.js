import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder of `src/` imports only from those before it. */
const LAYERS = [
  'core',
  'storage',
  'http',
  'catalog',
  'scheduler',
  'warehouse',
  'ingest',
  'budget',
  'demo',
  'backup',
  'api',
  'cli',
];
/** Processes of their own, which only `cli` knows. */
const SERVICES = ['sampler', 'downloader'];

const forbidImports = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const layersAfter = (layer) => ({
  regex: `^\\..*/(${[...LAYERS.slice(LAYERS.indexOf(layer) + 1), ...SERVICES].join('|')})/`,
  message: `Folders import only from those before them: ${LAYERS.join(' → ')}.`,
});
/** The client and the worker know the server only by its API. */
const foldersOtherThan = (folder, allowed) => ({
  regex: `^(\\.\\./)+(${[...LAYERS, ...SERVICES, 'client', 'worker'].filter((other) => ![folder, ...allowed].includes(other)).join('|')})/`,
  message: `${folder} imports only ${allowed.join(' and ')}.`,
});

const HOST_TIME = {
  selector:
    "NewExpression[callee.name='Date'][arguments.length=0], CallExpression[callee.object.name='Date'][callee.property.name='now']",
  message: 'Time comes from the injected clock.',
};

const ONLY_THE_DOWNLOADER = 'The sampler reaches sites only through the downloader.';
const ONLY_ITS_TABLES = 'The sampler touches no table of the scheduler: name tables as sampler.<table>.';
const SAMPLER_IMPORTS = [
  foldersOtherThan('sampler', ['core', 'storage', 'http']),
  {
    regex: '/storage/(sql-files|migrate|stores|table-log|log|kafka-.*|.*clickhouse|.*-database)\\.ts$',
    message: ONLY_ITS_TABLES,
  },
  { regex: '^(pg|kafkajs|chdb|@clickhouse/.*|@electric-sql/.*)$', message: ONLY_ITS_TABLES },
  {
    regex: '^((node:)?(https?|http2|net|tls|dgram|dns|child_process|module)|undici|playwright(-core)?|@aws-sdk)(/|$)',
    message: ONLY_THE_DOWNLOADER,
  },
];
const FOREIGN_TABLE = String.raw`/\b(FROM|JOIN|INTO|UPDATE|TRUNCATE|TABLE)\s+(?!sampler\.|unnest\()[a-z"]/`;
const SAMPLER_SYNTAX = [
  {
    selector: `Literal[value=${FOREIGN_TABLE}], TemplateElement[value.raw=${FOREIGN_TABLE}]`,
    message: ONLY_ITS_TABLES,
  },
  { selector: 'ImportExpression', message: 'The rules on imports see only static ones.' },
];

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
      'no-restricted-syntax': ['error', HOST_TIME],
    },
  },
  LAYERS.slice(1, -1).map((layer) => ({ files: [`src/${layer}/**`], rules: forbidImports([layersAfter(layer)]) })),
  {
    files: ['src/core/**'],
    rules: forbidImports([layersAfter('core'), { regex: '^node:', message: 'core has no I/O and runs in browsers.' }]),
  },
  { files: ['src/client/**'], rules: forbidImports([foldersOtherThan('client', ['core'])]) },
  { files: ['src/worker/**'], rules: forbidImports([foldersOtherThan('worker', ['core', 'client'])]) },
  { files: ['src/downloader/**'], rules: forbidImports([foldersOtherThan('downloader', ['core', 'http'])]) },
  {
    files: ['src/sampler/**'],
    rules: { ...forbidImports(SAMPLER_IMPORTS), 'no-restricted-syntax': ['error', HOST_TIME, ...SAMPLER_SYNTAX] },
  },
  {
    files: ['src/sampler/**'],
    ignores: ['src/sampler/downloader-client.ts', 'src/sampler/callback-sender.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['fetch', 'WebSocket', 'EventSource', 'globalThis', 'global'].map((name) => ({
          name,
          message: ONLY_THE_DOWNLOADER,
        })),
      ],
    },
  },
  {
    files: ['dashboard/src/**', 'dashboard/sampler/src/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: forbidImports([{ regex: '^\\..*/src/(?!core/)', message: 'The dashboard imports only core.' }]),
  },
  { files: ['test/browser/**', 'bench/**'], languageOptions: { globals: globals.browser } },
);
