// What one extraction learnt of a video, kept so that its download need not ask the platform again.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../core/text.ts';

const PRINTED = 'extraction.json';

/** Before a format is chosen, whose fields would otherwise stick to any other that is chosen later. */
export const PRINT_EXTRACTION = ['--print-to-file', 'pre_process:%()j', PRINTED];

const extractionSchema = z.looseObject({ formats: z.array(z.unknown()).min(1) });

// Given the page's address, yt-dlp extracts again when a download fails, and so outside the worker's pace.
// The captions in every language are most of the record.
const LEFT_OUT = new Set(['webpage_url', 'automatic_captions', 'automatic_captions_table']);

/** Moves what yt-dlp printed in `folder` to `file`. Says whether there was anything to download from. */
export async function keepExtraction(folder: string, file: string): Promise<boolean> {
  const printed = await readFile(join(folder, PRINTED), 'utf8').catch(() => '');
  const { data } = extractionSchema.safeParse(parseJson(printed));
  if (!data) return false;
  const kept = Object.entries(data).filter(([field]) => !LEFT_OUT.has(field));
  // It holds cookies and signed addresses.
  await writeFile(file, JSON.stringify(Object.fromEntries(kept)), { mode: 0o600 });
  return true;
}
