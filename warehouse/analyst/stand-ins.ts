// A client sees one database, `crawlbook`, a few system tables, and itself as the user. None of these is the engine's
// own, so each such name in a statement is exchanged for one that a WITH clause around the statement defines.
import { literal, quotedName } from '../../infra/clickhouse/quoting.ts';
import { unknownView } from './refusals.ts';
import { ANALYST_DATABASE } from './schema.ts';
import { findSystemTable, standInFor, SYSTEM_TABLES, type Visible } from './system-tables.ts';

export interface Session extends Visible {
  user: string;
}

const SESSION_FUNCTIONS: [name: RegExp, value: (session: Session) => string][] = [
  [/^(current_?database|database|schema|displayName)$/i, () => ANALYST_DATABASE],
  [/^(current_?user|session_user|user)$/i, ({ user }) => user],
];

const sessionFunction = (word: string) => SESSION_FUNCTIONS.find(([name]) => name.test(word))?.[1];
export const isSessionFunction = (word: string): boolean => sessionFunction(word) !== undefined;

const NAME = /`(?:[^`\\]|\\.)*`|[\w$]+/.source;
/** A text, which is skipped, or a name with the one that it qualifies or its empty brackets. */
const REFERENCE = new RegExp(`'(?:[^'\\\\]|\\\\.)*'|(${NAME})(?:\\.(${NAME})|(\\(\\)))?`, 'gs');

export const unquoted = (name = ''): string => name.replace(/^`|`$/g, '');

const standInName = (systemTable: string) => systemTable.replace('.', '__');

/** `qualifier` replaces `crawlbook.` before a view. `definitions` are what the WITH clause must hold. */
export function exchangeNames(printed: string, session: Session, qualifier: string) {
  const definitions = new Map<string, () => string>();

  function exchange(text: string, first?: string, second?: string, brackets?: string, at = 0): string {
    const [word, table] = [unquoted(first), unquoted(second)];
    if (!second) {
      const valueOf = sessionFunction(word);
      if (!valueOf) return text;
      // A bare `user` is a column where there is one. Elsewhere the engine would take it for a call.
      const name = `\`${word}${brackets ?? ''}\``;
      definitions.set(name, () => `${literal(valueOf(session))} AS ${name}`);
      return brackets ? name : text;
    }
    if (word === ANALYST_DATABASE) {
      if (!session.views.some((view) => view.name === table)) throw unknownView(table);
      return `${qualifier}${second}`;
    }
    const systemTable = findSystemTable(word, table);
    if (!systemTable) return text;
    const name = standInName(systemTable);
    definitions.set(name, () => `${name} AS (${standInFor(systemTable, session)})`);
    // Its columns may be qualified by the table's name alone.
    const needsAlias =
      /(FROM|JOIN) $/.test(printed.slice(at - 5, at)) && !/^(\.| AS )/.test(printed.slice(at + text.length));
    return needsAlias ? `${name} AS \`${table}\`` : name;
  }

  return { select: printed.replace(REFERENCE, exchange), definitions: [...definitions.values()] };
}

/** The statement to run in place of one that the guard has passed. `database` is the warehouse's real name. */
export function withStandIns(printed: string, session: Session, database: string): string {
  const { select, definitions } = exchangeNames(printed, session, `${quotedName(database)}.`);
  if (definitions.length === 0) return select;
  return `WITH ${definitions.map((define) => define()).join(', ')} SELECT * FROM (${select})`;
}

/** Undoes the exchange in a message of the engine's. */
export const inWrittenNames = (message: string, database: string): string =>
  SYSTEM_TABLES.reduce((text, table) => text.replaceAll(standInName(table), table), message)
    .replaceAll(`\`${database}\`.`, `${ANALYST_DATABASE}.`)
    .replaceAll(`${database}.`, `${ANALYST_DATABASE}.`);
