package org.urlonce.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.urlonce.cli.Terminal;

/**
 * DuckDB at its best: with all the memory that it wants, and free to lose the order. It times
 * itself, so it is not charged for its start.
 */
public final class QueryPeer {
  private QueryPeer() {}

  /** The script that runs a query, and prints the first row of its result if it has one. */
  static String script(String query) {
    return Entrant.duckDb(QueryPeer.class, "'" + query.replace("'", "'\\''") + "'").script();
  }

  /** Takes a query, and writes its time to the file {@link Track#OWN_TIME}. */
  public static void main(String[] args) throws SQLException, IOException {
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = database.createStatement()) {
      sql.execute("SET preserve_insertion_order = false");
      long start = System.nanoTime();
      if (sql.execute(args[0])) {
        ResultSet rows = sql.getResultSet();
        Terminal.print(rows.next() ? rows.getString(1) : "");
      }
      Files.writeString(Path.of(Track.OWN_TIME), String.valueOf((System.nanoTime() - start) / 1e9));
    }
  }
}
