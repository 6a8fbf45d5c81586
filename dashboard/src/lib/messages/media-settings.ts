import { defineMessages } from '../i18n/define-messages.ts';

export const mediaSettings = defineMessages({
  title: { zh: '媒体', en: 'Media' },
  store: { zh: '媒体存储', en: 'Media store' },
  hasStore: {
    zh: '视频和缩略图来自 CRAWLBOOK_MEDIA 指定的文件夹或存储桶，默认为数据文件夹中的 media。',
    en: 'Videos and thumbnails come from the folder or bucket in CRAWLBOOK_MEDIA: by default, media in the data folder.',
  },
  noStore: {
    zh: 'CRAWLBOOK_MEDIA 为 none，因此无法播放视频，也不显示已存储的缩略图。',
    en: 'CRAWLBOOK_MEDIA is none, so no video can be played and no stored thumbnail is shown.',
  },
  outside: { zh: '外部缩略图', en: 'Outside thumbnails' },
  allowed: { zh: '已允许', en: 'Allowed' },
  forbidden: { zh: '已禁止', en: 'Forbidden' },
  allow: { zh: '允许', en: 'Allow' },
  forbid: { zh: '禁止', en: 'Forbid' },
  allowTitle: { zh: '允许外部缩略图？', en: 'Allow outside thumbnails?' },
  whenAllowed: {
    zh: '视频没有已存储的缩略图时，浏览器会从爬虫上报的 https 地址（thumbnail_url）加载。对方能看到每位用户的 IP 地址及其浏览了哪些视频。',
    en: 'When a video has no stored thumbnail, browsers load the https address that a crawler reported (thumbnail_url). Its host sees each reader’s IP address, and which videos they look at.',
  },
  whenForbidden: {
    zh: '页面不访问任何外部主机。没有已存储缩略图的视频显示占位图。',
    en: 'Pages ask no outside host. A video with no stored thumbnail shows a placeholder.',
  },
});
