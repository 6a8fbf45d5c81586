import { accountWithFiguresSchema, queryWithFiguresSchema } from '../../core/contracts/sources.ts';

export const SOURCE_KINDS = [
  { source_type: 'query', collection: 'queries', one: 'a Query', many: 'Queries', schema: queryWithFiguresSchema },
  {
    source_type: 'account',
    collection: 'accounts',
    one: 'an account',
    many: 'accounts',
    schema: accountWithFiguresSchema,
  },
] as const;
