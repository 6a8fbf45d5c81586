import { redirect } from '@sveltejs/kit';
import { getSetup } from '$lib/api/session';

export async function load() {
  if (!(await getSetup()).needed) redirect(307, '/');
}
