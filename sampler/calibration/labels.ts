import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { GateLanguage, Label } from '../contracts/calibration.ts';
import { AppError } from '../../core/errors.ts';
import { notAHostName, toHostName } from '../host-name.ts';
import { readLabelRows, type LabelRow } from './label-table.ts';
import { labellerOf, labelOf, languageOf, type Labeller } from './label-words.ts';

export interface LabelledDomain {
  domain: string;
  label: Label;
  language: GateLanguage;
  labelled_by: Labeller;
}

const MAX_LABEL_BYTES = 5 * 1024 * 1024;
const MAX_LABEL_ROWS = 20_000;
const SHOWN_ERRORS = 50;
const HOME_PAGE_URL = /^https?:\/\/([^/]+)\/?$/i;

/** Reads no further than one byte past the limit. */
export const readLabelFile = async (path: string): Promise<LabelledDomain[]> =>
  readLabels(await buffer(createReadStream(path, { end: MAX_LABEL_BYTES })));

/** Each domain once. Any faulty row refuses the file, since a dropped label would bend the rates. */
export function readLabels(bytes: Buffer): LabelledDomain[] {
  if (bytes.length > MAX_LABEL_BYTES) throw new AppError('too_large', 'FILE_TOO_LARGE', 'The file is over 5 MB.');
  const rows = readLabelRows(bytes);
  if (rows.length === 0) throw new AppError('invalid', 'EMPTY_FILE', 'The file has a header and no domains.');
  if (rows.length > MAX_LABEL_ROWS) {
    throw new AppError('too_large', 'TOO_MANY_ROWS', `The file has more than ${MAX_LABEL_ROWS} rows.`);
  }

  const errors: string[] = [];
  const firstRows = new Map<string, { row: number; entry: LabelledDomain }>();
  for (const row of rows) {
    const refuse = (reason: string) => errors.push(`Row ${row.row}: ${reason}.`);
    const entry = parseRow(row, refuse);
    if (!entry) continue;
    const first = firstRows.get(entry.domain);
    if (!first) firstRows.set(entry.domain, { row: row.row, entry });
    else if (first.entry.label !== entry.label || first.entry.language !== entry.language) {
      refuse(`${entry.domain} has another label or language in row ${first.row}`);
    } else if (entry.labelled_by === 'human') first.entry = entry;
  }
  if (errors.length > 0) {
    const more = errors.length > SHOWN_ERRORS ? [`And ${errors.length - SHOWN_ERRORS} more.`] : [];
    throw new AppError(
      'invalid',
      'INVALID_ROWS',
      ['Fix these rows.', ...errors.slice(0, SHOWN_ERRORS), ...more].join('\n'),
    );
  }
  return [...firstRows.values()].map(({ entry }) => entry);
}

function parseRow(row: LabelRow, refuse: (reason: string) => void): LabelledDomain | null {
  const domain = toHostName(row.domain.replace(HOME_PAGE_URL, '$1'));
  const [label, language, labelled_by] = [labelOf(row.label), languageOf(row.language), labellerOf(row.labelled_by)];
  const quoted = (text: string) => JSON.stringify(text.slice(0, 60));
  if (!domain) refuse(notAHostName(row.domain));
  if (!label) refuse(`the label ${quoted(row.label)} is not csr, partial or ssr`);
  if (!language) refuse(`the language ${quoted(row.language)} is not zh, en, ja or ko`);
  if (!labelled_by) refuse(`labelled_by ${quoted(row.labelled_by)} is not human, model or empty`);
  return domain && label && language && labelled_by ? { domain, label, language, labelled_by } : null;
}
