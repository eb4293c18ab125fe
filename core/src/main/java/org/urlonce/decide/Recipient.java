package org.urlonce.decide;

import java.io.IOException;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Chunk;
import org.urlonce.read.Visitor;
import org.urlonce.spill.Inbox;
import org.urlonce.spill.Shuffle;

/** A visitor that reads the messages sent to each chunk's number, on its way to the output. */
abstract class Recipient implements Visitor {
  private final Shuffle mail;
  final Visitor output;
  private final Bytes buffer = new Bytes();
  private Inbox inbox = Inbox.EMPTY;

  Recipient(Shuffle mail, Visitor output) {
    this.mail = mail;
    this.output = output;
  }

  @Override
  public final void claim(Chunk chunk) throws IOException {
    inbox = mail.take(chunk.number());
  }

  @Override
  public final void finish() throws IOException {
    output.finish();
  }

  final void readInbox(IOConsumer<Slice> reader) throws IOException {
    inbox.read(buffer, reader);
  }
}
