package org.urlonce.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.commons.io.function.IOSupplier;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Keeps the original bytes of the parts of a footer that the library would not write back
 * unchanged: a logical type that it does not know, and metadata that are not UTF-8. The footer is
 * read a second time to find them.
 */
final class RawFooterParts {
  // Two of Thrift's types, whose class Parquet's jar leaves out.
  private static final byte STOP = 0;
  private static final byte STRUCT = 12;

  private final byte[] bytes;
  private final ByteArrayInputStream rest;
  private final TProtocol in;

  /** Reads the value of the field with this id, or returns false to have it skipped. */
  private interface FieldReader {
    boolean read(int id) throws TException;
  }

  private RawFooterParts(byte[] bytes) throws TException {
    this.bytes = bytes;
    this.rest = new ByteArrayInputStream(bytes);
    this.in = new TCompactProtocol(new TIOStreamTransport(rest));
  }

  /** Replaces those parts of a parsed footer by objects that write the original bytes. */
  static void restore(FileMetaData footer, IOSupplier<byte[]> bytes) throws IOException {
    boolean lostBytes =
        footer.isSetKey_value_metadata()
            && footer.key_value_metadata.stream()
                .anyMatch(pair -> (pair.key + pair.value).indexOf('\uFFFD') >= 0);
    try {
      if (lostBytes || footer.schema.stream().anyMatch(RawFooterParts::isUnknown)) {
        new RawFooterParts(bytes.get()).readFooter(footer);
      }
    } catch (TException e) {
      throw new IOException(e);
    }
  }

  /** Whether a column has a logical type, or a unit of time, that this release does not know. */
  static boolean isUnknown(SchemaElement element) {
    LogicalType type = element.logicalType;
    return type != null
        && (!type.isSet()
            || (type.isSetTIMESTAMP() && !type.getTIMESTAMP().unit.isSet())
            || (type.isSetTIME() && !type.getTIME().unit.isSet()));
  }

  private void readFooter(FileMetaData footer) throws TException {
    readStruct(
        id -> {
          boolean isSchema = id == FileMetaData._Fields.SCHEMA.getThriftFieldId();
          if (!isSchema && id != FileMetaData._Fields.KEY_VALUE_METADATA.getThriftFieldId()) {
            return false;
          }
          for (int i = 0, size = in.readListBegin().size; i < size; i++) {
            if (isSchema) {
              readElement(footer.schema.get(i));
            } else {
              footer.key_value_metadata.set(
                  i, new Pair(footer.key_value_metadata.get(i), takeStruct()));
            }
          }
          return true;
        });
  }

  private void readElement(SchemaElement element) throws TException {
    readStruct(
        id -> {
          boolean takes =
              id == SchemaElement._Fields.LOGICAL_TYPE.getThriftFieldId() && isUnknown(element);
          element.logicalType = takes ? new UnknownType(takeStruct()) : element.logicalType;
          return takes;
        });
  }

  private void readStruct(FieldReader reader) throws TException {
    in.readStructBegin();
    for (TField field = in.readFieldBegin(); field.type != STOP; field = in.readFieldBegin()) {
      if (!reader.read(field.id)) {
        TProtocolUtil.skip(in, field.type);
      }
    }
    in.readStructEnd();
  }

  private byte[] takeStruct() throws TException {
    int start = bytes.length - rest.available();
    TProtocolUtil.skip(in, STRUCT);
    return Arrays.copyOfRange(bytes, start, bytes.length - rest.available());
  }

  private static final class UnknownType extends LogicalType {
    private static final long serialVersionUID = 1;

    private final byte[] struct;

    UnknownType(byte[] struct) {
      this.struct = struct;
    }

    @Override
    public void write(TProtocol out) throws TException {
      out.getTransport().write(struct);
    }

    @Override
    public String toString() {
      return HexFormat.of().formatHex(struct);
    }
  }

  private static final class Pair extends KeyValue {
    private static final long serialVersionUID = 1;

    private final byte[] struct;

    Pair(KeyValue read, byte[] struct) {
      super(read);
      this.struct = struct;
    }

    @Override
    public void write(TProtocol out) throws TException {
      out.getTransport().write(struct);
    }
  }
}
