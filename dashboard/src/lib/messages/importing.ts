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

export const allowedValues = defineMessages({
  platform: { zh: '应为 youtube、tiktok 或 instagram', en: 'Must be youtube, tiktok or instagram' },
  priority: { zh: '应为 high、normal、low（或高、中、低）', en: 'Must be high, normal or low' },
  schedule_period: {
    zh: '应为 1、3、5、7、14、30；0 表示一次性，-1 表示删除',
    en: 'Must be 1, 3, 5, 7, 14 or 30; 0 runs once and -1 deletes',
  },
  origin: { zh: '应为 direct（直接导入）或 combination（组合生成）', en: 'Must be direct or combination' },
});
