<!-- For config.d. By default ClickHouse logs every statement in great detail, and keeps most of that for ever. -->
<clickhouse>
  <logger>
    <level>information</level>
    <size>100M</size>
    <count>3</count>
  </logger>

  <!-- What helps to explain a slow or failed statement is kept for a week. -->
  <query_log><ttl>event_date + INTERVAL 7 DAY</ttl></query_log>
  <part_log><ttl>event_date + INTERVAL 7 DAY</ttl></part_log>
  <error_log><ttl>event_date + INTERVAL 7 DAY</ttl></error_log>

  <asynchronous_metric_log remove="remove" />
  <background_schedule_pool_log remove="remove" />
  <metric_log remove="remove" />
  <opentelemetry_span_log remove="remove" />
  <processors_profile_log remove="remove" />
  <query_metric_log remove="remove" />
  <query_thread_log remove="remove" />
  <query_views_log remove="remove" />
  <text_log remove="remove" />
  <trace_log remove="remove" />
</clickhouse>
