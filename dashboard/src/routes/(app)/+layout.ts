import { beforePage } from '$lib/api/before-page';
import { getSession } from '$lib/api/session';
import type { LayoutLoad } from './$types';

export const load: LayoutLoad = async ({ url }) => ({ session: await beforePage(url, getSession()) });
