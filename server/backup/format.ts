import { z } from 'zod';

export const FORMAT = 'crawlbook-backup';
export const FORMAT_VERSION = 1;

/** About how much one block holds. A single row may be larger. */
export const BLOCK_BYTES = 4 * 1024 * 1024;

export const STORES = ['postgres', 'clickhouse', 'sampler'] as const;
export type StoreName = (typeof STORES)[number];

const store = z.enum(STORES);
const count = z.int().nonnegative();

/** The first line, whose shape no later version may change. */
export const headerSchema = z.object({
  format: z.literal(FORMAT),
  format_version: z.int(),
  crawlbook_version: z.string(),
  created_at: z.string(),
});
export type Header = z.infer<typeof headerSchema>;

/** The line before each block's body. docs/backup.md describes them. */
export const headSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('store'), store, migrations: z.array(z.string()) }),
  z.object({ kind: z.literal('rows'), store, table: z.string(), columns: z.array(z.string()), count }),
  z.object({ kind: z.literal('sequences'), store, values: z.record(z.string(), z.string().regex(/^-?\d+$/)) }),
  z.object({ kind: z.literal('messages'), count }),
  z.object({ kind: z.literal('sampler_file'), name: z.string().regex(/^\w[\w.-]*$/) }),
]);
type Head = z.infer<typeof headSchema>;

export type Block<Kind extends Head['kind'] = Head['kind']> = Extract<Head, { kind: Kind }> & { body?: Buffer };
export type WriteBlock = (block: Block) => Promise<void>;

export const bodyOf = (lines: string[]): Buffer => Buffer.from(`${lines.join('\n')}\n`);
export const linesOf = ({ body }: Block): string[] => body?.toString().split('\n').slice(0, -1) ?? [];
