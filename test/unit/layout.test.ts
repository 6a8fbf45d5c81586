import { dirname, join } from 'node:path';
import { ESLint } from 'eslint';
import ts from 'typescript';
import typescript from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import { sourceFiles } from '../support/source-files.ts';

it('no imports form a circle, those of types included', () => {
  const importsOf = ({ path, text }) =>
    ts.preProcessFile(text).importedFiles.map(({ fileName }) => join(dirname(path), fileName));
  const imports = new Map(sourceFiles().map((file) => [file.path, importsOf(file)]));
  const circles = [];
  const visited = new Set();
  function visit(path, trail) {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(' → '));
    if (visited.has(path)) return;
    visited.add(path);
    for (const next of imports.get(path) ?? []) visit(next, [...trail, path]);
  }
  for (const path of imports.keys()) visit(path, []);
  expect(imports.get('server/commands/main.ts')).toContain('server/commands/serve.ts');
  expect(circles).toEqual([]);
});

describe('the linter', () => {
  // Without type information, which takes long to load and which these rules do not use.
  const eslint = new ESLint({ overrideConfig: typescript.configs.disableTypeChecked });

  it.each([
    ['sampler/judge/a.ts', "import '../../scheduler/leases.ts';", 1],
    ['sampler/a.ts', "import './downloader/app.ts';", 1],
    ['sampler/a.ts', "import 'node:https'; import 'net'; import 'undici'; import 'playwright-core';", 4],
    ['sampler/a.ts', "fetch(''); globalThis.fetch(''); import('node:http');", 3],
    ['sampler/a.ts', "import '../infra/sql-files.ts'; import 'pg';", 2],
    ['sampler/a.ts', "import { longStatement, sql } from '../infra/postgres/sql.ts'; longStatement(sql);", 1],
    ['sampler/a.ts', "console.log('SELECT 1 FROM package', `UPDATE public.schedule SET a = 1`);", 2],
    ['sampler/a.ts', "import '../infra/http/errors.ts'; console.log('SELECT 1 FROM sampler.domain_rule');", 0],
    ['sampler/downloader-client.ts', "fetch('');", 0],
    ['sampler/downloader/a.ts', "import '../../infra/postgres/database.ts'; import '../tables/rules.ts';", 2],
    ['server/routes/a.ts', "import '../../sampler/schema.ts'; import '../../budget/a.ts';", 1],
    ['people/a.ts', "import '../catalog/a.ts'; import '../infra/a.ts';", 1],
    ['warehouse/read/a.ts', "import '../../ingest/a.ts'; import '../../scheduler/a.ts';", 1],
    ['core/a.ts', "import '../infra/a.ts'; import 'node:fs';", 2],
    ['worker/a.ts', "import '../infra/a.ts'; import '../client/index.ts';", 1],
    ['dashboard/src/a.ts', "import '../../server/a.ts'; import '../../core/a.ts';", 1],
  ])('in %s, %s has %i faults', { timeout: 60_000 }, async (file, code, count) => {
    const [{ messages }] = await eslint.lintText(code, { filePath: file });
    expect(messages.map(({ ruleId }) => ruleId)).toEqual(Array(count).fill(expect.stringMatching(/^no-restricted-/)));
  });
});
