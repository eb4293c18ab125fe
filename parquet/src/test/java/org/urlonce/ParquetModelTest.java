package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The core's property test, on Parquet files that DuckDB writes and reads. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ParquetModelTest {
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int RUNS = Fixtures.runs(30, 80);

  @TempDir Path root;

  @Test
  void everyCombinationWritesWhatTheModelWrites() throws IOException, SQLException {
    Set<String> happened = new TreeSet<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      for (long seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
        Path folder = Files.createDirectory(root.resolve("run" + seed));
        try {
          Scenario scenario = new Scenario(seed, folder, new DuckFiles((DuckDBConnection) duck));
          Totals totals = new ModelCheck().check(scenario, folder);
          happened.add(
              (scenario.copiesRows() ? "rows" : "keys")
                  + (totals.tempBytes() > 0 ? " spilled" : ""));
        } catch (IOException | RuntimeException | AssertionError e) {
          throw new AssertionError("fails with -Dseed=" + seed, e);
        }
      }
    }
    assertThat(happened).contains("rows spilled", "keys spilled");
  }

  private record DuckFiles(DuckDBConnection duck) implements ColumnFiles {
    @Override
    public void write(Path file, List<List<String>> rows) throws IOException {
      try (Statement sql = duck.createStatement()) {
        sql.execute("CREATE OR REPLACE TABLE t (n TEXT, url TEXT, lang TEXT, score TEXT)");
        try (DuckDBAppender table = duck.createAppender("t")) {
          for (List<String> row : rows) {
            table.beginRow();
            for (String cell : row) {
              table.append(cell);
            }
            table.endRow();
          }
        }
        sql.execute(
            "COPY (SELECT * REPLACE (nullif(score, '') AS score) FROM t) TO '%s' (FORMAT parquet)"
                .formatted(file));
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }

    @Override
    public String read(Path file) throws IOException {
      StringBuilder lines = new StringBuilder();
      try (Statement sql = duck.createStatement();
          ResultSet rows = sql.executeQuery("SELECT n FROM read_parquet('%s')".formatted(file))) {
        while (rows.next()) {
          lines.append(rows.getString(1)).append('\n');
        }
      } catch (SQLException e) {
        throw new IOException(e);
      }
      return lines.toString();
    }
  }
}
