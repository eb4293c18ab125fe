package org.urlonce.parquet;

import java.io.EOFException;
import java.io.IOException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** An output's dictionary. It holds the values of the input's dictionary that the output uses. */
final class OutputDictionary {
  private final Dictionary input;
  private final Bytes page = new Bytes();
  private final Slice value = new Slice();

  /**
   * For each of the input's values, one more than its index here, or 0 if it is not here. It is
   * negated as long as no row has the value.
   */
  private final int[] numbers;

  private int size;

  OutputDictionary(Dictionary input) {
    this.input = input;
    this.numbers = Heap.ints(input.size());
  }

  /** Adds all of the input's values in their order, which an ordered category must keep. */
  void addAll() throws EOFException {
    for (int index = 0; index < numbers.length; index++) {
      numbers[index] = -add(index);
    }
  }

  /**
   * The index in this dictionary of a value of the input's dictionary, or a negative number if no
   * row has had it.
   */
  int indexOf(int inputIndex) {
    return numbers[inputIndex] - 1;
  }

  /** Notes the first row that has a value, and returns the value's index here. */
  int use(int inputIndex) throws EOFException {
    numbers[inputIndex] = numbers[inputIndex] == 0 ? add(inputIndex) : -numbers[inputIndex];
    return indexOf(inputIndex);
  }

  /** How many bits any index takes. */
  int indexBits() {
    return RunEncoder.widthFor(Math.max(1, numbers.length - 1));
  }

  void writeTo(PageSink sink) throws IOException {
    sink.addDictionary(new Slice().set(page), size);
  }

  private int add(int inputIndex) throws EOFException {
    input.plain.add(input.find(inputIndex, value), page);
    return ++size;
  }
}
