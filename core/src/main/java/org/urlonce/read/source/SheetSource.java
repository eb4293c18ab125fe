package org.urlonce.read.source;

import java.io.IOException;
import java.io.InputStream;
import org.urlonce.disk.RandomFile;

/** One sheet of a workbook. Its bytes are those of the whole workbook. */
public final class SheetSource extends Source {
  private final Source book;
  private final String sheet;

  public SheetSource(Source book, String sheet) {
    super(book.marks());
    this.book = book;
    this.sheet = sheet;
  }

  public Source book() {
    return book;
  }

  public String sheet() {
    return sheet;
  }

  @Override
  public String name() {
    return book.name() + "/" + sheet;
  }

  @Override
  public long size() {
    return book.size();
  }

  @Override
  public Source container() {
    return book.container();
  }

  @Override
  public void checkUnchanged() throws IOException {
    book.checkUnchanged();
  }

  @Override
  public RandomFile openRandom() throws IOException {
    return book.openRandom();
  }

  @Override
  public InputStream open() throws IOException {
    return book.open();
  }
}
