package org.urlonce.server;

import java.io.IOException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers requests: those for the set, and those that Redis's clients send when they connect. */
final class Commands {
  static final String NO_TRANSACTIONS =
      "ERR there are no transactions here; use a pipeline without one";

  private static final Set<String> LOOK_UP = Set.of("SADD", "SREM", "SISMEMBER", "SMISMEMBER");
  private static final int MOST_WRONG_PASSWORDS = 10;

  private final SetCommands set;
  private final byte @Nullable [] password;
  private final Statistics statistics;

  Commands(SetCommands set, byte @Nullable [] password, Statistics statistics) {
    this.set = set;
    this.password = password;
    this.statistics = statistics;
  }

  Session newSession() {
    return new Session(statistics.countConnection(), password == null);
  }

  /** Starts the lookups that a request will need. */
  void lookAhead(Session session, Request request) {
    if (session.isAuthenticated && LOOK_UP.contains(request.command)) {
      set.lookAhead(request);
    }
  }

  void answer(Session session, Request request, Replies out) {
    statistics.countCommand();
    try {
      switch (request.command) {
        case "AUTH" -> {
          request.checkCount(1, 2);
          authenticate(session, request, 1, request.words.size() - 1);
          out.ok();
        }
        case "HELLO" -> hello(session, request, out);
        case "QUIT" -> {
          session.isEnding = true;
          out.ok();
        }
        default -> {
          checkAuthenticated(session);
          if (request.refusal != null) {
            throw new Refusal("ERR " + request.refusal);
          }
          run(session, request, out);
        }
      }
    } catch (Refusal e) {
      out.error(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      out.error("ERR " + e.getMessage());
    }
  }

  private void run(Session session, Request request, Replies out) throws IOException {
    switch (request.command) {
      case "SADD" -> set.add(session, request, out);
      case "SREM" -> set.remove(session, request, out);
      case "SISMEMBER" -> set.isMember(request, out);
      case "SMISMEMBER" -> set.areMembers(request, out);
      case "SCARD" -> set.size(request, out);
      case "URLONCE.KEY" -> set.keys(request, out);
      case "TYPE" -> set.type(request, out);
      case "EXISTS" -> set.exists(request, out);
      case "DBSIZE" -> set.countSets(request, out);
      case "INFO" -> out.string(set.info());
      case "PING", "ECHO" -> {
        request.checkCount(request.command.equals("PING") ? 0 : 1, 1);
        if (request.words.size() == 1) {
          out.status("PONG");
        } else {
          out.string(request.text(1));
        }
      }
      case "MULTI", "EXEC", "DISCARD" -> {
        session.isInTransaction = request.command.equals("MULTI");
        throw new Refusal(NO_TRANSACTIONS);
      }
      default -> greet(session, request, out);
    }
  }

  /**
   * Answers the commands that client libraries send when they connect, which change nothing here.
   * Any other command is refused as unknown.
   */
  private static void greet(Session session, Request request, Replies out) {
    switch (request.command + " " + request.word(1)) {
      case "CLIENT SETINFO", "CLIENT SETNAME", "SELECT 0" -> out.ok();
      case "CLIENT ID" -> out.number(session.id);
      case "COMMAND " -> out.array(0);
      default ->
          throw new Refusal(
              "ERR unknown command '"
                  + request.command
                  + "'; this is one set in database 0, with SADD, SREM, SISMEMBER, SMISMEMBER and SCARD");
    }
  }

  /** HELLO [version [AUTH user password] [SETNAME name]] */
  private void hello(Session session, Request request, Replies out) {
    String version = request.text(1);
    if (!List.of("", "2", "3").contains(version)) {
      throw new Refusal("NOPROTO unsupported protocol version");
    }
    for (int at = 2; at < request.words.size(); at += 2) {
      if (request.word(at).equals("AUTH") && at + 2 < request.words.size()) {
        authenticate(session, request, ++at, 2);
      } else if (!request.word(at).equals("SETNAME")) {
        throw new Refusal("ERR syntax error in HELLO");
      }
    }
    checkAuthenticated(session);
    session.protocol = version.isEmpty() ? session.protocol : Integer.parseInt(version);
    out.map(7, session.protocol)
        .string("server")
        .string("urlonce")
        .string("version")
        .string(Statistics.REDIS_VERSION);
    out.string("proto")
        .number(session.protocol)
        .string("id")
        .number(session.id)
        .string("mode")
        .string("standalone");
    out.string("role").string("master").string("modules").array(0);
  }

  /**
   * Checks the {@code count} arguments from index {@code first}: a password, or a user and a
   * password.
   */
  private void authenticate(Session session, Request request, int first, int count) {
    if (password == null) {
      throw new Refusal("ERR this server has no password");
    } else if (!MessageDigest.isEqual(request.words.get(first + count - 1), password)
        || (count == 2 && !request.text(first).equals("default"))) {
      session.isEnding = ++session.wrongPasswords == MOST_WRONG_PASSWORDS;
      throw new Refusal("WRONGPASS invalid username-password pair");
    }
    session.isAuthenticated = true;
  }

  private static void checkAuthenticated(Session session) {
    if (!session.isAuthenticated) {
      throw new Refusal("NOAUTH Authentication required.");
    }
  }
}
