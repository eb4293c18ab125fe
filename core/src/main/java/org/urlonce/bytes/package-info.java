/** Flat arrays and views of them, so that no hot path makes an object for each record. */
@NullMarked
package org.urlonce.bytes;

import org.jspecify.annotations.NullMarked;
