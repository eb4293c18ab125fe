/** Cuts bytes into records, and finds their keys. */
@NullMarked
package org.urlonce.format;

import org.jspecify.annotations.NullMarked;
