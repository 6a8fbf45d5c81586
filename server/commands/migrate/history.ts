import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { z } from 'zod';
import type { LegacySource } from '../../../core/contracts/legacy.ts';
import { describeShapeFault, parseReport } from '../../../core/report/parse-report.ts';
import { readRecords } from '../../../ingest/backfills/files/read-records.ts';
import { StartupError } from '../../../infra/process/startup-error.ts';

const MOST_FAULTS_SHOWN = 100;

// Old systems often number their rows.
const legacyId = z.union([z.string().trim(), z.int().transform(String)]);
const claimSchema = z.looseObject({ direction_id: legacyId.nullish(), source_type: z.string(), source_id: legacyId });

type Claim = Pick<z.infer<typeof claimSchema>, 'direction_id' | 'source_type'>;
const keyOf = ({ direction_id, source_type }: Claim, id: string): string =>
  JSON.stringify([direction_id, source_type, id]);

function readClaim(bytes: Uint8Array): z.infer<typeof claimSchema> | undefined {
  try {
    return claimSchema.safeParse(JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))).data;
  } catch {
    // parseReport names the fault.
    return undefined;
  }
}

/** The file's reports, under the package and source that their legacy ids became. The rest keep what they claim. */
export async function* placeHistory(path: string, sources: LegacySource[]) {
  const byLegacyId = new Map(sources.map((source) => [keyOf(source, source.legacy_id), source]));
  for await (const record of readRecords(path)) {
    const claim = readClaim(record.bytes);
    const source = claim && byLegacyId.get(keyOf(claim, claim.source_id));
    const report = source ? { ...claim, package_id: source.package_id, source_id: source.source_id } : claim;
    yield { ...record, bytes: report ? Buffer.from(JSON.stringify(report)) : record.bytes, isPlaced: Boolean(source) };
  }
}

/** Throws unless every record of every file is a run report. */
export async function checkHistory(paths: string[]): Promise<void> {
  const faults: string[] = [];
  for (const path of paths) {
    for await (const { place, bytes } of placeHistory(path, [])) {
      const { fault } = parseReport(bytes);
      if (fault) faults.push(`${basename(path)} ${place}, ${describeShapeFault(fault)}`);
      if (faults.length >= MOST_FAULTS_SHOWN) break;
    }
  }
  if (faults.length > 0) throw new StartupError(['Nothing was migrated.', ...faults].join('\n'));
}

/** The hash is of what would be sent, so a file is sent again exactly when more of it can be placed. */
export async function surveyHistory(path: string, sources: LegacySource[]) {
  const hash = createHash('sha256');
  const counts = { placed: 0, unplaced: 0 };
  for await (const { number, bytes, isPlaced } of placeHistory(path, sources)) {
    hash.update(`${number} `).update(bytes);
    counts[isPlaced ? 'placed' : 'unplaced']++;
  }
  return { ...counts, sha256: hash.digest('hex') };
}
