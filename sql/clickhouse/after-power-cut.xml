<!-- A power cut leaves many half-written parts, and by default over 100 of them keep a table from opening. -->
<clickhouse>
  <merge_tree>
    <max_suspicious_broken_parts>1000000</max_suspicious_broken_parts>
    <max_suspicious_broken_parts_bytes>1000000000000000</max_suspicious_broken_parts_bytes>
    <!-- As chdb has it without a file of settings. -->
    <old_parts_lifetime>0</old_parts_lifetime>
  </merge_tree>
</clickhouse>
