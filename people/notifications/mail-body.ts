import { LANGUAGE_TAGS, type Language } from '../../core/language.ts';
import { wordMailFooter, wordSubscriptionEvent, type Line } from '../../core/subscription-wording.ts';
import { linesOf, toOneLine, type Subject } from './wording.ts';

const escapeHtml = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

// Mail programs drop style sheets, so every style is inline.
const BODY = 'margin:0 auto;padding:20px 16px;max-width:600px;font:15px/1.55 system-ui,sans-serif;color:#1c2128';
const CELL = 'padding:7px 6px;border-bottom:1px solid #d8dde3';
const SUBHEADING = 'font-size:16px;margin:20px 0 4px';
const MUTED = 'color:#57606a;font-size:13px';

/** The subject and both parts of the mail about a digest or an alert. */
export function writeMail(subject: Subject, language: Language, publicUrl: string | undefined) {
  if (subject.kind !== 'digest' && subject.kind !== 'alert') throw new Error(`No mail is written for ${subject.kind}`);
  const worded = wordSubscriptionEvent(subject, language);
  const { heading, summary, table, sections, queries, notes, link } = worded;
  const footer = wordMailFooter(subject.data.owner_name, language);

  const text = (value: string) => escapeHtml(toOneLine(value));
  const linked = ({ text: words, path }: Line) =>
    publicUrl && path
      ? `<a href="${escapeHtml(publicUrl + path)}" style="color:#1f5fc4">${text(words)}</a>`
      : text(words);
  function tableOf(
    head: string[],
    rows: string[][],
    isNumber: (column: number) => boolean | undefined,
    margin: string,
  ) {
    const cellOf = (tag: string) => (cell: string, column: number) =>
      `<${tag} align="${isNumber(column) ? 'right' : 'left'}" style="${CELL}">${text(cell)}</${tag}>`;
    const lines = [head.map(cellOf('th')), ...rows.map((cells) => cells.map(cellOf('td')))];
    return `<table width="100%" style="border-collapse:collapse;margin:${margin};overflow-wrap:normal">${lines.map((cells) => `<tr>${cells.join('')}</tr>`).join('')}</table>`;
  }
  const html = [
    `<!doctype html><html lang="${LANGUAGE_TAGS[language]}"><head><meta charset="utf-8">`,
    `<meta name="viewport" content="width=device-width"><title>${text(heading)}</title></head>`,
    `<body><div style="${BODY};overflow-wrap:anywhere"><h1 style="font-size:20px;margin:0 0 8px">${text(heading)}</h1>`,
    ...summary.map((line) => `<p style="margin:4px 0">${text(line)}</p>`),
    table && tableOf(table.head, table.rows, (column) => column > 0, '16px 0'),
    ...sections.map(
      ({ title, lines }) =>
        `<h2 style="${SUBHEADING}">${text(title)}</h2><ul style="margin:0;padding-left:20px">${lines.map((line) => `<li style="margin:4px 0">${linked(line)}</li>`).join('')}</ul>`,
    ),
    ...queries.flatMap(({ title, path, columns, rows, notes: cuts }) => [
      `<h2 style="${SUBHEADING}">${linked({ text: title, path })}</h2>`,
      rows.length > 0 &&
        tableOf(
          columns.map(({ name }) => name),
          rows,
          (column) => columns[column]?.is_number,
          '0',
        ),
      ...cuts.map((note) => `<p style="${MUTED}">${text(note)}</p>`),
    ]),
    publicUrl && `<p style="margin:20px 0"><b>${linked(link)}</b></p>`,
    ...notes.map((note) => `<p style="${MUTED}">${text(note)}</p>`),
    `<p style="${MUTED}">${linked(footer)}</p></div></body></html>`,
  ];

  const withAddress = ({ text: words, path }: Line) => toOneLine(words) + (publicUrl ? `\n${publicUrl}${path}` : '');
  const paragraphs = [linesOf(worded, language).join('\n'), publicUrl && withAddress(link), withAddress(footer)];
  return {
    subject: `[crawlbook] ${toOneLine(heading)}`,
    text: `${[toOneLine(heading), ...paragraphs].filter(Boolean).join('\n\n')}\n`,
    html: html.filter(Boolean).join('\n'),
  };
}
