/** Turns records and their verdicts into the bytes of the output, in order. */
@NullMarked
package org.urlonce.write;

import org.jspecify.annotations.NullMarked;
