/** An external merge sort that drops equal keys as it goes. */
@NullMarked
package org.urlonce.sort;

import org.jspecify.annotations.NullMarked;
