import { redirect } from '@sveltejs/kit';
import { beforePage } from '$lib/api/before-page';
import { getSetup } from '$lib/api/session';
import type { PageLoad } from './$types';

export const load: PageLoad = async ({ url }) => {
  const { needed } = await beforePage(url, getSetup());
  if (!needed) redirect(307, '/');
};
