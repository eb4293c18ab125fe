/** Serves a seen store to Redis clients. It is a part of the command, and no API. */
module org.urlonce.server {
  exports org.urlonce.server;

  requires transitive org.urlonce.store;
  requires org.apache.commons.io;
  requires jdk.management;
}
