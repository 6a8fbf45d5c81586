import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder imports only from those before it. */
const STACK = ['core', 'infra', 'people', 'catalog', 'scheduler', 'warehouse', 'ingest', 'budget', 'server'];
/** What each of the other parts may import. Only the server's commands know the worker and the sampler. */
const BESIDE_THE_STACK = { client: ['core'], worker: ['core', 'client', 'infra'], sampler: ['core', 'infra'] };
const PARTS = [...STACK, ...Object.keys(BESIDE_THE_STACK)];
const PAGES = ['dashboard/src/**', 'sampler/pages/src/**'];

const forbidImports = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const onlyFrom = (part, allowed) => ({
  regex: `^(\\.\\./)+(${PARTS.filter((other) => other !== part && !allowed.includes(other)).join('|')})/`,
  message: `${part} imports only from: ${allowed.join(', ') || 'itself'}.`,
});

const HOST_TIME = {
  selector:
    "NewExpression[callee.name='Date'][arguments.length=0], CallExpression[callee.object.name='Date'][callee.property.name='now']",
  message: 'Time comes from the injected clock.',
};

const AROUND_THE_SAMPLER = ['sampler/commands/**', 'sampler/downloader/**', 'sampler/pages/**'];
const ONLY_THE_DOWNLOADER = 'The sampler reaches sites only through the downloader.';
const ONLY_ITS_TABLES = 'The sampler touches no table of the scheduler: name tables as sampler.<table>.';
const SAMPLER_IMPORTS = [
  onlyFrom('sampler', BESIDE_THE_STACK.sampler),
  { regex: '/downloader/', message: ONLY_THE_DOWNLOADER },
  {
    regex: '/infra/((sql-files|stores|migrations)\\.ts|(log|clickhouse)/|postgres/(server|embedded)\\.ts)',
    message: ONLY_ITS_TABLES,
  },
  { regex: '/infra/postgres/sql\\.ts', importNames: ['longStatement'], message: ONLY_ITS_TABLES },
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
    files: PARTS.map((part) => `${part}/**/*.ts`),
    ignores: ['sampler/pages/**'],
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
  STACK.map((part, index) => ({
    files: [`${part}/**`],
    ignores: ['server/commands/**'],
    rules: forbidImports([onlyFrom(part, STACK.slice(0, index))]),
  })),
  {
    files: ['core/**'],
    rules: forbidImports([onlyFrom('core', []), { regex: '^node:', message: 'core has no I/O and runs in browsers.' }]),
  },
  // No page or client reads a report's bytes.
  { files: ['core/report/parse-report.ts'], rules: forbidImports([onlyFrom('core', [])]) },
  Object.entries(BESIDE_THE_STACK).map(([part, allowed]) => ({
    files: [`${part}/**`],
    rules: forbidImports([onlyFrom(part, allowed)]),
  })),
  {
    files: ['worker/**'],
    rules: forbidImports([
      onlyFrom('worker', BESIDE_THE_STACK.worker),
      { regex: '/infra/(?!media/|durable-files\\.ts)', message: 'Of infra, the worker uses only files and media.' },
    ]),
  },
  {
    files: ['sampler/downloader/**'],
    rules: forbidImports([
      onlyFrom('sampler', BESIDE_THE_STACK.sampler),
      { regex: '/(tables|infra/postgres)/', message: 'The downloader keeps no data.' },
    ]),
  },
  {
    files: ['sampler/**'],
    ignores: AROUND_THE_SAMPLER,
    rules: { ...forbidImports(SAMPLER_IMPORTS), 'no-restricted-syntax': ['error', HOST_TIME, ...SAMPLER_SYNTAX] },
  },
  {
    files: ['sampler/**'],
    ignores: [...AROUND_THE_SAMPLER, 'sampler/downloader-client.ts', 'sampler/callback-sender.ts'],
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
    files: PAGES,
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: {
      ...forbidImports([onlyFrom('A page', ['core'])]),
      // Pages are always served from the root, so a link needs no base path.
      'svelte/no-navigation-without-resolve': 'off',
    },
  },
  {
    // A unit test loads these without the aliases, so they reach the shared library by its path.
    files: ['sampler/pages/src/lib/messages/*.ts'],
    rules: forbidImports([
      { regex: '^(?!.*/(define-messages|word-for)\\.ts$)', message: 'Messages import only the i18n helpers.' },
    ]),
  },
  { files: ['test/browser/**', 'bench/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['test/support/corpus/recipe/frameworks/**'],
    languageOptions: { globals: globals.browser },
    rules: { 'svelte/no-navigation-without-resolve': 'off' },
  },
);
