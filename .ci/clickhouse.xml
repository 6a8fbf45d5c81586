<!-- The tests' ClickHouse. .ci/servers copies this file, and fills in what stands between @ signs. -->
<clickhouse>
  <path>@folder@</path>
  <listen_host>127.0.0.1</listen_host>
  <http_port>@port@</http_port>
  <keep_alive_timeout>30</keep_alive_timeout>
  <access_control_improvements>
    <select_from_system_db_requires_grant>true</select_from_system_db_requires_grant>
    <table_engines_require_grant>true</table_engines_require_grant>
  </access_control_improvements>

  <users_config>clickhouse.xml</users_config>
  <profiles><default /></profiles>
  <users>
    <default><password /></default>
    <!-- Has what docs/admins/deployment.md tells an operator to grant, and no more. -->
    <crawlbook>
      <password>@password@</password>
      <grants>
        <query>GRANT SELECT, INSERT, ALTER, CREATE TABLE, CREATE VIEW, DROP TABLE, DROP VIEW, TRUNCATE ON crawlbook*.*</query>
        <query>GRANT TABLE ENGINE ON *</query>
        <query>GRANT SELECT ON system.mutations</query>
        <query>GRANT SELECT ON system.processes</query>
      </grants>
    </crawlbook>
    <!-- Lacks the grants on system tables. -->
    <underprivileged>
      <password>@password@</password>
      <grants>
        <query>GRANT ALL ON crawlbook*.*</query>
        <query>GRANT TABLE ENGINE ON *</query>
      </grants>
    </underprivileged>
  </users>
</clickhouse>
