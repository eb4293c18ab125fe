package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.urlonce.store.Lookup;
import org.urlonce.store.SeenStore;

/** The commands that ask or change the set, which is the store. */
final class SetCommands {
  /** Keeps a crawler trap, whose URLs grow without end, from filling the disk. */
  private static final int LONGEST_KEY = 14 << 10;

  private static final int ANY = Integer.MAX_VALUE;

  private final SeenStore store;
  private final Committer committer;
  private final Statistics statistics;
  private final String name;

  SetCommands(SeenStore store, Committer committer, Statistics statistics, String name) {
    this.store = store;
    this.committer = committer;
    this.statistics = statistics;
    this.name = name;
  }

  /** Starts the lookups of a request's URLs. */
  void lookAhead(Request request) {
    try {
      urls(request, ANY);
    } catch (Refusal | IOException e) {
      // It comes again when the request is answered.
    }
  }

  void add(Session session, Request request, Replies out) throws IOException {
    List<Lookup> urls = changes(session, request);
    for (Lookup url : urls) {
      if (url.keyLength() > LONGEST_KEY) {
        throw new Refusal("ERR a URL's key is longer than the limit of " + LONGEST_KEY + " bytes");
      }
    }
    // A failed commit refuses a request only here, before any of its URLs can be on disk.
    committer.makeRoom();
    List<Lookup> fresh = new ArrayList<>();
    try {
      for (Lookup url : urls) {
        if (url.add()) {
          fresh.add(url);
        }
      }
    } catch (IOException e) {
      // The client gets an error and never hears that these URLs were new, so they must stay new.
      for (Lookup url : fresh) {
        url.forget();
      }
      throw e;
    }
    statistics.countAdded(fresh.size(), urls.size() - fresh.size());
    out.number(fresh.size());
  }

  void remove(Session session, Request request, Replies out) throws IOException {
    long removed = 0;
    for (Lookup url : changes(session, request)) {
      committer.makeRoom();
      removed += url.forget() ? 1 : 0;
    }
    session.awaitsCommit = true;
    out.number(removed);
  }

  void isMember(Request request, Replies out) throws IOException {
    out.number(urls(request, 2).get(0).contains() ? 1 : 0);
  }

  void areMembers(Request request, Replies out) throws IOException {
    List<Lookup> urls = urls(request, ANY);
    BitSet known = new BitSet();
    for (int i = 0; i < urls.size(); i++) {
      known.set(i, urls.get(i).contains());
    }
    out.array(urls.size());
    for (int i = 0; i < urls.size(); i++) {
      out.number(known.get(i) ? 1 : 0);
    }
  }

  void size(Request request, Replies out) throws IOException {
    request.checkCount(1, 1);
    checkName(request);
    out.number(store.size());
  }

  void keys(Request request, Replies out) {
    request.checkCount(1, ANY);
    out.array(request.words.size() - 1);
    for (byte[] url : request.words.subList(1, request.words.size())) {
      out.string(new String(store.key(url), ISO_8859_1));
    }
  }

  void type(Request request, Replies out) throws IOException {
    request.checkCount(1, 1);
    out.status(exists(request.text(1)) ? "set" : "none");
  }

  void exists(Request request, Replies out) throws IOException {
    request.checkCount(1, ANY);
    int found = 0;
    for (int i = 1; i < request.words.size(); i++) {
      found += exists(request.text(i)) ? 1 : 0;
    }
    out.number(found);
  }

  void countSets(Request request, Replies out) throws IOException {
    request.checkCount(0, 0);
    out.number(exists(name) ? 1 : 0);
  }

  String info() throws IOException {
    return statistics.info(store.size(), committer.failure() != null);
  }

  /** As in Redis, an empty set does not exist. */
  private boolean exists(String wanted) throws IOException {
    return wanted.equals(name) && store.size() > 0;
  }

  /**
   * The URLs of a command that changes the set. Such a command is refused after MULTI: a client
   * drops the answers of a failed transaction, and so would never learn which URLs were new.
   */
  private List<Lookup> changes(Session session, Request request) throws IOException {
    if (session.isInTransaction) {
      throw new Refusal(Commands.NO_TRANSACTIONS);
    }
    return urls(request, ANY);
  }

  private List<Lookup> urls(Request request, int mostArguments) throws IOException {
    request.checkCount(2, mostArguments);
    if (request.urls == null) {
      checkName(request);
      List<Lookup> urls = new ArrayList<>(request.words.size() - 2);
      for (byte[] url : request.words.subList(2, request.words.size())) {
        urls.add(store.lookUp(url));
      }
      request.urls = urls;
    }
    return request.urls;
  }

  private void checkName(Request request) {
    if (!request.text(1).equals(name)) {
      throw new Refusal("ERR the only set here is '" + name + "'");
    }
  }
}
