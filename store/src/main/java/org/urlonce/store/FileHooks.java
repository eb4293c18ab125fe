package org.urlonce.store;

import java.util.List;
import org.rocksdb.AbstractEventListener;
import org.urlonce.disk.Disk;

/**
 * Where a test can watch and break what a store does to its files.
 *
 * @param disk makes the store's own file operations
 * @param listeners are told of RocksDB's file operations
 */
record FileHooks(Disk disk, List<AbstractEventListener> listeners) {
  static final FileHooks NONE = new FileHooks(new Disk(), List.of());
}
