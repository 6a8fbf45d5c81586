import { defineMessages } from '../i18n/define-messages.ts';

export const config = defineMessages({
  sections: { zh: '配置内容', en: 'Parts of the config' },
  settings: { zh: '设置与导入', en: 'Settings and import' },
  versions: { zh: '版本记录', en: 'Versions' },
  imports: { zh: '导入记录', en: 'Import history' },
  readOnly: {
    zh: '策略包已完成，只读。重新开启后才能修改。',
    en: 'This package is completed, and read-only. It can be changed once it is reopened.',
  },
  basics: { zh: '基础信息', en: 'Basics' },
  ownerHint: { zh: '可填写任意姓名或团队', en: 'Any name or team' },
  ownerUserHint: { zh: '关联后，该用户会收到这个策略包的通知', en: 'A linked user gets this package’s notifications' },
  noUser: { zh: '不关联', en: 'Nobody' },
  usersFailed: { zh: '用户列表加载失败', en: 'The users could not be loaded' },
  rules: { zh: '规则', en: 'Rules' },
  rulesHint: {
    zh: '规则随版本发布，对包内所有 Query 和账号生效',
    en: 'Rules are published with a version, and apply to all its Queries and accounts',
  },
  thresholdOrder: {
    zh: '低产阈值不能大于高产阈值。',
    en: 'The low-yield threshold must not be over the high-yield threshold.',
  },
  platformsHint: {
    zh: '未启用的平台不创建任务，其 Query 和账号仍会保留',
    en: 'A platform that is off gets no tasks. Its Queries and accounts are kept',
  },
  none: { zh: '无', en: 'None' },
  save: { zh: '保存到草稿', en: 'Save to draft' },
  saveMine: { zh: '仍然保存我的修改', en: 'Save mine anyway' },
  revert: { zh: '撤销输入', en: 'Undo my typing' },
  saved: { zh: '已保存到草稿，发布后生效', en: 'Saved to the draft. Publish to put it in force' },
  conflict: {
    zh: '你编辑期间，其他人修改了同一项。你的输入已保留，尚未保存。',
    en: 'Someone else changed this while you were editing. What you typed is kept, and not saved yet.',
  },
  conflictValue: { zh: '“{field}”现在是：{value}', en: '{field} is now: {value}' },
  operation: { zh: '运行控制', en: 'Operation' },
  pause: { zh: '暂停', en: 'Pause' },
  pauseHint: { zh: '暂停后才能删除。', en: 'Pause the package before you delete it.' },
  pauseQuestion: { zh: '暂停“{name}”？', en: 'Pause “{name}”?' },
  pauseEffect: {
    zh: '不再创建新任务，已运行的任务允许完成。数据、版本和调度周期都会保留，可以随时恢复。',
    en: 'No new task starts, and runs under way may finish. Figures, versions and periods are kept, and you can resume at any time.',
  },
  paused: { zh: '已暂停', en: 'Paused' },
  pausedHint: { zh: '已暂停，不会创建新任务。', en: 'Paused: no new task starts.' },
  resume: { zh: '恢复', en: 'Resume' },
  resumeQuestion: { zh: '恢复“{name}”？', en: 'Resume “{name}”?' },
  resumeEffect: {
    zh: 'Query 和账号恢复到暂停前的频率，暂停期间错过的周期默认不补跑，暂停前已到期的仍会执行。',
    en: 'Queries and accounts go back to the periods they had. Runs missed during the pause are skipped, and those that were due before it still start.',
  },
  catchUp: {
    zh: '补跑：错过执行的 Query 和账号立即各跑一次',
    en: 'Catch up: run each one that missed a run once, now',
  },
  resumed: { zh: '已恢复', en: 'Resumed' },
  reopen: { zh: '重新开启', en: 'Reopen' },
  reopenQuestion: { zh: '重新开启“{name}”？', en: 'Reopen “{name}”?' },
  reopenEffect: {
    zh: '可以再次修改、导入和发布。已完成的抓取单元不会再执行；如需再次抓取，请删除后重新添加。',
    en: 'You can edit, import and publish again. Completed sources do not run again: for that, delete one and add it anew.',
  },
  reopened: { zh: '已重新开启', en: 'Reopened' },
  delete: { zh: '删除', en: 'Delete' },
  deleteHint: {
    zh: '删除只移除运营配置，历史任务和已入库视频会保留。',
    en: 'Deleting removes the config. Past runs and ingested videos are kept.',
  },
  deleteQuestion: { zh: '删除“{name}”？', en: 'Delete “{name}”?' },
  deleteEffect: {
    zh: '策略包及其 Query、账号将被移除，无法撤销。历史任务、已入库视频和审计记录会保留。',
    en: 'The package goes, with its Queries and accounts. This cannot be undone. Past runs, ingested videos and the audit log are kept.',
  },
  deleted: { zh: '策略包已删除', en: 'Package deleted' },
  export: { zh: '导出', en: 'Export' },
  exportHint: {
    zh: '含近 7 天数据，修改后可再次导入',
    en: 'With 7-day figures. You can edit the file and import it again',
  },
});

export const settingNames = defineMessages({
  listing_limit: { zh: '单次抓取上限', en: 'Listing limit' },
  search_mode: { zh: '再次搜索时', en: 'Repeated searches' },
  name: { zh: '策略包名称', en: 'Package name' },
  owner: { zh: '负责人', en: 'Owner' },
  owner_user_id: { zh: '关联用户', en: 'Linked user' },
  description: { zh: '策略包描述', en: 'Description' },
  rule_set: { zh: '规则集', en: 'Rule set' },
  enabled_platforms: { zh: '平台启用范围', en: 'Enabled platforms' },
  low_yield_threshold: { zh: '低产阈值', en: 'Low-yield threshold' },
  high_yield_threshold: { zh: '高产阈值', en: 'High-yield threshold' },
  max_retries: { zh: '最大重试次数', en: 'Retries' },
  min_ingest_rate: { zh: '最低入库率', en: 'Lowest ingest rate' },
});

export const searchModes = defineMessages({
  new: { zh: '只找新视频', en: 'New videos' },
  relevance: { zh: '按相关度', en: 'By relevance' },
});

export const ruleText = defineMessages({
  listing: { zh: '抓取范围', en: 'Listing' },
  listing_limit: {
    zh: '一次搜索或账号首次运行最多列出的视频数，须大于高产阈值才可能升频。此后账号会一直列到已知视频为止',
    en: 'The most videos of a search, or of an account’s first run. Keep it over the high-yield threshold. Later runs list an account until they reach known videos',
  },
  search_mode: {
    zh: '只搜上次成功以来发布的视频，或每次都取全部时间内最相关的结果',
    en: 'Search what was published since the last success, or take the most relevant of all time each run',
  },
  frequency: { zh: '动态频控', en: 'Frequency control' },
  health: { zh: '重试与告警', en: 'Retries and alerts' },
  low_yield_threshold: {
    zh: '单次有效视频少于此数，降频一档',
    en: 'A run with fewer valid videos moves one step slower',
  },
  high_yield_threshold: {
    zh: '单次有效视频多于此数，升频一档',
    en: 'A run with more valid videos moves one step faster',
  },
  max_retries: { zh: '任务失败或超时后再尝试的次数', en: 'Further attempts after a run fails or times out' },
  min_ingest_rate: { zh: '低于此值，策略包标记为“需关注”', en: 'Under this, the package needs attention' },
});

export const newPackage = defineMessages({
  steps: { zh: '步骤', en: 'Steps' },
  create: { zh: '保存草稿并继续', en: 'Save and continue' },
  created: { zh: '草稿已保存', en: 'Draft saved' },
  review: { zh: '确认并发布', en: 'Review and publish' },
  back: { zh: '上一步', en: 'Back' },
  next: { zh: '下一步', en: 'Continue' },
  later: { zh: '稍后继续', en: 'Finish later' },
  kept: {
    zh: '草稿已保存，随时可以从“新建策略包”继续。',
    en: 'The draft is saved. You can carry on from “New package” at any time.',
  },
  needsSources: {
    zh: '至少导入一条 Query 或一个账号才能继续。',
    en: 'Import at least one Query or account to continue.',
  },
  unsaved: { zh: '请先保存或撤销输入。', en: 'Save or undo your typing first.' },
  unfinished: { zh: '继续未完成的草稿', en: 'Or continue a draft' },
});
