import { Counter, Histogram, Registry } from 'prom-client';
import { DownloaderDelay } from './downloader-client.ts';
import { PageFault, type RenderPort } from './judge/render-port.ts';

const REQUEST_OUTCOMES = ['answered', 'no_answer', 'rate_limited', 'busy', 'failed'] as const;

/** What this instance counts of its own work, for `/metrics`. */
export class Meters {
  readonly registry = new Registry();

  readonly judgements = new Counter({
    name: 'crawlbook_sampler_judgements_total',
    help: 'Judgements that came to a verdict.',
    labelNames: ['verdict', 'reason'],
    registers: [this.registry],
  });

  readonly judgementSeconds = new Histogram({
    name: 'crawlbook_sampler_judgement_duration_seconds',
    help: "From such a judgement's start to its verdict, with its waits for the downloader.",
    buckets: [1, 2.5, 5, 10, 20, 40, 80, 160, 320, 640],
    registers: [this.registry],
  });

  private readonly requests = new Counter({
    name: 'crawlbook_sampler_downloader_requests_total',
    help: 'Requests to the downloader that have ended.',
    labelNames: ['kind', 'outcome'],
    registers: [this.registry],
  });

  /** The same downloader, with its requests counted. One that the sampler itself called off has no outcome. */
  counting(downloader: RenderPort): RenderPort {
    // Prometheus sees no increase in a series that begins at 1.
    for (const kind of ['raw', 'render'])
      for (const outcome of REQUEST_OUTCOMES) this.requests.inc({ kind, outcome }, 0);
    return async (...request) => {
      const [, shouldRender] = request;
      const count = (outcome: (typeof REQUEST_OUTCOMES)[number]) =>
        this.requests.inc({ kind: shouldRender ? 'render' : 'raw', outcome });
      try {
        const reply = await downloader(...request);
        count(reply ? 'answered' : 'no_answer');
        return reply;
      } catch (error) {
        if (error instanceof PageFault) count('no_answer');
        if (error instanceof DownloaderDelay)
          count(error.kind === 'outage' ? 'failed' : error.isBusy ? 'busy' : 'rate_limited');
        throw error;
      }
    };
  }
}
