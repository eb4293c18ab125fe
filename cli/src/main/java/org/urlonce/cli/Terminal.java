package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.Input;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;

/** The standard streams. Unlike {@code System.out}, the output here reports its failures. */
public final class Terminal {
  private static final PrintStream ERROR =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private static final int FILE_TYPE = 0xF000;
  private static final int PIPE = 0x1000;

  private Terminal() {}

  public static Output output() {
    return Output.stream("standard output", new FileOutputStream(FileDescriptor.out));
  }

  /** For a job whose records nobody wants. */
  static Output nowhere() {
    return Output.stream("nowhere", OutputStream.nullOutputStream());
  }

  /** A file's name as an input, where "-" is standard input. */
  static Input input(String name) {
    if (!name.equals("-")) {
      return Input.file(Main.localPath(name));
    }
    return Input.stream("standard input", new FileInputStream(FileDescriptor.in));
  }

  /** Writes a report to standard output. */
  public static void print(String text) throws IOException {
    write(out -> out.write(text.getBytes(UTF_8)));
  }

  static void write(IOConsumer<OutputStream> writer) throws IOException {
    try {
      writer.accept(new FileOutputStream(FileDescriptor.out));
    } catch (IOException e) {
      throw UrlOnceException.about("standard output", e);
    }
  }

  /** Writes one line to standard error. */
  public static void say(String message) {
    draw("urlonce: " + printable(message) + "\n");
  }

  /**
   * Like {@link #say}, but in lines of up to 80 columns. A line breaks only at a space that follows
   * a comma or a semicolon.
   */
  public static void sayInLines(String message) {
    draw(inLines("urlonce: " + printable(message)));
  }

  static String inLines(String text) {
    return text.replaceAll("(.{1,80}$|.{1,78}[,;](?= )) ?", "$1\n");
  }

  /**
   * Escapes the characters that could move the cursor, start a new line or change the direction of
   * the text.
   */
  public static String printable(String text) {
    return Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]")
        .matcher(text)
        .replaceAll(
            control ->
                String.format(
                    control.group().charAt(0) < 0x100 ? "\\\\x%02x" : "\\\\u%04x",
                    (int) control.group().charAt(0)));
  }

  /** Whether the launcher found that a stream, "out" or "err", is a terminal. */
  public static boolean isAt(String stream) {
    return System.getProperty("urlonce.terminals", "").contains(stream);
  }

  /** Whether standard input is a pipe, as far as this system tells. */
  static boolean isPipedInto() {
    try {
      return ((int) Files.getAttribute(Path.of("/dev/stdin"), "unix:mode") & FILE_TYPE) == PIPE;
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }

  static void draw(String text) {
    ERROR.print(text);
    ERROR.flush();
  }
}
