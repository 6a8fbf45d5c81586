import { AppError } from '../core/errors.ts';
import type { MessageValues } from '../core/language.ts';

/** For what a schema cannot see. It reads like a refusal by the schema. */
export const invalidField = (field: string, code: string, reason: string, values?: MessageValues): AppError =>
  new AppError(
    'invalid',
    'INVALID_REQUEST',
    `${field}: ${reason}`,
    [{ field, code, reason }],
    [{ field, code, values }],
  );
