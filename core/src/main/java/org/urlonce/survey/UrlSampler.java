package org.urlonce.survey;

/**
 * Picks the URLs that are worth trying every rule on, for one thread. A sample of pages speaks for
 * the pages with few variants. It may miss one with a million, so a URL whose page has just come
 * before is taken too, and is called hot.
 */
final class UrlSampler {
  /** One in so many pages is sampled. */
  static final int ONE_IN = 32;

  private final int[] recentPages = new int[1 << 16];
  private boolean isHot;
  private boolean isSampled;

  /**
   * Goes on to a URL of this page, and says whether it is taken.
   *
   * @param takesAll whether there are still so few URLs that all should count as hot
   */
  boolean takes(long pageHash, boolean takesAll) {
    int slot = (int) (pageHash / ONE_IN) & (recentPages.length - 1);
    int tag = (int) (pageHash >>> Integer.SIZE);
    isHot = takesAll || recentPages[slot] == tag;
    isSampled = pageHash % ONE_IN == 0;
    recentPages[slot] = tag;
    return isHot || isSampled;
  }

  boolean isHot() {
    return isHot;
  }

  boolean isSampled() {
    return isSampled;
  }
}
