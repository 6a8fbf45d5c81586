import { locale } from '../../dashboard/src/lib/i18n/locale.ts';
import { describeFault } from '../../dashboard/src/lib/messages/faults.ts';

/** The faults of one of the API's errors, as a Chinese page words them. */
export function inChinese({ faults = [] }) {
  const before = locale.current;
  locale.current = 'zh';
  try {
    return faults.map(describeFault).join('');
  } finally {
    locale.current = before;
  }
}
