import type { Permission } from '$core/roles';
import { shell } from '$lib/messages/shell';

export interface Destination {
  href: string;
  permission: Permission;
  /** Without one the page is guarded, but not in the bar. */
  label?: () => string;
}

export const NAVIGATION: Destination[] = [
  { href: '/', label: shell.overview, permission: 'read' },
  { href: '/sources', label: shell.sources, permission: 'read' },
  { href: '/trace', label: shell.trace, permission: 'read' },
  { href: '/sql', label: shell.sql, permission: 'sql' },
  { href: '/platforms', label: shell.platforms, permission: 'read' },
  { href: '/engineering', label: shell.engineering, permission: 'engineer' },
  { href: '/audit', label: shell.audit, permission: 'audit' },
  { href: '/admin', label: shell.administration, permission: 'administer' },
  { href: '/packages/new', permission: 'operate' },
  { href: '/inbox', permission: 'read' },
  { href: '/account', permission: 'read' },
];

/** The entry that a page belongs to: the longest one that its path starts with. */
export const destinationOf = (pathname: string): Destination | undefined =>
  NAVIGATION.filter(({ href }) => href === '/' || `${pathname}/`.startsWith(`${href}/`)).sort(
    (a, b) => b.href.length - a.href.length,
  )[0];
