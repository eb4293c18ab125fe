package org.urlonce.read.check;

import org.jspecify.annotations.Nullable;
import org.urlonce.key.KindHistogram;

/** Is told which kinds of key the chunks of a first read hold. */
public interface HistogramSink {
  /** A taker that wants no histogram. */
  HistogramSink NONE =
      new HistogramSink() {
        @Override
        public @Nullable KindHistogram start(long marks) {
          return null;
        }

        @Override
        public void add(String file, long marks, KindHistogram histogram) {}
      };

  /** An empty histogram for a chunk of a source with these marks, or null if none is wanted. */
  @Nullable KindHistogram start(long marks);

  /** Takes the histograms, in input order. */
  void add(String file, long marks, KindHistogram histogram);
}
