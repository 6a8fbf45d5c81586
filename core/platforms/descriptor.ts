export interface ParsedAddress {
  /** Lower-cased, without `www.` or `m.`. */
  host: string;
  /** The path's parts, still percent-encoded, without empty ones. */
  segments: string[];
  query: URLSearchParams;
}

/** All that differs from one platform to the next. */
export interface PlatformDescriptor {
  name: string;
  /** Of its series in charts. */
  color: string;
  /** Without `www.` or `m.`. The first is the main one. */
  hosts: [string, ...string[]];
  /** Null when the address is not that of one video. */
  videoIdOf(address: ParsedAddress): string | null;
  /** The form that nearly every crawled address has, with the id as its group. Ingestion skips the URL parser for it. */
  usualVideoUrl: RegExp | null;
  videoUrl(id: string): string;
  /** The account's identity on the platform, from a path's decoded parts. Null when they name no account. */
  accountOf(segments: string[]): string | null;
  /** Whether the address only redirects. */
  isShortLink(address: ParsedAddress): boolean;
  /** What stands before a handle in an account's address. */
  handlePrefix: '@' | '';
  /** Sample addresses pass for the platform's own, yet name no video that it can have. `serial` is under 36^7. */
  sampleVideo: { url(serial: number): string; pattern: RegExp };
}

export const words = (text: string) => new Set(text.split(' '));

/** Whether the path ends here, or with one tab of the profile. */
export const endsAtProfile = ([tab, ...more]: string[], tabs: Set<string>): boolean =>
  tab === undefined || (more.length === 0 && tabs.has(tab.toLowerCase()));
