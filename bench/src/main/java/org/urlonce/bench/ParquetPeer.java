package org.urlonce.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/**
 * DuckDB as the maker of a Parquet file, as a peer that keeps each URL's first row, and as the
 * judge.
 */
public final class ParquetPeer {
  /**
   * Each row has 2 KB from a random place in a long text of words, which snappy packs as it does
   * prose.
   */
  private static final String MAKE =
      """
      SET VARIABLE words = (
        SELECT string_agg(substr(md5((hash(i) %% (1 + hash(-i) %% 3000))::TEXT), 1, 6), ' ') FROM range(140000) t(i));
      CREATE TABLE pieces AS SELECT i, substr(getvariable('words'), 1 + i * 240, 250) AS piece FROM range(4000) t(i);
      SET VARIABLE pieces = (SELECT list(piece) FROM pieces);
      COPY (
        SELECT n AS id, url,
          array_to_string(list_transform(range(8), lambda i: getvariable('pieces')[1 + (hash(n, i) %% 4000)::INT]), '') AS text
        FROM (SELECT url, row_number() OVER () AS n
              FROM read_csv('%s', columns = {'url': 'VARCHAR'}, auto_detect = false, delim = '|', quote = '')))
      TO '%s' (FORMAT parquet)
      """;

  private static final String FIRST_ROWS =
      """
      COPY (
        SELECT * EXCLUDE file_row_number FROM read_parquet('%1$s', file_row_number = true)
        WHERE file_row_number IN (
          SELECT min(file_row_number) FROM read_parquet('%1$s', file_row_number = true) GROUP BY url)
        ORDER BY file_row_number)
      TO '%2$s' (FORMAT parquet)
      """;

  private static final String DIGEST =
      """
      COPY (SELECT count(*), sum(hash(file_row_number, id, url, text)) FROM read_parquet('%s', file_row_number = true))
      TO '%s' (FORMAT csv)
      """;

  private static final String LIST =
"""
COPY (FROM read_csv('%s', columns = {'url': 'VARCHAR'}, auto_detect = false, delim = '\\x01', quote = ''))
TO '%s' (FORMAT parquet)
""";

  private static final String SPLIT =
"""
COPY (SELECT *, hash(id) %% 1000000007 AS score, id * 30 // (1 + max(id) OVER ()) AS part FROM read_parquet('%s'))
TO '%s' (FORMAT parquet, PARTITION_BY part)
""";

  private static final String BEST_ROWS =
"""
CREATE VIEW pages AS FROM read_parquet('%s/*/*', filename = true, file_row_number = true, hive_partitioning = false);
COPY (
  SELECT * EXCLUDE (filename, file_row_number) FROM pages
  WHERE id IN (SELECT arg_max(id, score) FROM pages GROUP BY url)
  ORDER BY filename, file_row_number)
TO '%s' (FORMAT parquet)
""";

  private ParquetPeer() {}

  /** Takes the name of a query, the input's name and the output's. */
  public static void main(String[] args) throws SQLException {
    String query =
        Map.of("make", MAKE, "list", LIST, "split", SPLIT, "first", FIRST_ROWS, "best", BEST_ROWS)
            .getOrDefault(args[0], DIGEST);
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = database.createStatement()) {
      sql.execute(query.formatted(args[1], args[2]));
    }
  }
}
