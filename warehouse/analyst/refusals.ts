import { AppError } from '../../core/errors.ts';
import { ANALYST_DATABASE } from './schema.ts';

export const refuse = (code: string, reason: string, name?: string): AppError =>
  new AppError('invalid', 'SQL_REFUSED', reason, undefined, [{ code, values: name ? { name } : undefined }]);

export const unknownView = (name: string): AppError =>
  refuse('SQL_UNKNOWN_VIEW', `${name} is not one of the documented views.`, name);

export const unknownDatabase = (name: string): AppError =>
  refuse('SQL_DATABASE', `The database ${name} cannot be named. The views are in ${ANALYST_DATABASE}.`, name);

export const forbiddenView = (name: string): AppError =>
  refuse('SQL_FORBIDDEN_VIEW', `Your role cannot read the view ${name}.`, name);
