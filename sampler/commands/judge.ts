import { systemClock } from '../../core/clock.ts';
import { StartupError } from '../../infra/lifecycle.ts';
import { createLogger } from '../../infra/logger.ts';
import type { ServiceFlags } from '../../infra/settings.ts';
import type { Judgement, PageEvidence } from '../contracts/judgement.ts';
import { DownloaderDelay } from '../downloader-client.ts';
import { notAHostName, toHostName } from '../host-name.ts';
import { judgeDomain } from '../judge/index.ts';
import { calibrationInUse } from './calibration-in-use.ts';
import { readSamplerConfig } from './config.ts';
import { openRender } from './open-render.ts';

const EXCERPT_WIDTH = 100;

export type JudgeFlags = ServiceFlags & { json?: boolean };

/** Judges one domain and stores nothing. */
export async function judge(given: string, flags: JudgeFlags): Promise<void> {
  const domain = toHostName(given);
  if (domain === null) throw new StartupError(`${notAHostName(given)}.`);
  const config = readSamplerConfig(process.env, flags);
  const { settings } = await calibrationInUse(config);
  const { render, close } = await openRender(process.env, systemClock, createLogger(config.logLevel));
  try {
    const { judgement } = await judgeDomain(domain, { render, robots: null, settings, clock: systemClock });
    console.log(flags.json ? JSON.stringify(judgement, null, 2) : describe(judgement));
  } catch (error) {
    throw error instanceof DownloaderDelay ? new StartupError(`${error.message}, so ${domain} has no verdict.`) : error;
  } finally {
    await close();
  }
}

function describe({ domain, verdict, reason_code, language, ratio, render_count, pages }: Judgement): string {
  const facts = `language ${language ?? '-'}, ratio ${ratio?.toFixed(2) ?? '-'}, renders ${render_count}`;
  const lines = [`${domain}: ${verdict} (${reason_code})`, facts, ...pages.flatMap(describePage)];
  // A site's text must not steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n');
}

function describePage(page: PageEvidence): string[] {
  const { url, outcome, set_aside_reason, status, measures, content_ratio, skeleton_features } = page;
  if (!measures) return ['', url, `  set aside: ${set_aside_reason}, status ${status ?? '-'}`];
  const start = (text: string) => [...text].slice(0, EXCERPT_WIDTH).join('');
  return [
    '',
    url,
    `  ${[outcome, `ratio ${content_ratio?.toFixed(2) ?? '-'}`, ...skeleton_features].join(', ')}`,
    ...(page.doubt ? [`  doubt: ${[page.doubt, ...(page.waiting_signs ?? [])].join(', ')}`] : []),
    ...(page.new_items ?? []).map((item) => `  new among ${item.kind}: ${item.url}`),
    ...(page.failed_data_calls ?? []).map((call) => `  failed call, status ${call.status ?? '-'}: ${call.url}`),
    `  raw, ${measures.raw_tokens} tokens: ${start(page.raw_excerpt)}`,
    `  rendered, ${measures.rendered_tokens} tokens: ${start(page.rendered_excerpt)}`,
  ];
}
