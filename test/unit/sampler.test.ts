import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readExportRate, readResolutionRate } from '../../sampler/api/status.ts';
import { readSamplerConfig } from '../../sampler/commands/config.ts';
import { toHostName } from '../../sampler/host-name.ts';
import { TABLES } from '../../sampler/schema.ts';
import { weighSampling } from '../../sampler/verdicts.ts';
import { sourceFiles } from '../support/source-files.ts';

const tableListAsMarkdown = () =>
  [
    ['Table', 'Kind', 'Key', 'Holds', 'Only writer'],
    ['---', '---', '---', '---', '---'],
    ...TABLES.map(({ name, suffix, key, purpose, writer }) => [
      `\`${name}\``,
      suffix?.slice(1) ?? 'support',
      `\`${key}\``,
      purpose.en,
      `\`${writer}\``,
    ]),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');

describe('host names', () => {
  it.each([
    [' Shop.TEST. ', 'shop.test'],
    ['bücher.test', 'xn--bcher-kva.test'],
    ['例え。test', 'xn--r8jz45g.test'],
    ['my_site.test', 'my_site.test'],
    ['localhost', 'localhost'],
  ])('%j is %s', (text, name) => expect(toHostName(text)).toBe(name));

  it.each([
    '',
    '.',
    'a..test',
    '-a.test',
    'a b.test',
    'a\tb.test',
    'a.test:80',
    'a.test/',
    'u@a.test',
    '%61.test',
    '*.a.test',
    'a\0.test',
    '192.0.2.1',
    '0x7f.1',
    '[::1]',
    `${'a'.repeat(64)}.test`,
    `${'a.'.repeat(126)}test`,
  ])('%j is none', (text) => expect(toHostName(text)).toBeNull());
});

it('reads its settings, and names a bad one', () => {
  expect(readSamplerConfig({ PORT: ' ' })).toMatchObject({
    port: 3100,
    concurrency: undefined,
    downloaderUrl: undefined,
  });
  expect(() => readSamplerConfig({ SAMPLER_CALLBACK_URL: 'host:80' })).toThrow('SAMPLER_CALLBACK_URL must be like');
  expect(() => readSamplerConfig({ SAMPLER_PARTNER_TOKEN: 'a', CRAWLBOOK_ADMIN_TOKEN: 'a' })).toThrow('must differ');
});

it('reads a move of the export rate only when chance does not explain it', () => {
  const week = (exported_count, size = 1000) => ({ exported_count, decided_count: size - exported_count });
  expect([10, 35, 60].map((count) => readExportRate(week(count), week(28)))).toEqual(['falling', 'steady', 'rising']);
  expect(readExportRate(week(0), week(0))).toBe('steady');
  expect(readExportRate(week(19, 19), week(28))).toBe('too_few');
  const readings = [
    [614, 1000],
    [100, 1000],
    [5, 5],
  ].map(([resolved_count, returned_count]) => readResolutionRate({ resolved_count, returned_count }));
  expect(readings).toEqual(['high', 'low', 'too_few']);
});

it('lets a crashing judge replace no verdict but unknown, and never export a domain', () => {
  const effectOn = (base_verdict) => weighSampling({ base_verdict, failure_count: 3 }, [], null, new Date(0)).effect;
  expect(['csr', 'partial', 'ssr', 'unknown'].map(effectOn)).toEqual(['ignored', 'ignored', 'ignored', 'changed']);
});

describe('the table list', () => {
  it('stands in the docs as the code gives it', () => {
    const unpadded = (text) => text.replace(/ +/g, ' ').replace(/-{3,}/g, '---');
    expect(unpadded(readFileSync('docs/sampler/service.md', 'utf8'))).toContain(`\n\n${tableListAsMarkdown()}\n\n`);
  });

  it('names the only module that writes each table', () => {
    const writes = sourceFiles().flatMap(({ path, text }) =>
      [...text.matchAll(/\b(?:INTO|UPDATE|DELETE\s+FROM|TRUNCATE|COPY)\s+(sampler\.\w+)/gi)].map(
        ([, table]) => `${table} ${path}`,
      ),
    );
    expect(new Set(writes)).toEqual(new Set(TABLES.map(({ name, writer }) => `${name} ${writer}`)));
  });
});
