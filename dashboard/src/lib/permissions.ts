import { page } from '$app/state';
import { may, type Permission } from '$core/roles';

/** Whether the signed-in user may. This only hides controls: the server decides. */
export const can = (permission: Permission): boolean =>
  page.data.session !== undefined && may(page.data.session.role, permission);
