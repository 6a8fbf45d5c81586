import { ROW_ERRORS } from '../../../../core/import-wording.ts';
import { defineMessages } from '../i18n/define-messages.ts';

/** Why a row of an imported list, or an address typed by hand, is refused. */
export const rowErrors = defineMessages(ROW_ERRORS);
