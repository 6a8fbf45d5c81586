import { defineMessages } from '../i18n/define-messages.ts';

/** By the API's error code, for an error without faults. */
export const refusals = defineMessages({
  DATABASE_UNAVAILABLE: {
    zh: '数据库（Postgres）无响应，请稍后再试。',
    en: 'The database (Postgres) does not answer. Try again shortly.',
  },
  LOG_UNAVAILABLE: {
    zh: '上报日志（Kafka）无响应，请稍后再试。',
    en: 'The log of reports (Kafka) does not answer. Try again shortly.',
  },
  WAREHOUSE_UNAVAILABLE: {
    zh: '数据仓库（ClickHouse）无响应，请稍后再试。',
    en: 'The warehouse (ClickHouse) does not answer. Try again shortly.',
  },
  DISK_FULL: {
    zh: '服务器磁盘空间不足，请在腾出空间后重试。',
    en: 'The server’s disk is full, or nearly. Try again once there is room.',
  },
  PACKAGE_BUSY: {
    zh: '这个策略包正忙于另一项修改（例如大批量导入），本次操作未执行。请稍后再试。',
    en: 'This package is busy with another change, such as a large import, so nothing was done. Try again shortly.',
  },
  PACKAGE_STUCK: {
    zh: '这个策略包的上一项修改一直未能完成，本次操作未执行。原因见监控。',
    en: 'An earlier change of this package keeps failing, so nothing was done. Monitoring shows why.',
  },
  DATABASE_BUSY: {
    zh: '服务器正在保存另一项较大的修改，本次操作未执行。请稍后再试。',
    en: 'Another large change is being saved, so this one was not made. Try again shortly.',
  },
  CLIENT_LEFT: { zh: '等待期间连接已断开，请重试。', en: 'The connection closed while the request waited. Try again.' },
  INTAKE_BUSY: {
    zh: '服务器正在接收的上报过多，请稍后再试。',
    en: 'The server is receiving too many reports at once. Try again.',
  },
  SYNC_TIMED_OUT: {
    zh: '等待 4 分钟后仍有上报未计入，请稍后再试。',
    en: 'The figures did not catch up with the reports in 4 minutes. Try again.',
  },
  SQL_CANCELLED: {
    zh: '查询已中止：连接已断开，或服务器正在停止。',
    en: 'The query was stopped: its client left, or the server is stopping.',
  },
  NOT_FOUND: { zh: '服务器没有这个接口，请刷新页面。', en: 'The server has no such address. Reload the page.' },
  TOO_LARGE: { zh: '提交的内容过大。', en: 'This is too large to send.' },
  INVALID_PAGE_TOKEN: {
    zh: '链接中的翻页位置无效，请回到上一页。',
    en: 'The address names a page that this list does not have. Go to the previous one.',
  },
  CROSS_ORIGIN: {
    zh: '服务器不接受来自这个地址的修改。如果前面有代理，请管理员检查 CRAWLBOOK_PUBLIC_URL。',
    en: 'The server takes no changes from this address. Behind a proxy, have an admin check CRAWLBOOK_PUBLIC_URL.',
  },

  DEMO_BEING_REMOVED: {
    zh: '样例数据正在移除，请稍后再载入。',
    en: 'The sample data is being removed. Load it once that ends.',
  },
  UNAUTHENTICATED: { zh: '登录已失效，请重新登录。', en: 'You are signed out. Sign in again.' },
  SETUP_DONE: { zh: '管理员已创建，请直接登录。', en: 'The first admin already exists. Sign in.' },
  INVALID_SETUP_TOKEN: {
    zh: '链接无效或已过期。请使用服务器最近一次启动时打印的链接。',
    en: 'This link is not valid. Use the one that the server printed at its latest start.',
  },
  WRONG_CREDENTIALS: { zh: '用户名或密码不正确。', en: 'The username or password is wrong.' },
  WRONG_PASSWORD: { zh: '当前密码不正确。', en: 'The current password is wrong.' },
  TOO_MANY_ATTEMPTS: {
    zh: '密码错误次数过多，请稍后再试，最长需等待 15 分钟。',
    en: 'Too many wrong passwords. Try again later: the wait is 15 minutes at most.',
  },
  SIGN_IN_BUSY: { zh: '服务器繁忙，请几秒后再试。', en: 'The server is busy. Try again in a few seconds.' },
  NOT_A_USER: { zh: '令牌不能执行此操作，请以用户身份登录。', en: 'A token cannot do this. Sign in as a user.' },
  NAME_RESERVED: {
    zh: '这个名称由系统保留，请换一个。',
    en: 'The service itself acts under this name. Choose another.',
  },
  USERNAME_TAKEN: { zh: '已有同名用户。', en: 'There is already a user of this name.' },
  COMPANY_USER: {
    zh: '该用户通过公司账号登录，密码和角色都由公司管理。',
    en: 'This user signs in through the company, which keeps their password and gives their role.',
  },
  COMPANY_SIGN_IN_OFF: { zh: '本服务器未启用公司账号登录。', en: 'Company sign-in is not set up on this server.' },
  LAST_ADMIN: {
    zh: '这是最后一位启用的管理员。请先指定另一位管理员。',
    en: 'This is the last enabled admin. Make another admin first.',
  },
  SAVED_QUERY_FAILED: {
    zh: '该告警的 SQL 无法运行，未发送任何消息。点击“编辑”后再“预览”可查看原因。',
    en: 'Its saved query cannot be run, so nothing was sent. Edit it and choose Preview to see why.',
  },
  SIGN_IN_NEEDED: {
    zh: '个人令牌不能新建令牌或用户、设置密码或角色，也不能启用用户。请登录后再操作。',
    en: 'A personal token cannot make a token or a user, set a password or a role, or enable a user. Sign in to do that.',
  },
  TOO_MANY_TOKENS: {
    zh: '每个用户最多 20 个有效令牌，请先吊销一个。',
    en: 'A user has at most 20 active tokens. Revoke one first.',
  },
  TOKEN_NOT_FOUND: { zh: '该令牌不存在。', en: 'There is no such token.' },
  INVALID_SECRET: {
    zh: '密钥须为 whsec_ 加至少 24 字节的 Base64。留空则自动生成。',
    en: 'A secret is whsec_ and at least 24 bytes in Base64. Leave it empty to have one made.',
  },
  WEBHOOKS_OFF: {
    zh: '此服务器已通过 CRAWLBOOK_WEBHOOKS 关闭发送。',
    en: 'Delivery is turned off on this server by CRAWLBOOK_WEBHOOKS.',
  },
  WEBHOOK_NOT_OFFERED: {
    zh: '所选 Webhook 已被删除，或不接收此类通知。',
    en: 'A chosen webhook was deleted, or does not take this kind.',
  },
  MAIL_NOT_CONFIGURED: {
    zh: '管理员配置 SMTP_URL 后才能发送邮件。',
    en: 'No e-mail is sent until an admin sets SMTP_URL.',
  },
  ADDRESS_NOT_ALLOWED: { zh: '管理员未允许向此地址发送邮件。', en: 'No admin has allowed e-mail to this address.' },
  SUBSCRIPTION_NOT_FOUND: { zh: '该简报或告警已被删除。', en: 'This digest or alert was deleted.' },
  TOO_MANY_SUBSCRIPTIONS: { zh: '每个用户最多 50 个简报和告警。', en: 'A user has at most 50 digests and alerts.' },
  TOO_MANY_TESTS: { zh: '每个用户每小时最多发送 10 次测试。', en: 'A user can send at most 10 tests an hour.' },
  FIGURES_REBUILDING: {
    zh: '正在重建数据，请在结束后再试。',
    en: 'The figures are being rebuilt. Try again when that is done.',
  },
  WEBHOOK_NOT_FOUND: { zh: '该 Webhook 已被删除。', en: 'This webhook was deleted.' },
  INVALID_THRESHOLDS: {
    zh: '低产阈值不能大于高产阈值。',
    en: 'The low-yield threshold must not be over the high one.',
  },
  RANGE_TOO_LONG: { zh: '日期范围太长，请缩短后再试。', en: 'This range has too many days. Choose a shorter one.' },
  RANGE_TOO_WIDE: { zh: '时间范围太长，请缩短。', en: 'The range is too long. Shorten it.' },
  INVALID_SORT: { zh: '无法这样排序。', en: 'These rows cannot be sorted in that way.' },
  INVALID_RANGE: { zh: '开始时间不能晚于结束时间。', en: 'The start must not be after the end.' },
  REBUILDING: { zh: '正在重建，请在结束后再校验。', en: 'A rebuild is under way. Verify once it has ended.' },
  WAREHOUSE_BUSY: {
    zh: '数据仓库仍在处理之前的上报，请稍后再试。',
    en: 'The warehouse is still working through earlier reports. Try again.',
  },
  MIGRATION_INCOMPLETE: {
    zh: '仍有上报待归属或尚未处理，完成率不到 100%。',
    en: 'Some reports are unassigned or still unread, so the rate is not 100% yet.',
  },

  DRAFT_CHANGED: {
    zh: '其他人刚刚修改了草稿，本次操作未执行。请查看最新内容后重试。',
    en: 'Someone else has just changed the draft, so nothing was done. Look at it again, then retry.',
  },
  RULE_SET_NOT_FOUND: { zh: '该规则集不存在，或已被删除。', en: 'That rule set does not exist, or was deleted.' },
  RULE_SET_NAME_TAKEN: { zh: '已有同名的规则集。', en: 'Another rule set has this name.' },
  RULE_SET_IN_USE: {
    zh: '仍有策略包在使用该规则集。请先移出它们并发布。',
    en: 'Packages still use this rule set. Remove them from it and publish it first.',
  },
  RULE_SET_CHANGED: {
    zh: '规则集或其策略包刚刚有变化，本次未发布。请查看最新的影响后重试。',
    en: 'The rule set or one of its packages has just changed, so nothing was published. Look at the effect again, then retry.',
  },
  COMBINED_RULES_TOO_LARGE: {
    zh: '规则集与策略包自己的规则合计超出上限：每条规则最多 500 个词语、20 个正则表达式，且表达式不能过于复杂。',
    en: 'The set’s rule and the package’s own are too large together. A rule holds at most 500 words and 20 expressions, which must not be too complex.',
  },
  NOTHING_TO_PUBLISH: { zh: '没有未发布的修改。', en: 'There are no unpublished changes.' },
  NOTHING_TO_DISCARD: { zh: '没有未发布的修改。', en: 'There are no unpublished changes.' },
  DRAFT_NOT_FOUND: { zh: '没有未发布的修改。', en: 'There are no unpublished changes.' },
  NEVER_PUBLISHED: {
    zh: '策略包从未发布，没有可恢复的版本。如不再需要，请删除它。',
    en: 'There is no version to go back to. Delete the package instead.',
  },
  VERSION_NOT_FOUND: { zh: '该版本不存在。', en: 'There is no such version.' },
  SELECTION_CHANGED: {
    zh: '受影响的抓取单元在此期间有变化，本次未做任何修改。请重新查看后再确认。',
    en: 'The sources that this affects have changed meanwhile, so nothing was done. Look at them again, then confirm.',
  },
  PACKAGE_COMPLETED: {
    zh: '策略包已完成，只读。可在“配置”页重新开启。',
    en: 'This package is completed, and read-only. You can reopen it under Config.',
  },
  PACKAGE_NOT_COMPLETED: { zh: '策略包当前不是已完成状态。', en: 'The package is not completed.' },
  PACKAGE_NOT_FOUND: { zh: '策略包不存在或已删除。', en: 'That package does not exist, or was deleted.' },
  PACKAGE_NOT_PAUSED: { zh: '策略包当前不是暂停状态。', en: 'The package is not paused.' },
  PACKAGE_NOT_RUNNING: { zh: '策略包当前不在运行。', en: 'The package is not running.' },
  USER_NOT_FOUND: { zh: '关联的用户不存在。', en: 'The linked user does not exist.' },

  DUPLICATE_SOURCE: {
    zh: '该策略包或其草稿在这个平台上已有相同的 Query 或账号。',
    en: 'The package or its draft already has this Query or account on that platform.',
  },
  SOURCE_NOT_FOUND: { zh: '该抓取单元不存在或已删除。', en: 'That source does not exist, or was deleted.' },
  SOURCE_COMPLETED: { zh: '一次性任务已完成，只读。', en: 'This one-off source is completed, and read-only.' },
  SOURCE_IS_DRAFT: { zh: '它还是草稿，请先发布策略包。', en: 'This source is a draft. Publish its package first.' },
  SOURCE_PAUSED: {
    zh: '它或其策略包已暂停，或平台已关闭。',
    en: 'This source or its package is paused, or its platform is switched off.',
  },
  RUN_ENDED: { zh: '这次运行已经结束，无法取消。', en: 'This run has already ended, so it cannot be cancelled.' },
  SOURCE_RUNNING: { zh: '它正在执行中。', en: 'This source is already running.' },
  TOO_MANY_SOURCES: { zh: '匹配的抓取单元过多，请缩小筛选范围。', en: 'Too many sources match. Narrow the filters.' },

  ENCRYPTED_FILE: { zh: '文件有密码，请去掉密码后另存。', en: 'The file has a password. Save a copy without it.' },
  DAMAGED_FILE: {
    zh: '文件已损坏，请用 Excel 打开后另存。',
    en: 'The file is damaged. Open it in Excel and save a copy.',
  },
  UNSUPPORTED_FILE: {
    zh: '不支持这种文件，请另存为 xlsx、xls 或 CSV。',
    en: 'This kind of file cannot be read. Save it as xlsx, xls or CSV.',
  },
  MALFORMED_FILE: {
    zh: '无法读取列表：表头须包含全部必填列，且其下至少有一行。',
    en: 'The list cannot be read. It needs a header with the required columns, and rows under it.',
  },
  FILE_TOO_LARGE: { zh: '文件超过 50 MB，请拆分后导入。', en: 'The file is over 50 MB. Split it.' },
  TOO_MANY_PACKAGES: {
    zh: '文件涉及的策略包超过 1,000 个，请拆分后导入。',
    en: 'The file names over 1,000 packages. Split it.',
  },
  TOO_MANY_ROWS: { zh: '文件超过 200,000 行，请拆分后导入。', en: 'The file has over 200,000 rows. Split it.' },
  WORKBOOK_TOO_LARGE: {
    zh: '工作簿解压后过大，请只保留列表，或另存为 CSV。',
    en: 'The workbook is too large once unpacked. Keep only the list, or save it as CSV.',
  },
  FILE_TOO_COMPLEX: { zh: '文件过于复杂，请另存为 CSV。', en: 'The file is too complex to read. Save it as CSV.' },
  TOO_MANY_IMPORTS: {
    zh: '正在处理的文件太多，请稍后重试。',
    en: 'Too many files are being read. Try again in a moment.',
  },
  IMPORT_HAS_ERRORS: {
    zh: '文件仍有错误行，请修正后重新选择。',
    en: 'The file still has rows with errors. Fix them and choose it again.',
  },
  IMPORT_OUTDATED: {
    zh: '校验之后，文件涉及的抓取单元或策略包有了变化，因此没有导入任何内容。请重新选择文件，查看新的差异。',
    en: 'A source or a package in this file has changed since the check, so nothing was imported. Choose the file again to see what it does now.',
  },
  BATCH_NOT_FOUND: { zh: '校验结果已过期，请重新选择文件。', en: 'This check has expired. Choose the file again.' },

  RUN_NOT_FOUND: { zh: '该运行不存在。', en: 'There is no such run.' },
  RUN_VOIDED: { zh: '该运行已作废，不再计入任何数据。', en: 'This run was voided, and is in no figure.' },
  CANDIDATE_NOT_FOUND: {
    zh: '该运行中没有这个视频，上报可能已被更正。',
    en: 'The run does not list this video. Its report may have been corrected.',
  },
  INVALID_REPORT: { zh: '文件中没有上报。', en: 'The file holds no report.' },
  REPORT_TOO_LARGE: {
    zh: '有一条上报超过了 Kafka 主题允许的大小，请管理员调高主题的 max.message.bytes。',
    en: 'A report is larger than the Kafka topic allows. Have an admin raise its max.message.bytes.',
  },
  HELD_REPORT_NOT_FOUND: { zh: '队列中没有这条上报。', en: 'The queue has no such report.' },
  QUEUE_CHANGED: {
    zh: '选中之后，这些上报已有变化，本次没有处理任何一条。请取消并重新选择。',
    en: 'These reports have changed since you selected them, so none was handled. Cancel, and select them again.',
  },
  BACKFILL_NOT_FOUND: { zh: '该回补批次不存在。', en: 'There is no such backfill.' },
  BACKFILL_UNDONE: { zh: '该回补批次已撤销，请新建一批。', en: 'This backfill was undone. Start a new one.' },
  PREVIEW_TOO_SLOW: {
    zh: '试算超过 30 秒，已停止。请减少正则表达式或检查范围。',
    en: 'The trial took over 30 seconds, and was stopped. Use fewer regular expressions, or search in fewer fields.',
  },
  PREVIEW_NOT_FOUND: {
    zh: '试运行结果已过期，请重新选择文件。',
    en: 'This dry run has expired. Choose the file again.',
  },
  SAVED_QUERY_NOT_FOUND: { zh: '该查询不存在或已删除。', en: 'That query does not exist, or was deleted.' },
  BOARD_NOT_FOUND: { zh: '该看板不存在，或未共享。', en: 'That board does not exist, or is not shared.' },
  NOT_THE_BOARD_OWNER: { zh: '只有所有者或管理员可以修改。', en: 'Only its owner or an admin can change it.' },
  TOO_MANY_BOARDS: { zh: '每个用户最多 50 个看板。', en: 'A user has at most 50 boards.' },
  TOO_MANY_TILES: { zh: '每个看板最多 30 张卡片。', en: 'A board has at most 30 tiles.' },
  TILE_NOT_FOUND: { zh: '该卡片已被移除。', en: 'That tile was unpinned.' },
  TILE_HAS_NO_SQL: { zh: '该卡片不是查询。', en: 'That tile is not a query.' },
  SAVED_QUERY_CHANGED: {
    zh: '这个查询在你打开之后被改过，请先查看最新的内容。',
    en: 'The query has changed since you opened it. Read it as it is now first.',
  },
  TILE_STOPPED: { zh: '固定它的人已不能运行 SQL。', en: 'Whoever pinned it may no longer run SQL.' },
  TILE_REFUSED: { zh: '你的角色不能运行这个查询。', en: 'Your role may not run this query.' },
  TILE_FAILED: { zh: '查询失败，请告知看板的所有者。', en: 'The query failed. Tell the board’s owner.' },
  NOT_THE_OWNER: {
    zh: '只有保存者或管理员可以修改这个查询，请另存一份。',
    en: 'Only its owner or an admin can change this query. Save a copy.',
  },
});

/** Where only the server's English sentence, `detail`, says what or where. */
export const detailedRefusals = defineMessages({
  INVALID_REQUEST: { zh: '填写的内容不合法：{detail}', en: '{detail}' },
});

export const publishFailures = defineMessages({
  REQUIRED: { zh: '名称、负责人和描述均为必填。', en: 'The name, owner and description are required.' },
  RULE_VERSION_MISSING: { zh: '规则版本不存在，请重新保存规则。', en: 'The rules have no version. Save them again.' },
  INVALID_RULES: {
    zh: '规则无效或超出范围，或低产阈值大于高产阈值。',
    en: 'A rule is not valid, or the low-yield threshold is over the high one.',
  },
  NO_PLATFORM_ENABLED: {
    zh: '至少启用一个平台。如需全部停止，请暂停策略包。',
    en: 'Enable a platform. To stop them all, pause the package.',
  },
  PACKAGE_HAS_NO_SOURCES: { zh: '至少导入一条 Query 或一个账号。', en: 'Import at least one Query or account.' },
  DUPLICATE_SOURCE: {
    zh: '存在重复的 Query 或账号，请修改或删除多余的。',
    en: 'Some Queries or accounts would be the same. Edit or delete all but one of each.',
  },
  SOURCE_WITHOUT_PACKAGE: {
    zh: '部分 Query 或账号未绑定本策略包。',
    en: 'Some Queries or accounts have no schedule in this package.',
  },
  INVALID_PLATFORM: {
    zh: '部分 Query 或账号的平台不合法。',
    en: 'Some Queries or accounts have a platform that is not allowed.',
  },
  INVALID_PRIORITY: {
    zh: '部分 Query 或账号的优先级不合法。',
    en: 'Some Queries or accounts have a priority that is not allowed.',
  },
  INVALID_SCHEDULE_PERIOD: {
    zh: '部分 Query 或账号的调度周期不合法。',
    en: 'Some Queries or accounts have a period that is not allowed.',
  },
});
