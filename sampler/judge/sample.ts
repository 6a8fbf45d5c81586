import type { JudgeSettings, PageEvidence } from '../contracts/judgement.ts';
import { sharedNewShingles, type Comparison } from './measure.ts';
import { classifyPage } from './page-outcome.ts';

/** The evidence so far. Each new usable page can change what counts as boilerplate on the earlier ones. */
export class Sample {
  private readonly entries: { page: PageEvidence; comparison?: Comparison }[] = [];

  add(page: PageEvidence, comparison?: Comparison): void {
    this.entries.push({ page, comparison });
  }

  get usableCount(): number {
    return this.entries.filter((entry) => entry.comparison).length;
  }

  /** Renders that ended in a page being set aside. */
  get wastedRenders(): number {
    return this.entries.filter((entry) => entry.page.was_rendered && !entry.comparison).length;
  }

  pages(settings: JudgeSettings): PageEvidence[] {
    const shared = sharedNewShingles(this.entries.flatMap((entry) => entry.comparison ?? []));
    return this.entries.map(({ page, comparison }) => {
      if (!comparison) return page;
      const measures = { ...comparison.measures, shared_new_shingles: shared };
      return classifyPage({ ...page, measures }, shared.length, settings);
    });
  }
}
