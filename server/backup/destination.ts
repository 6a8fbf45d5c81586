import type { Migration } from '../../infra/sql-files.ts';
import type { Block, StoreName } from './format.ts';

/** A store that a backup is restored into. */
export interface Destination {
  store: StoreName;
  /** For messages. */
  title: string;
  applied(): Promise<string[]>;
  /** The names of what it holds, apart from its list of migrations. */
  objects(): Promise<string[]>;
  /** The list of migrations goes last, so that what is left over is still marked as unfinished. */
  clear(): Promise<void>;
  migrate(migrations: Migration[]): Promise<void>;
  /** Takes the markers of an unfinished restore off the list of migrations. */
  removeMarkers(): Promise<void>;
  /** Call it once the schema is the backup's. */
  startLoading(): Promise<Loader>;
}

export interface Loader {
  /** False if the schema has no such table. */
  load(block: Block<'rows' | 'sequences'>): Promise<boolean>;
  finish(): Promise<void>;
}

export const unknownColumn = (table: string, column: string) =>
  new Error(`The backup's table ${table} has a column ${column} that no migration makes.`);
