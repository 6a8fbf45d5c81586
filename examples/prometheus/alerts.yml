# Example alerts for one installation, scraped as the job "crawlbook". See docs/admins/monitoring.md.
# Every process with the role api reports the same backlog, hence the max.
groups:
  - name: crawlbook-service
    rules:
      - alert: CrawlbookDown
        expr: up{job="crawlbook"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer, or refuses the token.'

      - alert: CrawlbookStoreDown
        expr: crawlbook_store_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot use its {{ $labels.store }}.'

      - alert: CrawlbookDiskLow
        expr: crawlbook_disk_free_bytes < 5e9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The data folder of {{ $labels.instance }} has {{ $value | humanize }}B left.'

      - alert: CrawlbookLoopFailing
        expr: increase(crawlbook_loop_failures_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.loop }} loop of {{ $labels.instance }} keeps failing. Its log says why.'

      - alert: CrawlbookServerErrors
        expr: |
          sum(rate(crawlbook_http_requests_total{status=~"5..", route=~"/api/.+"}[5m]))
            / sum(rate(crawlbook_http_requests_total{route=~"/api/.+"}[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of API requests fail.'

      - alert: CrawlbookWorkersWait
        expr: |
          histogram_quantile(0.99, sum by (le, route) (
            rate(crawlbook_http_request_duration_seconds_bucket{route=~"/api/v1/worker/.+"}[5m])
          )) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Over 1% of the calls to {{ $labels.route }} take more than 10 seconds.'

  - name: crawlbook-reports
    rules:
      - alert: CrawlbookLogGap
        # Fires for an hour. A gap is often found after an outage, so the count is compared with the last one before that.
        expr: max(crawlbook_log_gaps) > max(last_over_time(crawlbook_log_gaps[30d] offset 1h))
        labels: { severity: critical }
        annotations:
          summary: 'Kafka dropped messages before they were read. The inbox says which.'

      - alert: CrawlbookReaderBehind
        expr: max by (reader) (crawlbook_log_lag_messages) > 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.reader }} reader is {{ $value }} messages behind.'

      - alert: CrawlbookReaderStuck
        # A reader that works makes its lag fall, or keeps it at 0, at least once.
        expr: max by (reader) (crawlbook_log_lag_messages > 0 and resets(crawlbook_log_lag_messages[5m]) == 0)
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'The {{ $labels.reader }} reader gains no ground. Is its role running?'

      - alert: CrawlbookFiguresLate
        expr: max(crawlbook_fold_backlog_age_seconds) > 900
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'A report from {{ $value | humanizeDuration }} ago is not yet in the figures.'

      - alert: CrawlbookReportsRefused
        expr: sum by (status) (increase(crawlbook_report_requests_refused_total{origin="live"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Reports keep being answered with {{ $labels.status }}.'

      - alert: CrawlbookReportsHeld
        expr: max by (queue) (crawlbook_held_reports) > 0
        for: 1d
        labels: { severity: info }
        annotations:
          summary: '{{ $value }} reports wait in the {{ $labels.queue }} queue.'

  - name: crawlbook-tasks
    rules:
      - alert: CrawlbookNoWorker
        expr: max by (platform, source_type) (crawlbook_unserved_sources) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'No worker asks for {{ $labels.platform }} {{ $labels.source_type }} tasks.'

      - alert: CrawlbookTasksOverdue
        expr: |
          max by (platform, source_type) (crawlbook_due_task_age_seconds) > 86400
            unless max by (platform, source_type) (crawlbook_unserved_sources) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'A {{ $labels.platform }} {{ $labels.source_type }} task has waited over a day. Add workers or budget.'

  - name: crawlbook-yield
    rules:
      - alert: CrawlbookNothingIngested
        expr: |
          max by (platform) (increase(crawlbook_listed_videos_total[6h])) > 1000
            and max by (platform) (increase(crawlbook_ingested_videos_total[6h])) == 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.platform }} lists videos, but none has been written for 6 hours.'

      - alert: CrawlbookPlatformSilent
        expr: max by (platform) (crawlbook_ladder_held) > 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.platform }} runs come back empty together, and the ladder is held.'

      - alert: CrawlbookAccountsRefused
        expr: max by (platform) (crawlbook_accounts_refused) > 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.platform }} refuses many accounts together.'
