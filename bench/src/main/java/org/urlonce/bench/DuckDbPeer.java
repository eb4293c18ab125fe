package org.urlonce.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The same job in DuckDB: each line at its least row number, within about 1 GiB. */
public final class DuckDbPeer {

  /** It needs more memory, and loses the order and the files' names. */
  private static final String NEWEST_PAGES =
"""
SET preserve_insertion_order = false;
COPY (
  FROM read_json('%1$s/*')
  SEMI JOIN (SELECT url, max(crawled) AS crawled FROM read_json('%1$s/*') GROUP BY url) USING (url, crawled))
TO '%2$s' (FORMAT json, COMPRESSION zstd, PER_THREAD_OUTPUT)
""";

  private DuckDbPeer() {}

  /** Takes the name of a list, or of a folder of zstd shards, and that of the output. */
  public static void main(String[] args) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = database.createStatement()) {
      if (Files.isDirectory(Path.of(args[0]))) {
        sql.execute(NEWEST_PAGES.formatted(args[0], args[1]));
        return;
      }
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
