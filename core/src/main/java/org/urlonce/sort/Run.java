package org.urlonce.sort;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.spill.SpillRange;

/**
 * Distinct keys in order, in spill files.
 *
 * @param parts where they are, one after the other
 * @param longest the most bytes that one key and its payload have
 * @param fences places from which the run can be read, in order
 */
record Run(List<SpillRange> parts, long longest, List<Fence> fences) {
  /** The start of a frame in the part with some index, and its first key. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Fence(byte[] key, int part, long position) {}

  long bytes() {
    return parts.stream().mapToLong(SpillRange::bytes).sum();
  }

  Run withoutFences() {
    return new Run(parts, longest, List.of());
  }

  /** Where to read from to meet all keys from this one on, or with null all. */
  Fence fenceBefore(byte @Nullable [] key, Sorting sorting) {
    int found =
        key == null
            ? -1
            : Collections.binarySearch(fences, new Fence(key, 0, 0), sorting.fenceOrder());
    int index = found >= 0 ? found : -found - 2;
    return index >= 0 ? fences.get(index) : new Fence(new byte[0], 0, parts.get(0).start());
  }

  /** The frames from a fence on. */
  List<SpillRange> from(Fence fence) {
    List<SpillRange> rest = new ArrayList<>(parts.subList(fence.part(), parts.size()));
    rest.set(0, new SpillRange(rest.get(0).file(), fence.position(), rest.get(0).end()));
    return rest;
  }
}
