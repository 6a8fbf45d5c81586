import type { Clock } from '../../core/clock.ts';
import type { JudgeSettings, RobotsCopy } from '../contracts/judgement.ts';
import type { FailedDataCall } from '../contracts/render.ts';

export interface RenderReply {
  status: number;
  finalUrl: string;
  contentType: string | null;
  /** Raw: the site's own bytes. Rendered: the settled page's HTML in UTF-8. */
  body: Uint8Array;
  /** The body was cut short, or the page was still loading. It can show that a page is client-built, never that it is static. */
  incomplete?: boolean;
  /** Of a rendered page. Undefined when the downloader does not report them. */
  failedDataCalls?: FailedDataCall[];
  /** URLs that a rendered page's click handlers lead to. Undefined when the downloader does not report them. */
  navigationTargets?: string[];
}

/**
 * The only way to a site. Null means that the site did not answer. A throw, such as a rate limit or a downloader that
 * is down, passes through the judge and never decides a verdict. Only a `PageFault` is evidence.
 * `onSpent` hears how long the site took, without any wait for the downloader.
 */
export type RenderPort = (
  url: string,
  shouldRender: boolean,
  signal?: AbortSignal,
  onSpent?: (ms: number) => void,
) => Promise<RenderReply | null>;

/** The downloader fails on this address, while it serves others. */
export class PageFault extends Error {}

export interface JudgeContext {
  render: RenderPort;
  /** The stored copy. It is fetched again before use when it is more than a day old. */
  robots: RobotsCopy | null;
  settings: JudgeSettings;
  clock: Clock;
  signal?: AbortSignal;
}
