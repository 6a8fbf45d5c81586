import { defineMessages } from '../i18n/define-messages.ts';

export const importing = defineMessages({
  title: { zh: '导入 Query / 账号', en: 'Import Queries or accounts' },
  hint: {
    zh: '新增的行先进入草稿，发布后生效；调度周期为 -1 的行在确认后立即删除对应的抓取单元',
    en: 'New rows wait in the draft. A row with period -1 deletes its source as soon as you confirm',
  },
  type: { zh: '导入类型', en: 'Kind of list' },
  chooseFile: { zh: '选择 xlsx、xls 或 CSV 文件，或拖到这里', en: 'Choose an xlsx, xls or CSV file, or drop it here' },
  checking: { zh: '正在校验…', en: 'Checking…' },
  query: {
    zh: '必填列：Query 原文、平台、调度周期、一级类目、二级类目、三级运动',
    en: 'Required columns: query_text, platform, schedule_period, category_l1, category_l2, category_l3',
  },
  account: {
    zh: '必填列：账号 URL、账号名称、平台、调度周期、一级类目、二级类目、三级运动',
    en: 'Required columns: account_url, account_name, platform, schedule_period, category_l1, category_l2, category_l3',
  },
  workbook: {
    zh: '必填列：策略包、Query 原文（或账号 URL 和账号名称）、平台、调度周期、一级类目、二级类目、三级运动',
    en: 'Required columns: package, query_text (or account_url and account_name), platform, schedule_period, category_l1, category_l2, category_l3',
  },
  workbookHint: {
    zh: '每行用名称或 ID 指明策略包。Query 和账号可以放在同一个或不同的工作表中，要么全部导入，要么都不导入',
    en: 'Each row gives its package by name or id. Queries and accounts may share a sheet or have their own. All of it is imported, or none',
  },
  updateExisting: { zh: '用文件中的值修改已有的抓取单元', en: 'Update existing sources from the file' },
  createPackages: {
    zh: '新建不存在的策略包（需要“策略包负责人”和“策略包描述”两列）',
    en: 'Create packages that do not exist (from package_owner and package_description)',
  },
  sheetsRead: { zh: '已读取的工作表：{names}', en: 'Sheets read: {names}' },
  byPackage: { zh: '{count, number} 个策略包', en: '{count, plural, one {# package} other {# packages}}' },
  package: { zh: '策略包', en: 'Package' },
  newPackage: { zh: '新建', en: 'New' },
  kinds: {
    zh: '{queries, number} 行 Query，{accounts, number} 行账号',
    en: '{queries, plural, one {# Query} other {# Queries}}, {accounts, plural, one {# account} other {# accounts}}',
  },
  unplaced: {
    zh: '另有 {count, number} 个错误行无法确定所属的策略包。',
    en: 'The package of {count, plural, one {# more row} other {# more rows}} with errors is not known.',
  },
  done: { zh: '已导入', en: 'Imported' },
  doneHint: {
    zh: '新增和修改的内容在各策略包的草稿中，发布后生效',
    en: 'New and edited sources wait in the drafts until you publish them',
  },
  publish: { zh: '发布这 {count, number} 个策略包', en: 'Publish {count, plural, one {# package} other {# packages}}' },
  another: { zh: '导入另一个文件', en: 'Import another file' },
  template: { zh: '下载模板', en: 'Template' },
  chooseSheet: {
    zh: '多个工作表都含有列表，请选择要导入的一个：',
    en: 'Several sheets hold a list. Choose the one to import:',
  },
  encoding: { zh: '文件编码', en: 'Encoding' },
  encodingHint: { zh: '如果文字是乱码，请换一种编码。', en: 'If the text looks garbled, choose another.' },
  guess: { zh: '自动识别', en: 'Guess' },
  guessed: { zh: '自动识别：{encoding}', en: 'Guessed: {encoding}' },
  preview: { zh: '读到的前几行', en: 'The first rows, as read' },
  hiddenRows: {
    zh: '工作表中有 {count, number} 行被隐藏或被筛选掉，它们同样会导入。如不需要，请删除这些行后重新选择文件。',
    en: '{count, plural, one {# row is} other {# rows are}} hidden or filtered out in the sheet, and will be imported too. To leave a row out, delete it and choose the file again.',
  },
  totalRows: { zh: '解析总行数', en: 'Rows read' },
  validRows: { zh: '可导入', en: 'Ready to import' },
  addRows: { zh: '新增', en: 'Additions' },
  updateRows: { zh: '修改', en: 'Updates' },
  deleteRows: { zh: '删除', en: 'Deletions' },
  duplicateRows: { zh: '重复跳过', en: 'Duplicates skipped' },
  errorRows: { zh: '错误行', en: 'Rows with errors' },
  row: { zh: '行号', en: 'Row' },
  source: { zh: '抓取单元', en: 'Source' },
  field: { zh: '字段', en: 'Field' },
  value: { zh: '原值', en: 'Value' },
  blank: { zh: '（空）', en: '(blank)' },
  reason: { zh: '错误原因', en: 'Reason' },
  firstErrors: {
    zh: '仅显示前 {count, number} 处错误，其余请下载查看。',
    en: 'These are the first {count, number} errors. The download has them all.',
  },
  fixErrors: {
    zh: '存在错误行时，整个文件都不会导入。请在原文件中修正后重新选择；也可以下载标出错误行的完整列表，修正后选择它。',
    en: 'No row is imported while any has an error. Fix them in your file and choose it again. Or download the whole list with its errors marked, fix that and choose it.',
  },
  nothingNew: {
    zh: '所有行都已在策略包中，没有需要导入的内容。',
    en: 'Every row is in the package already, so there is nothing to import.',
  },
  nothingChanged: {
    zh: '所有行都已在策略包中，且内容相同，没有需要导入的内容。',
    en: 'Every row is in the package already with the same values, so there is nothing to import.',
  },
  updates: { zh: '将修改 {count, number} 个', en: '{count, number} to update' },
  updatesHint: {
    zh: '优先级和调度周期立即生效，其余修改先进入草稿。',
    en: 'A priority or a period takes effect at once, and other edits wait in the draft.',
  },
  replacesHint: {
    zh: '已发布的抓取单元改了 Query 原文、账号或平台后，发布时会成为新的抓取单元，历史数据留在原处。',
    en: 'A published source with another text, account or platform becomes a new source when you publish. Its past figures stay with the old one.',
  },
  fieldCount: { zh: '{field}：{count, number}', en: '{field}: {count, number}' },
  beforeAndAfter: { zh: '字段、修改前 → 修改后', en: 'Field, before → after' },
  inRow: { zh: '第 {row} 行', en: 'row {row}' },
  allChanges: { zh: '下载全部变更', en: 'Download all changes' },
  update: { zh: '修改 {count, number} 个', en: 'Update {count, plural, one {# source} other {# sources}}' },
  updated: { zh: '已修改 {count, number} 个', en: 'Updated {count, plural, one {# source} other {# sources}}' },
  apply: { zh: '应用 {count, number} 项变更', en: 'Apply {count, number} changes' },
  applied: { zh: '已应用 {count, number} 项变更', en: 'Applied {count, number} changes' },
  askUpdate: {
    zh: '修改 {count, number} 个抓取单元？',
    en: 'Update {count, plural, one {# source} other {# sources}}?',
  },
  willUpdate: { zh: '将修改{names}。', en: 'It updates {names}.' },
  willComplete: {
    zh: '{names}将不再有周期性的抓取单元，执行完后会变为“已完成”并只读。',
    en: 'No recurring source will be left in {names}. Such a package becomes completed and read-only once nothing is left to run.',
  },
  downloadErrors: { zh: '下载错误行（含完整列表）', en: 'Download error rows with the whole list' },
  additions: { zh: '将新增 {count, number} 个，发布后生效', en: '{count, number} to add to the draft' },
  deletions: { zh: '将立即删除 {count, number} 个', en: '{count, number} to delete at once' },
  firstChanges: { zh: '仅显示前 {count, number} 个。', en: 'These are the first {count, number}.' },
  commit: { zh: '导入 {count, number} 行', en: 'Import {count, plural, one {# row} other {# rows}}' },
  committed: { zh: '已导入 {count, number} 行', en: 'Imported {count, plural, one {# row} other {# rows}}' },
  delete: { zh: '删除 {count, number} 个', en: 'Delete {count, number}' },
  addAndDelete: {
    zh: '新增 {added, number} 个，删除 {count, number} 个',
    en: 'Add {added, number} and delete {count, number}',
  },
  deleted: { zh: '已删除 {count, number} 个', en: 'Deleted {count, number}' },
  addedAndDeleted: {
    zh: '已新增 {added, number} 个，删除 {count, number} 个',
    en: 'Added {added, number} and deleted {count, number}',
  },
  askDelete: {
    zh: '删除 {count, number} 个抓取单元？',
    en: 'Delete {count, plural, one {# source} other {# sources}}?',
  },
  willDelete: {
    zh: '立即删除{names}，无需发布，历史数据保留。',
    en: 'This deletes {names} at once, without publishing. Past figures stay.',
  },
  willAdd: { zh: '新增的{names}先进入草稿。', en: 'It adds {names} to the draft.' },
  unfinished: {
    zh: '所选文件还没有导入。请先导入，或取消它。',
    en: 'The file that you chose is not imported yet. Import it, or cancel it.',
  },
  file: { zh: '文件', en: 'File' },
  uploaded: { zh: '上传', en: 'Uploaded' },
  historyHint: { zh: '未导入的批次保留 7 天', en: 'A file that was not imported is kept for 7 days' },
  noHistory: { zh: '还没有上传过文件', en: 'No file has been uploaded yet' },
});

export const batchStatuses = defineMessages({
  validated: { zh: '已校验，未导入', en: 'Checked, not imported' },
  has_errors: { zh: '有错误行', en: 'Has errors' },
  committed: { zh: '已导入', en: 'Imported' },
});

/** By the name that the API takes. */
export const encodings = defineMessages({
  'utf-8': { zh: 'UTF-8', en: 'UTF-8' },
  'utf-16': { zh: 'UTF-16', en: 'UTF-16' },
  gb18030: { zh: '简体中文（GBK、GB18030）', en: 'Simplified Chinese (GBK, GB18030)' },
  big5: { zh: '繁体中文（Big5）', en: 'Traditional Chinese (Big5)' },
  shift_jis: { zh: '日文（Shift JIS）', en: 'Japanese (Shift JIS)' },
  'euc-kr': { zh: '韩文（EUC-KR）', en: 'Korean (EUC-KR)' },
  'windows-1252': { zh: '西欧（Windows-1252）', en: 'Western European (Windows-1252)' },
  macintosh: { zh: '西欧（Mac）', en: 'Western European (Mac)' },
  'windows-1250': { zh: '中欧（Windows-1250）', en: 'Central European (Windows-1250)' },
  'windows-1251': { zh: '西里尔文（Windows-1251）', en: 'Cyrillic (Windows-1251)' },
  'windows-1254': { zh: '土耳其文（Windows-1254）', en: 'Turkish (Windows-1254)' },
  'windows-1256': { zh: '阿拉伯文（Windows-1256）', en: 'Arabic (Windows-1256)' },
  'windows-874': { zh: '泰文（Windows-874）', en: 'Thai (Windows-874)' },
});
