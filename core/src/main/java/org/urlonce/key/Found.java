package org.urlonce.key;

/** How far the making of a record's key got. Each constant is further than those before it. */
public enum Found {
  /** There was no record, or only a row that repeats the header. */
  NOTHING,
  /** The record is broken. */
  BROKEN,
  /** It is sound, but lacks a field of the key. */
  RECORD,
  /** It has those fields, but one holds no value. */
  FIELDS,
  /** It has a value, which a filter has taken out. */
  FILTERED,
  /** The value needs a host, and has none. */
  NO_HOST,
  KEY
}
