package org.urlonce.cli.serve;

import java.io.IOException;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Answers requests: those for the set, and those that Redis's clients send when they connect. */
final class Commands {
  static final String NO_TRANSACTIONS =
      "ERR there are no transactions here; use a pipeline without one";

  /**
   * Clients choose their commands by the server's version. This one is the first with SMISMEMBER.
   */
  private static final String REDIS_VERSION = "6.2.0";

  private static final int MOST_WRONG_PASSWORDS = 10;

  private final SetCommands set;
  private final byte @Nullable [] password;
  private final IntSupplier clients;

  Commands(SetCommands set, byte @Nullable [] password, IntSupplier clients) {
    this.set = set;
    this.password = password;
    this.clients = clients;
  }

  Session newSession() {
    return new Session(password == null);
  }

  void answer(Session session, RequestParser.Request request, Replies out) {
    Arguments arguments = new Arguments(request.arguments());
    String command = arguments.word(0);
    try {
      switch (command) {
        case "AUTH" -> {
          arguments.checkCount(1, 2);
          authenticate(session, arguments, 1, arguments.all().size() - 1);
          out.ok();
        }
        case "HELLO" -> hello(session, arguments, out);
        case "QUIT" -> {
          session.isEnding = true;
          out.ok();
        }
        default -> {
          checkAuthenticated(session);
          if (request.refusal() != null) {
            throw new Refusal("ERR " + request.refusal());
          }
          run(session, command, arguments, out);
        }
      }
    } catch (Refusal e) {
      out.error(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      out.error("ERR " + e.getMessage());
    }
  }

  private void run(Session session, String command, Arguments arguments, Replies out)
      throws IOException {
    switch (command) {
      case "SADD" -> set.add(session, arguments, out);
      case "SREM" -> set.remove(session, arguments, out);
      case "SISMEMBER" -> set.isMember(arguments, out);
      case "SMISMEMBER" -> set.areMembers(arguments, out);
      case "SCARD" -> set.size(arguments, out);
      case "INFO" -> out.string(info());
      case "PING", "ECHO" -> {
        arguments.checkCount(command.equals("PING") ? 0 : 1, 1);
        if (arguments.all().size() == 1) {
          out.status("PONG");
        } else {
          out.string(arguments.text(1));
        }
      }
      case "MULTI", "EXEC", "DISCARD" -> {
        session.isInTransaction = command.equals("MULTI");
        throw new Refusal(NO_TRANSACTIONS);
      }
      default -> greet(arguments, out);
    }
  }

  /**
   * Answers the commands that client libraries send when they connect, which change nothing here.
   * Any other command is refused as unknown.
   */
  private static void greet(Arguments arguments, Replies out) {
    switch (arguments.word(0) + " " + arguments.word(1)) {
      case "CLIENT SETINFO", "CLIENT SETNAME", "SELECT 0" -> out.ok();
      case "COMMAND " -> out.array(0);
      default ->
          throw new Refusal(
              "ERR unknown command '"
                  + arguments.word(0)
                  + "'; this is one set in database 0, with SADD, SREM, SISMEMBER, SMISMEMBER and SCARD");
    }
  }

  /** HELLO [version [AUTH user password] [SETNAME name]] */
  private void hello(Session session, Arguments arguments, Replies out) {
    String version = arguments.text(1);
    if (!List.of("", "2", "3").contains(version)) {
      throw new Refusal("NOPROTO unsupported protocol version");
    }
    for (int at = 2; at < arguments.all().size(); at += 2) {
      if (arguments.word(at).equals("AUTH") && at + 2 < arguments.all().size()) {
        authenticate(session, arguments, ++at, 2);
      } else if (!arguments.word(at).equals("SETNAME")) {
        throw new Refusal("ERR syntax error in HELLO");
      }
    }
    checkAuthenticated(session);
    session.protocol = version.isEmpty() ? session.protocol : Integer.parseInt(version);
    out.map(7, session.protocol)
        .string("server")
        .string("urlonce")
        .string("version")
        .string(REDIS_VERSION);
    out.string("proto")
        .number(session.protocol)
        .string("id")
        .number(0)
        .string("mode")
        .string("standalone");
    out.string("role").string("master").string("modules").array(0);
  }

  /**
   * Checks the {@code count} arguments from index {@code first}: a password, or a user and a
   * password.
   */
  private void authenticate(Session session, Arguments arguments, int first, int count) {
    if (password == null) {
      throw new Refusal("ERR this server has no password");
    } else if (!MessageDigest.isEqual(arguments.all().get(first + count - 1), password)
        || (count == 2 && !arguments.text(first).equals("default"))) {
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

  private String info() throws IOException {
    return "# Server\r\nredis_version:"
        + REDIS_VERSION
        + "\r\nredis_mode:standalone\r\nrole:master\r\nloading:0\r\nprocess_id:"
        + ProcessHandle.current().pid()
        + "\r\nconnected_clients:"
        + clients.getAsInt()
        + "\r\n"
        + set.info();
  }
}
