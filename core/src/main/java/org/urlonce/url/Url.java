package org.urlonce.url;

import org.urlonce.bytes.Slice;

/**
 * A URL in canonical form, and where its parts are. Rules edit it by moving these bounds.
 *
 * <pre>
 * https://user@www.example.com:8080/a/b/?x=1#top
 * scheme  |    |host          |    |path|query|fragment
 * </pre>
 */
final class Url {
  final Slice text = new Slice();

  /** What follows the URL in its line, from a tab on. */
  final Slice rest = new Slice();

  /** The index of the colon after the scheme. */
  int schemeEnd;

  int hostStart;
  int hostEnd;
  int pathStart;

  /** The index of the question mark, or {@link #queryEnd} if there is no query. */
  int pathEnd;

  /** The index of the hash sign, or the end of the text if there is no fragment. */
  int queryEnd;
}
