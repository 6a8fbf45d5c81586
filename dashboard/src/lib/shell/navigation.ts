import type { Permission } from '$core/roles';
import { shell } from '$lib/messages/shell';

export interface Destination {
  href: string;
  label: () => string;
  permission: Permission;
}

export const NAVIGATION: Destination[] = [
  { href: '/', label: shell.overview, permission: 'read' },
  { href: '/packages/new', label: shell.newPackage, permission: 'operate' },
];

/** The entry that a page belongs to: the longest one that its path starts with. */
export const destinationOf = (pathname: string): Destination | undefined =>
  NAVIGATION.filter(({ href }) => href === '/' || `${pathname}/`.startsWith(`${href}/`)).sort(
    (a, b) => b.href.length - a.href.length,
  )[0];
