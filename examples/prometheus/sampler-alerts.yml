# Example alerts for one sampler, scraped as the job "crawlbook-sampler". See docs/sampler/monitoring.md.
# Every instance reports the same backlog, hence the max.
groups:
  - name: crawlbook-sampler
    rules:
      - alert: CrawlbookSamplerDown
        expr: up{job="crawlbook-sampler"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer, or refuses the token.'

      - alert: CrawlbookSamplerStalled
        # A small backlog does not count as stalled during the minute for which an outage puts its tasks off.
        expr: max(max_over_time(crawlbook_sampler_stalled[2m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'No judgement ends. The overview page says why.'

      - alert: CrawlbookSamplerTooSlow
        expr: max(avg_over_time(crawlbook_sampler_too_slow[1h])) > 0.5
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: 'The sampler cannot get through all domains before they are due again.'

      - alert: CrawlbookSamplerDownloaderFailing
        expr: |
          sum(rate(crawlbook_sampler_downloader_requests_total{outcome="failed"}[5m]))
            / sum(rate(crawlbook_sampler_downloader_requests_total[5m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The downloader fails on {{ $value | humanizePercentage }} of its requests.'

      - alert: CrawlbookSamplerCallbacksLate
        expr: max(crawlbook_sampler_oldest_callback_age_seconds) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A callback has waited {{ $value | humanizeDuration }}. The tasks page says why.'
