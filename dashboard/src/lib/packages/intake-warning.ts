import { api } from '$lib/api/client';
import { formatRange } from '$lib/i18n/format';
import { intakeWarnings } from '$lib/messages/rule-preview';

/** What the question before publishing must add if the draft's rules would cut the intake. */
export async function intakeWarning(package_id: string): Promise<string | null> {
  const { warning, estimate } = await api.get('/strategy-packages/{package_id}/intake-change', {
    path: { package_id },
  });
  if (warning === null) return null;
  if (warning === 'NOT_CHECKED' || !estimate) return intakeWarnings.NOT_CHECKED();
  const { before_count: before, after_count, at_risk_count } = estimate;
  const after = warning === 'INTAKE_HALVES' ? after_count : after_count - at_risk_count;
  return intakeWarnings[warning]({ range: formatRange(estimate), before, after });
}
