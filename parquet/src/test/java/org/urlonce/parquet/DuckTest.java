package org.urlonce.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Output;
import org.urlonce.UrlOnce;

/** Tests in which DuckDB writes the inputs, and confirms the outputs. */
abstract class DuckTest {
  private static Connection duck;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void stop() throws SQLException {
    duck.close();
  }

  static JobBuilder byUrl(Path input) {
    return Job.builder().input(Input.file(input)).key("url");
  }

  static String keys(JobBuilder job) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    UrlOnce.run(job.printKey(true).output(Output.stream("out", out)).build());
    return out.toString(UTF_8);
  }

  Path write(String name, String query, String options) throws IOException, SQLException {
    return writeAs("parquet", name, query, options);
  }

  Path writeAs(String format, String name, String query, String options)
      throws IOException, SQLException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (Statement sql = duck.createStatement()) {
      sql.execute(
          "COPY (%s) TO '%s' (FORMAT %s%s)"
              .formatted(query, file, format, options.isEmpty() ? "" : ", " + options));
    }
    return file;
  }

  static void assertSame(String ours, String expected) throws SQLException {
    assertThat(rows(ours)).as(ours).isNotEmpty().isEqualTo(rows(expected));
  }

  static List<String> rows(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement sql = duck.createStatement();
        ResultSet result = sql.executeQuery("SELECT row(*COLUMNS(*))::TEXT FROM (" + query + ")")) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }
}
