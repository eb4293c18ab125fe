package org.urlonce.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The same job in DuckDB: each line at its least row number, within about 1 GiB. */
public final class DuckDbPeer {

  private DuckDbPeer() {}

  /** Takes the input's name and the output's. */
  public static void main(String[] args) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = database.createStatement()) {
      sql.execute("SET memory_limit = '900MB'; SET temp_directory = 'duckdb-temp'");
      sql.execute(
          """
          COPY (
            SELECT url FROM (
              SELECT url, row_number() OVER () AS n
              FROM read_csv('%s', columns = {'url': 'VARCHAR'}, auto_detect = false,
                delim = '|', quote = '', escape = '', header = false))
            GROUP BY url ORDER BY min(n))
          TO '%s' (FORMAT csv, DELIMITER '|', QUOTE '', HEADER false)
          """
              .formatted(args[0], args[1]));
    }
  }
}
