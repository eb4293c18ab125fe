/** Opens the text of a source that can only be read from its start, and reads it ahead. */
@NullMarked
package org.urlonce.read.unpack;

import org.jspecify.annotations.NullMarked;
