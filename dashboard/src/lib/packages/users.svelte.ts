import type { UserName } from '$core/contracts/people';
import { api } from '$lib/api/client';
import { Resource } from '$lib/api/resource.svelte';
import { can } from '$lib/permissions';

/** The users who can be linked as an owner; none for a role that may not list them. */
export class Users {
  readonly #resource = new Resource(
    () => (can('operate') ? api.endpoint('/user-names', { query: { page_size: 1000 } }) : null),
    { refreshMs: 60_000 },
  );

  get items(): UserName[] {
    return this.#resource.data?.items ?? [];
  }

  get failed(): boolean {
    return Boolean(this.#resource.error);
  }
}
