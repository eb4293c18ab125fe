package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one client's requests in Redis's protocol, from pieces of any size. If a request exceeds a
 * limit, the rest of it is read and dropped, so that the client gets an error and can go on.
 *
 * <pre>
 * request  = "*" number of arguments, CR LF, arguments; or a line of words, as a person types it
 * argument = "$" length, CR LF, so many bytes, CR LF
 * </pre>
 */
final class RequestParser {
  static final int LONGEST_ARGUMENT = 64 << 10;
  static final int LARGEST_REQUEST = 2 << 20;

  /** The memory that is counted for each argument, in addition to its bytes. */
  private static final int ARGUMENT_BYTES = 24;

  private static final int MOST_DIGITS = 10;

  private final StringBuilder line = new StringBuilder();
  private List<byte[]> arguments = new ArrayList<>();
  private long argumentsLeft;

  /** The bytes still to come of the current argument, including its line end. */
  private long bytesLeft;

  private long size;
  private @Nullable String refusal;

  /**
   * Takes bytes from a buffer up to the end of the next request, or all of them if there is none.
   *
   * @throws ProtocolException if it cannot tell where the next request starts
   */
  @Nullable Request next(ByteBuffer in) throws ProtocolException {
    while (in.hasRemaining()) {
      if (bytesLeft > 0) {
        readArgument(in);
      } else if (readLine(in)) {
        takeLine();
      }
      if (argumentsLeft == 0 && (refusal != null || !arguments.isEmpty())) {
        Request request = new Request(arguments, refusal);
        arguments = new ArrayList<>();
        refusal = null;
        size = 0;
        return request;
      }
    }
    return null;
  }

  /** The memory that the unfinished request takes. */
  long bytes() {
    return (refusal == null ? size : 0) + line.capacity();
  }

  private boolean readLine(ByteBuffer in) throws ProtocolException {
    while (in.hasRemaining()) {
      char next = (char) (in.get() & 0xFF);
      if (next == '\n') {
        return true;
      } else if (line.append(next).length() > LONGEST_ARGUMENT) {
        throw new ProtocolException("a line is longer than " + LONGEST_ARGUMENT + " bytes");
      }
    }
    return false;
  }

  private void takeLine() throws ProtocolException {
    if (argumentsLeft > 0) {
      beginArgument(numberAfter('$'));
    } else if (line.length() > 0 && line.charAt(0) == '*') {
      argumentsLeft = numberAfter('*');
    } else {
      takeWords(line.toString());
    }
    line.setLength(0);
    if (line.capacity() > 4 * MOST_DIGITS) {
      line.trimToSize();
    }
  }

  private long numberAfter(char mark) throws ProtocolException {
    int end = line.length() - 1;
    boolean valid =
        end > 1 && end <= MOST_DIGITS + 1 && line.charAt(0) == mark && line.charAt(end) == '\r';
    long number = 0;
    for (int at = 1; valid && at < end; at++) {
      int digit = line.charAt(at) - '0';
      valid = digit >= 0 && digit <= 9;
      number = 10 * number + digit;
    }
    if (!valid) {
      throw new ProtocolException("expected '" + mark + "' and a number");
    }
    return number;
  }

  /**
   * Splits a typed line into arguments. A line with quotes is refused: Redis would strip them, so
   * they must not become part of a URL here.
   */
  private void takeWords(String text) {
    if (text.contains("\"") || text.contains("'")) {
      refusal = "a typed line cannot hold quotes; use a Redis client";
      return;
    }
    for (StringTokenizer words = new StringTokenizer(text); words.hasMoreTokens(); ) {
      arguments.add(words.nextToken().getBytes(ISO_8859_1));
    }
  }

  private void beginArgument(long length) {
    bytesLeft = length + 2;
    size += length + ARGUMENT_BYTES;
    if (refusal == null && length > LONGEST_ARGUMENT) {
      refusal = "a member is longer than the limit of " + LONGEST_ARGUMENT + " bytes";
    } else if (refusal == null && size > LARGEST_REQUEST) {
      refusal =
          "the request is larger than the limit of "
              + LARGEST_REQUEST
              + " bytes; send fewer members at once";
    }
    if (refusal == null) {
      arguments.add(new byte[(int) length]);
    } else {
      arguments = List.of();
    }
  }

  private void readArgument(ByteBuffer in) throws ProtocolException {
    int count = (int) Math.min(in.remaining(), Math.max(0, bytesLeft - 2));
    if (refusal == null && count > 0) {
      byte[] argument = arguments.get(arguments.size() - 1);
      in.get(argument, argument.length - (int) (bytesLeft - 2), count);
    } else {
      in.position(in.position() + count);
    }
    for (bytesLeft -= count; bytesLeft > 0 && in.hasRemaining(); bytesLeft--) {
      if (in.get() != (bytesLeft == 2 ? '\r' : '\n')) {
        throw new ProtocolException("an argument is longer than it says");
      }
    }
    argumentsLeft -= bytesLeft == 0 ? 1 : 0;
  }
}
