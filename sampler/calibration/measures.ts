import { createHash } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { z } from 'zod';
import type { Clock } from '../../core/clock.ts';
import { plural } from '../../core/text.ts';
import { DEFAULT_JUDGE_SETTINGS, pageEvidenceSchema } from '../contracts/judgement.ts';
import { decide } from '../judge/decide.ts';
import { samplePages } from '../judge/index.ts';
import type { RenderPort } from '../judge/render-port.ts';
import type { LabelledDomain } from './labels.ts';

export const FULL_SAMPLE = 10;

const measuresSchema = z.object({ domain: z.string(), is_reachable: z.boolean(), pages: z.array(pageEvidenceSchema) });
type Measures = z.infer<typeof measuresSchema>;
export type Sample = LabelledDomain & Measures;

// A host name can be longer than a file name may be.
const pathOf = (folder: string, domain: string) =>
  join(folder, `${domain.slice(0, 100)}.${createHash('sha256').update(domain).digest('hex').slice(0, 12)}.json`);

/** Null when the domain has to be sampled: its file is missing, damaged or of another form. */
async function loadMeasures(folder: string, domain: string): Promise<Measures | null> {
  try {
    return measuresSchema.parse(JSON.parse(await readFile(pathOf(folder, domain), 'utf8')));
  } catch {
    return null;
  }
}

const saveMeasures = (folder: string, measures: Measures): Promise<void> =>
  writeJson(pathOf(folder, measures.domain), measures);

/** A reader, or a run after a crash, finds either the whole new file or the old one. */
export async function writeJson(path: string, value: unknown): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await writeFile(draft, `${JSON.stringify(value, null, 2)}\n`, { flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

interface Sampling {
  render: RenderPort;
  clock: Clock;
}

export async function measureDomain(domain: string, { render, clock }: Sampling): Promise<Measures> {
  let hasAnswered = false;
  const watched: RenderPort = async (...request) => {
    const reply = await render(...request);
    if (reply && reply.status < 500) hasAnswered = true;
    return reply;
  };
  const settings = { ...DEFAULT_JUDGE_SETTINGS, page_sample_count: FULL_SAMPLE };
  const pages = await samplePages(domain, { render: watched, robots: null, settings, clock }, FULL_SAMPLE);
  return {
    domain,
    is_reachable: hasAnswered && decide(pages, settings).reason_code !== 'no_answer',
    // No verdict reads the excerpts, and they are most of a page's size.
    pages: pages.map((page) => ({ ...page, raw_excerpt: '', rendered_excerpt: '' })),
  };
}

interface Collection {
  folder: string;
  concurrency: number;
  retryUnreachable: boolean;
  measure(domain: string): Promise<Measures>;
  progress(line: string): void;
}

/** This many failures in a row point to the downloader, not to the sites. */
const FAILURES_TO_STOP = 8;

/**
 * Samples the domains that have no stored measures, and stores each at once.
 * A failure says nothing about a site, so it is not stored, and the next run tries that domain again.
 */
export async function collectSamples(
  labels: readonly LabelledDomain[],
  { folder, concurrency, retryUnreachable, measure, progress }: Collection,
): Promise<{ samples: Sample[]; failures: { domain: string; error: unknown }[] }> {
  const samples: Sample[] = [];
  const pending: LabelledDomain[] = [];
  for (const label of labels) {
    const stored = await loadMeasures(folder, label.domain);
    if (stored && (stored.is_reachable || !retryUnreachable)) samples.push({ ...label, ...stored });
    else pending.push(label);
  }
  progress(`${plural(labels.length, 'domain')}: ${samples.length} already measured, ${pending.length} to sample`);

  const failures: { domain: string; error: unknown }[] = [];
  let failuresInARow = 0;
  async function sample(label: LabelledDomain) {
    if (failuresInARow >= FAILURES_TO_STOP) return;
    try {
      const measures = await measure(label.domain);
      await saveMeasures(folder, measures);
      samples.push({ ...label, ...measures });
      failuresInARow = 0;
      const usable = measures.pages.filter((page) => page.measures).length;
      const found = measures.is_reachable ? `usable pages: ${usable}` : 'unreachable';
      progress(`${samples.length}/${labels.length} ${label.domain}, ${found}`);
    } catch (error) {
      failures.push({ domain: label.domain, error });
      failuresInARow++;
    }
  }
  await new PQueue({ concurrency }).addAll(pending.map((label) => () => sample(label)));
  return { samples: samples.sort((one, other) => (one.domain < other.domain ? -1 : 1)), failures };
}
