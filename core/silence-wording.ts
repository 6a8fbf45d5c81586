// What the inbox and chat messages both say of a silent platform.
import type { SilenceNews } from './contracts/notifications.ts';
import type { Language } from './language.ts';
import { PLATFORM_DESCRIPTORS } from './platforms/index.ts';

const counted = (count: number | null, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function inEnglish(news: SilenceNews, platform: string) {
  const empty = `${counted(news.run_count, 'run')} of ${counted(news.source_count, 'source')} listed nothing.`;
  const released = `${empty} The hold on the ladder is released.`;
  const rerun = `Made due again: ${counted(news.rerun_count, 'source')}.`;
  return {
    silent: {
      title: `${platform} has gone silent`,
      lines: [
        `${empty} That is far from usual for them, so the crawler may be blocked or broken.`,
        `Tasks run on, but empty runs slow nothing until results return. Slowing taken back: ${counted(news.restored_count, 'source')}.`,
      ],
    },
    results_returned: { title: `${platform} lists videos again`, lines: [released, rerun] },
    no_more_runs: { title: `Silent runs on ${platform} have stopped`, lines: [released, rerun] },
    guard_off: { title: `The guard of ${platform} was turned off`, lines: [released] },
  }[news.state];
}

function inChinese(news: SilenceNews, platform: string) {
  const empty = `${news.source_count} 个抓取单元的 ${news.run_count} 次运行未列出任何视频。`;
  const released = `${empty}自动调频已恢复。`;
  const rerun = `已安排 ${news.rerun_count} 个抓取单元重新运行。`;
  return {
    silent: {
      title: `${platform} 持续返回空结果`,
      lines: [
        `${empty}这与它们平时的表现不符，爬虫可能被封禁或出现故障。`,
        `任务照常运行，恢复前空结果不会导致降频。已撤销 ${news.restored_count} 个抓取单元的降频。`,
      ],
    },
    results_returned: { title: `${platform} 已恢复返回视频`, lines: [released, rerun] },
    no_more_runs: { title: `${platform} 不再有返回空结果的运行`, lines: [released, rerun] },
    guard_off: { title: `${platform} 的空结果保护已关闭`, lines: [released] },
  }[news.state];
}

const SCOPE = {
  en: { worker: 'Only this worker: ', query: 'Only Queries.', account: 'Only accounts.' },
  zh: { worker: '仅限爬虫：', query: '仅限 Query。', account: '仅限账号。' },
};

/** The title holds nothing from users; a line may hold a worker's id. */
export function wordSilence(news: SilenceNews, language: Language): { title: string; lines: string[] } {
  const { platform, worker_id, source_types } = news;
  const { title, lines } = (language === 'zh' ? inChinese : inEnglish)(news, PLATFORM_DESCRIPTORS[platform].name);
  const scope = SCOPE[language];
  if (source_types.length === 1) lines.push(...source_types.map((type) => scope[type]));
  if (worker_id !== null) lines.push(scope.worker + worker_id);
  return { title, lines };
}
