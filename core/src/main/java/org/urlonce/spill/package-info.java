/** Data that does not fit in memory: checksummed tapes, and a shuffle by address on top of them. */
@NullMarked
package org.urlonce.spill;

import org.jspecify.annotations.NullMarked;
