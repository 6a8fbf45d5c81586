import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { systemClock } from '../../core/clock.ts';
import { calibrateCommand } from '../../sampler/commands/calibrate.ts';
import { readCalibration } from '../../sampler/commands/calibration-in-use.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../../sampler/contracts/judgement.ts';
import { judgeDomain } from '../../sampler/judge/index.ts';

const prose = (topic, sentences) =>
  Array.from({ length: sentences }, (_, at) => `The ${topic}a${at} is in ${topic}b${at}.`).join(' ');

/** Sites of two pages. On the story of a `mixed…` one, a script adds less text than the defaults notice. */
async function render(url, shouldRender) {
  const { hostname, pathname } = new URL(url);
  if (hostname.endsWith('gone.test')) return null;
  const reply = (status, html) => ({ status, finalUrl: url, contentType: 'text/html', body: Buffer.from(html) });
  if (pathname !== '/' && pathname !== '/story') return reply(404, 'Not found');
  const added = shouldRender && hostname.startsWith('mixed') && pathname === '/story' ? prose('late', 3) : '';
  const main = `<main><p>${prose(pathname.slice(1) || 'home', 17)} ${added}</p></main>`;
  return reply(200, `<html lang="en"><body><nav><a href="/story">Story</a></nav>${main}</body></html>`);
}

const rowsOf = (count, name, label) => Array.from({ length: count }, (_, at) => `${name}${at}.test,${label},en,model`);

let folder;
const output = () => join(folder, 'calibration.json');

async function calibrate(rows, port, ...flags) {
  const labels = join(folder, 'labels.csv');
  writeFileSync(labels, ['domain,label,language,labelled_by', ...rows].join('\n'));
  const seen = { hosts: new Set(), opened: 0, closed: 0 };
  async function openRender() {
    seen.opened++;
    const watched = (url, shouldRender) => {
      seen.hosts.add(new URL(url).hostname);
      return port(url, shouldRender);
    };
    return { render: watched, close: async () => void seen.closed++ };
  }
  const args = [labels, '--data-dir', folder, '--output', output(), ...flags];
  await calibrateCommand(openRender).parseAsync(args, { from: 'user' });
  return { ...seen, hosts: [...seen.hosts].sort(), calibration: await readCalibration(output()) };
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'crawlbook-calibration-'));
  for (const stream of ['log', 'error']) vi.spyOn(console, stream).mockImplementation(() => {});
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

describe('crawlbook sampler calibrate', () => {
  it('writes settings under which the judge finds a site that it lost', async () => {
    const run = await calibrate([...rowsOf(34, 'plain', 'static'), ...rowsOf(34, 'mixed', 'mixed')], render);
    const verdictOf = async (domain, settings) =>
      (await judgeDomain(domain, { render, robots: null, settings, clock: systemClock })).judgement.verdict;

    expect(await verdictOf('mixed-new.test', DEFAULT_JUDGE_SETTINGS)).toBe('ssr');
    expect(await verdictOf('mixed-new.test', run.calibration.settings)).toBe('partial');
    expect(await verdictOf('plain-new.test', run.calibration.settings)).toBe('ssr');
    expect(run).toMatchObject({ opened: 1, closed: 1 });
    const [report] = console.log.mock.lastCall;
    expect(report).toMatch(/misses +0\.0% \(0\/14\) +0\.0% to 23\.2%/);
    expect(report).toContain('Threshold gate: open');
    expect(report).toContain('en has 0 human-labelled domains of the 200 needed');
  });

  it('holds no failure of the downloader against a site, resumes, and refits without fetching', async () => {
    const rows = rowsOf(3, 'plain', 'ssr');
    const failing = (url, ...rest) =>
      url.includes('plain1') ? Promise.reject(new Error('Broken')) : render(url, ...rest);
    await expect(calibrate(rows, failing)).rejects.toThrow(/Measured 2 of 3 .*\n +plain1.test: Broken/);
    expect(existsSync(output())).toBe(false);

    expect((await calibrate(rows, render)).hosts).toEqual(['plain1.test']);
    const refit = await calibrate(rowsOf(3, 'plain', 'csr'), render);
    expect(refit.opened).toBe(0);
    expect(refit.calibration.languages[1].held_out.miss_rate.rate).toBe(1);
  });

  it('samples again a damaged file, and an unreachable domain only when asked', async () => {
    const rows = ['gone.test,csr,en,', 'plain.test,ssr,en,'];
    expect((await calibrate(rows, render)).calibration.languages[1].unreachable_domains).toEqual(['gone.test']);

    const measures = join(folder, 'sampler', 'measures');
    const plain = readdirSync(measures).find((name) => name.startsWith('plain'));
    writeFileSync(join(measures, plain), '{"dom');
    expect((await calibrate(rows, render)).hosts).toEqual(['plain.test']);
    expect((await calibrate(rows, render, '--retry-unreachable')).hosts).toEqual(['gone.test', 'www.gone.test']);
  });

  it('gives up early on a downloader that always fails', async () => {
    const broken = vi.fn(() => Promise.reject(new Error('Broken')));
    await expect(calibrate(rowsOf(50, 'plain', 'ssr'), broken, '--concurrency', '1')).rejects.toThrow('0 of 50');
    expect(new Set(broken.mock.calls.map(([url]) => new URL(url).hostname)).size).toBe(8);
  });
});

describe('reading a calibration', () => {
  it('gives null for a missing file, and names what is wrong with a bad one', async () => {
    expect(await readCalibration(output())).toBeNull();
    writeFileSync(output(), '{"version": 1}');
    await expect(readCalibration(output())).rejects.toThrow(/calibration\.json: created_at: /);
  });
});
