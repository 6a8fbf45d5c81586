import type { NetworkSettings } from './network/dialer.ts';

export interface DownloaderSettings {
  network: NetworkSettings;
  userAgent: string;
  /** Asked for by raw and rendered requests alike, so that both get the same edition of a page. */
  language: string;
  verifiesTls: boolean;
  hostLimit: { burst: number; perMinute: number };
  maxRenders: number;
  maxBodyBytes: number;
  /** For a whole raw fetch, and for the first answer to a render. */
  fetchTimeoutMs: number;
  /** From that first answer until a page is taken as it stands. */
  settleTimeoutMs: number;
  sandbox: boolean;
}

/** What a site answered. */
export interface SiteAnswer {
  status: number;
  finalUrl: string;
  contentType: string;
  body: Buffer;
  truncated: boolean;
  settled?: boolean;
}
