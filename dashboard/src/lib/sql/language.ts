import type { CompletionSource } from '@codemirror/autocomplete';
import { HighlightStyle, syntaxHighlighting, syntaxTree } from '@codemirror/language';
import { sql, SQLDialect } from '@codemirror/lang-sql';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';
import type { SqlSchema } from '$core/contracts/sql';
import type { Language } from '$core/language';

type View = SqlSchema['views'][number];

// Only what a SELECT can hold, so that nothing is offered that would be refused.
const CLICKHOUSE = SQLDialect.define({
  keywords:
    'select distinct from where group by having order asc desc nulls first last limit offset with totals rollup cube ' +
    'as on using join inner left right full outer cross any all asof array union except intersect and or not in is ' +
    'like ilike between exists case when then else end interval over partition window rows range qualify fill cast ' +
    'null true false',
  builtin:
    'count sum avg min max if coalesce round today now uniq quantile median length lower upper concat has numbers',
  backslashEscapes: true,
  identifierQuotes: '`"',
});

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--accent)', fontWeight: '600' },
  { tag: tags.standard(tags.name), color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const columnsOf = ({ columns }: View, locale: Language) =>
  columns.map(({ name, type, description }) => ({ label: name, detail: type, info: description[locale], boost: 1 }));

/** CodeMirror offers columns only after `view.`. This offers those of every view that the query names. */
const bareColumns =
  (views: View[], locale: Language): CompletionSource =>
  (context) => {
    const word = context.matchBefore(/[\w.]*/);
    if (!word || word.text.includes('.') || (word.text === '' && !context.explicit)) return null;
    if (/String|Comment/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
    const words = new Set(context.state.doc.toString().match(/\w+/g));
    const named = views.filter(({ name }) => words.has(name));
    const columns = (named.length > 0 ? named : views).flatMap((view) => columnsOf(view, locale));
    const options = [...new Map(columns.map((column) => [column.label, column])).values()];
    return { from: word.from, options, validFor: /^\w*$/ };
  };

/** Highlighting, and completion from the schema with descriptions in this language. */
export function sqlLanguage(views: View[], locale: Language): Extension {
  const schema = Object.fromEntries(
    views.map((view) => [
      view.name,
      { self: { label: view.name, info: view.description[locale] }, children: columnsOf(view, locale) },
    ]),
  );
  return [
    sql({ dialect: CLICKHOUSE, schema, keywordCompletion: (label) => ({ label, boost: -1 }) }),
    CLICKHOUSE.language.data.of({ autocomplete: bareColumns(views, locale) }),
    syntaxHighlighting(highlighting),
  ];
}
