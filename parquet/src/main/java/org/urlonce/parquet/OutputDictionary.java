package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** An output's dictionary. It holds the values of the input's dictionary that the output uses. */
final class OutputDictionary {
  private final Dictionary input;
  private final Bytes page = new Bytes();
  private final Slice value = new Slice();

  /** For each of the input's values, one more than its index here, or 0 if it is not here. */
  private final int[] numbers;

  private int size;

  OutputDictionary(Dictionary input) {
    this.input = input;
    this.numbers = Heap.ints(input.size());
  }

  /** Adds all of the input's values in their order, which an ordered category must keep. */
  void addAll() throws EOFException {
    for (int index = 0; index < numbers.length; index++) {
      indexOf(index);
    }
  }

  /** The index in this dictionary of a value of the input's dictionary. A new value is added. */
  int indexOf(int inputIndex) throws EOFException {
    if (numbers[inputIndex] == 0) {
      input.find(inputIndex, value);
      input.plain.add(value, page);
      numbers[inputIndex] = ++size;
    }
    return numbers[inputIndex] - 1;
  }

  /** How many bits any index takes. */
  int indexBits() {
    return BytesUtils.getWidthFromMaxInt(Math.max(1, numbers.length - 1));
  }

  void writeTo(PageSink sink) throws IOException {
    sink.addDictionary(BytesInput.from(page.array(), 0, page.length()), size);
  }
}
