import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Answers the commands of ../driver.ts through clickhouse-jdbc. */
public class Main {
  static final Map<String, String> METABASE = Map.of(
      "use_server_time_zone_for_dates", "true",
      "product_name", "metabase/test",
      "remember_last_set_roles", "true",
      "http_connection_provider", "HTTP_URL_CONNECTION",
      "jdbc_ignore_unsupported_values", "true",
      "jdbc_schema_term", "schema",
      "jdbc_metadata_use_show_statements", "false",
      "ignore_unknown_config_key", "true",
      "max_open_connections", "100",
      "custom_http_params", "select_sequential_consistency=1");

  static Connection connection;

  static void connect(String style, String address, String token) throws SQLException {
    var properties = new Properties();
    properties.putAll(Map.of("user", "analyst", "password", token));
    if (style.equals("metabase")) properties.putAll(METABASE);
    connection = DriverManager.getConnection("jdbc:clickhouse://" + address + "/crawlbook", properties);
    // The driver connects lazily, and isValid() would hide the reason for a failure.
    query("SELECT 1", 0, 0);
    if (!connection.isValid(30)) throw new SQLException("The connection is not valid");
  }

  static List<List<Object>> query(String query, int maxRows, int seconds) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.setMaxRows(maxRows);
      statement.setQueryTimeout(seconds);
      return statement.execute(query) ? rowsOf(statement.getResultSet()) : List.of();
    }
  }

  /** Cancels again and again, since a cancellation can overtake its query. */
  static List<List<Object>> cancel(String query) throws SQLException {
    var timer = Executors.newSingleThreadScheduledExecutor();
    try (var statement = connection.createStatement()) {
      timer.scheduleWithFixedDelay(() -> {
        try {
          statement.cancel();
        } catch (SQLException error) {
          error.printStackTrace();
        }
      }, 200, 200, TimeUnit.MILLISECONDS);
      return rowsOf(statement.executeQuery(query));
    } finally {
      timer.shutdown();
    }
  }

  static List<List<Object>> bind(String title, int width) throws SQLException {
    try (var statement = connection.prepareStatement("SELECT url FROM asset WHERE title = ? AND width = ?")) {
      statement.setString(1, title);
      statement.setInt(2, width);
      return rowsOf(statement.executeQuery());
    }
  }

  /** The columns of a prepared statement that has not run. */
  static List<List<Object>> describe(String query) throws SQLException {
    try (var statement = connection.prepareStatement(query)) {
      var columns = statement.getMetaData();
      var rows = new ArrayList<List<Object>>();
      for (int index = 1; index <= columns.getColumnCount(); index++) {
        rows.add(List.of(columns.getColumnName(index), columns.getColumnTypeName(index)));
      }
      return rows;
    }
  }

  /** What a database browser asks besides tables and columns, mostly as the number of rows. */
  static List<List<Object>> browse(String database, String table) throws SQLException {
    var about = connection.getMetaData();
    return List.of(
        List.of("version", about.getDatabaseProductVersion()),
        List.of("user", about.getUserName()),
        List.of("catalogs", rowsOf(about.getCatalogs()).size()),
        List.of("table types", rowsOf(about.getTableTypes()).size()),
        List.of("types", rowsOf(about.getTypeInfo()).size()),
        List.of("functions", rowsOf(about.getFunctions(null, null, "sum")).size()),
        List.of("procedures", rowsOf(about.getProcedures(null, database, "%")).size()),
        List.of("primary keys", rowsOf(about.getPrimaryKeys(null, database, table)).size()),
        List.of("foreign keys", rowsOf(about.getImportedKeys(null, database, table)).size()),
        List.of("indexes", rowsOf(about.getIndexInfo(null, database, table, false, true)).size()));
  }

  static List<List<Object>> answer(String[] words) throws SQLException {
    return switch (words[0]) {
      case "connect" -> {
        connect(words[1], words[2], words[3]);
        yield List.of();
      }
      case "databases" -> rowsOf(connection.getMetaData().getSchemas(), "TABLE_SCHEM");
      case "tables" -> rowsOf(connection.getMetaData().getTables(null, words[1], "%", null), "TABLE_NAME", "REMARKS");
      case "columns" ->
          rowsOf(connection.getMetaData().getColumns(null, words[1], words[2], "%"), "COLUMN_NAME", "TYPE_NAME", "REMARKS");
      case "query" -> query(words[1], 0, 0);
      case "limited" -> query(words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]));
      case "cancel" -> cancel(words[1]);
      case "bind" -> bind(words[1], Integer.parseInt(words[2]));
      case "describe" -> describe(words[1]);
      case "browse" -> browse(words[1], words[2]);
      default -> throw new IllegalArgumentException("Unknown command: " + words[0]);
    };
  }

  /** The named columns, or else all. */
  static List<List<Object>> rowsOf(ResultSet result, String... names) throws SQLException {
    try (result) {
      var rows = new ArrayList<List<Object>>();
      int count = names.length > 0 ? names.length : result.getMetaData().getColumnCount();
      while (result.next()) {
        var row = new ArrayList<>();
        for (int index = 0; index < count; index++) {
          var value = names.length > 0 ? result.getObject(names[index]) : result.getObject(index + 1);
          if (value instanceof Array array) value = Arrays.asList((Object[]) array.getArray());
          // A Timestamp has no zone, so ask as Metabase does.
          if (value instanceof Timestamp) value = result.getObject(index + 1, OffsetDateTime.class);
          row.add(value);
        }
        rows.add(row);
      }
      return rows;
    }
  }

  static String json(Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
    if (value instanceof List<?> list) return list.stream().map(Main::json).collect(joining(",", "[", "]"));
    if (value instanceof Map<?, ?> map) {
      return map.keySet().stream().map(key -> json(key) + ":" + json(map.get(key))).collect(joining(",", "{", "}"));
    }
    return value.toString().chars().mapToObj("\\u%04x"::formatted).collect(joining("", "\"", "\""));
  }

  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
      try {
        System.out.println(json(Map.of("rows", answer(line.split("\t")))));
      } catch (SQLException error) {
        System.out.println(json(Map.of("error", error.toString())));
      }
    });
    // The driver's threads would keep the process alive.
    System.exit(0);
  }
}
