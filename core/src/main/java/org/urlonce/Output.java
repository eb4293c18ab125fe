package org.urlonce;

import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where records go. Files and directories appear whole or not at all. */
public sealed interface Output extends Serializable {
  /** A file, replaced atomically and compressed as its extension says. It may be an input. */
  static Output file(Path path) {
    return new FileOutput(path);
  }

  /** A stream, flushed as records become known and left open. Messages call it by this name. */
  static Output stream(String name, OutputStream stream) {
    return new StreamOutput(name, stream);
  }

  /** A new or empty directory with one file for each input, named and compressed like it. */
  static Output directory(Path directory) {
    return new DirectoryOutput(directory);
  }

  /** A new or empty directory of numbered parts, each at most this size before compression. */
  static Output parts(Path directory, Size size, Compression compression) {
    return new PartsOutput(directory, size, compression);
  }

  /** A new or empty directory of so many files, in which all URLs of one host share a file. */
  static Output shards(Path directory, int count, Compression compression) {
    return new ShardsOutput(directory, count, compression);
  }

  /** The file or directory, if it is one. */
  default Optional<Path> place() {
    if (this instanceof FileOutput file) {
      return Optional.of(file.path());
    } else if (this instanceof DirectoryOutput each) {
      return Optional.of(each.directory());
    } else if (this instanceof ShardsOutput shards) {
      return Optional.of(shards.directory());
    }
    return this instanceof PartsOutput parts ? Optional.of(parts.directory()) : Optional.empty();
  }

  /** How it is compressed, unless it follows its inputs in that. */
  default Compression compression() {
    return Compression.NONE;
  }

  /** See {@link #file}. */
  record FileOutput(Path path) implements Output {
    private static final Pattern OTHER_FORMATS =
        Pattern.compile(
            "(?i)\\.(lz4|br|zip|xlsx?|ods|parquet(?=\\.)|warc|wet|wat|orc|avro|arrow|7z|rar|z|snappy|sz|lz|lzma|lzo|tar|tgz)(?=(\\.(gz|zstd?|xz|bz2))?$)");

    /** Refuses a name that promises a format which is not written. */
    public FileOutput {
      Matcher promise = OTHER_FORMATS.matcher(path.toString());
      if (promise.find()) {
        throw new UsageException(
            path
                + ": urlonce writes no "
                + promise.group()
                + " files; end the name in .txt, .csv or the like, and add .gz, .zst, .xz or .bz2 to compress");
      }
    }

    @Override
    public Compression compression() {
      return Compression.ofFile(path.toString());
    }
  }

  /** See {@link #stream}. */
  record StreamOutput(String name, OutputStream stream) implements Output {}

  /** See {@link #directory}. */
  record DirectoryOutput(Path directory) implements Output {}

  /** See {@link #shards}. */
  record ShardsOutput(Path directory, int count, Compression compression) implements Output {
    /** All are open at once. */
    private static final int MOST = 10_000;

    public ShardsOutput {
      if (count < 1 || count > MOST) {
        throw new UsageException("--shards must be from 1 to " + MOST);
      }
    }
  }

  /** See {@link #parts}. */
  record PartsOutput(Path directory, Size size, Compression compression) implements Output {}
}
