import { redirect } from '@sveltejs/kit';
import { beforePage } from '$lib/api/before-page';
import { api } from '$lib/api/client';
import type { PageLoad } from './$types';

export const load: PageLoad = async ({ url }) => {
  const { needed } = await beforePage(url, api.get('/setup', { anonymous: true }));
  if (!needed) redirect(307, '/');
};
