export const ROLES = ['viewer', 'analyst', 'operator', 'engineer', 'admin', 'worker'] as const;
export type Role = (typeof ROLES)[number];

const ROLES_BY_PERMISSION = {
  read: ['viewer', 'analyst', 'operator', 'engineer', 'admin'],
  sql: ['analyst', 'engineer', 'admin'],
  export: ['analyst', 'operator', 'engineer', 'admin'],
  operate: ['operator', 'admin'],
  /** Run, retry, cancel, pause and resume sources, freeze a platform and revert periods. */
  intervene: ['operator', 'engineer', 'admin'],
  monitor: ['operator', 'engineer', 'admin'],
  audit: ['operator', 'engineer', 'admin'],
  engineer: ['engineer', 'admin'],
  administer: ['admin'],
  crawl: ['worker', 'admin'],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof ROLES_BY_PERMISSION;

export const rolesWith = (permission: Permission): readonly Role[] => ROLES_BY_PERMISSION[permission];

export const may = (role: Role, permission: Permission): boolean => rolesWith(permission).includes(role);

/** Who does something. `name` is what audit and revision records keep. */
export interface Actor {
  name: string;
  role: Role;
  userId: string | null;
  /** The user acts through a token of their own, and has not signed in. */
  isPersonalToken?: boolean;
}

/** What the audit log and revisions call those that are neither a user nor a stored token. */
export const RESERVED_NAMES = [
  'system',
  'admin-token',
  'built-in-worker',
  'command-line',
  'sample-operator',
  'sample-crawler',
  // The same, as Chinese pages show them.
  ...['系统', '管理员令牌', '内置爬虫', '命令行', '样例运营', '样例爬虫'],
];
