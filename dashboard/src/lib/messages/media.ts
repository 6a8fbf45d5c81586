import { defineMessages } from '../i18n/define-messages.ts';

export const player = defineMessages({
  label: { zh: '播放器', en: 'Player' },
  sample: { zh: '样例视频没有文件，无法播放。', en: 'A sample video has no file to play.' },
  unplayable: {
    zh: '浏览器无法播放这个文件。可以下载后用其他播放器打开。',
    en: 'This browser cannot play the file. Download it to open it in another player.',
  },
  download: { zh: '下载文件', en: 'Download the file' },
});

/** By the API's error code. Only the player meets these, so they are not loaded with every page. */
export const mediaRefusals = defineMessages({
  VIDEO_BLOCKED: { zh: '这个视频已被屏蔽，不提供文件。', en: 'This video is blocked, so its file is not served.' },
  NOT_IN_LIBRARY: { zh: '内容库中没有这个视频。', en: 'The library has no such video.' },
  MEDIA_NOT_STORED: { zh: '这个视频没有存储的文件。', en: 'This video has no stored file.' },
  NO_MEDIA_STORE: {
    zh: '服务器未配置媒体存储。管理员可通过 CRAWLBOOK_MEDIA 设置。',
    en: 'The server has no media store. An admin can name one in CRAWLBOOK_MEDIA.',
  },
  MEDIA_OUTSIDE_STORE: {
    zh: '文件不在本服务器的媒体存储中，无法在这里播放。',
    en: 'The file is not in this server’s media store, so it cannot be played here.',
  },
  MEDIA_TYPE_NOT_SERVED: {
    zh: '存储的文件不是已知的视频或音频类型。',
    en: 'The stored file is not of a known video or audio type.',
  },
  MEDIA_MISSING: { zh: '媒体存储中已没有这个文件。', en: 'The file is no longer in the media store.' },
  MEDIA_STORE_UNAVAILABLE: {
    zh: '暂时无法读取媒体存储，请稍后再试。',
    en: 'The media store cannot be read. Try again shortly.',
  },
});
