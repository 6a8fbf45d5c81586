import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { pageEvidenceSchema } from '../contracts/judgement.ts';
import { writeJson } from './write-json.ts';

const measuresSchema = z.object({ domain: z.string(), is_reachable: z.boolean(), pages: z.array(pageEvidenceSchema) });
export type Measures = z.infer<typeof measuresSchema>;

// A host name can be longer than a file name may be.
const pathOf = (folder: string, domain: string) =>
  join(folder, `${domain.slice(0, 100)}.${createHash('sha256').update(domain).digest('hex').slice(0, 12)}.json`);

/** Null when the domain has to be sampled: its file is missing, damaged or of another form. */
export async function loadMeasures(folder: string, domain: string): Promise<Measures | null> {
  try {
    return measuresSchema.parse(JSON.parse(await readFile(pathOf(folder, domain), 'utf8')));
  } catch {
    return null;
  }
}

export const saveMeasures = (folder: string, measures: Measures): Promise<void> =>
  writeJson(pathOf(folder, measures.domain), measures);
