/** Reads the inputs in chunks, on many threads, as often as a method needs. */
@NullMarked
package org.urlonce.read;

import org.jspecify.annotations.NullMarked;
