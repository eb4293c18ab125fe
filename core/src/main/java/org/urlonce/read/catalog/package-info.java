/** Reads the first bytes of each source, and has its format recognised. */
@NullMarked
package org.urlonce.read.catalog;

import org.jspecify.annotations.NullMarked;
