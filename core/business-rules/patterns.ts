import { RE2JS, RE2JSException } from 're2js';
import { TEXT_LIMITS } from './vocabulary.ts';
import { plainForm } from './words.ts';

export interface PatternProblem {
  code: 'PATTERN_UNSUPPORTED' | 'PATTERN_MATCHES_EVERYTHING' | 'PATTERNS_TOO_LARGE';
  index: number;
  message: string;
}

// RE2 takes time in proportion to the text, whatever the pattern. JavaScript's own engine may never finish.
const compile = (pattern: string): RE2JS => RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);

/** The first reason why these patterns cannot be one rule's. */
export function findPatternProblem(patterns: readonly string[]): PatternProblem | undefined {
  let size = 0;
  for (const [index, pattern] of patterns.entries()) {
    let compiled: RE2JS;
    try {
      compiled = compile(pattern);
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      const message = `The pattern ${pattern} is not RE2 syntax, which has no look-around or back-references (${error.message}).`;
      return { code: 'PATTERN_UNSUPPORTED', index, message };
    }
    size += compiled.programSize();
    if (size > TEXT_LIMITS.programSize) {
      const message = `With ${pattern}, the rule's patterns compile to over ${TEXT_LIMITS.programSize} instructions. Use fewer or smaller counted repeats.`;
      return { code: 'PATTERNS_TOO_LARGE', index, message };
    }
    if (compiled.test('') && compiled.test('\uFFFC')) {
      const message = `The pattern ${pattern} matches any text, so it would reject every video. Look for a stray | or *.`;
      return { code: 'PATTERN_MATCHES_EVERYTHING', index, message };
    }
  }
  return undefined;
}

/** Tries the text as it is written and in its plain form, so that a pattern may be in either. */
export function compilePatterns(patterns: readonly string[]): (text: string) => boolean {
  const problem = findPatternProblem(patterns);
  if (problem) throw new Error(problem.message);
  const compiled = patterns.map(compile);
  return (text) => {
    const forms = new Set([text, plainForm(text)]);
    return [...forms].some((form) => compiled.some((pattern) => pattern.test(form)));
  };
}
