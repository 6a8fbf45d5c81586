// What the button, the question and the toast of an import say.
import type { ImportResult, ImportValidation, NamedChange, WorkbookValidation } from '$core/contracts/imports';
import { joinSentences } from '$lib/i18n/join-sentences';
import { listNames, quoteName } from '$lib/i18n/list-names';
import { importing } from '$lib/messages/importing';
import { completionWarnings } from '$lib/messages/package';
import type { Question } from '$lib/ui/confirm.svelte';

export type Validation = ImportValidation | WorkbookValidation;

export function verbOf({ valid_rows, add_rows: added, update_rows, delete_rows: count }: ImportResult): string {
  if (update_rows > 0) return (update_rows === valid_rows ? importing.update : importing.apply)({ count: valid_rows });
  if (count === 0) return importing.commit({ count: added });
  return added > 0 ? importing.addAndDelete({ added, count }) : importing.delete({ count });
}

export function toastOf({ valid_rows, add_rows: added, update_rows, delete_rows: count }: ImportResult): string {
  if (update_rows > 0)
    return (update_rows === valid_rows ? importing.updated : importing.applied)({ count: valid_rows });
  if (count === 0) return importing.committed({ count: added });
  return added > 0 ? importing.addedAndDeleted({ added, count }) : importing.deleted({ count });
}

export const rowNameOf = ({ sheet, row_number }: Pick<NamedChange, 'sheet' | 'row_number'>): string =>
  sheet ? `${sheet} · ${row_number}` : String(row_number);

/** Asks only about a file of which some part takes effect at once, without a publish. */
export function questionOf(checked: Validation): Question | undefined {
  const { add_rows, additions, update_rows, updates, updated_fields, delete_rows, deletions } = checked;
  const reschedules = updated_fields.some(({ field }) => field === 'priority' || field === 'schedule_period');
  if (delete_rows === 0 && !reschedules) return undefined;
  const effects = [];
  if (delete_rows > 0) effects.push(importing.willDelete({ names: listNames(deletions.map(quoteName), delete_rows) }));
  if (update_rows > 0)
    effects.push(
      importing.willUpdate({ names: listNames(updates.map(quoteName), update_rows) }),
      importing.updatesHint(),
    );
  if (add_rows > 0) effects.push(importing.willAdd({ names: listNames(additions.map(quoteName), add_rows) }));
  if ('completion' in checked) {
    if (checked.completion) effects.push(completionWarnings[checked.completion]());
  } else if (checked.completing_packages.length > 0) {
    effects.push(importing.willComplete({ names: listNames(checked.completing_packages.map(quoteName)) }));
  }
  const title =
    delete_rows > 0 ? importing.askDelete({ count: delete_rows }) : importing.askUpdate({ count: update_rows });
  return { title, effect: joinSentences(effects), verb: verbOf(checked), danger: delete_rows > 0 };
}
