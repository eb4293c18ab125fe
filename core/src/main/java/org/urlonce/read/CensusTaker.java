package org.urlonce.read;

import org.jspecify.annotations.Nullable;
import org.urlonce.key.Census;

/** Is told which kinds of key the chunks of a first read hold. */
public interface CensusTaker {
  /** A taker that wants no census. */
  CensusTaker NONE =
      new CensusTaker() {
        @Override
        public @Nullable Census start(long marks) {
          return null;
        }

        @Override
        public void add(String file, long marks, Census census) {}
      };

  /** An empty census for a chunk of a source with these marks, or null if none is wanted. */
  @Nullable Census start(long marks);

  /** Takes the censuses, in input order. */
  void add(String file, long marks, Census census);
}
