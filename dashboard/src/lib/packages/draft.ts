import type { Package } from '$core/contracts/packages';
import type { CompletionQuery, PackageSettings } from '$core/contracts/versions';
import { api, type Endpoint } from '$lib/api/client';
import { completionWarnings } from '$lib/messages/package';

/** The draft's settings, or those in force when there is no draft. */
export const settingsOf = ({ package_id, has_draft, version_number }: Package): Endpoint<PackageSettings> =>
  has_draft || version_number === null
    ? api.endpoint('/strategy-packages/{package_id}/draft', { path: { package_id } })
    : api.endpoint('/strategy-packages/{package_id}/versions/{version_number}', {
        path: { package_id, version_number },
      });

/** What the question before a change must add if the change would complete the package. */
export async function completionWarning(package_id: string, query: CompletionQuery): Promise<string | null> {
  const { completion } = await api.get('/strategy-packages/{package_id}/completion', { path: { package_id }, query });
  return completion && completionWarnings[completion]();
}
