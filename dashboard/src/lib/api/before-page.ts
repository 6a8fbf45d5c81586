import { error, redirect } from '@sveltejs/kit';
import { signInPath } from '$lib/paths';
import { hasStatus } from './client';
import { describeError } from './describe-error';

/** For a call in the `load` of the page at `url`. SvelteKit itself would word any failure as "Internal Error". */
export async function beforePage<Answer>(url: URL, answer: Promise<Answer>): Promise<Answer> {
  try {
    return await answer;
  } catch (cause) {
    if (hasStatus(cause, 401)) redirect(307, signInPath(url));
    error(503, describeError(cause));
  }
}
