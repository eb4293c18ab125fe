/** Cuts the sources into chunks of records with keys, and reads the same chunks again. */
@NullMarked
package org.urlonce.read.chunk;

import org.jspecify.annotations.NullMarked;
