package org.urlonce.cli.serve;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.urlonce.store.SeenStore;

/** The commands that ask or change the set, which is the store. */
final class SetCommands {
  /**
   * A longer URL fills a block of the store by itself. Many such URLs with a common prefix, as a
   * crawler trap makes them, would all be copied into the store's index and outgrow the memory.
   */
  private static final int LONGEST_URL = 14 << 10;

  private final SeenStore store;
  private final Committer committer;
  private final String name;
  private long newUrls;
  private long knownUrls;

  SetCommands(SeenStore store, Committer committer, String name) {
    this.store = store;
    this.committer = committer;
    this.name = name;
  }

  void add(Session session, Arguments arguments, Replies out) throws IOException {
    List<byte[]> urls = changes(session, arguments);
    for (byte[] url : urls) {
      if (url.length > LONGEST_URL) {
        throw new Refusal("ERR a URL is longer than the limit of " + LONGEST_URL + " bytes");
      }
    }
    List<byte[]> fresh = new ArrayList<>();
    try {
      for (byte[] url : urls) {
        committer.makeRoom();
        if (store.add(url)) {
          fresh.add(url);
        }
      }
    } catch (IOException e) {
      // The client gets an error and never hears that these URLs were new, so they must stay new.
      for (byte[] url : fresh) {
        store.forget(url);
      }
      throw e;
    }
    newUrls += fresh.size();
    knownUrls += urls.size() - fresh.size();
    out.number(fresh.size());
  }

  void remove(Session session, Arguments arguments, Replies out) throws IOException {
    long removed = 0;
    for (byte[] url : changes(session, arguments)) {
      committer.makeRoom();
      removed += store.forget(url) ? 1 : 0;
    }
    session.awaitsCommit = true;
    out.number(removed);
  }

  void isMember(Arguments arguments, Replies out) throws IOException {
    out.number(store.contains(members(arguments, 1, 1).get(0)) ? 1 : 0);
  }

  void areMembers(Arguments arguments, Replies out) throws IOException {
    List<byte[]> urls = members(arguments, 1, Integer.MAX_VALUE - 1);
    BitSet known = new BitSet();
    for (int i = 0; i < urls.size(); i++) {
      known.set(i, store.contains(urls.get(i)));
    }
    out.array(urls.size());
    for (int i = 0; i < urls.size(); i++) {
      out.number(known.get(i) ? 1 : 0);
    }
  }

  void size(Arguments arguments, Replies out) throws IOException {
    members(arguments, 0, 0);
    out.number(store.size());
  }

  /** The lines about the set in the answer to INFO. */
  String info() throws IOException {
    return "keys:"
        + store.size()
        + "\r\nnew_urls:"
        + newUrls
        + "\r\nknown_urls:"
        + knownUrls
        + "\r\nwrite_failed:"
        + (committer.failure() == null ? 0 : 1)
        + "\r\n";
  }

  /**
   * The URLs of a command that changes the set. Such a command is refused after MULTI: a client
   * drops the answers of a failed transaction, and so would never learn which URLs were new.
   */
  private List<byte[]> changes(Session session, Arguments arguments) {
    if (session.isInTransaction) {
      throw new Refusal(Commands.NO_TRANSACTIONS);
    }
    return members(arguments, 1, Integer.MAX_VALUE - 1);
  }

  private List<byte[]> members(Arguments arguments, int least, int most) {
    arguments.checkCount(least + 1, most + 1);
    if (!arguments.text(1).equals(name)) {
      throw new Refusal("ERR the only set here is '" + name + "'");
    }
    return arguments.all().subList(2, arguments.all().size());
  }
}
