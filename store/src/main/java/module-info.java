/** Remembers URLs between runs. */
@SuppressWarnings("requires-automatic") // RocksDB has no descriptor.
module org.urlonce.store {
  exports org.urlonce.store;

  requires transitive org.urlonce;
  requires org.apache.commons.io;
  requires rocksdbjni;
}
