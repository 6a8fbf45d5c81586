import type { PackageRuleChanges } from '../../../core/package-rules.ts';
import { BALL_SPORTS } from './ball-sports.ts';
import { OTHER_SPORTS } from './other-sports.ts';

export const SAMPLE_PACKAGES = [...BALL_SPORTS, ...OTHER_SPORTS];

export const SAMPLE_SOURCES = SAMPLE_PACKAGES.flatMap(({ sports }) => sports.flatMap(({ sources }) => sources));

export const SAMPLE_RULES: PackageRuleChanges = {
  listing_limit: 40,
  business_rules: {
    blacklist: { enabled: true, words: ['betting tips', '加群'] },
    game_exclusion: { enabled: true },
    quality: { enabled: true, min_resolution: 720 },
    popularity: { enabled: true, min_views: 1000 },
    language: { enabled: true, languages: ['zh', 'en'] },
    access: { enabled: true },
  },
};

/** In these days no TikTok listing gets through. */
export const OUTAGE = { platform: 'tiktok', from: -5.4, to: -5 } as const;
