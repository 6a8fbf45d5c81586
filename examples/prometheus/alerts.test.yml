# promtool test rules alerts.test.yml
rule_files: [alerts.yml, sampler-alerts.yml]

tests:
  - name: a busy but healthy installation, with a burst and one refusal, raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="crawlbook"}', values: 1x10 0 1x50 }
      - { series: 'crawlbook_store_up{store="log"}', values: 1x60 }
      - { series: crawlbook_disk_free_bytes, values: 9e10x60 }
      - { series: 'crawlbook_loop_failures_total{loop="fold"}', values: 1x10 2x50 }
      - { series: 'crawlbook_http_requests_total{route="/api/v1/overview", status="200"}', values: 0+100x60 }
      - { series: 'crawlbook_http_requests_total{route="/api/v1/overview", status="500"}', values: 0+1x60 }
      - { series: crawlbook_log_gaps, values: 2x90 }
      - { series: 'crawlbook_listed_videos_total{platform="tiktok"}', values: 0+100x60 }
      - { series: 'crawlbook_ingested_videos_total{platform="tiktok"}', values: 0+1x60 }
      - { series: 'crawlbook_log_lag_messages{reader="warehouse"}', values: 0x9 9000-300x29 0x20 }
      - { series: crawlbook_fold_backlog_age_seconds, values: 3x60 }
      - { series: 'crawlbook_report_requests_refused_total{origin="live", status="429"}', values: 0x10 1x50 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[90m])', eval_time: 90m, exp_samples: [] }

  - name: each lasting fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="crawlbook"}', values: 0x1500 }
      - { series: 'crawlbook_store_up{store="log"}', values: 0x1500 }
      - { series: crawlbook_disk_free_bytes, values: 1e9x1500 }
      - { series: 'crawlbook_loop_failures_total{loop="fold"}', values: 1+6x1500 }
      - { series: 'crawlbook_http_requests_total{route="/api/v1/overview", status="503"}', values: 0+9x1500 }
      - series: 'crawlbook_http_request_duration_seconds_bucket{route="/api/v1/worker/reports", le="60"}'
        values: 0+9x1500
      - series: 'crawlbook_http_request_duration_seconds_bucket{route="/api/v1/worker/reports", le="+Inf"}'
        values: 0+9x1500
      - { series: 'crawlbook_log_lag_messages{reader="warehouse"}', values: 0+50x1500 }
      - { series: crawlbook_fold_backlog_age_seconds, values: 0+60x1500 }
      - { series: 'crawlbook_report_requests_refused_total{origin="live", status="429"}', values: 0+1x1500 }
      - { series: 'crawlbook_held_reports{queue="quality"}', values: 4x1500 }
      - { series: 'crawlbook_listed_videos_total{platform="tiktok"}', values: 0+9x1500 }
      - { series: 'crawlbook_ingested_videos_total{platform="tiktok"}', values: 7x1500 }
      - { series: 'crawlbook_ladder_held{platform="tiktok"}', values: 1x1500 }
      - { series: 'crawlbook_accounts_refused{platform="tiktok"}', values: 1x1500 }
      - { series: 'crawlbook_unserved_sources{platform="tiktok", source_type="query"}', values: 7x1500 }
      - { series: 'crawlbook_due_task_age_seconds{platform="tiktok", source_type="query"}', values: 0+60x1500 }
      - { series: 'crawlbook_due_task_age_seconds{platform="youtube", source_type="query"}', values: 0+60x1500 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 25h
        exp_samples:
          - { labels: '{alertname="CrawlbookDown"}', value: 1 }
          - { labels: '{alertname="CrawlbookStoreDown"}', value: 1 }
          - { labels: '{alertname="CrawlbookDiskLow"}', value: 1 }
          - { labels: '{alertname="CrawlbookLoopFailing"}', value: 1 }
          - { labels: '{alertname="CrawlbookServerErrors"}', value: 1 }
          - { labels: '{alertname="CrawlbookWorkersWait"}', value: 1 }
          - { labels: '{alertname="CrawlbookReaderBehind"}', value: 1 }
          - { labels: '{alertname="CrawlbookReaderStuck"}', value: 1 }
          - { labels: '{alertname="CrawlbookFiguresLate"}', value: 1 }
          - { labels: '{alertname="CrawlbookReportsRefused"}', value: 1 }
          - { labels: '{alertname="CrawlbookReportsHeld"}', value: 1 }
          - { labels: '{alertname="CrawlbookNoWorker"}', value: 1 }
          - { labels: '{alertname="CrawlbookTasksOverdue"}', value: 1 }
          - { labels: '{alertname="CrawlbookNothingIngested"}', value: 1 }
          - { labels: '{alertname="CrawlbookPlatformSilent"}', value: 1 }
          - { labels: '{alertname="CrawlbookAccountsRefused"}', value: 1 }

  - name: a gap that is found after hours without a scrape raises its alert, for an hour
    interval: 1m
    input_series:
      - { series: crawlbook_log_gaps, values: 0x9 _x300 1x90 }
    alert_rule_test:
      - { alertname: CrawlbookLogGap, eval_time: 5m, exp_alerts: [] }
      - alertname: CrawlbookLogGap
        eval_time: 315m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Kafka dropped messages before they were read. The inbox says which. }
      - { alertname: CrawlbookLogGap, eval_time: 380m, exp_alerts: [] }

  - name: a sampler that gets over a short outage raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="crawlbook-sampler"}', values: 1x10 0 1x170 }
      - { series: crawlbook_sampler_stalled, values: 0x20 1x3 0x160 }
      - { series: crawlbook_sampler_too_slow, values: 0x24 1x15 0x140 }
      - { series: 'crawlbook_sampler_downloader_requests_total{outcome="answered"}', values: 0+100x180 }
      - { series: 'crawlbook_sampler_downloader_requests_total{outcome="failed"}', values: 0x20 500x160 }
      - { series: crawlbook_sampler_oldest_callback_age_seconds, values: 0+60x10 0x170 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[3h])', eval_time: 3h, exp_samples: [] }

  - name: each lasting fault of a sampler raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="crawlbook-sampler"}', values: 0x120 }
      - { series: crawlbook_sampler_stalled, values: 1x114 0 1x5 }
      - { series: crawlbook_sampler_too_slow, values: 1x120 }
      - { series: 'crawlbook_sampler_downloader_requests_total{outcome="failed"}', values: 0+9x120 }
      - { series: crawlbook_sampler_oldest_callback_age_seconds, values: 0+60x120 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples:
          - { labels: '{alertname="CrawlbookSamplerDown"}', value: 1 }
          - { labels: '{alertname="CrawlbookSamplerStalled"}', value: 1 }
          - { labels: '{alertname="CrawlbookSamplerTooSlow"}', value: 1 }
          - { labels: '{alertname="CrawlbookSamplerDownloaderFailing"}', value: 1 }
          - { labels: '{alertname="CrawlbookSamplerCallbacksLate"}', value: 1 }
