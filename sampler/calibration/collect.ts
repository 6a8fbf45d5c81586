import { plural } from '../../core/plural.ts';
import type { Sample } from './evaluate.ts';
import type { LabelledDomain } from './labels.ts';
import { loadMeasures, saveMeasures, type Measures } from './measure-store.ts';
import PQueue from 'p-queue';

export interface Collection {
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
