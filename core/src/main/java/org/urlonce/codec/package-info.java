/** Compression and character sets: from a file's bytes to its text, and back. */
@NullMarked
package org.urlonce.codec;

import org.jspecify.annotations.NullMarked;
