import { defineMessages } from '../i18n/define-messages.ts';

export const blocks = defineMessages({
  title: { zh: '已屏蔽', en: 'Blocked' },
  pageTitle: { zh: '已屏蔽的视频与作者', en: 'Blocked videos and authors' },
  hint: {
    zh: '被屏蔽的视频不在内容库中，爬虫会跳过它们。历史数据不变。',
    en: 'A blocked video is out of the library, and crawlers skip it. Past figures stand.',
  },
  back: { zh: '← 内容库', en: '← Library' },
  total: { zh: '{count, number} 条屏蔽', en: '{count, plural, one {# block} other {# blocks}}' },
  list: { zh: '屏蔽列表', en: 'Blocks' },
  search: { zh: '搜索链接、作者或原因', en: 'Address, author or reason' },
  none: { zh: '没有屏蔽任何视频或作者', en: 'Nothing is blocked' },
  noMatch: { zh: '没有匹配的屏蔽', en: 'No block matches' },
  kind: { zh: '类型', en: 'Kind' },
  video: { zh: '视频', en: 'Video' },
  author: { zh: '作者', en: 'Author' },
  subject: { zh: '视频或作者', en: 'Video or author' },
  reason: { zh: '原因', en: 'Reason' },
  when: { zh: '屏蔽时间', en: 'Blocked' },
  tick: { zh: '选择 {label}', en: 'Select {label}' },
  tickAll: { zh: '选择本页全部', en: 'Select this page' },
  ticked: { zh: '已选 {count, number} 条', en: '{count, number} selected' },

  block: { zh: '屏蔽', en: 'Block' },
  blockVideos: { zh: '屏蔽视频', en: 'Block videos' },
  blockAuthor: { zh: '屏蔽作者', en: 'Block an author' },
  blockThese: { zh: '屏蔽 {count, number} 个视频', en: 'Block {count, plural, one {a video} other {# videos}}' },
  scope: { zh: '屏蔽范围', en: 'What to block' },
  onlyVideo: { zh: '仅此视频', en: 'Only this video' },
  wholeAuthor: { zh: '作者 {author} 的全部视频，包括今后的', en: 'Every video by {author}, future ones too' },
  addresses: { zh: '视频链接', en: 'Videos’ addresses' },
  addressesHint: {
    zh: '最多 1,000 个。可直接粘贴表格或邮件，只取其中的链接。尚未入库的视频也可以屏蔽。',
    en: 'Up to 1,000. Paste a sheet or an e-mail as it is: only its links are read. They need not be in the library yet.',
  },
  authorField: { zh: '账号链接或作者 ID', en: 'Account’s address, or author id' },
  authorHint: {
    zh: '如 tiktok.com/@name 或 @name，不区分大小写。',
    en: 'Such as tiktok.com/@name or @name, in any case.',
  },
  reasonHint: { zh: '会记入屏蔽列表和操作审计。', en: 'It is kept in the list of blocks and the audit log.' },
  alsoDelete: { zh: '随后删除已存储的文件（会再次确认）', en: 'Then delete the stored files (you are asked again)' },
  next: { zh: '继续', en: 'Continue' },
  videosQuestion: {
    zh: '屏蔽 {count, number} 个视频？',
    en: 'Block {count, plural, one {this video} other {# videos}}?',
  },
  authorQuestion: { zh: '屏蔽作者 {author}？', en: 'Block the author {author}?' },
  effect: {
    zh: '内容库将移除 {count, number} 个视频，爬虫今后会跳过被屏蔽的视频。历史数据不变，屏蔽可随时解除。',
    en: '{count, plural, =0 {No video leaves} one {# video leaves} other {# videos leave}} the library, and crawlers skip what is blocked from now on. Past figures stand, and a block can be lifted.',
  },
  someAlready: {
    zh: '另有 {count, number} 个此前已屏蔽，保留原有原因。',
    en: '{count, plural, one {# more is blocked already, and keeps its} other {# more are blocked already, and keep their}} first reason.',
  },
  skipped: {
    zh: '有 {count, number} 行不含链接，已略过，例如“{text}”。',
    en: '{count, plural, one {# line has no link and is} other {# lines have no link and are}} skipped, such as “{text}”.',
  },
  unknownAuthor: {
    zh: '内容库中没有可移除的该作者视频。如与预期不符，请核对视频页上的作者 ID。',
    en: 'The library has no video by this author to remove. If you expected some, check the author id on a video’s page.',
  },
  allAlready: { zh: '此前已屏蔽，没有变化', en: 'Blocked already. Nothing changed' },
  done: {
    zh: '已屏蔽，内容库移除了 {count, number} 个视频',
    en: 'Blocked. {count, plural, =0 {No video} one {# video} other {# videos}} left the library',
  },

  lift: { zh: '解除屏蔽', en: 'Lift' },
  liftQuestion: { zh: '解除 {count, number} 条屏蔽？', en: 'Lift {count, plural, one {this block} other {# blocks}}?' },
  liftEffect: {
    zh: '视频将回到内容库，除非它或它的作者另有屏蔽。已删除的文件不会恢复，爬虫再次抓到该视频时会重新下载。',
    en: 'A video returns to the library unless it, or its author, has another block. A deleted file does not return until a crawler lists the video again.',
  },
  liftReason: { zh: '原因（选填）', en: 'Reason (optional)' },
  lifted: { zh: '已解除 {count, number} 条屏蔽', en: 'Lifted {count, plural, one {# block} other {# blocks}}' },

  deleteFiles: { zh: '删除文件', en: 'Delete files' },
  deleteTitle: { zh: '删除已存储的文件', en: 'Delete the stored files' },
  deleteEffect: {
    zh: '将从存储中永久删除 {count, number} 个视频的文件和缩略图。解除屏蔽也无法恢复。',
    en: 'Any files and thumbnails of {count, plural, one {# video} other {# videos}} are deleted from the store for good. Lifting the block does not bring them back.',
  },
  nothingStored: { zh: '这些视频没有已存储的文件。', en: 'No file of these videos is stored.' },
  deleteForGood: { zh: '永久删除', en: 'Delete for good' },
  deletedSoFar: {
    zh: '已删除 {count, number} 个文件。关闭窗口即停止。',
    en: '{count, plural, one {# file} other {# files}} deleted so far. Closing this stops it.',
  },
  deleted: { zh: '已删除 {count, number} 个文件。', en: 'Deleted {count, plural, one {# file} other {# files}}.' },
  outside: {
    zh: '{count, number} 个文件不在本服务器的存储中，或未以视频命名，因此未删除。请到其所在位置删除：',
    en: 'Not deleted: {count, plural, one {# file that is} other {# files that are}} outside this server’s store, or not named after the video. Delete {count, plural, one {it where it is} other {them where they are}}:',
  },
  shared: {
    zh: '{count, number} 个文件仍被未屏蔽的视频使用，已保留。',
    en: '{count, plural, one {# file was} other {# files were}} kept, for a video that is not blocked.',
  },
  outsideFiles: { zh: '未删除的文件', en: 'Files that were not deleted' },
  close: { zh: '关闭', en: 'Close' },
});

/** By the API's error code. */
export const blockRefusals = defineMessages({
  INVALID_VIDEO_LIST: { zh: '列表中没有视频链接。', en: 'The list has no address of a video.' },
  TOO_MANY_TO_BLOCK: {
    zh: '一次最多屏蔽 1,000 个视频，请分批提交。',
    en: 'A list holds at most 1,000 videos. Split it.',
  },
  NOT_AN_AUTHOR: {
    zh: '无法识别作者。请填写 @账号名、频道 ID，或含有二者之一的账号链接。',
    en: 'This names no author. Give a handle, a channel’s id, or an account’s address that holds one.',
  },
  BLOCK_NOT_FOUND: {
    zh: '该屏蔽已被解除，文件不会再删除。',
    en: 'This block has been lifted, so no more files are deleted.',
  },
  FILES_NOT_DELETED: {
    zh: '无法从存储中删除文件，原因见服务器日志。可以放心重试。',
    en: 'Files cannot be deleted from the store. The server’s log says why. It is safe to try again.',
  },
});
