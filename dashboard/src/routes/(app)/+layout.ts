import { beforePage } from '$lib/api/before-page';
import { api } from '$lib/api/client';
import type { LayoutLoad } from './$types';

export const load: LayoutLoad = async ({ url }) => ({
  session: await beforePage(url, api.get('/session', { anonymous: true })),
});
