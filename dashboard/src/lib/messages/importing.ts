import { defineMessages } from '../i18n/define-messages.ts';

export const importing = defineMessages({
  title: { zh: '导入 Query / 账号', en: 'Import Queries or accounts' },
  hint: {
    zh: '新增的行先进入草稿，发布后生效；调度周期为 -1 的行导入后立即删除',
    en: 'New rows wait in the draft. A row with period -1 deletes its source at once',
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
  template: { zh: '下载模板', en: 'Template' },
  chooseSheet: {
    zh: '多个工作表都含有列表，请选择要导入的一个：',
    en: 'Several sheets hold a list. Choose the one to import:',
  },
  totalRows: { zh: '解析总行数', en: 'Rows read' },
  validRows: { zh: '可导入', en: 'Ready to import' },
  duplicateRows: { zh: '重复跳过', en: 'Duplicates skipped' },
  errorRows: { zh: '错误行', en: 'Rows with errors' },
  row: { zh: '行号', en: 'Row' },
  field: { zh: '字段', en: 'Field' },
  value: { zh: '原值', en: 'Value' },
  blank: { zh: '（空）', en: '(blank)' },
  reason: { zh: '错误原因', en: 'Reason' },
  firstErrors: {
    zh: '仅显示前 {count, number} 处错误，其余请下载查看。',
    en: 'These are the first {count, number} errors. The download has them all.',
  },
  fixErrors: {
    zh: '存在错误行时，整个文件都不会导入。请在原文件中修正后重新选择；也可以下载错误行单独修正导入，再导入去掉这些行的原文件。',
    en: 'No row is imported while any has an error. Fix them in your file and choose it again. Or download the error rows, fix and import those, then import your file without them.',
  },
  nothingNew: {
    zh: '所有行都已在策略包中，没有需要导入的内容。',
    en: 'Every row is in the package already, so there is nothing to import.',
  },
  downloadErrors: { zh: '下载错误行', en: 'Download error rows' },
  commit: { zh: '导入 {count, number} 行', en: 'Import {count, plural, one {# row} other {# rows}}' },
  committed: { zh: '已导入 {count, number} 行', en: 'Imported {count, plural, one {# row} other {# rows}}' },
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

export const rowErrors = defineMessages({
  REQUIRED: { zh: '必填，不能为空', en: 'Must not be blank' },
  INVALID_VALUE: { zh: '取值不合法', en: 'This value is not allowed' },
  TOO_LONG: {
    zh: '过长：Query 最多 500 字，URL 最多 2,000 字，名称和类目最多 200 字',
    en: 'Too long: a Query holds 500 characters, an address 2,000, a name or category 200',
  },
  BROKEN_TEXT: { zh: '含有乱码或不可见的损坏字符，请重新输入', en: 'Holds a broken character. Type it again' },
  CONFLICTING_COLUMNS: {
    zh: '有两列对应这个字段，且取值不同',
    en: 'Two columns give this field, with different values',
  },
  EXTRA_CELL: {
    zh: '这一行的单元格比表头多；含逗号的内容请加引号',
    en: 'The row has more cells than the header. Put quotes around text with a comma',
  },
  OTHER_PACKAGE: { zh: '填写的不是当前策略包', en: 'Names a package other than this one' },
  AMBIGUOUS_PACKAGE: {
    zh: '多个策略包同名，请改填 package_id',
    en: 'Several packages have this name. Give the package_id',
  },
  UNKNOWN_SOURCE: { zh: '当前策略包中没有这个 source_id', en: 'This package has no such source_id' },
  NOT_A_PLATFORM_URL: {
    zh: '不是 YouTube、TikTok 或 Instagram 的链接',
    en: 'Not an address on YouTube, TikTok or Instagram',
  },
  WRONG_PLATFORM: { zh: 'URL 的域名与平台不一致', en: 'The address is on another platform than the row says' },
  SHORT_LINK: {
    zh: '这是短链接，请打开后复制账号主页的完整链接',
    en: 'A short link. Open it and copy the profile’s full address',
  },
  VIDEO_URL: { zh: '这是视频链接，请填写账号主页', en: 'The address of a video. Give the account’s profile' },
  NOT_AN_ACCOUNT: { zh: '不是账号主页的链接', en: 'Not the address of an account’s profile' },
  DATE_CELL: {
    zh: '单元格被识别成了日期，请设为文本格式后重新输入',
    en: 'The cell became a date. Format it as text and type it again',
  },
  ROUNDED_NUMBER: {
    zh: '超过 15 位的数字已被舍入，请设为文本格式后重新输入',
    en: 'A number of over 15 digits was rounded. Format it as text and type it again',
  },
  FORMULA_ERROR: { zh: '公式的结果是错误值', en: 'The formula gives an error' },
  FORMULA_NOT_CALCULATED: {
    zh: '公式没有保存计算结果，请用 Excel 打开并重新保存',
    en: 'The formula has no saved result. Open the file in Excel and save it again',
  },
});

export const allowedValues = defineMessages({
  platform: { zh: '应为 youtube、tiktok 或 instagram', en: 'Must be youtube, tiktok or instagram' },
  priority: { zh: '应为 high、normal、low（或高、中、低）', en: 'Must be high, normal or low' },
  schedule_period: {
    zh: '应为 1、3、5、7、14、30；0 表示一次性，-1 表示删除',
    en: 'Must be 1, 3, 5, 7, 14 or 30; 0 runs once and -1 deletes',
  },
  origin: { zh: '应为 direct（直接导入）或 combination（组合生成）', en: 'Must be direct or combination' },
});

export const fileRefusals = defineMessages({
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
  BATCH_NOT_FOUND: { zh: '校验结果已过期，请重新选择文件。', en: 'This check has expired. Choose the file again.' },
});
