import { defineMessages } from '../i18n/define-messages.ts';

export const admin = defineMessages({
  sections: { zh: '管理栏目', en: 'Administration sections' },
  name: { zh: '名称', en: 'Name' },
  role: { zh: '角色', en: 'Role' },
  created: { zh: '创建时间', en: 'Created' },
  actions: { zh: '操作', en: 'Actions' },
  never: { zh: '从未', en: 'Never' },
  create: { zh: '创建', en: 'Create' },
  save: { zh: '保存', en: 'Save' },
  saved: { zh: '已保存', en: 'Saved' },
  enabled: { zh: '启用中', en: 'Enabled' },
  disabled: { zh: '已停用', en: 'Disabled' },
  enable: { zh: '启用', en: 'Enable' },
  disable: { zh: '停用', en: 'Disable' },
  shownOnce: { zh: '只显示这一次，请立即复制并妥善保存。', en: 'This is shown only once. Copy it and keep it safe.' },
  copy: { zh: '复制', en: 'Copy' },
  copied: { zh: '已复制', en: 'Copied' },
  copyByHand: {
    zh: '浏览器不允许自动复制。内容已选中，请手动复制。',
    en: 'The browser may not copy it. It is selected: copy it yourself.',
  },
  done: { zh: '完成', en: 'Done' },
});

export const roleDuties = defineMessages({
  viewer: { zh: '查看首页、策略包和收件箱', en: 'Reads the overview, packages and their inbox' },
  analyst: { zh: '可查看，并可执行只读 SQL 和导出', en: 'Reads, runs read-only SQL and exports' },
  operator: {
    zh: '可查看，并可导入、发布、暂停、删除、调整周期、导出和查看审计',
    en: 'Reads, imports, publishes, pauses, deletes, changes periods, exports and reads the audit log',
  },
  engineer: {
    zh: '同分析师，并可处理队列、回补和查看审计',
    en: 'As an analyst, and works the queues, backfills and reads the audit log',
  },
  admin: { zh: '全部权限，并管理用户、令牌和 Webhook', en: 'Does everything, and manages users, tokens and webhooks' },
  worker: { zh: '领取任务并上报运行结果，不能查看页面', en: 'Leases tasks and reports runs; sees no pages' },
});

export const users = defineMessages({
  title: { zh: '用户', en: 'Users' },
  hint: {
    zh: '用户只停用、不删除，审计记录中的名字因此始终有效。',
    en: 'Users are disabled, never deleted, so names in the audit log keep their meaning.',
  },
  search: { zh: '搜索用户', en: 'Search users' },
  none: { zh: '没有匹配的用户', en: 'No user matches' },
  add: { zh: '新建用户', en: 'New user' },
  added: { zh: '已创建用户 {name}', en: 'Created {name}' },
  you: { zh: '你', en: 'You' },
  signsInWith: { zh: '登录方式', en: 'Signs in with' },
  tokensUntil: { zh: '个人令牌有效至 {time}', en: 'Personal tokens until {time}' },
  lastSignIn: { zh: '最近登录', en: 'Last sign-in' },
  changeRole: { zh: '修改角色', en: 'Change role' },
  roleOf: { zh: '修改 {name} 的角色', en: 'Change the role of {name}' },
  ownRole: {
    zh: '这是你自己的账号。换成其他角色后，你将无法再进入管理页面。',
    en: 'This is you. In another role you can no longer open Administration.',
  },
  resetPassword: { zh: '重置密码', en: 'Reset password' },
  passwordOf: { zh: '重置 {name} 的密码', en: 'Reset the password of {name}' },
  resetEffect: { zh: '该用户的所有登录都会失效。', en: 'This signs them out everywhere.' },
  passwordReset: { zh: '密码已重置', en: 'The password is reset' },
  disableTitle: { zh: '停用 {name}？', en: 'Disable {name}?' },
  disableEffect: {
    zh: '该用户会立即退出，重新启用前无法登录。其个人令牌会被吊销。',
    en: 'They are signed out at once, and cannot sign in until you enable them again. Their personal tokens are revoked.',
  },
});

export const tokens = defineMessages({
  title: { zh: '令牌', en: 'Tokens' },
  hint: {
    zh: '爬虫和脚本以 Authorization: Bearer 发送令牌。',
    en: 'Crawlers and scripts send one as Authorization: Bearer.',
  },
  active: { zh: '有效', en: 'Active' },
  revoked: { zh: '已吊销', en: 'Revoked' },
  noneActive: {
    zh: '还没有令牌。请为每个爬虫或脚本各建一个。',
    en: 'No tokens yet. Create one for each crawler or script.',
  },
  noneRevoked: { zh: '没有已吊销的令牌', en: 'No token has been revoked' },
  add: { zh: '新建令牌', en: 'New token' },
  nameHint: { zh: '审计记录中以此名称显示', en: 'The audit log shows it under this name' },
  account: { zh: '密码与令牌', en: 'Password and tokens' },
  ownHint: {
    zh: '供脚本或 BI 工具以你的身份访问，权限始终与你当前的角色相同。',
    en: 'A script or a BI tool uses one to act as you, always with the role that you have now.',
  },
  noneOwn: { zh: '还没有令牌。请为每个脚本或工具各建一个。', en: 'No tokens yet. Create one for each script or tool.' },
  ownNameHint: { zh: '用在哪里，例如 Superset', en: 'Where you will use it, such as Superset' },
  personal: { zh: '{name} 的个人令牌', en: 'Personal: acts as {name}' },
  token: { zh: '令牌', en: 'Token' },
  createdBy: { zh: '创建人', en: 'Created by' },
  lastUsed: { zh: '最近使用', en: 'Last used' },
  revoke: { zh: '吊销', en: 'Revoke' },
  revokeTitle: { zh: '吊销 {name}？', en: 'Revoke {name}?' },
  revokeEffect: {
    zh: '使用该令牌的程序会立即被拒绝。此操作不可撤销。',
    en: 'Programs that use it are refused at once. This cannot be undone.',
  },
  revokeDone: { zh: '已吊销 {name}', en: 'Revoked {name}' },
});
