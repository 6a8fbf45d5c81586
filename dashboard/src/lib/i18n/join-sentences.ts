import { locale } from './locale.ts';

/** A Chinese full stop brings its own space. */
export const joinSentences = (sentences: string[]): string => sentences.join(locale.current === 'zh' ? '' : ' ');
