import { v7 } from 'uuid';

/** Ids sort by creation, which keeps recent rows together in every index. */
export const newId = (prefix: string): string => `${prefix}_${v7().replaceAll('-', '')}`;
